"""Running the real app under a script, with its settings and log in a temporary folder."""

import os
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QEventLoop, QTimer
from threadpoolctl import threadpool_limits

from hnbapp.audio import portaudio
from hnbapp.ui import app
from hnbapp.ui.window import Window


def pause(seconds: float) -> None:
    """Let the window work for so long."""
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def settle(window: Window) -> None:
    """Wait until no work is in hand."""
    pause(0.05)
    while window.context.loop.busy or (window.desk and window.desk.is_busy):
        pause(0.05)
    pause(0.05)


def drive(script: Callable[[Window], object], path: Path | None = None) -> None:
    """Open the window, run ``script``, close it, and exit with any error or leaked thread."""
    failures: list[str] = []
    open_window = app.open_window

    def run_script(window: Window) -> None:
        try:
            script(window)
        except Exception:
            failures.append(traceback.format_exc())
        window.close()

    def open_and_run(path: Path | None) -> Window:
        window = open_window(path)
        QTimer.singleShot(0, window, lambda: run_script(window))
        return window

    with tempfile.TemporaryDirectory() as home, patch.object(app, "open_window", open_and_run):
        os.environ["HNBAPP_HOME"] = home
        # The hnbapp command sets this limit before numpy loads.
        with threadpool_limits(1):
            app.run(path)
        failures += [log.read_text(encoding="utf-8") for log in Path(home).glob("*.log")]
    leaked = [thread.name for thread in threading.enumerate()[1:] if thread.name != portaudio.THREAD_NAME]
    failures += [f"Leaked the thread {name}" for name in leaked]
    if failures:
        sys.exit("\n".join(failures))
