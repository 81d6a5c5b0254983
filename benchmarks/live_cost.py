"""Opening the window, and listening with ten speakers, against the last release in the same run. Linux only.

xvfb-run -a -s "-screen 0 1920x1080x24" tests/virtual-mic python -m benchmarks.live_cost CORPORA
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks import classroom as room
from benchmarks.last_release import CHECKOUT, last_release
from benchmarks.measure import show
from hnbapp.speech.classes.folders import speaker_folders

_SPEAKERS = 10
_TURNS = 3
_OPENINGS = 15
# Both releases run these programs, so they use only what the releases share.
_UNTIL_PAINTED = """
import os, hnbapp.cli
from hnbapp.ui.window import Window
from PySide6.QtCore import QTimer
Window.paintEvent = lambda *_: QTimer.singleShot(0, lambda: os._exit(0))
hnbapp.cli.main([])
"""
_LISTEN = """
import json, os, subprocess, sys, time
from pathlib import Path
from PySide6.QtCore import QEvent, QObject
from benchmarks.driving import drive, pause, settle

class Repaints(QObject):
    count = 0
    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Type.UpdateRequest
        return False

def listen(window):
    def measure(wait):
        repaints.count, start, busy = 0, time.monotonic(), time.process_time()
        wait()
        seconds = time.monotonic() - start
        return (time.process_time() - busy) / seconds, repaints.count / seconds

    def speak():
        for path in sys.argv[2:]:
            with subprocess.Popen(["paplay", "-d", os.environ["VIRTUAL_MIC"], path]) as speaker:
                while speaker.poll() is None:
                    pause(0.1)

    settle(window)
    window.installEventFilter(repaints := Repaints(window))
    window.speakers.toolbar.listen.click()
    pause(1)
    speech = measure(speak)
    pause(1)
    print(json.dumps([speech, measure(lambda: pause(10))]))

drive(listen, Path(sys.argv[1]))
"""


def seconds_to_open(source: Path) -> float:
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"PYTHONPATH": str(source), "HNBAPP_HOME": home}
        start = time.monotonic()
        subprocess.run([sys.executable, "-c", _UNTIL_PAINTED], cwd=source, env=environment, check=True)
        return time.monotonic() - start


def compare_opening(old: Path) -> None:
    turns = [[seconds_to_open(source) for source in (CHECKOUT, old)] for _ in range(_OPENINGS)]
    now, before = np.median(turns, axis=0)
    show("Until the window is painted", now, "s")
    show("Until the window is painted: the same for the last release", before, "s")
    show("Until the window is painted: ratio", now / before, "×", most=1)


def listen(source: Path, arguments: list[Path]) -> list[list[float]]:
    """The share of a core and the repaints a second, in speech and then in silence."""
    command = [sys.executable, "-c", _LISTEN, *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(source)}
    done = subprocess.run(command, cwd=source, env=environment, check=True, stdout=subprocess.PIPE)
    found: list[list[float]] = json.loads(done.stdout)
    return found


def main(corpora: str) -> None:
    folder = Path(corpora).resolve() / "speech" / "readers"
    speech = next(iter(speaker_folders(folder).values()))[room.ENROLLED :][:2]
    with tempfile.TemporaryDirectory() as scratch, last_release() as old:
        compare_opening(old)
        arguments = [room.write_class(folder, Path(scratch) / "ten.hnb", _SPEAKERS), *speech]
        turns = [[listen(source, arguments) for source in (CHECKOUT, old)] for _ in range(_TURNS)]
    now, before = np.median(turns, axis=0)
    for place, (title, most) in enumerate((("In speech", 0.8), ("In silence", 0.7))):
        show(f"{title}: share of one core", 100 * now[place, 0], "%")
        show(f"{title}: the same for the last release", 100 * before[place, 0], "%")
        show(f"{title}: ratio", now[place, 0] / before[place, 0], "×", most=most)
    show("In speech: repaints", now[0, 1], "/s", least=30)
    show("In speech: the same for the last release", before[0, 1], "/s")


if __name__ == "__main__":
    main(*sys.argv[1:])
