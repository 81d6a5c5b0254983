"""Devices that a whole class might share, so that enrolment and test go through the same one.

The constants are fitted on ``FITTED``. ``UNHEARD`` holds others, which no fit has met.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import av
import numpy as np

from benchmarks.channels import coded
from benchmarks.hall import unit, with_pink_noise
from hnbapp.arrays import Floats
from hnbapp.audio import RATE

Device = Callable[[Floats], Floats]
"""From 16 kHz samples to what the app would receive of them."""


@dataclass(frozen=True)
class Line:
    """FFmpeg's filters, written as for ``ffmpeg -af``, and then perhaps a codec."""

    filters: str = "anull"
    codec: tuple[str, str, int, int] | None = None
    """The encoder, the container, the bit rate and the sample rate."""

    def __call__(self, sound: Floats) -> Floats:
        sound = _filtered(0.7 * sound / np.abs(sound).max(), self.filters)
        return coded(sound, *self.codec) if self.codec else sound


def _filtered(sound: Floats, filters: str) -> Floats:
    graph = av.filter.Graph()
    source = graph.add_abuffer(format="flt", sample_rate=RATE, layout="mono", time_base=Fraction(1, RATE))
    steps = f"{filters},aformat=sample_fmts=flt:sample_rates={RATE}".split(",")
    nodes = [graph.add(name, options or None) for name, _, options in (step.partition("=") for step in steps)]
    graph.link_nodes(source, *nodes, graph.add("abuffersink")).configure()
    frame = av.AudioFrame.from_ndarray(sound.astype(np.float32)[None], format="flt", layout="mono")
    frame.sample_rate = RATE
    frame.pts = 0
    graph.push(frame)
    graph.push(None)
    pieces: list[Floats] = []
    while True:
        try:
            piece = graph.pull()
        except av.EOFError:
            return np.concatenate(pieces)
        assert isinstance(piece, av.AudioFrame)
        pieces.append(piece.to_ndarray()[0])


def beside_a_fan(sound: Floats) -> Floats:
    return with_pink_noise(np.random.default_rng(len(sound)), unit(sound), -15)


def with_hiss_and_hum(sound: Floats) -> Floats:
    hiss = np.random.default_rng(len(sound)).normal(0, 0.1, len(sound))
    hum = 0.2 * np.sin(2 * np.pi * 50 * np.arange(len(sound)) / RATE) ** 9
    return np.asarray(unit(sound) + hiss + hum)


def overdriven(sound: Floats) -> Floats:
    return np.clip(unit(sound), -2, 2)


FITTED: dict[str, Device] = {
    "through_8_khz": Line("aresample=8000"),
    "noise_suppression": Line("afftdn=nr=30:nf=-35,dynaudnorm=f=100:g=5,highpass=200"),
    "opus_8k": Line(codec=("libopus", "ogg", 8000, RATE)),
    "mp3_16k": Line(codec=("libmp3lame", "mp3", 16_000, RATE)),
    "thin_microphone": Line("highpass=500,lowpass=4500,lowpass=4500,acompressor=threshold=0.03:ratio=6"),
    "fan": beside_a_fan,
}
UNHEARD: dict[str, Device] = {
    "through_11_khz": Line("aresample=11025"),
    "g711_telephone": Line("highpass=300,highpass=300,lowpass=3400", ("pcm_mulaw", "wav", 64_000, 8000)),
    "g723_call": Line(codec=("g723_1", "wav", 6300, 8000)),
    "aac_16k": Line(codec=("aac", "adts", 16_000, RATE)),
    "wavelet_denoiser": Line("afwtdn=sigma=0.02,speechnorm=e=6"),
    "gate_and_opus_12k": Line("agate=threshold=0.03:ratio=4,highpass=150", ("libopus", "ogg", 12_000, RATE)),
    "hiss_and_hum": with_hiss_and_hum,
    "overdriven": overdriven,
}
