"""Which channel of a recording holds the speech.

One channel is taken, never an average: the same voice on two channels can cancel, if one is inverted or
arrives a little later. Speech is told from hum and hiss by how far its level rises above its pauses.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hnbapp.arrays import Floats
from hnbapp.audio.convert import sane
from hnbapp.errors import InputError

Channel = int | str | None
"""A channel's number, counted from 1; "left" or "right"; or None for the one that holds the speech."""

_SIDES = {"left": 1, "right": 2}
_FRAMES_PER_SECOND = 30
_SPEECH_BAND_HZ = (200, 3800)
_SILENCE_DB = -200.0
# A frame this far below a channel's loud frames is a pause, however much quieter it is than that.
_RANGE_DB = 35
_NOISE_FLUTTER_DB = 5
_ABOVE_PAUSES_DB = 10
_BELOW_LOUD_DB = 15
# A channel with this share of the best one's contrast, and this near the loudest in level, is as good.
_AS_GOOD_SHARE = 0.75
_AS_LOUD_DB = 6
# Two microphones that hear one voice keep their balance within this. Two people taking turns tip it.
_SAME_SOUND_DB = 14
_ECHO_FADES_DB_PER_FRAME = 2
_LEAST_SPEECH_FRAMES = _FRAMES_PER_SECOND // 2


@dataclass(frozen=True)
class ChannelChoice:
    number: int
    """Counted from 1."""
    rivals: tuple[int, ...] = ()
    """The channels that hold other speech."""

    @property
    def candidates(self) -> list[int]:
        return sorted([self.number, *self.rivals])


class LevelMeter:
    """Gathers the level of each channel in the band of speech, in dB, 30 times a second."""

    def __init__(self, channels: int) -> None:
        self._channels = channels
        self._levels = [np.zeros((0, channels))]
        self._left_over: Floats = np.zeros((0, channels), np.float32)

    def add(self, samples: Floats, rate: float) -> None:
        """``samples`` is ``[sample, channel]``."""
        # Where a joined file goes from stereo to mono, that one channel stands for both.
        columns = np.minimum(np.arange(self._channels), samples.shape[1] - 1)
        samples = np.concatenate([self._left_over, sane(samples)[:, columns]])
        length = int(rate // _FRAMES_PER_SECOND)
        whole = len(samples) // length * length
        self._left_over = samples[whole:]
        frames = samples[:whole].T.reshape(self._channels, -1, length)
        spectra = np.fft.rfft(frames * np.hanning(length).astype(np.float32))
        low, high = (hertz // _FRAMES_PER_SECOND for hertz in _SPEECH_BAND_HZ)
        power = np.square(np.abs(spectra[:, :, low:high]) / length, dtype=np.float64).sum(axis=2)
        self._levels.append(10 * np.log10(power.T + 10 ** (_SILENCE_DB / 10)))

    def by_channel(self) -> list[Floats]:
        return list(np.concatenate(self._levels).T)


def choose_channel(levels: list[Floats]) -> ChannelChoice:
    """From each channel's levels. Of those that are about equally good, the first is taken."""
    frames = max(map(len, levels))
    if not frames:
        return ChannelChoice(1)
    levels = [np.pad(each, (0, frames - len(each)), constant_values=_SILENCE_DB) for each in levels]
    contrasts = np.array([_contrast(each) for each in levels])
    loudness = np.array([_loud_level(each) for each in levels])
    is_clear = contrasts >= _AS_GOOD_SHARE * contrasts.max()
    is_good = is_clear & (loudness >= loudness[is_clear].max() - _AS_LOUD_DB)
    chosen = int(np.argmax(is_good))
    rivals = [place + 1 for place, each in enumerate(levels) if _holds_other_speech(each, levels[chosen])]
    return ChannelChoice(chosen + 1, tuple(rivals))


def channel_number(channel: Channel) -> int:
    text = str(channel).strip().lower()
    number = int(text) if text.isdecimal() else _SIDES.get(text, 0)
    if number < 1:
        raise InputError(f"There is no channel {channel!r}. Give a number, counted from 1, or left or right.")
    return number


def asked_channel(channel: Channel, count: int, source: str) -> ChannelChoice:
    """The user's own choice, among the ``count`` channels of ``source``."""
    number = channel_number(channel)
    if number > count:
        has = "only one channel" if count == 1 else f"{count} channels"
        raise InputError(f"There is no channel {number} in {source}, which has {has}.")
    return ChannelChoice(number)


def _loud_level(levels: Floats) -> float:
    """Of the loudest half second or so, which one click cannot set."""
    count = max(1, min(_LEAST_SPEECH_FRAMES, len(levels) // 10))
    return float(np.sort(levels)[-count])


def _pause_level(levels: Floats) -> float:
    # Digital silence, as where a track starts late, would make a steady hiss look like speech.
    sounding = levels[levels > _SILENCE_DB + 1]
    if not len(sounding):
        return _SILENCE_DB + 1
    return max(float(np.percentile(sounding, 5)), _loud_level(levels) - _RANGE_DB)


def _contrast(levels: Floats) -> float:
    """How far, on average, the level rises above the pauses, beyond what steady noise does by chance."""
    return float(np.maximum(levels - _pause_level(levels) - _NOISE_FLUTTER_DB, 0).mean())


def _is_speech(levels: Floats) -> NDArray[np.bool_]:
    return levels > max(_pause_level(levels) + _ABOVE_PAUSES_DB, _loud_level(levels) - _BELOW_LOUD_DB)


def _holds_other_speech(other: Floats, chosen: Floats) -> bool:
    if min(_is_speech(other).sum(), _is_speech(chosen).sum()) < _LEAST_SPEECH_FRAMES:
        return False
    # A difference in gain adds to one lead what it takes from the other.
    return _lead(other, chosen) + _lead(chosen, other) > _SAME_SOUND_DB


def _lead(speaking: Floats, listening: Floats) -> float:
    """How far one channel's speech often stands above the other channel, and above any echo of that."""
    fading = _ECHO_FADES_DB_PER_FRAME * np.arange(len(listening))
    with_echo = np.maximum.accumulate(listening + fading) - fading
    return float(np.percentile((speaking - with_echo)[_is_speech(speaking)], 80))
