"""The check of the class, to be read before the lecture."""

from hnbapp.report.content import HeatMap
from hnbapp.speech.models.readiness import confusion_shares
from hnbapp.ui import theme
from hnbapp.ui.speakers.state.checks import READY
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.widgets.basics import button, column, label, row
from hnbapp.ui.widgets.heat_map_view import HeatMapView
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.widgets.sheet_view import SheetView

_NAME_WIDTH = 150
_RECORDINGS = "Each recording was checked for clipping, missing high frequencies, echo and length."
_HELD_OUT = (
    " Each third of it was also left out of training, and then judged a second at a time. "
    "Fresh speech is harder than that, so expect any confusion here to show in the lecture."
)


class CheckView(Observer):
    def __init__(self, state: SpeakersState) -> None:
        super().__init__(state.changed)
        self._state = state
        self.summary, self._method = label(role="title"), label(role="muted", wrap=True)
        self.table, self.heat_map = SheetView(), HeatMapView()
        self.table.wrap_last_column(_NAME_WIDTH)
        top = row(self.summary, None, button("Done", lambda: state.show("evidence")))
        self.setLayout(
            column(top, self._method, (row((self.table, 5), (self.heat_map, 3), gap=theme.MARGIN), 1))
        )

    def refresh(self) -> None:
        state, run = self._state, self._state.session.run
        sheet, tested = state.checks.sheet(), run is not None and run.models.confusions is not None
        unready = sum(cells[-1] != READY for cells in sheet.rows)
        if not state.checks.complete or (run and run.models.pending):
            self.summary.setText("The check is not finished yet")
        else:
            self.summary.setText(
                f"{unready} of {len(sheet.rows)} could do better" if unready else "Everyone is ready"
            )
        self._method.setText(_RECORDINGS + _HELD_OUT * tested)
        self.table.show_sheet(sheet)
        self.heat_map.setVisible(tested)
        if run and tested:
            shares = 100 * confusion_shares(run.models)
            self.heat_map.show_heat_map(
                HeatMap("Who was named (% of seconds)", "Named", "Speaker", state.session.names, shares)
            )
