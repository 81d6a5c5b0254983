"""The Evidence view: the verdict over the bars and curves."""

from dataclasses import replace

from hnbapp.report import palette
from hnbapp.report.content import Sheet
from hnbapp.speech.evidence.verdict import SURE, least_frames
from hnbapp.ui import theme
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.speakers.state.traces import has_someone_new
from hnbapp.ui.speakers.state.verdict_text import SOMEONE_NEW
from hnbapp.ui.speakers.views.headline import VerdictBanner
from hnbapp.ui.speakers.views.live import LiveView
from hnbapp.ui.speakers.views.turn_strip import TurnStrip
from hnbapp.ui.state.traces import traces_sheet
from hnbapp.ui.widgets.basics import column
from hnbapp.ui.widgets.evidence import EvidenceView
from hnbapp.ui.widgets.evidence_curves import Threshold

_X_LABEL = "Speech (frames)"
_LEAST_SPAN = 100


class SpeakerEvidence(LiveView):
    def __init__(self, state: SpeakersState) -> None:
        super().__init__(state)
        self.headline, self.evidence, self.turns = VerdictBanner(2.2), EvidenceView(_X_LABEL), TurnStrip()
        self.evidence.exporter.numbers = self._numbers
        self.evidence.step_picked.connect(state.cursor.go_to)
        self.evidence.bars.method_picked.connect(self._focus_on)
        self.setLayout(column(self.headline, (self.evidence, 1), self.turns, gap=theme.GAP // 2))

    def refresh(self) -> None:
        state, session = self.state, self.state.session
        if run := session.run:
            is_open = has_someone_new(run) and run.models.judge in state.methods and not state.display.raw
            names, colours = (
                session.names + [SOMEONE_NEW] * is_open,
                session.colours + [palette.UNKNOWN] * is_open,
            )
            evidence, methods = self.evidence, state.methods
            if (names, colours) != (evidence.contest.names, evidence.contest.colours):
                evidence.set_classes(names, colours, last_is_open=is_open)
            evidence.contest.focus = None if state.display.side_by_side else methods.index(state.focus)
            evidence.contest.numbered = (state.presenting and not state.in_lesson) or state.covered
            evidence.keeps_past_leaders = run.options.follow
            curves = evidence.curves
            curves.as_log_odds = state.display.log_odds
            shows_verdict = run.models.judge in methods and not state.display.raw
            first_sure = least_frames(cautious=run.models.preset.calibrated)
            curves.threshold = (
                Threshold(methods.index(run.models.judge), SURE, first_sure) if shows_verdict else None
            )
            self.turns.setVisible(run.options.follow)
            # The widgets must not be painted with these settings and the old traces.
            self.draw()

    def draw(self) -> None:
        state, session, cursor = self.state, self.state.session, self.state.cursor
        if (run := session.run) is None:
            return
        self.headline.show_text(state.verdict_text, state.aside)
        ghost = session.ghost
        reach = cursor.frame if run.options.follow else max(cursor.end, ghost.run.count if ghost else 0)
        # Under slow start the axis waits for the cursor, so that the first frames have room.
        span = max(_LEAST_SPAN, cursor.frame if cursor.slowed else reach)
        self.evidence.curves.log_steps = not (run.options.follow or run.first or state.display.log_odds)
        self.evidence.show_traces(state.traces(span), state.weighed, span, cursor.glide)
        if run.options.follow:
            self.turns.show_run(run, cursor.frame, session.names, session.colours)

    def _focus_on(self, place: int) -> None:
        self.state.display = replace(self.state.display, focus=self.state.methods[place], side_by_side=False)

    def _numbers(self) -> Sheet:
        return traces_sheet(self.state.traces(), self.evidence.contest.names, _X_LABEL)
