"""Starting the application."""

import signal
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from hnbapp.resources import ASSETS
from hnbapp.ui.collector import Collector
from hnbapp.ui.crash import CrashReporter
from hnbapp.ui.window import Window

# Training shares the interpreter with drawing, and should hand it back soon.
_SWITCH_SECONDS = 0.001


def open_window(path: Path | None = None) -> Window:
    window = Window()
    window.show_within(window.screen().availableSize())

    def start() -> None:
        window.speakers.start()
        if path:
            window.open_paths([path])

    QTimer.singleShot(0, window, start)
    return window


def run(path: Path | None) -> None:
    app = QApplication(sys.argv[:1])
    app.setApplicationName("hnbapp")
    app.setDesktopFileName("hnbapp")
    app.setWindowIcon(QIcon(str(ASSETS / "icon.svg")))
    sys.setswitchinterval(_SWITCH_SECONDS)
    collector = Collector()
    window = open_window(path)
    CrashReporter(window.notice).install()
    # Closing the window saves a recording that is under way. Windows has no SIGHUP, and nohup ignores it.
    for request in signal.Signals:
        if request.name in ("SIGINT", "SIGTERM", "SIGHUP") and signal.getsignal(request) != signal.SIG_IGN:
            signal.signal(request, lambda *_: QTimer.singleShot(0, window.close))
    app.exec()
    collector.timer.stop()
