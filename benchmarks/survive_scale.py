"""Time and memory as a class and a recording grow, and refusals past the limits. Linux only.

python -m benchmarks.survive_scale CORPORA
"""

import itertools
import os
import sys
import tempfile
import wave
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.child import GIGABYTE, Outcome, run_hnbapp
from benchmarks.measure import longest_silence, show
from hnbapp import limits
from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.audio.convert import resample
from hnbapp.audio.files import read_audio
from hnbapp.progress import Progress
from hnbapp.speech.classes.class_file import ClassFile, encode
from hnbapp.speech.classes.folders import speaker_folders
from hnbapp.speech.classes.sample_class import clip_path
from hnbapp.speech.classes.voice_cache import VoiceCache
from hnbapp.speech.models.presets import TUNED
from hnbapp.speech.models.trained import Models


def write_wav(path: Path, pieces: Iterable[Floats]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        for samples in pieces:
            file.writeframes(encode(samples))
    return path


def write_speakers(folder: Path, readers: list[list[Path]], count: int) -> Path:
    """Each reader at several speeds stands for several speakers."""
    for index in range(count):
        speed, reader = divmod(index, len(readers))
        speech = (resample(read_audio(path), RATE, RATE * (1 + speed / 40)) for path in readers[reader][:2])
        write_wav(folder / str(index) / "a.wav", speech)
    return folder


def write_minutes(path: Path, speech: list[Path], minutes: int) -> Path:
    seconds = (
        second
        for samples in map(read_audio, itertools.cycle(speech))
        for second in samples[: len(samples) // RATE * RATE].reshape(-1, RATE)
    )
    return write_wav(path, itertools.islice(seconds, 60 * minutes))


def growth(title: str, small: Outcome, large: Outcome) -> None:
    """The large input is ten times the small one."""
    show(f"{title}: processor time", large.seconds, "s")
    show(f"{title}: peak memory", large.megabytes, "MB")
    show(f"{title}: time against a tenth of the input", large.seconds / small.seconds, "×", most=11)
    show(f"{title}: memory against a tenth of the input", large.megabytes / small.megabytes, "×", most=10)


def train(path: Path, progress: Progress) -> None:
    file = ClassFile.open(path, progress)
    Models.complete(VoiceCache().voices(file, file.speakers(), TUNED.features, progress), TUNED, progress)


def refusals(folder: Path) -> None:
    long_wav, crowd, matrix = folder / "long.wav", folder / "crowd", folder / "matrix.csv"
    header = bytearray(write_wav(long_wav, [np.ones(RATE)]).read_bytes())
    size = 4 * limits.MAX_AUDIO_SECONDS * RATE
    header[4:8], header[40:44] = (size + 36).to_bytes(4, "little"), size.to_bytes(4, "little")
    long_wav.write_bytes(header)
    os.truncate(long_wav, size + 44)
    for index in range(10 * limits.MAX_SPEAKERS):
        (crowd / str(index)).mkdir(parents=True)
    matrix.write_text(("0.5," * 399 + "0.5\n") * 400)
    (huge := folder / "huge.csv").touch()
    os.truncate(huge, 2 * GIGABYTE)
    commands: dict[str, list[str | Path]] = {
        "Four hours of audio": ["enroll", folder / "new.hnb", "Ada", long_wav],
        "3,000 speakers": ["enroll", folder / "new.hnb", "--folder", crowd],
        "A matrix of 400 classes": ["couple", matrix],
        "A matrix file of 2 GB": ["couple", huge],
    }
    for title, words in commands.items():
        outcome = run_hnbapp(*words, cap=GIGABYTE, status=2)
        assert "at most" in outcome.message, outcome.message
        show(f"{title}: refused within 1 GB", outcome.seconds, "s", most=2)


def main(corpora: Path, folder: Path) -> None:
    readers = list(speaker_folders(corpora / "speech" / "readers").values())
    few, many, short, long = (folder / f"{name}.hnb" for name in ("few", "many", "short", "long"))
    classes = {path: write_speakers(path.with_suffix(""), readers, n) for path, n in ((few, 30), (many, 300))}
    growth("Enrolling 300 speakers", *(run_hnbapp("enroll", c, "--folder", d) for c, d in classes.items()))
    growth("Identifying among 300", *(run_hnbapp("identify", c, clip_path("cleo")) for c in classes))
    audio = {
        path: write_minutes(path.with_suffix(".wav"), readers[0], n) for path, n in ((short, 6), (long, 60))
    }
    growth("Identifying an hour", *(run_hnbapp("identify", few, wav) for wav in audio.values()))
    growth("Enrolling an hour", *(run_hnbapp("enroll", c, "Ada", wav) for c, wav in audio.items()))
    growth("Training on an hour", *(run_hnbapp("identify", c, clip_path("cleo")) for c in audio))
    refusals(folder)
    for title, path in (("300 speakers", many), ("an hour", long)):
        show(f"Training on {title}: longest wait for Cancel", longest_silence(partial(train, path)), "s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
