"""Class files under kills, a full disk, a read-only folder, two writers and damage. Linux only.

python -m benchmarks.survive_files

The disks are small in-memory ones, in a mount namespace of this script's own.
"""

import gc
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.child import HNBAPP, run_hnbapp
from benchmarks.measure import show
from hnbapp.audio.files import read_audio
from hnbapp.progress import silent
from hnbapp.speech.classes.class_file import ClassFile, encode
from hnbapp.speech.classes.enrolment import EnrolmentOutcome, enrol, from_files, from_folder
from hnbapp.speech.classes.merging import merge_files
from hnbapp.speech.classes.rescue import open_or_salvage
from hnbapp.speech.classes.roster import Recording
from hnbapp.speech.classes.sample_class import ENROLLED, enrolment_path

_KILLS = 100
_FLIPS = 200
_CUTS = 50
_PAGE = 4096
_TAKE_SAMPLES = 80_000
_Work = Callable[[ClassFile, EnrolmentOutcome], None]


class _Announcing(list[tuple[str, Recording]]):
    """Tells the parent of each recording that the app has reported as stored."""

    def __init__(self, pipe: int) -> None:
        self._pipe = pipe

    def append(self, added: object) -> None:
        os.write(self._pipe, b".")


def recordings(path: Path) -> int:
    """Opening checks every page of the file and every recording's digest."""
    return sum(len(speaker.recordings) for speaker in ClassFile.open(path).speakers())


def interrupt(work: _Work, path: Path, seconds: float | None) -> int:
    """Do the work in a child, kill it after so long, and count the recordings that it had finished."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        work(ClassFile.open_or_create(path), EnrolmentOutcome(added=_Announcing(writing)))
        os._exit(0)
    os.close(writing)
    if seconds is not None:
        time.sleep(seconds)
        os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    with os.fdopen(reading, "rb") as announced:
        return len(announced.read())


def kills(folder: Path, voices: Path, handed_in: list[Path]) -> None:
    works: dict[str, _Work] = {
        "enrolling": lambda file, out: enrol(file, from_files("Ada", sorted(voices.glob("*/*"))), out),
        "importing": lambda file, out: enrol(file, from_folder(voices, out), out),
        "merging": lambda file, out: merge_files(file, handed_in, out),
    }
    path, rng, lasts = folder / "killed.hnb", random.Random(0), {}
    for name, work in works.items():
        start = time.monotonic()
        interrupt(work, folder / f"{name}.hnb", None)
        lasts[name] = time.monotonic() - start
    lost = in_mid_write = 0
    for _ in range(_KILLS):
        name = rng.choice(list(works))
        ClassFile.create(path).add("Earlier", "take", bytes(32_000))
        finished = 1 + interrupt(works[name], path, rng.uniform(0, lasts[name]))
        in_mid_write += Path(f"{path}-journal").exists()
        lost += max(0, finished - recordings(path))
        assert not Path(f"{path}-journal").exists()
    show(f"{_KILLS} kills, after each of which the file opened: recordings lost", lost, "", most=0)
    show("Kills that fell inside a write", in_mid_write, "")


def refusal(title: str, path: Path, cause: str, *words: str | Path) -> None:
    before = recordings(path)
    outcome = run_hnbapp(*words, status=1)
    assert cause in outcome.message, outcome.message
    show(f"{title}: recordings lost", max(0, before - recordings(path)), "", most=0)
    print(" ", outcome.message)


def bad_disks(disk: Path, voices: Path, handed_in: list[Path]) -> None:
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2m", "none", disk], check=True)
    path = Path(shutil.copy(handed_in[0], disk / "class.hnb"))
    refusal("A full disk, importing", path, "disk is full", "enroll", path, "--folder", voices)
    refusal("A full disk, merging", path, "disk is full", "merge", path, *handed_in)
    subprocess.run(["mount", "-o", "remount,ro,bind", disk], check=True)
    refusal("A read-only folder", path, "read-only", "merge", path, *handed_in)
    subprocess.run(["umount", disk], check=True)


def two_writers(path: Path, voices: Path) -> None:
    audio = sorted(voices.glob("*/*"))
    writers = [
        subprocess.Popen([*HNBAPP, "enroll", path, name, *audio], stdout=subprocess.DEVNULL) for name in "AB"
    ]
    assert [writer.wait() for writer in writers] == [0, 0]
    show("Two programs writing at once: recordings lost", 2 * len(audio) - recordings(path), "", most=0)


def after_damage(path: Path, content: bytes, count: int) -> tuple[int, int]:
    """How many recordings a rescue loses, and how many of those it does not name."""
    path.write_bytes(content)
    outcome = EnrolmentOutcome()
    source = open_or_salvage(path, outcome, silent)
    lost = count - sum(len(speaker.recordings) for speaker in source.speakers())
    return lost, max(0, lost - len(outcome.problems))


def damage(folder: Path) -> None:
    file, rng = ClassFile.create(folder / "whole.hnb"), random.Random(0)
    for key in ENROLLED:
        samples = read_audio(enrolment_path(key))
        for take in range(2):
            file.add(key, f"{key} {take}", encode(samples[take * _TAKE_SAMPLES :][:_TAKE_SAMPLES]))
    whole, copy, count = file.path.read_bytes(), folder / "damaged.hnb", recordings(file.path)
    # A page that begins with 0 holds only audio. Flips at random would seldom touch anything else.
    lists = [
        place for page in range(0, len(whole), _PAGE) if whole[page] for place in range(page, page + 100)
    ]
    flips = []
    for trial in range(_FLIPS):
        content = bytearray(whole)
        content[rng.choice(lists) if trial % 2 else rng.randrange(len(whole))] ^= 1 << rng.randrange(8)
        flips.append(after_damage(copy, bytes(content), count))
    lengths = [rng.randrange(len(whole) * 9 // 10, len(whole)) for _ in range(_CUTS)]
    cuts = [after_damage(copy, whole[:length], count) for length in lengths]
    show(f"{_FLIPS} flipped bits: most recordings lost by one", max(lost for lost, _ in flips), "", most=1)
    show(
        f"{_CUTS} cuts in the last tenth: most recordings lost, of {count}", max(lost for lost, _ in cuts), ""
    )
    show("Recordings lost without being named", sum(unnamed for _, unnamed in flips + cuts), "", most=0)


def main(folder: Path) -> None:
    voices, handed_in = folder / "voices", [folder / f"{key}.hnb" for key in ENROLLED]
    for key, path in zip(ENROLLED, handed_in, strict=True):
        (voices / key).mkdir(parents=True)
        shutil.copy(enrolment_path(key), voices / key)
        ClassFile.create(path).add(key, "take", encode(read_audio(enrolment_path(key))))
    # A forked child would wait for ever on the threads of a decoder that was not yet freed.
    gc.collect()
    kills(folder, voices, handed_in)
    bad_disks(folder / "disk", voices, handed_in)
    two_writers(folder / "shared.hnb", voices)
    damage(folder)


if __name__ == "__main__":
    if sys.argv[1:] != ["inside"]:
        again = [sys.executable, "-m", "benchmarks.survive_files", "inside"]
        os.execvp("unshare", ["unshare", "--map-root-user", "--mount", *again])
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
