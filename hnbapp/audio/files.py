"""Audio files of any format, as one channel at 16 kHz."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.audio.channels import Channel, ChannelChoice, LevelMeter, asked_channel, choose_channel
from hnbapp.audio.convert import ToMono16k
from hnbapp.audio.decoding import Track, channel_counts
from hnbapp.audio.source import AudioSource
from hnbapp.errors import InputError
from hnbapp.progress import Progress, part, silent, steps

SUFFIXES = (".wav", ".flac", ".mp3", ".ogg", ".oga", ".opus", ".m4a", ".mp4", ".aac", ".aif", ".aiff", ".wma",
            ".webm", ".caf", ".amr", ".3gp", ".mov", ".mkv", ".mka", ".avi", ".wmv", ".flv", ".mpg",
            ".mpeg", ".m4v", ".m4b", ".m4r", ".3ga", ".mp2", ".ac3", ".aifc", ".au", ".snd", ".sph", ".nist",
            ".w64", ".wv", ".ape", ".tta", ".spx", ".voc", ".awb", ".weba", ".ogv", ".qta")  # fmt: skip
_LEAST_USEFUL_SECONDS = 0.2


class AudioFile(AudioSource):
    """The channels of a file with several sound tracks are numbered on from one track to the next."""

    def __init__(self, path: Path, channel: Channel = None) -> None:
        super().__init__(path.name, channel)
        self.path = path

    def blocks(self, progress: Progress = silent) -> Iterator[Floats]:
        counts = channel_counts(self.path)
        places = [(track, column) for track, count in enumerate(counts) for column in range(count)]
        if self.channel is not None:
            self.choice = asked_channel(self.channel, len(places), self.name)
        elif len(places) > 1:
            self.choice = self._find_speech(counts, part(progress, 0, 0.5))
            progress = part(progress, 0.5, 1)
        number, column = places[self.choice.number - 1]
        track, is_silent = Track(self.path, number, progress), True
        for block in _at_16k(track, column):
            is_silent = is_silent and not block.any()
            yield block
        self._judge(track, is_silent)

    def _find_speech(self, counts: list[int], progress: Progress) -> ChannelChoice:
        levels = []
        for (number, count), step in steps(list(enumerate(counts)), progress):
            if count:
                meter = LevelMeter(count)
                for sound in Track(self.path, number, step).sounds():
                    meter.add(sound.samples, sound.rate)
                levels += meter.by_channel()
        return choose_channel(levels)

    def _judge(self, track: Track, is_silent: bool) -> None:
        if track.is_cut_off and (is_silent or track.seconds < _LEAST_USEFUL_SECONDS):
            raise InputError(f"{self.name} is cut off or damaged. Copy or export it again.")
        if not track.seconds:
            raise InputError(f"{self.name} holds no sound. Record it again.")
        if is_silent and self.channel is not None:
            raise InputError(f"Channel {self.choice.number} of {self.name} is silent. Choose another.")
        if is_silent:
            raise InputError(f"{self.name} is silent. Record it again.")
        length = f"{track.seconds:.1f} s"
        if track.is_cut_off:
            self.damage = (
                f"{self.name} is cut off or damaged, so some sound seems to be missing. "
                f"The {length} that could be read were used."
            )
        elif track.outlasts_header:
            self.damage = (
                f"{self.name} is longer than its header says, as when a recorder is interrupted. "
                f"All {length} were used."
            )


def read_audio(path: Path, progress: Progress = silent) -> Floats:
    """The whole of a file that needs no notes, such as one of the app's own."""
    return AudioFile(path).read(progress)


def _at_16k(track: Track, column: int) -> Iterator[Floats]:
    for rate, sounds in itertools.groupby(track.sounds(), lambda sound: sound.rate):
        converter = ToMono16k(rate)
        for sound in sounds:
            # A joined file may go from stereo to mono.
            own = min(column, sound.samples.shape[1] - 1)
            yield converter.convert(sound.samples[:, own : own + 1])
        yield converter.convert(np.zeros((0, 1), np.float32), last=True)
