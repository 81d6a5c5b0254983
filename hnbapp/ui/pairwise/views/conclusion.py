"""A finding in bold with a plainer explanation under it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from hnbapp.ui import theme
from hnbapp.ui.widgets.basics import column, label

_LONG_FINDING = "Bradley-Terry's winner flips: Scissors with priors before, Paper with priors after."


class Conclusion(QWidget):
    """It keeps room for long sentences, so that the picture below holds still while a prior is dragged."""

    def __init__(self, detail_lines: int = 1, long_finding: str = _LONG_FINDING) -> None:
        super().__init__()
        self._detail_lines = detail_lines
        self._long_finding = long_finding
        self.finding, self.detail = label(wrap=True), label(role="muted", wrap=True)
        self.finding.setAlignment(Qt.AlignmentFlag.AlignBottom)
        self.detail.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(self.finding, self.detail, gap=1))
        theme.set_font(self.finding, 1.15, bold=True)
        theme.changed.connect(self._keep_room)

    def say(self, finding: str, detail: str) -> None:
        self.finding.setText(finding)
        self.detail.setText(detail)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._keep_room()

    def _keep_room(self) -> None:
        metrics = self.finding.fontMetrics()
        lines = 1 + (metrics.horizontalAdvance(self._long_finding) > self.width())
        self.finding.setMinimumHeight(lines * metrics.lineSpacing() + 2)
        self.detail.setMinimumHeight(self._detail_lines * self.detail.fontMetrics().lineSpacing() + 2)
