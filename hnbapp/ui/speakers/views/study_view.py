"""The paper's speaker experiment, on the open class or a folder."""

from PySide6.QtWidgets import QSpinBox, QStackedWidget

from hnbapp.report.content import Sheet
from hnbapp.report.speakers.study import accuracy_chart, sheets
from hnbapp.speech.study.experiment import PROTOCOLS, Study
from hnbapp.ui.actions import Actions
from hnbapp.ui.speakers.state.ladder import step_of
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.widgets.basics import Choice, EmptyState, column, label, panel, row
from hnbapp.ui.widgets.chart_view import ChartView
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.widgets.sheet_view import SheetView
from hnbapp.ui.wording import tooltip

_ADVICE = (
    "The study repeats Huang and Hsu's experiment (their Tables IV to VIII). It measures each method's "
    "accuracy and time as the set of frames grows. Run it on this class, or on a folder that has a subfolder "
    "for each speaker."
)


class StudyView(Observer):
    def __init__(self, state: SpeakersState, commands: Actions) -> None:
        super().__init__(state.changed)
        self._state = state
        self._shown: Study | None = None
        self._sheets: list[Sheet] = []
        self.seed = QSpinBox(prefix="Seed ", maximum=9999)
        self.seed.setAccessibleName("Seed")
        self.seed.valueChanged.connect(lambda seed: setattr(state.study, "seed", seed))
        self.charts = {protocol: ChartView() for protocol in PROTOCOLS}
        self.which, self.table = Choice("What is shown", {}, self._show_sheet), SheetView()
        self._note, self.title = label(role="muted", wrap=True), label(role="title", wrap=True)
        self._stack = QStackedWidget()
        self._stack.addWidget(EmptyState("No study has been run yet", _ADVICE))
        self._stack.addWidget(panel(row(*((chart, 1) for chart in self.charts.values()), gap=16)))
        self._stack.addWidget(self.table)
        self.which.limit_width(14)
        buttons = commands.button("study_folder"), commands.button("study", "primary")
        self._controls = panel(row((self.which, 1), None, self.seed, *buttons))
        self.setLayout(column(self.title, (self._stack, 1), self._note, self._controls))

    def refresh(self) -> None:
        state, study = self._state, self._state.study.result
        self._controls.setVisible(not state.presenting)
        for widget in (self.title, self.which, self._note):
            widget.setVisible(study is not None)
        if study:
            subject = "these speakers" if state.session.anonymous else state.study.subject
            self.title.setText(
                f"More frames give better answers: {subject}, on {step_of(study.preset).phrase}"
            )
        if study and study is not self._shown:
            self._sheets = sheets(study)
            for protocol, chart in self.charts.items():
                chart.show_chart(accuracy_chart(study, protocol))
            self.which.set_options(
                {"": "Curves"} | {str(place): each.title for place, each in enumerate(self._sheets)}
            )
        self._shown = study
        self._show_sheet(self.which.key)

    def _show_sheet(self, key: str) -> None:
        if self._shown is None:
            self._stack.setCurrentIndex(0)
        elif key:
            self.table.show_sheet(self._sheets[int(key)])
            self._note.setText(self._sheets[int(key)].note)
            self._stack.setCurrentIndex(2)
        else:
            notes = [] if self._state.session.anonymous else self._shown.notes
            self._note.setText(" ".join(notes[:2]))
            self._note.setToolTip(tooltip("\n".join(notes)) if len(notes) > 2 else "")
            self._stack.setCurrentIndex(1)
