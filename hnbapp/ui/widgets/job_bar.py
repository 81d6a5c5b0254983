"""Progress and a Cancel button for background jobs, shown only when the work lasts."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from hnbapp.ui.state.events import on_any
from hnbapp.ui.state.jobs import Jobs
from hnbapp.ui.widgets.basics import ElidedLabel, button, row

_POLL_MS = 250
_STEPS = 1000


class JobBar(QWidget):
    def __init__(self, *runners: Jobs) -> None:
        """It follows the first of ``runners`` that is busy."""
        super().__init__()
        self._runners = runners
        self._label = ElidedLabel(role="muted")
        self._bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setMinimumWidth(40)
        self.cancel_button = button("Cancel", self._cancel, "quiet")
        self.setLayout(row(self._label, (self._bar, 1), self.cancel_button))
        self._timer = QTimer(self, interval=_POLL_MS, singleShot=True)
        self._timer.timeout.connect(self._refresh)
        on_any(self._follow, *(jobs.changed for jobs in runners))
        self.hide()

    def _busy(self) -> Jobs | None:
        return next((jobs for jobs in self._runners if jobs.busy), None)

    def _cancel(self) -> None:
        if jobs := self._busy():
            jobs.cancel()

    def _follow(self) -> None:
        if not self._busy():
            self._timer.stop()
            self.hide()
        elif not self._timer.isActive():
            self._timer.start()

    def _refresh(self) -> None:
        if jobs := self._busy():
            text, share = jobs.status
            self._label.setText(text)
            self._bar.setValue(round(share * _STEPS))
            self.show()
            self._timer.start()
