"""The paper's speaker experiment, on the open class or a folder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QSpinBox, QStackedWidget, QWidget

from hnbapp.errors import InputError
from hnbapp.report.content import Report, Sheet
from hnbapp.report.study import accuracy_chart, sheets, study_report
from hnbapp.speech.study.experiment import PROTOCOLS, Study, study_source
from hnbapp.ui.speakers.state import SpeakersState
from hnbapp.ui.tasks import Worker
from hnbapp.ui.widgets.basics import Choice, ElidedLabel, EmptyState, button, column, label, panel, row
from hnbapp.ui.widgets.chart_view import ChartView
from hnbapp.ui.widgets.files import ask_folder
from hnbapp.ui.widgets.sheet_view import SheetView
from hnbapp.ui.widgets.task_bar import TaskBar

_ADVICE = (
    "Huang and Hsu's Tables IV to VIII: accuracy by speakers and set size, training and test time, and the "
    "frames needed for perfect accuracy. Run it on this class, or on a folder with a subfolder per speaker."
)


class StudyView(QWidget):
    def __init__(self, state: SpeakersState) -> None:
        super().__init__()
        self._state = state
        self.worker = Worker(self)
        self.study: Study | None = None
        self._source: Path | None = None
        self._sheets: list[Sheet] = []
        self.seed = QSpinBox(prefix="Seed ", maximum=9999)
        self.seed.setAccessibleName("Seed")
        self.on_class = button("Run on this class", lambda: self._run(state.editor.path), "primary")
        self.on_folder = button("Run on a folder…", self._ask_for_folder)
        self.charts = {protocol: ChartView() for protocol in PROTOCOLS}
        self.which, self.table = Choice("Table", {}, self._show_sheet), SheetView()
        self._note = ElidedLabel(role="muted")
        self._stack = QStackedWidget()
        self._stack.addWidget(EmptyState("No study yet", _ADVICE))
        plots = row(*((chart, 1) for chart in self.charts.values()), gap=16)
        self._stack.addWidget(panel(column((plots, 3), row(self.which, (self._note, 1)), (self.table, 2))))
        back = button("Back", lambda: state.show("evidence"))
        top = row(label("Study", "title"), None, self.seed, self.on_class, self.on_folder, back)
        self.setLayout(column(top, TaskBar(self.worker), (self._stack, 1)))
        self.worker.failed.connect(lambda message: state.told.emit(message, "error"))
        state.editor.forgotten.connect(self.worker.cancel)

    def report_builder(self) -> Callable[[], Report]:
        if self.study is None:
            raise InputError("This tab's report is the speaker study. Press Study and run it first.")
        return partial(study_report, self.study, self._source)

    def _ask_for_folder(self) -> None:
        if folder := ask_folder(self, "A folder with a subfolder per speaker"):
            self._run(folder)

    def _run(self, source: Path | None) -> None:
        work = partial(study_source, source, self._state.trainer.preset, self.seed.value())
        self.worker.start("Running the study", work, partial(self._show, source))

    def _show(self, source: Path | None, study: Study) -> None:
        self.study, self._source, self._sheets = study, source, sheets(study)
        for protocol, chart in self.charts.items():
            chart.show_chart(accuracy_chart(study, protocol))
        self.which.set_options({str(index): sheet.title for index, sheet in enumerate(self._sheets)})
        self._show_sheet(self.which.key)
        self._stack.setCurrentIndex(1)
        self._state.told.emit("" if self._state.session.anonymous else "\n".join(study.notes), "info")

    def _show_sheet(self, key: str) -> None:
        sheet = self._sheets[int(key)]
        self.table.show_sheet(sheet)
        self._note.setText(sheet.note)
        self._note.setToolTip(sheet.note)
