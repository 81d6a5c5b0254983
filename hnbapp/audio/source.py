"""What a file and an array of samples have in common."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Self

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.audio.channels import Channel, ChannelChoice
from hnbapp.progress import Progress, silent


class AudioSource(ABC):
    """A recording. Once it has been read, it can say which channel was taken and what was amiss."""

    def __init__(self, name: str, channel: Channel) -> None:
        self.name = name
        self.channel = channel
        self.choice = ChannelChoice(1)
        self.damage = ""

    @abstractmethod
    def blocks(self, progress: Progress = silent) -> Iterator[Floats]:
        """One channel at 16 kHz, a few seconds at a time."""

    def read(self, progress: Progress = silent) -> Floats:
        return np.concatenate(list(self.blocks(progress)))

    def on_channel(self, number: int) -> Self:
        """The same recording, to be read again from this channel."""
        other = copy.copy(self)
        other.channel = number
        return other

    @property
    def doubt(self) -> str:
        """A sentence if the channel had to be chosen among several that hold speech."""
        if not self.choice.rivals:
            return ""
        *first, last = self.choice.candidates
        return (
            f"Channels {', '.join(map(str, first))} and {last} of {self.name} hold different sound, "
            "perhaps a different person on each."
        )

    def notes(self, option: str = "") -> list[str]:
        """``option`` is how the user asks for a channel, up to its number, as in "--channel "."""
        notes = [self.damage] if self.damage else []
        if self.doubt:
            advice = f" For another, use {option}{self.choice.rivals[0]}." if option else ""
            notes.append(f"{self.doubt} Channel {self.choice.number} was used.{advice}")
        return notes
