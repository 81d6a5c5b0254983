"""The speaker who is enrolling, beside the rest of the class: a cloud that appears, and bins that fill."""

from dataclasses import dataclass
from itertools import count

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.speech.classes.enrolment import ADVISED_SECONDS
from hnbapp.speech.classes.roster import named
from hnbapp.speech.models.voice_map import VoiceMap, bin_edges
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.wording import letter

ADVISED_FRAMES = ADVISED_SECONDS * FRAMES_PER_SECOND
_LEAST_FRAMES, _BINS, _SHOWN_FEATURES = 10, 12, 2


@dataclass(frozen=True)
class Counted:
    """One feature's histograms, ``[bin, speaker]``. The others' are scaled to a full enrolment."""

    feature: str
    edges: Floats
    frames: Floats


@dataclass(frozen=True)
class EnrolmentPicture:
    names: list[str]
    colours: list[int]
    newcomer: int | None
    """Their place, which is the last; None until they have spoken."""
    map: VoiceMap
    counted: list[Counted]


def enrolment_picture(state: SpeakersState) -> EnrolmentPicture | None:
    """None while there is nobody to draw."""
    take, trained, anonymous = state.take, state.trainer.trained, state.session.anonymous
    trained = trained if trained and trained.models.preset.features is take.features else None
    has_spoken, known = take.frames >= _LEAST_FRAMES, named(state.editor.speakers, take.name)
    everyone = zip(trained.speakers, trained.models.voices, strict=True) if trained else ()
    people = [
        (letter(place) if anonymous else speaker.name, speaker.colour, voice.rows)
        for place, (speaker, voice) in enumerate(everyone)
        if not (has_spoken and known and known.id == speaker.id)
    ]
    if has_spoken:
        taken = {speaker.colour for speaker in state.editor.speakers}
        colour = known.colour if known else next(each for each in count() if each not in taken)
        people.append(("This speaker" if anonymous else take.name, colour, np.concatenate(take.rows)))
    if not people:
        return None
    names, colours, voices = map(list, zip(*people, strict=True))
    voice_map = VoiceMap.of(voices)
    # The features on show must not change while their bins fill.
    before = state.voices.map if trained and len(trained.speakers) > 1 else None
    counted = []
    for feature in before.ranked_features[:_SHOWN_FEATURES] if before else range(_SHOWN_FEATURES):
        if trained:
            edges = bin_edges(trained.models)[feature]
        else:
            edges = np.histogram_bin_edges(voices[0][:, feature], _BINS)
        frames = np.array(
            [np.histogram(rows[:, feature].clip(*edges[[0, -1]]), edges)[0] for rows in voices], float
        )
        others = frames[: len(frames) - has_spoken]
        others *= ADVISED_FRAMES / others.sum(axis=1, keepdims=True)
        counted.append(Counted(take.features.names[feature], edges, frames.T))
    return EnrolmentPicture(names, colours, len(people) - 1 if has_spoken else None, voice_map, counted)
