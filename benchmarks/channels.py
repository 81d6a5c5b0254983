"""Rooms, microphones and lines that ``hall.py`` does not draw.

The constants are fitted on ``varied``, ``another_day`` and ``bad_day``. ``unseen`` holds kinds that no fit
has met. All take and give what ``hall.py`` does: for each condition, each speaker's samples.
"""

import io
from collections import defaultdict

import av
import numpy as np
from scipy import signal

from benchmarks import hall
from benchmarks.hall import Scene, Sounds, through, unit, with_pink_noise
from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.audio.convert import resample

_ANY_HALL = (6, 5, 2.8), (17, 12, 5), (0.35, 0.9)
_ANY_HOME = (2.6, 2.4, 2.3), (6, 5, 3), (0.2, 0.6)
_ECHOING_HOME = (2.6, 2.4, 2.3), (5, 4, 3), (0.45, 0.75)
_AUDITORIUM = (18, 14, 6), (24, 18, 8), (0.9, 1.2)
_BARE_ROOM = (2.5, 2.2, 2.3), (4, 3, 2.6), (0.5, 0.7)
# The spread of the factor on a voice's pitch and resonances: about 0.4 of a semitone.
_VOICE_DRIFT = 0.025
_IMPULSE = np.eye(1, 512)[0]


def peaking(rng: np.random.Generator, peaks: int = 4, decibels: float = 8, sharpest: float = 2.5) -> Floats:
    """The impulse response of a microphone with a bass roll-off and some peaks and dips."""
    response = signal.sosfilt(signal.butter(2, rng.uniform(50, 250), "high", fs=RATE, output="sos"), _IMPULSE)
    for _ in range(peaks):
        angle = 2 * np.pi * np.exp(rng.uniform(np.log(200), np.log(6500))) / RATE
        gain = 10 ** (rng.uniform(-decibels, decibels) / 40)
        width, middle = np.sin(angle) / (2 * rng.uniform(0.6, sharpest)), -2 * np.cos(angle)
        zeros, poles = ([1 + width * side, middle, 1 - width * side] for side in (gain, 1 / gain))
        response = signal.lfilter(zeros, poles, response)
    return np.asarray(response)


def coded(sound: Floats, codec: str, container: str, bit_rate: int, rate: int = RATE) -> Floats:
    """The sound after a trip through a codec."""
    file = io.BytesIO()
    frame = av.AudioFrame.from_ndarray(
        (0.7 * sound / np.abs(sound).max()).astype(np.float32)[None], format="flt", layout="mono"
    )
    frame.sample_rate = RATE
    with av.open(file, "w", format=container) as writer:
        stream = writer.add_stream(codec, rate=rate, layout="mono")
        assert isinstance(stream, av.AudioStream)
        stream.bit_rate = bit_rate
        writer.mux([*stream.encode(frame), *stream.encode(None)])
    file.seek(0)
    resampler = av.AudioResampler("flt", "mono", RATE)
    with av.open(file, "r") as reader:
        pieces = [piece for each in reader.decode(audio=0) for piece in resampler.resample(each)]
    return np.concatenate([piece.to_ndarray()[0] for piece in pieces])


def varied(enrolments: Sounds, tests: Sounds, seed: int) -> Scene:
    """Like ``hall.py``, with a wider range of rooms, distances, noise, microphones and telephone lines."""
    rng = np.random.default_rng(seed)
    room, laptop, noise = hall.draw_room(rng, _ANY_HALL), _any_microphone(rng), rng.uniform(-38, -26)
    # Speakers draw from a few places to stand, since an impulse response takes long to compute.
    near, middle, far = (
        hall.responses(rng, room, rng.uniform(least, most, count))
        for least, most, count in ((0.3, 0.7, 8), (1, 2, 4), (3, 4, 4))
    )
    scene: Scene = defaultdict(dict)
    for name, test in tests.items():
        enrolment, test = unit(enrolments[name]), unit(test)
        first, again = (near[index] for index in rng.permutation(len(near))[:2])
        step, back = middle[rng.integers(len(middle))], far[rng.integers(len(far))]
        level, talk = (
            through(enrolment, first).std(),
            through(hall.babble(rng, hall.others(rng, tests, name), len(test)), back),
        )
        for condition, sound in {
            "enrol_hall": through(enrolment, first) / level,
            "lectern": through(test, again) / level,
            "step_back": through(test, step) / level,
            "back_row": through(test, back) / level,
            "chatter": unit(through(test, again)) + unit(talk) * 10 ** (-rng.uniform(11, 19) / 20),
        }.items():
            scene[condition][name] = through(with_pink_noise(rng, sound, noise), laptop)
        scene["enrol_home"][name] = _any_home(rng, enrolment)
        scene["telephone"][name] = _any_line(rng, test)
    return scene


