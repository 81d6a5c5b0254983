"""What a feature set is: a way to turn each speech frame into a row of numbers, and to show how."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, Self

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.speech.signal.frames import Frames, FrameStream
from hnbapp.speech.signal.windowing import FREQUENCIES, emphasised_power

Change = Literal["noise", "echo", "narrow"]
"""What has happened to a copy of a voice. A narrow one lacks a part of the band, as on a telephone."""


@dataclass(frozen=True)
class Spectrum:
    """One frame as a feature set sees it. All three are ``[bin]``; the last two are in dB below the peak."""

    hertz: Floats
    power: Floats
    envelope: Floats
    """The smooth outline that the features describe."""

    @classmethod
    def from_power(cls, hertz: Floats, power: Floats, envelope: Floats) -> Self:
        peak = power.max() + 1e-20
        return cls(hertz, 10 * np.log10(power / peak + 1e-10), 10 * np.log10(envelope / peak + 1e-10))


@dataclass(frozen=True)
class Copy:
    """Some of a voice's frames, as another room or line would have changed them."""

    frames: Ints
    """Which of the voice's frames they are."""
    features: Floats
    """``[frame, feature]``."""
    change: Change


def _plain_spectrum(window: Floats, order: int) -> Spectrum:
    power = emphasised_power(window[None])[0]
    return Spectrum.from_power(FREQUENCIES, power, power)


def _no_copies(frames: Frames) -> tuple[Copy, ...]:
    return ()


@dataclass(frozen=True, eq=False)
class FeatureSet:
    """A new feature set needs only the first three fields. Name it in a ``Preset`` to use it."""

    key: str
    names: tuple[str, ...]
    extract: Callable[[Frames], Floats]
    """From some frames to ``[speech frame, feature]``. A row must not depend on the other frames given."""
    descriptions: Mapping[str, str] = field(default_factory=dict)
    """A plain sentence about each feature, by its name."""
    draw: Callable[[Floats, int], Spectrum] = _plain_spectrum
    """From a window of samples and an order to the frame's spectrum and envelope."""
    order: int = 0
    """How many coefficients describe the envelope; 0 if there is no envelope."""
    envelope_title: str = "Envelope"
    copies: Callable[[Frames], tuple[Copy, ...]] = _no_copies
    """The same speech in other conditions, for a model that learns from them."""
    finish: Callable[[Floats], Floats] | None = None
    """A last step, on all the rows of a recording at once. A set that has one cannot be used live."""

    def of_samples(self, stream: FrameStream, samples: Floats) -> Floats:
        """``[speech frame, feature]`` for the frames that these 16 kHz samples complete."""
        none = np.zeros((0, len(self.names)), np.float32)
        return np.concatenate([none, *map(self.extract, stream.feed(samples))])

    def spectrum(self, window: Floats, order: int | None = None) -> Spectrum:
        """The picture of one frame, at this set's own order or at another from 1 to 64."""
        return self.draw(window, order or self.order)

    def describe(self, name: str) -> str:
        return self.descriptions.get(name, f"The feature {name}.")
