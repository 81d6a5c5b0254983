"""Keeps the models in step with the class, in stages, so that the first is usable at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from hnbapp.progress import Progress
from hnbapp.speech.classes.roster import Speaker
from hnbapp.speech.classes.voice_cache import VoiceCache
from hnbapp.speech.models.constants import out_of_date_notes
from hnbapp.speech.models.presets import Preset
from hnbapp.speech.models.trained import Models
from hnbapp.ui.speakers.state.editor import ClassEditor
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.messages import Messages

_Sound = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class ClassModels:
    speakers: Sequence[Speaker]
    """Those whom the models know, in the models' order."""
    models: Models


class Trainer:
    def __init__(self, loop: Loop, editor: ClassEditor, messages: Messages, preset: Preset) -> None:
        self.changed = Event[()]()
        self.preset = preset
        self.trained: ClassModels | None = None
        self.jobs = Jobs(loop, self._wanted)
        self._editor, self._messages, self._cache = editor, messages, VoiceCache()
        self._trained_for: tuple[object, ...] = ()
        self._round = 0
        self._only: tuple[int, ...] = ()
        self._earlier: dict[tuple[object, ...], ClassModels] = {}
        """Models of this class under other presets or choices of speakers, by what they were trained for."""
        editor.changed.connect(self._follow_class)
        self.jobs.failed.connect(messages.error)
        self.jobs.cancelled.connect(self._admit_cancel)

    def set_preset(self, preset: Preset) -> None:
        """A preset on the same features takes over the models that are trained already."""
        self.preset = preset
        self._take_up_choices()

    @property
    def only(self) -> tuple[int, ...]:
        """The places of the speakers whom the models know. Empty for everyone."""
        return self._only

    @only.setter
    def only(self, places: tuple[int, ...]) -> None:
        self._only = places
        self._take_up_choices()

    def go_back_to(self, trained: ClassModels) -> None:
        """Take up the models of an earlier preset again."""
        self.preset, self._round = trained.models.preset, self._round + 1
        self._trained_for = self._inputs_for(trained.speakers)
        self._publish(trained)
        self.jobs.update()

    def resume(self) -> None:
        self._messages.resolve("training")
        self.jobs.retry()

    def _inputs_for(self, speakers: Sequence[Speaker]) -> tuple[object, ...]:
        return _foundation(self.preset), self._only, tuple(map(_sound, speakers))

    def _take_up_choices(self) -> None:
        if self.trained and self._trained_for:
            self._earlier[self._trained_for] = self.trained
        inputs = self._inputs_for(self._editor.speakers)
        if inputs in self._earlier:
            self._trained_for = inputs
            self._round += 1
        self._publish(self._earlier.get(inputs, self.trained))
        self.jobs.retry()

    def _wanted(self) -> Iterator[Job[Any]]:
        roster, speakers, preset, cache = self._editor.roster, self._editor.speakers, self.preset, self._cache
        inputs = self._inputs_for(speakers)
        only = self._only

        def analyse(progress: Progress) -> tuple[ClassModels, list[str]]:
            heard = cache.usable(roster, speakers, preset.features, progress)
            notes = heard.notes + out_of_date_notes(preset.features)
            places = _chosen(only, len(heard.speakers))
            models = Models.quick([heard.voices[place] for place in places], preset)
            return ClassModels([heard.speakers[place] for place in places], models), notes

        def keep_first(found: tuple[ClassModels, list[str]]) -> None:
            self._trained_for, self._round = inputs, self._round + 1
            self._publish(found[0])
            if found[1]:
                self._messages.say("\n".join(found[1]), "warning")

        if speakers and inputs != self._trained_for:
            yield Job("Analysing the voices", analyse, keep_first, (*inputs, self._round), key="analyse")
        elif (trained := self.trained) and (pending := trained.models.pending):
            yield Job(
                f"Training {pending[0].title}",
                trained.models.with_next,
                lambda models: self._publish(ClassModels(trained.speakers, models)),
                (self._round, trained.models.preset),
                key=f"train {pending[0].key}",
            )

    def _follow_class(self) -> None:
        self._messages.resolve("training")
        present = {_sound(speaker) for speaker in self._editor.speakers}
        # The earlier models would keep a removed speaker's voice in memory.
        self._earlier.clear()
        if not present:
            self._cache = VoiceCache()
        if self.trained and not any(
            set(_sound(old)) & set(new) for old in self.trained.speakers for new in present
        ):
            self._trained_for, self._round = (), self._round + 1
            self._publish(None)
        elif self.trained:
            self._publish(self.trained)
        self.jobs.update()

    def _publish(self, trained: ClassModels | None) -> None:
        """A speaker may have been renamed, or another preset chosen, since the work began."""
        now = {_sound(speaker): speaker for speaker in self._editor.speakers}
        by_id = {(speaker.id, _sound(speaker)): speaker for speaker in self._editor.speakers}
        made_for = trained.models.preset if trained else self.preset
        if trained and made_for is not self.preset and _foundation(made_for) == _foundation(self.preset):
            trained = ClassModels(trained.speakers, replace(trained.models, preset=self.preset))
        if trained:
            speakers = [by_id.get((s.id, _sound(s))) or now.get(_sound(s), s) for s in trained.speakers]
            trained = trained if speakers == trained.speakers else ClassModels(speakers, trained.models)
        self.trained = trained
        self.changed.emit()

    def _admit_cancel(self) -> None:
        if self.trained and self.trained.models.preset is not self.preset:
            self.set_preset(self.trained.models.preset)
            return
        self._messages.say(
            "Training was cancelled, so some models are missing or out of date.",
            "warning",
            ("Finish training", self.resume),
            cause="training",
        )


def _chosen(places: Sequence[int], count: int) -> list[int]:
    """A place past the end of a small class goes to the first speaker who is not chosen yet."""
    if not places:
        return list(range(count))
    chosen = list(dict.fromkeys(place for place in places if place < count))
    return [*chosen, *(place for place in range(count) if place not in chosen)][: len(places)]


def _foundation(preset: Preset) -> object:
    """What two presets must have in common to share their models."""
    return preset.features, preset.models[0]


def _sound(speaker: Speaker) -> _Sound:
    return tuple(recording.digest for recording in speaker.recordings)
