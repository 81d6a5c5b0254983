import numpy as np
import pytest
from scipy import signal

from hnbapp.speech.signal.frames import FrameStream

TIME = np.arange(8 * 16_000) / 16_000


def kept(samples):
    return np.concatenate([frames.positions for frames in FrameStream().feed(samples)])


def noise(seed, pole=0.0):
    sound = signal.lfilter([1], [1, -pole], np.random.default_rng(seed).normal(size=len(TIME)))
    return sound / sound.std()


def hum(hertz):
    return 0.05 * sum(np.sin(2 * np.pi * hertz * k * TIME + k * k) / k for k in range(1, 12))


def bursts(per_second, decay):
    rng, onsets = np.random.default_rng(5), np.zeros(len(TIME))
    onsets[rng.integers(0, len(TIME), 8 * per_second)] = 0.3
    shape = signal.lfilter([1], [1, -np.exp(-1 / (decay * 16_000))], onsets)
    return signal.lfilter([0.3], [1, -1.6, 0.81], shape * noise(6))


ROOM_SOUNDS = {
    "digital silence": lambda: -1e-3 * noise(0, 0.9),
    "fan": lambda: 0.05 * noise(1, 0.98) * (1 + 0.4 * np.sin(2 * np.pi * 7 * TIME)),
    "fan switched on": lambda: 0.05 * noise(1, 0.9) * (TIME > 2),
    "typing": lambda: bursts(7, 0.006),
    "claps": lambda: bursts(2, 0.04),
    "beep": lambda: 0.1 * np.sin(2 * np.pi * 440 * TIME) * (TIME % 1 > 0.6),
    **{f"hum at {hz}": lambda hz=hz: hum(hz) * (TIME > 2) for hz in (50, 60, 100, 120)},
}


@pytest.mark.parametrize("sound", ROOM_SOUNDS)
def test_the_sounds_of_a_room_are_not_speech(sound):
    assert len(kept(ROOM_SOUNDS[sound]() + 1e-3 * noise(0, 0.9))) == 0


def test_most_of_speech_is_kept_at_any_gain(clips):
    for samples in clips.values():
        positions = kept(samples)
        assert len(positions) > 0.55 * len(samples) / 160
        assert np.array_equal(kept(samples / 1024), positions)


def test_speech_is_found_over_hum_and_a_fan(clips):
    speech = clips["june"][: len(TIME)]
    found = kept(speech + 0.3 * hum(50) + 0.01 * noise(2, 0.9))
    assert len(found) > 0.6 * len(kept(speech))
