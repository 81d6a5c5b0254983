"""Start an installed hnbapp and use it: name a speaker, visit each tab, write reports, open the lectures.

Under tests/virtual-mic it listens too. Files and settings go to a temporary folder.
"""

import os
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QEventLoop, QTimer

import hnbapp
from hnbapp.cli import COMMANDS, main
from hnbapp.report.files.page import write_html
from hnbapp.resources import ASSETS, DOCS
from hnbapp.speech.classes.sample_class import ENROLLED, clip_path
from hnbapp.tables.preparing.samples import SAMPLES, open_table
from hnbapp.ui import app
from hnbapp.ui.datasets.page import DatasetsPage
from hnbapp.ui.speakers.state.tab import VIEWS
from hnbapp.ui.window import Window

_PATIENCE_SECONDS = 90


def wait_until(what: str, condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Not within {_PATIENCE_SECONDS} s: {what}")
        loop = QEventLoop()
        QTimer.singleShot(50, loop.quit)
        loop.exec()
    print("ok:", what, flush=True)


def identify_speakers(window: Window) -> None:
    state, toolbar = window.speakers.state, window.speakers.toolbar

    def headline() -> str:
        said = state.verdict_text
        return "" if said.colour is None else said.headline

    wait_until("the sample class is trained", lambda: state.session.run and not window.context.loop.busy)
    toolbar.sample.click()
    wait_until("Play a sample names Amy", lambda: headline() == ENROLLED["amy"])
    for view in reversed(VIEWS):
        state.show(view)
        wait_until(f"the view “{view}” is drawn", lambda: not window.grab().isNull())
    state.stop_sound()
    if microphone := os.environ.get("VIRTUAL_MIC"):
        state.session.reset()
        toolbar.listen.click()
        speak = ["paplay", "-d", microphone, str(clip_path("bob"))]
        with subprocess.Popen(speak) as speaker:
            wait_until("Listen names Bob", lambda: headline() == ENROLLED["bob"])
            speaker.terminate()
        state.stop_sound()


def write_reports(window: Window, folder: Path) -> None:
    datasets = window.show_page("Datasets")
    assert isinstance(datasets, DatasetsPage)
    datasets.state.run_sample("iris")
    wait_until("Datasets evaluates a sample", lambda: datasets.state.accuracy.result)
    for title in ("Datasets", "Pairwise"):
        report = folder / f"{title}.html"
        write_html(window.show_page(title).report_builder()(), report)
        # Not an assert: the bundle runs without them.
        if "image/svg+xml" not in report.read_text(encoding="utf-8"):
            raise ValueError(f"The report of {title} has no figures.")
        print(f"ok: {title} writes a report with figures")


def open_lectures_and_manual(window: Window) -> None:
    desk = window.open_desk()
    for lecture in ("lecture:evidence", "lecture:pairs"):
        desk.open(lecture)
        wait_until(
            f"{lecture} shows its first scene",
            lambda: desk.is_giving and not desk.is_busy and desk.conductor.caption.text,
        )
        desk.leave()
    window.open_manual("tutorial")
    wait_until("the manual is there", (DOCS / "tutorial.md").is_file)


def load_the_rest() -> None:
    """Whatever is imported by name, or read from a library's own files, can be missing from a bundle."""
    for key in SAMPLES:
        open_table(f"sample:{key}")
    for name in hnbapp.__all__:
        getattr(hnbapp, name)
    for command in COMMANDS:
        __import__(f"hnbapp.cli.{command}")
    print("ok: every sample table, export and command loads")


def check() -> int:
    failures: list[str] = []
    open_window = app.open_window

    def tour(window: Window, folder: Path) -> None:
        try:
            identify_speakers(window)
            write_reports(window, folder)
            open_lectures_and_manual(window)
            load_the_rest()
        except Exception:
            failures.append(traceback.format_exc())
        window.close()

    def open_and_tour(path: Path | None) -> Window:
        window = open_window(path)
        QTimer.singleShot(0, window, lambda: tour(window, folder))
        return window

    print(f"hnbapp {hnbapp.__version__} on Python {sys.version.split()[0]}, with samples in {str(ASSETS)!a}")
    with tempfile.TemporaryDirectory() as home, patch.object(app, "open_window", open_and_tour):
        folder = Path(home)
        os.environ["HNBAPP_HOME"] = home
        status = main([])
        failures += [log.read_text(encoding="utf-8") for log in folder.glob("*.log")]
    for failure in failures:
        print(failure, file=sys.stderr)
    return status or len(failures)


if __name__ == "__main__":
    sys.exit(check())
