"""The Speakers tab's scene. It names speakers by number, so it can be written before anyone has enrolled."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np

from hnbapp import limits
from hnbapp.arrays import Floats
from hnbapp.audio.files import read_audio
from hnbapp.bayes.rules import RULES
from hnbapp.errors import InputError
from hnbapp.speech.classes.sample_class import CLIPS, STRANGER, clip_path
from hnbapp.speech.evidence.explain import vowel_frame
from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.models.discount import MOST_DISCOUNT
from hnbapp.speech.models.presets import MFCC, Preset
from hnbapp.ui.speakers.state.display import MOST_ORDER, Display
from hnbapp.ui.speakers.state.ladder import STEPS, step_of
from hnbapp.ui.speakers.state.measures import MEASURES
from hnbapp.ui.speakers.state.mystery import BATCHES
from hnbapp.ui.speakers.state.samples import Sample
from hnbapp.ui.speakers.state.session import MICROPHONE
from hnbapp.ui.speakers.state.tab import VIEWS, SpeakersState
from hnbapp.ui.speakers.state.voices import MapChoices, Overlay
from hnbapp.ui.speakers.state.weighing import Source, WhatIf
from hnbapp.ui.state.scenes import SAMPLE, Between, NamesFile, Occasion, OneOf, Scenes, Waits, short_number

_PRESETS: dict[int | str, Preset] = {step.number: step.preset for step in STEPS} | {"mfcc": MFCC}
_OVERLAYS: dict[str, Overlay] = {"": "", "mixture": "mixture", "bins": "bins"}
_SPEAKER = Between(1, limits.MAX_SPEAKERS)
_STILL_MYSTERY_RELEASES = BATCHES.index(30) + 1


@dataclass(frozen=True)
class SpeakersScene:
    """docs/lecture-files.md says what each field means."""

    view: Annotated[str, OneOf(*VIEWS, "enrol", "check", "study")] = "evidence"
    voices: Annotated[str, OneOf("volunteers", "samples")] = "volunteers"
    speakers: Annotated[tuple[int, ...], _SPEAKER] = ()

    step: Annotated[int | str, OneOf(*_PRESETS)] = 3
    ghost: Annotated[int | str | None, OneOf(*_PRESETS)] = None
    k: Annotated[float | None, Between(1, MOST_DISCOUNT)] = None
    feature: str | None = None
    priors: Annotated[tuple[float, ...], Between(1e-15, 1)] = ()
    watch: bool = True
    follow: bool = False
    someone_new: Annotated[float, Between(0, 0.99)] = 0.5
    rival: Annotated[str, OneOf(*(key for key in RULES if key != "hnb"))] = "voting"

    sound: str = ""
    stand_in: str = "speaker 1"
    recording: Annotated[str, NamesFile()] = ""
    play: bool = False
    frame: Annotated[int | str, Between(0, 1e9)] = "end"
    noise_db: Annotated[float | None, Between(-20, 60)] = None
    mix_in: Annotated[int | None, _SPEAKER] = None
    shuffle: bool = False

    curves: Annotated[str, OneOf("", *RULES, "gmm", "hnb_plus")] = ""
    log_odds: bool = False
    side_by_side: bool = False
    break_it: bool = False
    selected: Annotated[int, _SPEAKER] = 1
    order: Annotated[int, Between(0, MOST_ORDER)] = 0
    all_features: bool = False
    only_sound: bool = False
    axes: tuple[str, ...] = ()
    overlay: Annotated[str, OneOf(*_OVERLAYS)] = ""
    only: Annotated[int | None, _SPEAKER] = None

    def __post_init__(self) -> None:
        if not re.fullmatch(r"(speaker [1-9]\d*|stranger|microphone|mystery|)", self.sound.lower()):
            raise InputError('“sound” must be like "speaker 2", or "stranger", "microphone" or "mystery".')
        if not re.fullmatch(r"speaker [1-9]\d*|stranger", self.stand_in.lower()):
            raise InputError('“stand_in” must be like "speaker 2", or "stranger".')
        if self.recording.startswith(SAMPLE) and self.recording.removeprefix(SAMPLE) not in CLIPS:
            raise InputError(f"The sample recordings are {', '.join(SAMPLE + key for key in CLIPS)}.")
        if isinstance(self.frame, str) and self.frame.lower() not in ("end", "vowel"):
            raise InputError('“frame” must be a whole number, "end" or "vowel".')
        preset = _PRESETS[self.step]
        if self.feature is not None and preset.calibrated:
            raise InputError("Only steps 1 to 3 can weigh one feature.")
        for name in filter(None, (self.feature, *self.axes)):
            if name not in preset.features.names:
                raise InputError(
                    f"Step {self.step} has no “{name}”. It has {', '.join(preset.features.names)}."
                )
        if len(self.axes) not in (0, 2):
            raise InputError("“axes” must name two features.")


def scene_of(state: SpeakersState) -> SpeakersScene:
    session = state.session
    options = session.options
    display = state.display
    choices = state.voices.choices
    features = state.trainer.preset.features.names
    ids = session.hearing.speaker_ids
    last_step = session.hearing.last_step
    sound, recording = _sound_of(state)
    has_frames = bool(sound or recording) and not session.round
    what_if = session.what_if if has_frames else WhatIf()
    axes = choices.pair if choices.pair and max(choices.pair) < len(features) else ()
    return SpeakersScene(
        view=state.view,
        speakers=tuple(place + 1 for place in state.trainer.only),
        step=_step_key(state.trainer.preset),
        ghost=_step_key(last_step.run.models.preset) if last_step and has_frames else None,
        k=options.discount,
        feature=state.only_feature,
        priors=tuple(map(short_number, session.priors)) if session.prior_weights else (),
        watch=options.watch,
        follow=options.follow,
        someone_new=options.someone_new,
        rival=options.rival,
        sound=sound,
        recording=recording,
        frame="end" if state.cursor.at_the_front or not has_frames else state.cursor.frame,
        noise_db=what_if.noise_db,
        mix_in=ids.index(what_if.second_speaker) + 1 if what_if.second_speaker in ids else None,
        shuffle=what_if.shuffle,
        curves=display.focus,
        log_odds=display.log_odds,
        side_by_side=display.side_by_side,
        break_it=display.breaking,
        selected=display.speaker + 1,
        order=display.order,
        all_features=display.all_features,
        only_sound=display.only_sound,
        axes=tuple(features[column] for column in axes),
        overlay=choices.overlay,
        only=None if choices.only is None else choices.only + 1,
    )


def take_scene(state: SpeakersState, scene: SpeakersScene, occasion: Occasion) -> Waits:
    state.mystery.end()
    state.stop_sound()
    # A recording that was just stopped is saved first.
    yield
    yield from _open_class(state, scene, occasion)
    state.trainer.only = tuple(number - 1 for number in scene.speakers)
    if not state.take.unsaved:
        state.messages.clear()
    if scene.view == "enrol" and not occasion.is_still:
        state.begin_enrolment()
    else:
        state.show(scene.view)
    yield from _weigh(state, scene, occasion)
    _arrange(state, scene)
    if scene.view == "study":
        state.study.run(state.editor.path)
    yield from _start(state, scene, occasion)


def speech_just_heard(state: SpeakersState) -> Floats | None:
    """None unless the run on the screen came from the microphone."""
    session = state.session
    if session.hearing.source != MICROPHONE or not state.cursor.end:
        return None
    return session.hearing.audio.kept().copy()


def _open_class(state: SpeakersState, scene: SpeakersScene, occasion: Occasion) -> Waits:
    volunteers = occasion.volunteers
    is_enough = volunteers.count >= 2 or scene.view == "enrol"
    wanted = volunteers.path if scene.voices == "volunteers" and is_enough else None
    if wanted and state.editor.path != wanted:
        state.session.discard()
        state.files.open(wanted)
        yield
    has_too_few = len(state.editor.speakers) < 2 and scene.view != "enrol"
    if has_too_few or (state.editor.path and not wanted) or not (state.editor.path or state.editor.speakers):
        state.session.discard()
        state.files.open_sample()
        yield


def _weigh(state: SpeakersState, scene: SpeakersScene, occasion: Occasion) -> Waits:
    """A ghost is the same sound on another step, so that step is taken first."""
    session = state.session
    state.trainer.set_preset(_PRESETS[scene.ghost or scene.step])
    session.options = EvidenceOptions(
        scene.rival, scene.follow, None, scene.someone_new, scene.k, scene.feature, scene.watch
    )
    session.what_if = WhatIf()
    # The old sound is not weighed again under the new options, unless it is still wanted.
    sample = _sample_for(state, scene, occasion)
    if sample is None or session.hearing.source != sample.source or session.paused:
        session.discard()
    yield
    session.prior_weights = _prior_weights(session.hearing.speaker_ids, scene.priors)
    sample = _sample_for(state, scene, occasion)
    if sample and session.hearing.source != sample.source:
        session.play(sample.source, sample.read, aloud=False)
    yield
    session.drop_ghosts()
    state.trainer.set_preset(_PRESETS[scene.step])
    ids = session.hearing.speaker_ids
    second = ids[(scene.mix_in - 1) % len(ids)] if scene.mix_in and ids else None
    session.what_if = WhatIf(scene.noise_db, scene.shuffle, second) if sample else WhatIf()
    yield


def _arrange(state: SpeakersState, scene: SpeakersScene) -> None:
    count = max(1, len(state.session.names))
    state.display = Display(
        log_odds=scene.log_odds,
        side_by_side=scene.side_by_side,
        focus=scene.curves,
        speaker=(scene.selected - 1) % count,
        breaking=scene.break_it,
        order=scene.order,
        all_features=scene.all_features,
        only_sound=scene.only_sound,
    )
    features = _PRESETS[scene.step].features.names
    pair = (features.index(scene.axes[0]), features.index(scene.axes[1])) if scene.axes else None
    only = None if scene.only is None else (scene.only - 1) % count
    state.voices.restore(MapChoices(pair, _OVERLAYS[scene.overlay], only))


def _start(state: SpeakersState, scene: SpeakersScene, occasion: Occasion) -> Waits:
    run = state.session.run
    if scene.sound.lower() == "mystery":
        if occasion.is_still:
            state.mystery.random.seed(0)
        state.mystery.begin()
        yield
        for _ in range(_STILL_MYSTERY_RELEASES if occasion.is_still else 0):
            state.mystery.release(aloud=False)
    elif _listens(state, scene, occasion):
        state.toggle_listening()
    elif run and run.count and not occasion.is_still and (scene.play or scene.sound.lower() == "microphone"):
        state.cursor.play_from(0)
    elif isinstance(scene.frame, int):
        state.cursor.go_to(scene.frame)
    elif run and run.count and scene.frame.lower() == "vowel":
        state.cursor.go_to(vowel_frame(run))
    else:
        state.cursor.release()


def _listens(state: SpeakersState, scene: SpeakersScene, occasion: Occasion) -> bool:
    return scene.sound.lower() == "microphone" and not occasion.is_still and not state.devices.problem


def _sample_for(state: SpeakersState, scene: SpeakersScene, occasion: Occasion) -> Sample | None:
    """The sound that the scene weighs before it is shown."""
    if (heard := occasion.heard) is not None:
        # No other sound is taken for this one, since no other has its title.
        return Sample("", None, Source(f"the microphone, {len(heard):,} samples"), lambda _: heard)
    if scene.recording.startswith(SAMPLE):
        return state.samples.stock(scene.recording.removeprefix(SAMPLE))
    if scene.recording:
        path = Path(scene.recording)
        return Sample(path.name, None, Source(path.name, path), partial(read_audio, path))
    if not scene.sound or scene.sound.lower() == "mystery" or _listens(state, scene, occasion):
        return None
    sound = (scene.stand_in if scene.sound.lower() == "microphone" else scene.sound).lower()
    available = state.samples.available()
    enrolled = [each for each in available if each.speaker is not None]
    if sound == "stranger" or not enrolled:
        return available[-1]
    return enrolled[(int(sound.removeprefix("speaker ")) - 1) % len(enrolled)]


def _sound_of(state: SpeakersState) -> tuple[str, str]:
    """The keys ``sound`` and ``recording``."""
    source = state.session.hearing.source
    if state.session.round:
        return "mystery", ""
    if source == MICROPHONE:
        return "microphone", ""
    enrolled = [each for each in state.samples.available() if each.speaker is not None]
    for number, sample in enumerate(enrolled, 1):
        if (sample.source.path, sample.source.held_out_from) == (source.path, source.held_out_from):
            return f"speaker {number}", ""
    if source.path == clip_path(STRANGER):
        return "stranger", ""
    stock = {clip_path(key): SAMPLE + key for key in CLIPS}
    return "", stock.get(source.path, str(source.path.absolute())) if source.path else ""


def _prior_weights(ids: tuple[int, ...], priors: tuple[float, ...]) -> dict[int, float]:
    """Speakers who are given no prior share what the others leave."""
    if not priors or not ids:
        return {}
    given = np.array(priors[: len(ids)])
    rest = len(ids) - len(given)
    left = 1 - given.sum() if given.sum() < 1 else given.mean() * rest
    shares = np.r_[given, np.full(rest, left / max(1, rest))]
    return dict(zip(ids, (shares * len(ids)).tolist(), strict=True))


def _step_key(preset: Preset) -> int | str:
    return step_of(preset).number or preset.key


SCENES = Scenes(
    SpeakersScene,
    scene_of,
    take_scene,
    MEASURES,
    beyond_capture=("voices", "stand_in", "play"),
    step_on=lambda state: state.mystery.step_on(),
)
