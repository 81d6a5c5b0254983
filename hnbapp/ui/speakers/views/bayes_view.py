"""The Bayes' rule view: the arithmetic of one frame, for every speaker."""

from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu

from hnbapp.report.content import Sheet
from hnbapp.ui.speakers.state.bayes_table import bayes_sheet, bayes_table
from hnbapp.ui.speakers.state.frame_text import bayes_text
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.speakers.views.bayes_bars import BayesBars
from hnbapp.ui.speakers.views.headline import VerdictBanner
from hnbapp.ui.speakers.views.live import LiveView
from hnbapp.ui.widgets.basics import column
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.wording import menu_text

# Slow start shows the later frames too quickly for a column to slide.
_LAST_SLIDING_FRAME = 4


class BayesView(LiveView):
    def __init__(self, state: SpeakersState) -> None:
        super().__init__(state)
        self.headline = VerdictBanner(1.6)
        self.bars = BayesBars()
        self.exporter = Exporter(self.bars, self._numbers)
        self.others = QMenu(self)
        self.bars.prior_dragged.connect(state.session.set_prior)
        self.bars.priors_reset.connect(state.session.equalise_priors)
        self.bars.speaker_picked.connect(state.select_speaker)
        self.bars.others_clicked.connect(self._offer_others)
        self.setLayout(column(self.headline, (self.bars, 1), gap=4))

    def place(self) -> object:
        return self.state.cursor.frame, self.state.cursor.end

    def draw(self) -> None:
        state = self.state
        session = state.session
        if session.run is None or session.run.models.preset.calibrated:
            return
        table = bayes_table(session.run, state.cursor.frame)
        self.headline.show_text(bayes_text(table, session, presenting=state.presenting), state.shown.aside)
        slides = not state.cursor.moving or table.frame <= _LAST_SLIDING_FRAME
        self.bars.selected = state.display.speaker
        self.bars.show_table(table, session.names, session.colours, slides=slides)

    def _offer_others(self) -> None:
        self.others.clear()
        for place, name in enumerate(self.state.session.names):
            if place not in self.bars.rows:
                select = self.state.for_speaker(place, self.state.select_speaker)
                self.others.addAction(menu_text(f"Show {name}"), select)
        self.others.popup(QCursor.pos())

    def _numbers(self) -> Sheet:
        assert self.state.session.run
        return bayes_sheet(self.state.session.run, self.state.cursor.frame, self.state.session.names)
