"""Monte Carlo: accuracy, error and gap against noise."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QGridLayout, QSpinBox

from hnbapp.coupling.simulation import MOST_TRIALS, NOISES, SHAPES
from hnbapp.limits import MAX_MATRIX_CLASSES
from hnbapp.report.pairwise.simulation import BANDS_NOTE, simulation_charts
from hnbapp.ui.pairwise.state.tab import PairwiseState
from hnbapp.ui.pairwise.views.conclusion import Conclusion
from hnbapp.ui.pairwise.views.method_menu import MethodMenu
from hnbapp.ui.widgets.basics import Choice, button, column, label, panel, row
from hnbapp.ui.widgets.chart_view import ChartView
from hnbapp.ui.widgets.observer import Observer

CLIPS = {"1e-07": "0.0000001", "1e-05": "0.00001", "0.001": "0.001", "0.01": "0.01", "0.05": "0.05"}


class SimulationView(Observer):
    def __init__(self, tab: PairwiseState) -> None:
        super().__init__(tab.changed)
        self.tab, self.state, state = tab, tab.simulation, tab.simulation
        self.classes = self._number("classes", 3, MAX_MATRIX_CLASSES, 1)
        shapes = {key: shape.title for key, shape in SHAPES.items()}
        self.shape = Choice("The shape of the true posterior", shapes, lambda key: state.configure(shape=key))
        noises = {key: noise.title for key, noise in NOISES.items()}
        self.noise = Choice("What the noise is added to", noises, lambda key: state.configure(noise=key))
        self.clip = Choice(
            "Keep every pair at least this far from 0 and 1",
            CLIPS,
            lambda key: state.configure(clip=float(key)),
        )
        self.trials, self.seed = (
            self._number("trials", 100, MOST_TRIALS, 500),
            self._number("seed", 0, 999_999, 1),
        )
        self.run_button = button("Run", state.jobs.retry, "primary")
        fields = {"Classes": self.classes, "True posterior": self.shape, "Noise": self.noise,
                  "Clip": self.clip, "Trials": self.trials, "Seed": self.seed,
                  "": self.run_button}  # fmt: skip
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        for place, (title, field) in enumerate(fields.items()):
            grid.addWidget(label(title, "muted"), 0, place)
            grid.addWidget(field, 1, place)
        self.methods = MethodMenu(state.set_extra_methods)
        grid.setColumnStretch(len(fields), 1)
        grid.addWidget(self.methods, 1, len(fields) + 1)
        self._controls, self.verdict = panel(grid), Conclusion()
        self._controls.setMinimumWidth(1)  # or this view, even while hidden, would widen the others
        self.charts = [ChartView() for _ in range(3)]
        for chart in self.charts:
            chart.exporter.note = lambda: BANDS_NOTE
        self._plots = panel(row(*((view, 1) for view in self.charts), gap=12))
        self.setLayout(column(self._controls, self.verdict, (self._plots, 100), None, gap=10))

    def refresh(self) -> None:
        state, setup = self.state, self.state.experiment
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
        self.methods.show_ticked(state.extra_methods)
        self.run_button.setVisible(bool(state.jobs.halted))
        self._plots.setVisible(state.outcome is not None)
        self.verdict.say(*state.finding)
        self._controls.setVisible(not self.tab.presenting)
        if state.outcome:
            for view, chart in zip(self.charts, simulation_charts(state.outcome, state.methods), strict=True):
                view.show_chart(chart)

    def _number(self, field: str, least: int, most: int, step: int) -> QSpinBox:
        box = QSpinBox(minimum=least, maximum=most, singleStep=step)
        box.setKeyboardTracking(False)
        box.setAccessibleName(field.capitalize())
        box.valueChanged.connect(lambda value: self.state.configure(**{field: value}))
        return box
