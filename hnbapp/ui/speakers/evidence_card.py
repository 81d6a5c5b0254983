"""The verdict over the bars and curves."""

import numpy as np
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QLabel, QWidget

from hnbapp.arrays import Ints
from hnbapp.report.content import Sheet
from hnbapp.speech.evidence.run import Run
from hnbapp.ui import theme
from hnbapp.ui.speakers.session import WhatIf
from hnbapp.ui.speakers.state import SpeakersState
from hnbapp.ui.speakers.turn_strip import TurnStrip
from hnbapp.ui.speakers.verdict_text import caption, verdict_text
from hnbapp.ui.widgets.basics import ElidedLabel, button, column, label, row
from hnbapp.ui.widgets.evidence import EvidenceView
from hnbapp.ui.widgets.evidence_model import Trace, traces_sheet

_X_LABEL = "Speech (frames)"
_MOST_POINTS = 64
_EARLY_STEPS = np.unique(np.geomspace(1, 2000, 56).astype(int))
_LEAST_SPAN = 100
_FOLLOWED_FRAMES = 1000


class EvidenceCard(QWidget):
    def __init__(self, state: SpeakersState) -> None:
        super().__init__()
        self._state = state
        self.headline, self.figure, self.detail = ElidedLabel(), label(), ElidedLabel(role="muted")
        self.source = ElidedLabel(role="muted")
        self.go_back = button("Assumptions broken: go back", state.session.restore_assumptions)
        self.evidence, self.turns = EvidenceView(_X_LABEL), TurnStrip()
        self.evidence.exporter.numbers = self._numbers
        self.evidence.step_picked.connect(state.replay.go_to)
        top = row(self.headline, self.figure, None, self.source, self.go_back, gap=14)
        self.setLayout(column(top, self.detail, (self.evidence, 1), self.turns, gap=0))
        self.evidence.setContentsMargins(0, 6, 0, 0)
        self.set_scale(1.0)

    def set_scale(self, scale: float) -> None:
        self.headline.setFont(theme.font(2.2 * scale, bold=True))
        self.figure.setFont(theme.font(2.2 * scale))
        for text in (self.detail, self.source):
            text.setFont(theme.font(scale))
        self.evidence.set_scale(scale**0.85)
        self.turns.set_scale(scale)

    def refresh(self) -> None:
        session = self._state.session
        if session.run:
            self.evidence.set_classes(session.names, session.colours)
        self.evidence.set_log_odds(self._state.log_odds)
        self.evidence.keeps_past_leaders = session.options.follow
        self.turns.setVisible(session.options.follow)
        self.go_back.setVisible(session.what_if != WhatIf())
        self.source.setText(f"From {session.title}" if session.title and not session.anonymous else "")
        self.draw()

    def draw(self) -> None:
        session, replay = self._state.session, self._state.replay
        run, cursor = session.run, replay.cursor
        text = verdict_text(session, cursor, replay.moving)
        named = text.colour is not None
        self.headline.setText(f"{theme.glyph(text.colour or 0)} {text.headline}" if named else text.headline)
        _ink(self.headline, theme.colour(text.colour or 0) if named else QColor(theme.current().text))
        self.figure.setText(text.figure)
        self.detail.setText(text.detail)
        if run is None:
            return
        steps = _plotted_steps(run, cursor)
        span = max(int(steps[-1]), _LEAST_SPAN)
        if self._state.borrowed:
            # A lesson asks what comes next, which the rest of the curves would give away.
            steps = steps[steps <= cursor]
        self.evidence.curves.log_steps = not (run.options.follow or run.first or self._state.log_odds)
        self.evidence.show_traces(self._traces(run, steps), cursor, span)
        if run.options.follow:
            self.turns.show_run(run, cursor, session.names, session.colours)

    def _traces(self, run: Run, steps: Ints) -> list[Trace]:
        cursor, raw = self._state.replay.cursor, self._state.session.raw
        traces = []
        for method in run.methods:
            if method != "hnb_plus" or self._state.plus_shown:
                known = steps if run.has(method) else steps[:0]
                scores = run.scores(method, known, raw=raw)
                now = scores[np.searchsorted(known, cursor)] if len(known) else None
                traces.append(Trace(run.title(method), known, scores, now, caption(run, method, cursor, raw)))
        return traces

    def _numbers(self) -> Sheet:
        run = self._state.session.run
        traces = self._traces(run, np.arange(run.first, run.count + 1)) if run else []
        return traces_sheet(traces, self._state.session.names, _X_LABEL)


def _plotted_steps(run: Run, cursor: int) -> Ints:
    """The frames at which the curves are drawn. They stay put, so that growing curves do not shimmer."""
    first, last = run.first, run.count
    if run.options.follow:
        first = max(first, cursor - _FOLLOWED_FRAMES)
        last = min(last, first + _FOLLOWED_FRAMES)
    stride = 2 ** int(np.ceil(np.log2(max(1, (last - first) / _MOST_POINTS))))
    steps = np.r_[
        first, _EARLY_STEPS[6 * stride > _EARLY_STEPS], np.arange(first - first % stride, last, stride)
    ]
    return np.unique(np.r_[steps[(steps >= first) & (steps < last)], cursor, last])


def _ink(text: QLabel, colour: QColor) -> None:
    palette = text.palette()
    if palette.color(QPalette.ColorRole.WindowText) != colour:
        palette.setColor(QPalette.ColorRole.WindowText, colour)
        text.setPalette(palette)
