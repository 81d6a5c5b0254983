"""The window listening to a real microphone stream with 30 speakers. Linux only.

xvfb-run -a -s "-screen 0 1920x1080x24" tests/virtual-mic python -m benchmarks.live CORPORA
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import IO

import numpy as np
import psutil
from PySide6.QtCore import QEvent, QObject, QTimer

from benchmarks import classroom as room
from benchmarks.driving import drive, pause, settle
from benchmarks.measure import show
from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.speech.classes.folders import speaker_folders
from hnbapp.speech.signal.windowing import FRAME, HOP
from hnbapp.ui.window import Window

_SPEAKERS_HEARD = 4


class Witness:
    """A second listener on the microphone, which knows when each sample got there."""

    def __init__(self, file: IO[bytes]) -> None:
        command = ["parec", "--raw", "--format=s16le", f"--rate={RATE}", "--channels=1", "--latency-msec=5"]
        self._file, self._recorder = file, subprocess.Popen(command, stdout=subprocess.PIPE, bufsize=0)
        assert self._recorder.stdout
        self.started = np.inf
        """The time of the first sample, by the piece that was least delayed."""
        for _ in range(50):
            file.write(self._recorder.stdout.read(RATE))
            self.started = min(self.started, time.monotonic() - file.tell() / 2 / RATE)
        file.flush()
        # The rest is copied outside this process, so as not to slow the window.
        self._copier = subprocess.Popen(["cat"], stdin=self._recorder.stdout, stdout=file)

    def stop(self) -> Floats:
        self._recorder.terminate()
        self._copier.wait()
        self._file.seek(0)
        return np.frombuffer(self._file.read(), "<i2").astype(np.float32)


class Repaints(QObject):
    """When each repaint of the window reached the screen, and how many frames it showed."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.seen: list[tuple[float, int]] = []
        self._page = window.speakers
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.UpdateRequest:
            page = self._page
            frames = {
                "evidence": page.evidence.evidence.contest.cursor,
                "bayes": page.bayes.bars.table.frame if page.bayes.bars.table else 0,
                "voices": len(page.voices.map.landed),
            }[page.state.view]
            QTimer.singleShot(0, lambda: self.seen.append((time.monotonic(), frames)))
        return False


def offset(heard: Floats, witnessed: Floats, second: int) -> int:
    """How many samples later the witness has the four seconds that start at this one."""
    ours, theirs = (np.fft.rfft(x[second * RATE :][: 4 * RATE], 8 * RATE) for x in (heard, witnessed))
    return int(np.fft.fftshift(np.fft.irfft(theirs * ours.conj())).argmax()) - 4 * RATE


def listen(window: Window, speech: list[Path], title: str, witness: Witness) -> None:
    session = window.speakers.state.session
    window.speakers.toolbar.listen.click()
    pause(1)
    repaints, before = Repaints(window), time.process_time()
    for path in speech:
        with subprocess.Popen(["paplay", "-d", os.environ["VIRTUAL_MIC"], path]) as speaker:
            while speaker.poll() is None:
                pause(0.1)
    busy = time.process_time() - before
    session.stop()
    window.removeEventFilter(repaints)
    show(f"{title}: memory", psutil.Process().memory_info().rss / 1e6, "MB", most=400)
    witnessed, run = witness.stop(), session.run
    assert run
    heard, (times, shown) = run.samples.kept(), np.array(repaints.seen).T
    first, last = offset(heard, witnessed, 2), offset(heard, witnessed, len(heard) // RATE - 5)
    spoken = witness.started + (first + run.positions.kept()[: int(shown[-1])] * HOP + FRAME) / RATE
    delays = 1000 * (times[np.searchsorted(shown, 1 + np.arange(len(spoken)))] - spoken)
    show(f"{title}: repaints", len(times) / np.ptp(times), "/s", least=30)
    show(f"{title}: samples lost in {len(heard) / RATE:.0f} s", abs(last - first), "", most=0)
    show(
        f"{title}: from a frame's last sample to the screen, median", float(np.median(delays)), "ms", most=100
    )
    show(f"{title}: the same, 95th percentile", float(np.percentile(delays, 95)), "ms", most=100)
    show(f"{title}: share of one core", 100 * busy / np.ptp(times), "%")


def watch(window: Window, speech: list[Path]) -> None:
    state = window.speakers.state
    state.cursor.set_slow_start(False)
    for title, view, follow in (
        ("Evidence", "evidence", False),
        ("Bayes' rule", "bayes", False),
        ("Follow mode", "evidence", True),
        ("Voices", "voices", False),
    ):
        state.session.reset()
        state.session.options = replace(state.session.options, follow=follow)
        state.show(view)
        settle(window)
        with tempfile.TemporaryFile() as file:
            listen(window, speech, title, Witness(file))


def main(corpora: str) -> None:
    folder = Path(corpora) / "speech" / "readers"
    speech = [paths[room.ENROLLED] for paths in speaker_folders(folder).values()][:_SPEAKERS_HEARD]
    with tempfile.TemporaryDirectory() as scratch:
        drive(lambda window: watch(window, speech), room.write_class(folder, Path(scratch) / "readers.hnb"))


if __name__ == "__main__":
    main(*sys.argv[1:])