def another_day(enrolments: Sounds, tests: Sounds, seed: int) -> Scene:
    """The test speech in a slightly higher or lower voice, on another microphone, and often in a room."""
    rng, later = np.random.default_rng(seed), {}
    for name, test in tests.items():
        sound = resample(test, RATE, round(RATE * np.exp(rng.normal(0, _VOICE_DRIFT))))
        later[name] = _any_home(rng, sound) if rng.random() < 0.5 else through(sound, _any_microphone(rng))
    return {"another_day": later}


def bad_day(enrolments: Sounds, tests: Sounds, seed: int) -> Scene:
    """A voice that has changed twice as much, as with a cold, on a poor microphone and in some noise."""
    rng = np.random.default_rng(seed)
    later = {}
    for name, test in tests.items():
        sound = resample(test, RATE, round(RATE * np.exp(rng.normal(0, 2 * _VOICE_DRIFT))))
        noisy = with_pink_noise(rng, unit(sound), rng.uniform(-35, -12))
        later[name] = through(noisy, peaking(rng, 5, 12, 4))
    return {"bad_day": later}


def unseen(enrolments: Sounds, tests: Sounds, seed: int) -> Scene:
    """An auditorium, bare rooms, sharply resonant microphones, AAC and MP3, and a G.711 telephone line."""
    rng = np.random.default_rng(seed)
    room, laptop = hall.draw_room(rng, _AUDITORIUM), peaking(rng, 6, 10, 5)
    line = signal.ellip(5, 0.5, 50, [280, 3500], "band", fs=RATE, output="sos")
    scene: Scene = defaultdict(dict)
    for name, test in tests.items():
        enrolment, test = unit(enrolments[name]), unit(test)
        first, again, far = hall.responses(rng, room, [*rng.uniform(0.4, 0.6, 2), 3])
        level = through(enrolment, first).std()
        for condition, sound in {
            "enrol_hall": through(enrolment, first),
            "lectern": through(test, again),
            "back_row": through(test, far),
        }.items():
            scene[condition][name] = through(with_pink_noise(rng, sound / level, -30), laptop)
        home = _at_home(rng, enrolment, _BARE_ROOM, peaking(rng, 6, 10, 5))
        codec, container = (("aac", "adts"), ("libmp3lame", "mp3"))[rng.integers(2)]
        scene["enrol_home"][name] = coded(home, codec, container, 32_000)
        scene["telephone"][name] = coded(signal.sosfilt(line, test), "pcm_mulaw", "wav", 64_000, rate=8000)
    return scene


def _any_microphone(rng: np.random.Generator) -> Floats:
    return hall.microphone(rng) if rng.random() < 0.5 else peaking(rng)


def _at_home(rng: np.random.Generator, sound: Floats, kind: hall.RoomKind, microphone: Floats) -> Floats:
    (room,) = hall.responses(rng, hall.draw_room(rng, kind), [rng.uniform(0.2, 0.6)])
    return through(with_pink_noise(rng, unit(through(sound, room)), rng.uniform(-45, -28)), microphone)


def _any_home(rng: np.random.Generator, sound: Floats) -> Floats:
    """A third of the homes are far worse than any in ``hall.py``."""
    if rng.random() < 2 / 3:
        return _at_home(rng, sound, _ANY_HOME, _any_microphone(rng))
    home = _at_home(rng, sound, _ECHOING_HOME, peaking(rng, 5, 12, 4))
    return coded(home, "libopus", "ogg", int(rng.choice([12_000, 16_000, 24_000])))


def _any_line(rng: np.random.Generator, sound: Floats) -> Floats:
    band = [rng.uniform(100, 400), rng.uniform(3200, 3900)]
    order = rng.choice([4, 6, 8, 14])
    narrow = np.asarray(signal.sosfilt(signal.butter(order, band, "band", fs=RATE, output="sos"), sound))
    if rng.random() < 0.5:
        return narrow
    codec, container = (("libopus", "ogg"), ("adpcm_ima_wav", "wav"))[rng.integers(2)]
    return coded(narrow, codec, container, 12_000, rate=8000)
