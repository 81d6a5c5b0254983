"""What the live views may show of the run. A mystery round keeps the rest from them."""

from collections.abc import Callable

import numpy as np

from hnbapp.ui.speakers.state.cursor import Cursor
from hnbapp.ui.speakers.state.display import Display
from hnbapp.ui.speakers.state.session import Session
from hnbapp.ui.speakers.state.traces import plotted_steps, trace_of, with_ghost
from hnbapp.ui.speakers.state.trainer import Trainer
from hnbapp.ui.state.traces import Trace


class Shown:
    def __init__(
        self, session: Session, cursor: Cursor, trainer: Trainer, display: Callable[[], Display]
    ) -> None:
        self._session = session
        self._cursor = cursor
        self._trainer = trainer
        self._display = display

    @property
    def covered(self) -> bool:
        """The room has yet to guess the mystery speaker, so only the prior and the sound are shown."""
        return self._session.round is not None and self._session.round.covered

    @property
    def frame(self) -> int:
        """How many frames the bars and curves show as weighed."""
        return 0 if self.covered else self._cursor.frame

    @property
    def methods(self) -> list[str]:
        return self._session.run.methods if self._session.run else []

    @property
    def focus(self) -> str:
        """The method whose curves are large, unless they all stand side by side."""
        if self._display().focus in self.methods:
            return self._display().focus
        return self._session.run.models.judge if self._session.run else ""

    @property
    def aside(self) -> str:
        """What stands beside the headline: that the views are slowed, or else what they show."""
        cursor = self._cursor
        session = self._session
        if cursor.slowed and cursor.end and not session.round:
            return f"Slowed down: frame {cursor.frame:,} of {cursor.end:,}"
        if len(session.names) == 1:
            return "Enrol a second speaker for a contest"
        if cursor.frame < cursor.end:
            return f"Frame {cursor.frame:,} of {cursor.end:,}"
        title = session.hearing.source.title
        return f"From {title}" if title and not session.anonymous else ""

    def traces(self, span: int | None = None) -> list[Trace]:
        """Up to the cursor, with any ghost up to ``span``. With no span: every frame, for exporting."""
        if (run := self._session.run) is None:
            return []
        last = 0 if self.covered else self._cursor.end
        steps = plotted_steps(run, self.frame) if span else np.arange(min(run.first, last), last + 1)
        training = self._trainer.jobs.busy or self._session.jobs.busy
        traces = {method: trace_of(run, method, steps, training=training) for method in self.methods}
        if not span or (ghost := self._session.ghost) is None:
            return list(traces.values())
        # The model that gives the verdict is set against the one that gave it before.
        counterparts = {run.models.judge: ghost.run.models.judge}
        return [
            with_ghost(
                trace, ghost.run, method if ghost.run.shows(method) else counterparts.get(method), span
            )
            for method, trace in traces.items()
        ]
