"""What presenter mode keeps of the toolbar: the view, whether the app is listening, and the preset."""

from hnbapp.ui import theme
from hnbapp.ui.speakers.state.tab import VIEWS, SpeakersState
from hnbapp.ui.speakers.views.level_meter import LevelMeter
from hnbapp.ui.widgets.basics import label, row
from hnbapp.ui.widgets.job_bar import JobBar
from hnbapp.ui.widgets.observer import Observer


class StatusLine(Observer):
    def __init__(self, state: SpeakersState) -> None:
        super().__init__(state.changed)
        self._state = state
        self._view, self.text = label(role="muted"), label()
        self._meter = LevelMeter(state.session.feed, state.take.feed)
        layout = row(self._view, None, (JobBar(*state.runners), 2), self._meter, self.text)
        layout.setContentsMargins(theme.MARGIN, 0, theme.MARGIN, 0)
        self.setLayout(layout)

    def refresh(self) -> None:
        state = self._state
        hearing = bool(state.session.feed.source or state.take.recording)
        self._view.setText(VIEWS.get(state.view, ""))
        self.text.setText(state.status)
        theme.set_font(self.text, 1, bold=hearing)
        self._meter.setVisible(hearing)
        self._meter.setFixedWidth(theme.pixels(70))
