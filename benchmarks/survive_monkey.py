"""5,000 seeded random clicks and keys, in 20 windows that are each closed in the middle of some work.

xvfb-run -a -s "-screen 0 1920x1080x24" tests/virtual-mic python -m benchmarks.survive_monkey [SEED]

With a seed, only that window is run. File dialogs are answered from a temporary folder.
"""

import faulthandler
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
from typing import Any
from unittest.mock import patch

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QWidget,
)

from benchmarks.driving import drive, pause, settle
from benchmarks.measure import show
from hnbapp.speech.classes.sample_class import ENROLLED, clip_path
from hnbapp.ui.datasets.page import DatasetsPage
from hnbapp.ui.lectures.state.lecture import BUILT_IN, PREFIX
from hnbapp.ui.pairwise.page import PairwisePage
from hnbapp.ui.widgets.job_bar import JobBar
from hnbapp.ui.window import Window

_WINDOWS, _ACTIONS = 20, 250
_HANG_SECONDS = 30
_NAMED_KEYS = "Space Space Left Right Up Down Home End Tab Return Return PgUp PgDown Esc Del F1 F2 F5"
_KEYS = [
    *"RPKWTIFOSNBEDAMVVCGLJ01235+-[]",
    *_NAMED_KEYS.split(),
    *(f"Ctrl+{key}" for key in [*"Z1123", "Shift+Z"]),
]
_TEXTS = ["Ada", "ada", "<b>Zoë</b>", "=1+1", "", "0", "0.9", "1e999", "-3", "nan", "1-100", "陈" * 90]


class Monkey:
    def __init__(self, window: Window, rng: random.Random) -> None:
        self._window, self._rng = window, rng
        self.left = _ACTIONS

    def act(self) -> None:
        """The next action is set going first, as this one may open a menu with an event loop of its own."""
        rng, popup = self._rng, QApplication.activePopupWidget()
        faulthandler.dump_traceback_later(_HANG_SECONDS, exit=True)
        for dialog in self._window.findChildren(QDialog):
            dialog.close()
        if self.left or popup:
            QTimer.singleShot(rng.choice([0, 0, 20, 50, 300]), self.act)
        if popup:
            self._choose_from(popup)
        elif self.left:
            self.left -= 1
            acts = [self._press_button, self._drag, self._press_key, self._type, self._use_menu]
            acts += [self._listen, self._cancel, self._teach]
            rng.choices(acts, [16, 10, 12, 2, 4, 2, 1, 1])[0]()

    def _listen(self) -> None:
        """Chance alone would seldom leave the microphone on."""
        self._window.show_page("Speakers")
        state, page = self._window.speakers.state, self._window.speakers
        if state.view == "enrol":
            page.enrol_view.name.setText(self._rng.choice(_TEXTS))
            page.commands.run("record")
        elif not state.session.feed.source:
            page.commands.run("listen")

    def _teach(self) -> None:
        """Enter a built-in lecture at any scene, or leave it."""
        desk = self._window.open_desk()
        if desk.is_giving:
            desk.leave()
            return
        desk.open(PREFIX + self._rng.choice(BUILT_IN))
        if slides := desk.editor.lecture.slides:
            desk.give(self._rng.randrange(len(slides)))

    def _cancel(self) -> None:
        for bar in self._window.findChildren(JobBar):
            bar.cancel_button.click()

    def _within_reach(self, kind: type[QWidget]) -> QWidget:
        found = [each for each in self._window.findChildren(kind) if each.isVisible() and each.isEnabled()]
        return self._rng.choice(found or [self._window])

    def _point_in(self, widget: QWidget) -> QPoint:
        return QPoint(self._rng.randrange(widget.width() or 1), self._rng.randrange(widget.height() or 1))

    def _press_button(self) -> None:
        QTest.mouseClick(self._within_reach(QAbstractButton), Qt.MouseButton.LeftButton)

    def _drag(self) -> None:
        widget, left = self._within_reach(QWidget), Qt.MouseButton.LeftButton
        if self._rng.random() < 0.2:
            QTest.mouseDClick(widget, left, pos=self._point_in(widget))
        elif handle := self._window.windowHandle():
            start, end = (widget.mapTo(self._window, self._point_in(widget)) for _ in range(2))
            QTest.mousePress(handle, left, pos=start)
            QTest.mouseMove(handle, end)
            QTest.mouseRelease(handle, left, pos=end)

    def _press_key(self) -> None:
        QTest.keySequence(QApplication.focusWidget() or self._window, QKeySequence(self._rng.choice(_KEYS)))

    def _type(self) -> None:
        if isinstance(field := self._within_reach(QLineEdit), QLineEdit):
            field.selectAll()
            field.insert(self._rng.choice(_TEXTS))
            QTest.keyClick(field, Qt.Key.Key_Return)

    def _use_menu(self) -> None:
        commands = self._rng.choice([self._window.commands, self._window.page.commands])
        if keys := [key for key in commands.table if key != "file.quit"]:
            commands.run(self._rng.choice(keys))

    def _choose_from(self, popup: QWidget) -> None:
        if isinstance(popup, QMenu):
            choices = [action for action in popup.actions() if action.text() != "Quit"]
            popup.close()
            if choices:
                self._rng.choice(choices).trigger()
        else:
            for key in [Qt.Key.Key_Home, *[Qt.Key.Key_Down] * self._rng.randrange(6), Qt.Key.Key_Return]:
                QTest.keyClick(popup.focusWidget() or popup, key)
            popup.close()


