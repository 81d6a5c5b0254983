"""An error that nobody foresaw is logged and shown, and the app carries on."""

import platform
import sys
import threading
import traceback
from contextlib import suppress
from datetime import datetime
from types import TracebackType

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication

from hnbapp import __version__
from hnbapp.errors import OUT_OF_MEMORY, HnbError
from hnbapp.resources import error_log, real_place
from hnbapp.ui.widgets.notice import Notice

_MOST_LOG_BYTES = 1_000_000


class CrashReporter(QObject):
    _raised = Signal(object)

    def __init__(self, notice: Notice) -> None:
        super().__init__(notice)
        self._notice, self._last = notice, ""
        self._raised.connect(self._report)

    def install(self) -> None:
        def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
            self._raised.emit(error)

        sys.excepthook = hook
        threading.excepthook = lambda failure: self._raised.emit(failure.exc_value)

    def _report(self, error: BaseException) -> None:
        if isinstance(error, HnbError):
            self._notice.error(str(error))
            return
        if isinstance(error, MemoryError):
            self._notice.error(OUT_OF_MEMORY)
            return
        trace = "".join(traceback.format_exception(error))
        # A fault in drawing comes again at every repaint.
        if trace == self._last and self._notice.text:
            return
        self._last = trace
        details = f"hnbapp {__version__}, Python {platform.python_version()}, {platform.platform()}\n{trace}"
        log = error_log()
        with suppress(OSError):
            log.parent.mkdir(parents=True, exist_ok=True)
            mode = "w" if log.exists() and log.stat().st_size > _MOST_LOG_BYTES else "a"
            with log.open(mode, encoding="utf-8", errors="backslashreplace") as file:
                file.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} {details}\n")
        self._notice.say(
            "Something went wrong inside hnbapp. Your work is still here. "
            f"The details are in {real_place(log)}.",
            "error",
            ("Copy the details", lambda: QApplication.clipboard().setText(details)),
        )
