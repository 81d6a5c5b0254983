"""What has been heard, and the run that the present models and settings make of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from hnbapp import limits
from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.audio.files import read_audio
from hnbapp.audio.microphone import Microphone
from hnbapp.audio.playback import Playback
from hnbapp.progress import Progress
from hnbapp.speech.classes.roster import Speaker
from hnbapp.speech.classes.sample_class import ENROLLED, clip_path
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.evidence.stream_buffer import StreamBuffer
from hnbapp.speech.evidence.tally import EvidenceOptions
from hnbapp.speech.signal.distort import mixed, with_noise
from hnbapp.ui.speakers.editor import ClassEditor
from hnbapp.ui.speakers.feed import Feed
from hnbapp.ui.speakers.trainer import Trainer
from hnbapp.ui.tasks import Worker
from hnbapp.ui.wording import letter


@dataclass(frozen=True)
class WhatIf:
    """Assumptions broken on purpose. Speakers are given by id."""

    noise_db: float | None = None
    shuffle: bool = False
    second_speaker: int | None = None
    rival: str = "voting"
    weights: tuple[tuple[int, float], ...] = ()
    """Prior weights; a speaker who is not listed has 1."""

    @property
    def alters_sound(self) -> bool:
        return self.noise_db is not None or self.shuffle or self.second_speaker is not None


class Session(QObject):
    changed = Signal()
    """The run was replaced, or a setting changed."""
    grew = Signal()
    began = Signal()
    """What was heard before has been dropped."""

    def __init__(self, editor: ClassEditor, trainer: Trainer, parent: QObject) -> None:
        super().__init__(parent)
        self.run: Run | None = None
        self.speakers: list[Speaker] = []
        """The speakers that ``run`` knows."""
        self.options, self.what_if = EvidenceOptions(), WhatIf()
        self.anonymous = self.raw = False
        self.title = ""
        self.feed, self.loader, self.worker = Feed(self), Worker(self), Worker(self)
        self._editor, self._trainer = editor, trainer
        self._audio = StreamBuffer(limits.HISTORY_SECONDS * RATE)
        self._unplayed: Floats = np.zeros(0)
        self.feed.heard.connect(self.hear)
        trainer.changed.connect(self._rebuild)
        editor.forgotten.connect(self.discard)
        editor.opened.connect(self.restore_assumptions)

    @property
    def names(self) -> list[str]:
        return [letter(i) if self.anonymous else speaker.name for i, speaker in enumerate(self.speakers)]

    @property
    def colours(self) -> list[int]:
        return [speaker.colour for speaker in self.speakers]

    @property
    def paused(self) -> bool:
        """A file was stopped before its end."""
        return bool(len(self._unplayed))

    def listen(self, microphone: Microphone) -> None:
        self._begin("the microphone")
        self.feed.start(microphone)

    def play(self, path: Path, title: str, *, aloud: bool = True) -> None:
        """Play a file through the path at its own pace or, if not ``aloud``, weigh it all at once."""

        def loaded(samples: Floats) -> None:
            self._begin(title)
            if aloud:
                self.feed.start(Playback(samples))
            else:
                self._audio.add(samples)
                self._rebuild()

        self.feed.stop()
        self.loader.start(f"Reading {path.name}", lambda progress: read_audio(path, progress), loaded)

    def stop(self) -> None:
        self.loader.cancel()
        if isinstance(self.feed.source, Playback):
            self._unplayed = self.feed.source.rest
        self.feed.stop()

    def resume(self) -> None:
        if self.paused:
            rest, self._unplayed = self._unplayed, np.zeros(0)
            self.feed.start(Playback(rest))

    def reset(self) -> None:
        """Drop the evidence so far. Listening goes on."""
        self._begin(self.title if self.feed.source else "")

    def discard(self) -> None:
        self.stop()
        self.reset()

    def hear(self, samples: Floats) -> None:
        self._audio.add(samples.astype(np.float32, copy=False))
        if self.run:
            self.run.feed(samples)
        self.grew.emit()

    def set_options(self, **changes: Any) -> None:
        self.options = replace(self.options, **changes)
        self._rebuild()

    def suppose(self, **changes: Any) -> None:
        self.what_if = replace(self.what_if, **changes)
        if self.what_if.alters_sound:
            self.stop()
            self._unplayed = np.zeros(0)
        self._rebuild()

    def restore_assumptions(self) -> None:
        if self.what_if != WhatIf():
            self.what_if = WhatIf()
            self._rebuild()

    def set_raw(self, raw: bool) -> None:
        self.raw = raw
        self.changed.emit()

    def set_anonymous(self, anonymous: bool) -> None:
        self.anonymous = anonymous
        self.changed.emit()

    def _begin(self, title: str) -> None:
        self.title, self._unplayed = title, np.zeros(0)
        self._audio = StreamBuffer(limits.HISTORY_SECONDS * RATE)
        self.what_if = WhatIf(rival=self.what_if.rival, weights=self.what_if.weights)
        self._rebuild()
        self.began.emit()

    def _rebuild(self) -> None:
        """Send what was heard through the path again. The old run shows until the new one is ready."""
        self.worker.drop()
        if (trained := self._trainer.trained) is None:
            self._adopt(None, [], 0)
            return
        what_if, end, samples = self.what_if, self._audio.end, self._audio.kept()
        priors = tuple(dict(what_if.weights).get(speaker.id, 1.0) for speaker in trained.speakers)
        options = replace(self.options, rival=what_if.rival, priors=priors)
        if not end:
            self._adopt(Run(trained.models, options), trained.speakers, 0)
            return
        second_voice = self._second_voice()

        def work(progress: Progress) -> Run:
            sound = mixed(samples, second_voice(), 0) if second_voice else samples
            sound = sound if what_if.noise_db is None else with_noise(sound, what_if.noise_db)
            return Run.of(sound, trained.models, options, shuffle=what_if.shuffle, progress=progress)

        self.worker.start("Weighing again", work, lambda run: self._adopt(run, trained.speakers, end))
        self.changed.emit()

    def _adopt(self, run: Run | None, speakers: list[Speaker], heard: int) -> None:
        if run:
            run.feed(self._audio.between(heard, self._audio.end))
        self.run, self.speakers = run, speakers
        self.changed.emit()

    def _second_voice(self) -> Callable[[], Floats] | None:
        roster, wanted = self._editor.roster, self.what_if.second_speaker
        recording = next((s.recordings[-1] for s in self._editor.speakers if s.id == wanted), None)
        if recording is None:
            return None
        # A sample voice has speech that was not enrolled, which makes a fairer test.
        key = recording.digest
        return lambda: read_audio(clip_path(key)) if key in ENROLLED else roster.samples(recording)
