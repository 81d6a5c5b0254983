"""The Evidence view: the verdict over the bars and curves."""

from hnbapp.report import palette
from hnbapp.report.content import Sheet
from hnbapp.speech.evidence.verdict import SURE, least_frames
from hnbapp.ui import theme
from hnbapp.ui.actions import Actions
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.speakers.state.traces import has_someone_new
from hnbapp.ui.speakers.state.verdict_text import SOMEONE_NEW
from hnbapp.ui.speakers.views.headline import VerdictBanner
from hnbapp.ui.speakers.views.live import LiveView
from hnbapp.ui.speakers.views.spectrogram import Spectrogram
from hnbapp.ui.speakers.views.turn_strip import TurnStrip
from hnbapp.ui.state.traces import traces_sheet
from hnbapp.ui.widgets.basics import column, row
from hnbapp.ui.widgets.evidence import EvidenceView
from hnbapp.ui.widgets.evidence_curves import Threshold

_X_LABEL = "Speech (frames)"
_LEAST_SPAN = 100


class SpeakerEvidence(LiveView):
    def __init__(self, state: SpeakersState, commands: Actions) -> None:
        super().__init__(state)
        self.headline = VerdictBanner(2.2)
        self.offer = commands.button("preset.tuned", "primary", text="Try step 4")
        self.offer.setCheckable(False)
        self.offer.hide()
        self.evidence = EvidenceView(_X_LABEL)
        self.released = Spectrogram()
        self.turns = TurnStrip()
        self.evidence.exporter.numbers = self._numbers
        self.evidence.step_picked.connect(state.cursor.go_to)
        self.evidence.bars.method_picked.connect(lambda place: state.focus_on(state.shown.methods[place]))
        self.evidence.add_in_place_of_curves(self.released)
        top = row((self.headline, 1), self.offer)
        self.setLayout(column(top, (self.evidence, 1), self.turns, gap=theme.GAP // 2))

    def refresh(self) -> None:
        state = self.state
        session = state.session
        if (run := session.run) is None:
            return
        names = session.names
        colours = session.colours
        if is_open := has_someone_new(run):
            names.append(SOMEONE_NEW)
            colours.append(palette.UNKNOWN)
        contest = self.evidence.contest
        if (names, colours) != (contest.names, contest.colours):
            self.evidence.set_classes(names, colours, last_is_open=is_open)
        methods = state.shown.methods
        contest.focus = None if state.display.side_by_side else methods.index(state.shown.focus)
        contest.numbered = state.shown.covered
        contest.ghost_caption = session.ghost.caption if session.ghost else ""
        self.evidence.keeps_past_leaders = run.options.follow
        curves = self.evidence.curves
        curves.as_log_odds = state.display.log_odds
        first_sure = least_frames(cautious=run.models.preset.calibrated)
        curves.threshold = Threshold(methods.index(run.models.judge), SURE, first_sure)
        curves.setVisible(not state.shown.covered)
        self.released.setVisible(state.shown.covered)
        self.turns.setVisible(run.options.follow)
        # The widgets must not be painted with these settings and the old traces.
        self.draw()
        curves.update()

    def draw(self) -> None:
        state = self.state
        session = state.session
        cursor = state.cursor
        if (run := session.run) is None:
            return
        said = state.verdict_text
        self.headline.show_text(said, state.shown.aside)
        self.offer.setVisible(said.offers_step_4)
        if cursor.slowed or run.options.follow:
            # Under slow start the axis waits for the cursor, so that the first frames have room.
            reach = cursor.frame
        else:
            reach = max(cursor.end, session.ghost.run.count if session.ghost else 0)
        span = max(_LEAST_SPAN, reach)
        self.evidence.curves.log_steps = not (run.options.follow or run.first or state.display.log_odds)
        self.evidence.move_along_traces(state.shown.traces(span), state.shown.frame, span, cursor.glide)
        state.rows = [each for each in self.evidence.bars.rows if 0 <= each < len(session.hearing.speakers)]
        if state.shown.covered:
            self.released.show_first_frames(run, cursor.frame, cursor.end)
        if run.options.follow:
            self.turns.show_run(run, cursor.frame, session.names, session.colours)

    def _numbers(self) -> Sheet:
        return traces_sheet(self.state.shown.traces(), self.evidence.contest.names, _X_LABEL)
