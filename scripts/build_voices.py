"""Rebuild assets/voices: a recording to enrol and a clip to play for each sample voice.

    python -m scripts.build_voices FOLDER

FOLDER holds the studio corpus that assets/voices/CREDITS.md describes, with a folder for each speaker.
"""

import sys
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np

from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.audio.convert import to_pcm
from hnbapp.audio.files import read_audio
from hnbapp.speech.classes.sample_class import ENROLLED, clip_path, enrolment_path
from hnbapp.speech.signal.frames import Frames, FrameStream
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND, HOP

_ENROLLED_RECORDING = 1
_CLIP_SECONDS = 12
_PAUSE_FRAMES = 25
_FADE_SAMPLES = RATE // 20


@dataclass(frozen=True)
class Source:
    speaker: str
    clip_recording: int
    clip_start: float = 0.0
    """In seconds."""


SOURCES = {
    # In this sentence the lead changes hands three times.
    "amy": Source("TF2", 5, clip_start=5.3),
    "bob": Source("SM2", 2),
    "cleo": Source("SF1", 4),
    "dan": Source("SM1", 3),
    "eve": Source("SF3", 2),
    "stranger": Source("TM2", 4),
}


def whole_sentences(samples: Floats) -> Floats:
    """The samples up to the pause that is nearest to the wanted length, faded out."""
    speech = Frames.joined(list(FrameStream().feed(samples))).positions
    pauses = speech[np.flatnonzero(np.diff(speech) > _PAUSE_FRAMES)] + _PAUSE_FRAMES
    end = pauses[np.abs(pauses - _CLIP_SECONDS * FRAMES_PER_SECOND).argmin()]
    kept = samples[: end * HOP].copy()
    kept[-_FADE_SAMPLES:] *= np.linspace(1, 0, _FADE_SAMPLES)
    return kept


def write(path: Path, samples: Floats) -> None:
    frame = av.AudioFrame.from_ndarray(to_pcm(samples)[None, :], format="s16", layout="mono")
    frame.sample_rate = RATE
    with av.open(str(path), "w") as target:
        stream = target.add_stream("flac", rate=RATE, layout="mono")
        assert isinstance(stream, av.AudioStream)
        target.mux([*stream.encode(frame), *stream.encode(None)])


def main(corpus: Path) -> None:
    for key, source in SOURCES.items():
        folder = corpus / source.speaker
        if key in ENROLLED:
            write(enrolment_path(key), read_audio(folder / f"{_ENROLLED_RECORDING}.flac"))
        recording = read_audio(folder / f"{source.clip_recording}.flac")
        write(clip_path(key), whole_sentences(recording[round(source.clip_start * RATE) :]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
