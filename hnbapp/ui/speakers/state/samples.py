"""What Play a sample plays: speech of the open class that its models have not heard, and a stranger."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from hnbapp.arrays import Floats
from hnbapp.audio.files import read_audio
from hnbapp.progress import Progress
from hnbapp.speech.classes.sample_class import CLIPS, ENROLLED, STRANGER, clip_path
from hnbapp.speech.study.unseen import can_spare, held_out_sound
from hnbapp.ui.speakers.state.editor import ClassEditor
from hnbapp.ui.speakers.state.session import Session
from hnbapp.ui.speakers.state.trainer import Trainer
from hnbapp.ui.speakers.state.weighing import Source
from hnbapp.ui.wording import letter


@dataclass(frozen=True)
class Sample:
    name: str
    speaker: int | None
    """Their place in the class. None for a voice that is not in it."""
    source: Source
    read: Callable[[Progress], Floats]


class Samples:
    def __init__(self, editor: ClassEditor, trainer: Trainer, session: Session) -> None:
        self._editor = editor
        self._trainer = trainer
        self._session = session
        self._next = 0
        editor.opened.connect(self._start_again)

    def available(self) -> list[Sample]:
        if self._editor.path is None:
            trained = self._trainer.trained
            keys = [each.recordings[0].digest for each in trained.speakers] if trained else list(ENROLLED)
            enrolled = [_stock(key, place) for place, key in enumerate(keys) if key in ENROLLED]
            return [*enrolled, _stock(STRANGER, None)]
        if own := self._held_out():
            return [*own, _stock(STRANGER, None)]
        return [_stock(key, None) for key in CLIPS]

    def play(self, sample: Sample | None = None) -> None:
        """With no sample, each in turn."""
        available = self.available()
        sample = sample or available[self._next % len(available)]
        sources = [each.source for each in available]
        if sample.source.held_out_from is not None and sample.source not in sources:
            # The class changed while the menu was open, and that place is now someone else's.
            return
        self._next = sources.index(sample.source) + 1 if sample.source in sources else 0
        self._session.play(sample.source, sample.read)

    def stock(self, key: str) -> Sample:
        """A sample voice's clip, whichever class is open."""
        return _stock(key, None)

    def _held_out(self) -> list[Sample]:
        if (trained := self._trainer.trained) is None:
            return []
        roster = self._editor.roster
        found = []
        for place, (speaker, voice) in enumerate(zip(trained.speakers, trained.models.voices, strict=True)):
            if can_spare(voice):
                source = Source(f"the end of {speaker.name}'s enrolment, held out", held_out_from=place)
                name = letter(place) if self._session.anonymous else speaker.name
                found.append(Sample(name, place, source, partial(held_out_sound, roster, speaker, voice)))
        return found

    def _start_again(self) -> None:
        self._next = 0


def _stock(key: str, speaker: int | None) -> Sample:
    path = clip_path(key)
    return Sample(CLIPS[key], speaker, Source(f"the sample “{CLIPS[key]}”", path), partial(read_audio, path))
