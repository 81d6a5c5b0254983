"""One stretch of sound with its run, and an earlier run kept as a ghost."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from hnbapp import limits
from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.speech.classes.roster import Speaker
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.evidence.stream_buffer import StreamBuffer
from hnbapp.ui.speakers.state.ladder import step_of
from hnbapp.ui.speakers.state.weighing import Source, Weighing, WhatIf

NO_SOUND: Floats = np.zeros(0, np.float32)
GHOST_MARKS = "Faint curves and ticks on bars"


@dataclass(frozen=True)
class Ghost:
    """An earlier run, drawn faintly behind the present one."""

    run: Run
    speaker_ids: tuple[int, ...]
    caption: str


@dataclass(eq=False)
class Hearing:
    """One stretch of sound, from the microphone or a file, and what was made of it."""

    source: Source = field(default_factory=Source)
    audio: StreamBuffer = field(default_factory=lambda: StreamBuffer(limits.HISTORY_SECONDS * RATE))
    unplayed: Floats = field(default_factory=lambda: NO_SOUND)
    what_if: WhatIf = field(default_factory=WhatIf)
    run: Run | None = None
    speakers: Sequence[Speaker] = ()
    """The speakers that ``run`` knows."""
    weighing: Weighing | None = None
    """What ``run`` was made with."""
    unbroken: Run | None = None
    """The same sound with no assumption broken, while one is."""
    last_step: Ghost | None = None
    """The same sound on the step of the ladder that was chosen before this one."""

    @property
    def speaker_ids(self) -> tuple[int, ...]:
        return tuple(speaker.id for speaker in self.speakers)

    def take(self, weighing: Weighing, run: Run, unbroken: Run | None = None) -> None:
        """Take up a new run of this sound."""
        old = self.run
        if old and old.count and old.models.preset is not run.models.preset:
            caption = f"{GHOST_MARKS}: {step_of(old.models.preset).phrase}"
            self.last_step = Ghost(old, self.speaker_ids, caption)
        self.weighing = weighing
        self.speakers = weighing.trained.speakers
        self.run = run
        self.unbroken = unbroken

    def drop_runs(self) -> None:
        self.run = self.unbroken = self.weighing = self.last_step = None
        self.speakers = ()
