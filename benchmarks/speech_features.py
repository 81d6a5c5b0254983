"""Our features beside librosa's LPC: python -m benchmarks.speech_features CORPORA"""

import sys
from collections.abc import Callable
from pathlib import Path

import librosa
import numpy as np

import hnbapp
from benchmarks.measure import best_seconds, show, times_faster
from hnbapp.audio import RATE
from hnbapp.audio.files import read_audio
from hnbapp.speech.signal.windowing import HAMMING

_READERS = 4
_ORDER = 12


def main(corpora: str) -> None:
    readers = sorted(path for path in (Path(corpora) / "speech" / "readers").iterdir() if path.is_dir())
    samples = np.concatenate([read_audio(min(reader.glob("*.flac"))) for reader in readers[:_READERS]])

    def ours() -> object:
        return hnbapp.features(samples, RATE, preset="paper")

    # librosa gets the speech frames cut, chosen and windowed, while ours must also find them.
    windowed = (hnbapp.features(samples, RATE, preset="paper").samples * HAMMING).astype(np.float32)
    peers: dict[str, Callable[[], object]] = {
        "all frames in one call": lambda: librosa.lpc(windowed, order=_ORDER),
        "frame by frame": lambda: [librosa.lpc(frame, order=_ORDER) for frame in windowed],
    }
    show("Speech frames", len(windowed), "")
    show("features, seconds of sound in a second", len(samples) / RATE / best_seconds(ours, repeats=2), "")
    for name, theirs in peers.items():
        # The first call compiles.
        theirs()
        show(f"features against librosa.lpc, {name}", times_faster(ours, theirs, repeats=1), "times", least=1)


if __name__ == "__main__":
    main(*sys.argv[1:])
