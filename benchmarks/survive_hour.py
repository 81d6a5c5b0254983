"""An hour of speech through the live views, with 30 speakers, fed faster than real time.

xvfb-run -a -s "-screen 0 1920x1080x24" python -m benchmarks.survive_hour CORPORA
"""

import itertools
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import psutil
from PySide6.QtWidgets import QApplication

from benchmarks import classroom as room
from benchmarks.driving import drive, settle
from benchmarks.measure import show
from hnbapp import limits
from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.audio.files import read_audio
from hnbapp.speech.classes.folders import speaker_folders
from hnbapp.ui.speakers.state.feed import TICK_SECONDS
from hnbapp.ui.speakers.state.tab import LIVE_VIEWS
from hnbapp.ui.window import Window

_STAGE_MINUTES, _STAGES = 10, 6
_TICK_SAMPLES = round(TICK_SECONDS * RATE)


def hear(window: Window, block: Floats) -> float:
    """Milliseconds of processor time to weigh the block and repaint."""
    start = time.process_time()
    window.speakers.state.session.hear(block)
    for _ in range(3):  # layout, the plots' scenes, then the paint that they ask for
        QApplication.processEvents()
    return 1000 * (time.process_time() - start)


def lecture(window: Window, speech: Iterator[Floats], probe: Floats) -> None:
    settle(window)
    megabytes, ticks = [], []
    for stage in range(1, _STAGES + 1):
        for view in (*LIVE_VIEWS[::-1], "evidence"):
            window.speakers.state.show(view)
            for second in itertools.islice(speech, _STAGE_MINUTES * 60 // (len(LIVE_VIEWS) + 1)):
                hear(window, second)
        # The same speech each time, in the blocks that a microphone gives.
        blocks = np.array_split(probe, len(probe) // _TICK_SAMPLES)
        ticks.append(float(np.median([hear(window, block) for block in blocks])))
        megabytes.append(psutil.Process().memory_info().rss / 1e6)
        show(f"After {stage * _STAGE_MINUTES} minutes: memory", megabytes[-1], "MB", most=400)
        show(f"After {stage * _STAGE_MINUTES} minutes: to weigh a block and repaint", ticks[-1], "ms")
    show("Growth of memory", megabytes[-1] / megabytes[0], "×", most=1.1)
    show("Growth of the time to repaint", ticks[-1] / ticks[0], "×", most=1.25)
    run = window.speakers.state.session.run
    assert run
    show("History", len(run.samples.kept()) / RATE, "s", most=limits.HISTORY_SECONDS)


def looped_seconds(raw: Path) -> Iterator[Floats]:
    for offset in itertools.cycle(range(0, raw.stat().st_size - 4 * RATE, 4 * RATE)):
        yield np.fromfile(raw, np.float32, RATE, offset=offset)


def main(corpora: str) -> None:
    folder = Path(corpora) / "speech" / "readers"
    paths = [path for own in speaker_folders(folder).values() for path in own[room.ENROLLED :]]
    with tempfile.TemporaryDirectory() as scratch:
        # Decoded beforehand, so that the window's process does no more than it would for a microphone.
        raw = Path(scratch) / "speech.f32"
        with raw.open("wb") as file:
            for path in paths:
                read_audio(path).astype(np.float32).tofile(file)
        class_path = room.write_class(folder, Path(scratch) / "readers.hnb")
        drive(lambda window: lecture(window, looped_seconds(raw), read_audio(paths[0])), class_path)


if __name__ == "__main__":
    main(*sys.argv[1:])
