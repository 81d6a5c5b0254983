"""The held-out check of the enrolment, to be read before the demonstration."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from hnbapp.report.content import Cell, HeatMap, Sheet
from hnbapp.speech.models.readiness import confusion_shares, standings
from hnbapp.ui.speakers.state import SpeakersState
from hnbapp.ui.widgets.basics import EmptyState, button, column, label, panel, row
from hnbapp.ui.widgets.heat_map_view import HeatMapView
from hnbapp.ui.widgets.sheet_view import SheetView

_NAME_WIDTH = 150
_METHOD = (
    "Each third of every enrolment was held out in turn and judged by HNB+, a second at a time. "
    "Fresh speech is harder, so a confusion here will show in the demonstration."
)


class CheckView(QWidget):
    def __init__(self, state: SpeakersState) -> None:
        super().__init__()
        self._state = state
        self.summary = label(role="title")
        self.table, self.heat_map = SheetView(), HeatMapView()
        self.table.wrap_last_column(_NAME_WIDTH)
        self._stack, self._empty = QStackedWidget(), EmptyState("Nothing to check yet", "")
        self._stack.addWidget(self._empty)
        self._stack.addWidget(panel(row((self.table, 4), (self.heat_map, 3), gap=16)))
        top = row(self.summary, None, button("Back", lambda: state.show("evidence")))
        self.setLayout(column(top, label(_METHOD, "muted", wrap=True), (self._stack, 1)))
        for changed in (state.session.changed, state.view_changed):
            changed.connect(self._refresh)

    def _refresh(self) -> None:
        session = self._state.session
        if self._state.view != "check":
            return
        models = session.run.models if session.run else None
        self._stack.setCurrentIndex(bool(models and models.held_out))
        if not models or not models.held_out:
            self.summary.setText("Class check")
            waiting = "It appears once the speakers are enrolled and HNB+ has trained."
            self._empty.advice.setText(
                waiting if self._state.trainer.preset.calibrated else "Choose the Tuned preset."
            )
            return
        names, found = session.names, standings(models)
        unready = sum(each.needs_more or each.rival is not None for each in found)
        self.summary.setText(f"{unready} of {len(found)} could do better" if unready else "Everyone is ready")
        rows: list[list[Cell]] = [
            [name, each.seconds, None if each.accuracy is None else 100 * each.accuracy, each.advice(names)]
            for name, each in zip(names, found, strict=True)
        ]
        rows.sort(key=lambda cells: cells[-1] == "Ready.")
        self.table.show_sheet(
            Sheet("Class check", ["Speaker", "Speech (s)", "Right (%)", "Advice"], rows, ".0f")
        )
        shares = 100 * confusion_shares(models)
        self.heat_map.show_heat_map(HeatMap("Held-out seconds (%)", "Taken for", "Speaker", names, shares))
