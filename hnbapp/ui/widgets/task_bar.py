"""Progress and a Cancel button for a worker, shown only when the work lasts."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from hnbapp.ui.tasks import Worker
from hnbapp.ui.widgets.basics import ElidedLabel, button, row

_POLL_MS = 250
_STEPS = 1000


class TaskBar(QWidget):
    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._label = ElidedLabel(role="muted")
        self._bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setMinimumWidth(40)
        self.cancel_button = button("Cancel", worker.cancel, "quiet")
        self.setLayout(row(self._label, (self._bar, 1), self.cancel_button))
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._refresh)
        worker.busy_changed.connect(self._follow)
        self.hide()

    def _follow(self, busy: bool) -> None:
        if not busy:
            self._timer.stop()
            self.hide()
        elif not self._timer.isActive():
            self._timer.start()

    def _refresh(self) -> None:
        text, share = self._worker.status
        self._label.setText(text)
        self._bar.setValue(round(share * _STEPS))
        self.show()
