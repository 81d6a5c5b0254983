"""Monte Carlo: accuracy, error and gap against noise."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QSpinBox, QWidget

from hnbapp.coupling.simulation import MOST_TRIALS, NOISES, SHAPES
from hnbapp.errors import InputError
from hnbapp.limits import MAX_MATRIX_CLASSES
from hnbapp.report.content import Report
from hnbapp.report.coupling_trials import simulation_charts, simulation_report
from hnbapp.report.coupling_words import simulation_reason, simulation_verdict
from hnbapp.ui import theme
from hnbapp.ui.pairwise.method_ticks import MethodTicks
from hnbapp.ui.pairwise.simulation_model import SimulationModel
from hnbapp.ui.pairwise.verdict import Verdict
from hnbapp.ui.widgets.basics import Choice, button, column, label, panel, row
from hnbapp.ui.widgets.chart_view import ChartView
from hnbapp.ui.widgets.task_bar import TaskBar

CLIPS = {"1e-07": "0.0000001", "1e-05": "0.00001", "0.001": "0.001", "0.01": "0.01", "0.05": "0.05"}


class SimulationView(QWidget):
    def __init__(self, model: SimulationModel) -> None:
        super().__init__()
        self.model = model
        self.classes = self._number("classes", 3, MAX_MATRIX_CLASSES, 1)
        shapes = {key: shape.title for key, shape in SHAPES.items()}
        self.shape = Choice("The shape of the true posterior", shapes, lambda key: model.configure(shape=key))
        noises = {key: noise.title for key, noise in NOISES.items()}
        self.noise = Choice("What the noise is added to", noises, lambda key: model.configure(noise=key))
        self.clip = Choice(
            "How near 0 or 1 a pair may come", CLIPS, lambda key: model.configure(clip=float(key))
        )
        self.trials, self.seed = (
            self._number("trials", 100, MOST_TRIALS, 500),
            self._number("seed", 0, 999_999, 1),
        )
        self.run_button = button("Run", model.run, "primary")
        fields = {"Classes": self.classes, "True posterior": self.shape, "Noise": self.noise,
                  "Clip": self.clip, "Trials": self.trials, "Seed": self.seed,
                  "": self.run_button}  # fmt: skip
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        for place, (title, field) in enumerate(fields.items()):
            grid.addWidget(label(title, "muted"), 0, place)
            grid.addWidget(field, 1, place)
        grid.setColumnStretch(len(fields), 1)
        self._controls, self.verdict = panel(grid), Verdict()
        self._controls.setMinimumWidth(1)  # or this view, even while hidden, would widen the others
        self.charts = [ChartView() for _ in range(3)]
        self.ticks, self.task_bar = MethodTicks(model.set_extra_methods), TaskBar(model.worker)
        self._plots = panel(row(*((view, 1) for view in self.charts), gap=12))
        footer = row(self.ticks, (self.task_bar, 1))
        self.setLayout(column(self._controls, self.verdict, (self._plots, 100), None, footer, gap=10))
        model.changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        if self.model.outcome is None and not self.model.worker.busy:
            self.model.run()

    def refresh(self) -> None:
        model, setup = self.model, self.model.experiment
        for box, value in (
            (self.classes, setup.classes),
            (self.trials, setup.trials),
            (self.seed, setup.seed),
        ):
            if box.value() != value:
                with QSignalBlocker(box):
                    box.setValue(value)
        for choice, key in (
            (self.shape, setup.shape),
            (self.noise, setup.noise),
            (self.clip, str(setup.clip)),
        ):
            choice.select(key)
        self.ticks.show_ticked(model.extra_methods)
        self.run_button.setEnabled(not model.is_current and not model.worker.busy)
        self._plots.setVisible(model.outcome is not None)
        if model.outcome and model.is_current:
            self.verdict.say(simulation_verdict(model.outcome), simulation_reason(model.outcome))
        else:
            stale = "The plots are still those of the last run." if model.outcome else ""
            self.verdict.say(
                "Simulating…" if model.worker.busy else "Press Run to simulate this set-up.", stale
            )
        if model.outcome:
            for view, chart in zip(self.charts, simulation_charts(model.outcome, model.methods), strict=True):
                view.show_chart(chart)

    def set_presenting(self, presenting: bool) -> None:
        scale = theme.PRESENTER_SCALE if presenting else 1.0
        self.verdict.set_scale(scale)
        for view in self.charts:
            view.set_scale(scale**0.7)
        for control in (self._controls, self.ticks):
            control.setVisible(not presenting)

    def report_builder(self) -> Callable[[], Report]:
        outcome, methods = self.model.outcome, self.model.methods
        if outcome is None:
            raise InputError("There is no simulation to report yet. Run one first.")
        return lambda: simulation_report(outcome, methods)

    def _number(self, field: str, least: int, most: int, step: int) -> QSpinBox:
        box = QSpinBox(minimum=least, maximum=most, singleStep=step)
        box.setKeyboardTracking(False)
        box.setAccessibleName(field.capitalize())
        box.valueChanged.connect(lambda value: self.model.configure(**{field: value}))
        return box