def last_works(window: Window, folder: Path) -> list[Callable[[], object]]:
    state = window.speakers.state
    pairwise, datasets = window.show_page("Pairwise"), window.show_page("Datasets")
    assert isinstance(pairwise, PairwisePage) and isinstance(datasets, DatasetsPage)
    window.show_page("Speakers")

    def visit(view: str) -> None:
        window.show_page("Pairwise")
        pairwise.state.show(view)

    def record() -> None:
        state.begin_enrolment("Late")
        state.take.toggle_recording()

    def write_report() -> None:
        window.show_page("Pairwise")
        window.commands.run("file.report")

    return [
        state.toggle_listening,
        state.play_sample,
        record,
        lambda: state.files.import_folder(folder / "voices"),
        state.begin_mystery,
        lambda: state.study.run(None),
        lambda: visit("simulation"),
        lambda: visit("classifiers"),
        lambda: datasets.state.run_sample("waveform"),
        write_report,
        lambda: window.open_desk().open(PREFIX + BUILT_IN[0]),
    ]


def play(window: Window, seed: int, folder: Path) -> None:
    window.activateWindow()
    monkey = Monkey(window, random.Random(seed))
    monkey.act()
    while monkey.left or QApplication.activePopupWidget():
        pause(0.1)
    faulthandler.dump_traceback_later(3 * _HANG_SECONDS, exit=True)
    window.speakers.state.files.open_sample()
    settle(window)
    works = last_works(window, folder)
    works[seed % len(works)]()
    pause(0.1 * (1 + seed // len(works)) ** 2)


def one_window(seed: int, folder: Path) -> None:
    shutil.copytree(Path(__file__).parents[1] / "docs" / "examples", folder, dirs_exist_ok=True)
    for key in list(ENROLLED)[:3]:
        (folder / "voices" / key).mkdir(parents=True)
        shutil.copy(clip_path(key), folder / "voices" / key)
    rng = random.Random(seed)

    def any_file() -> str:
        return str(rng.choice(sorted(path for path in folder.rglob("*") if path.is_file())))

    answers: dict[str, Any] = {
        "getOpenFileName": lambda *_: (any_file(), ""),
        "getOpenFileNames": lambda *_: ([any_file(), any_file()], ""),
        "getSaveFileName": lambda _, caption, name, kinds: (str(folder / Path(name).name), ""),
        "getExistingDirectory": lambda *_: str(folder / "voices"),
    }
    talk = ["bash", "-c", 'while paplay -d "$VIRTUAL_MIC" "$0"; do :; done', str(clip_path("bob"))]
    with (
        subprocess.Popen(talk, process_group=0) as talker,
        patch.multiple(QFileDialog, **answers),
        patch.object(QMessageBox, "warning", lambda *_: QMessageBox.StandardButton.Discard),
    ):
        try:
            drive(lambda window: play(window, seed, folder))
        finally:
            os.killpg(talker.pid, signal.SIGKILL)


def main() -> None:
    failed, start = 0, time.monotonic()
    for seed in range(_WINDOWS):
        command = [sys.executable, "-X", "faulthandler", "-m", "benchmarks.survive_monkey", str(seed)]
        failed += bool(status := subprocess.run(command).returncode)
        print(f"Seed {seed}: exit status {status}", flush=True)
    show(f"{_WINDOWS * _ACTIONS:,} actions took", time.monotonic() - start, "s")
    show("Windows with an exception, a hang or a leaked thread", failed, "", most=0)


if __name__ == "__main__":
    if sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            one_window(int(sys.argv[1]), Path(scratch))
    else:
        main()
