"""Playing samples aloud, and feeding them on at the pace of a microphone."""

import time
from typing import Any

import numpy as np
import soxr

from hnbapp.arrays import Floats
from hnbapp.audio import RATE, portaudio
from hnbapp.audio.convert import peak
from hnbapp.audio.level import Level

_PEAK = 0.7
_PIECE_SAMPLES = RATE // 10


class Loudspeaker:
    """Plays in the background where there is an output, and is silent where there is none."""

    def __init__(self, samples: Floats) -> None:
        self._stream = portaudio.submit(lambda sounddevice: _play(sounddevice, samples))

    def close(self) -> None:
        portaudio.close_stream(self._stream)


class Playback:
    """A source like ``Microphone``, paced by the clock so that it works with no sound device."""

    def __init__(self, samples: Floats) -> None:
        self.level = Level()
        self._samples, self._position = samples, 0
        self._loudspeaker = Loudspeaker(samples)
        self._started = time.monotonic()

    @property
    def finished(self) -> bool:
        return self._position >= len(self._samples)

    @property
    def rest(self) -> Floats:
        return self._samples[self._position :]

    def read(self) -> Floats:
        block = self._samples[self._position : round((time.monotonic() - self._started) * RATE)]
        self._position += len(block)
        self.level.add(block, RATE)
        return block

    def close(self) -> None:
        self._loudspeaker.close()


def _play(sounddevice: Any, samples: Floats) -> Any:
    rate = sounddevice.query_devices(kind="output")["default_samplerate"]
    gain = _PEAK / peak(samples)
    resampler = soxr.ResampleStream(RATE, rate, 1, dtype="float32")
    pieces = (samples[start : start + _PIECE_SAMPLES] for start in range(0, len(samples), _PIECE_SAMPLES))
    ready = np.zeros(0, np.float32)

    def fill(out: Floats, frames: int, timing: Any, status: Any) -> None:
        nonlocal ready
        while len(ready) < frames and (piece := next(pieces, None)) is not None:
            ready = np.concatenate([ready, resampler.resample_chunk(piece * gain)])
        out.fill(0)
        out[: len(ready), 0], ready = ready[:frames], ready[frames:]

    stream = sounddevice.OutputStream(
        samplerate=rate, channels=1, dtype="float32", latency=0.1, callback=fill
    )
    stream.start()
    return stream
