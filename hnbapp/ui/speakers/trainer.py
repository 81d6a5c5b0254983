"""Keeps the models in step with the class, in stages, so that the quickest is usable at once."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from hnbapp.speech.classes.roster import Speaker
from hnbapp.speech.classes.voice_cache import VoiceCache
from hnbapp.speech.models.presets import TUNED, Preset
from hnbapp.speech.models.trained import Models
from hnbapp.ui.speakers.editor import ClassEditor
from hnbapp.ui.tasks import Worker


@dataclass(frozen=True)
class Trained:
    speakers: list[Speaker]
    models: Models


class Trainer(QObject):
    changed = Signal()

    def __init__(self, editor: ClassEditor, parent: QObject) -> None:
        super().__init__(parent)
        self.preset = TUNED
        self.trained: Trained | None = None
        self.worker = Worker(self)
        self._editor, self._library = editor, VoiceCache()
        editor.changed.connect(self.train)

    def set_preset(self, preset: Preset) -> None:
        if preset is not self.preset:
            self.preset = preset
            self.train()

    def train(self) -> None:
        roster, speakers, preset = self._editor.roster, self._editor.speakers, self.preset
        known = self.trained
        if known and not {_sound(s) for s in known.speakers} & {_sound(s) for s in speakers}:
            self._publish(None)
        if not speakers:
            self._library = VoiceCache()
            self.worker.drop()
        elif (
            known
            and known.models.preset is preset
            and [*map(_sound, known.speakers)] == [*map(_sound, speakers)]
        ):
            self.worker.drop()
            self._publish(replace(known, speakers=speakers))
        else:
            self.worker.start(
                "Analysing voices",
                lambda progress: Models.quick(
                    self._library.voices(roster, speakers, preset.features, progress), preset
                ),
                lambda models: self._publish(Trained(speakers, models)),
            )

    def _publish(self, trained: Trained | None) -> None:
        self.trained = trained
        if trained:
            models = trained.models
            if models.pending:
                label = f"Training {models.pending[0].title}"
                self.worker.start(
                    label, models.with_next, lambda done: self._publish(replace(trained, models=done))
                )
        self.changed.emit()


def _sound(speaker: Speaker) -> tuple[str, ...]:
    return tuple(recording.digest for recording in speaker.recordings)
