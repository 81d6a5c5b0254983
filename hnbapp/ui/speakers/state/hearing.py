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
from hnbapp.ui.speakers.state.weighing import Weighing, WhatIf

NO_SOUND: Floats = np.zeros(0, np.float32)


@dataclass(frozen=True)
class Ghost:
    """An earlier run, drawn faintly behind the present one."""

    run: Run
    speaker_ids: tuple[int, ...]
    title: str


@dataclass(eq=False)
class Hearing:
    """One stretch of sound, from the microphone or a file, and what was made of it."""

    title: str = ""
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
