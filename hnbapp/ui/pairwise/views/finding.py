"""A finding in bold with a plainer line under it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from hnbapp.ui import theme
from hnbapp.ui.widgets.basics import column, label

_LONG_FINDING = "Bradley-Terry's winner flips: Scissors with priors before, Paper with priors after."


class Finding(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.finding, self.detail = label(wrap=True), label(role="muted", wrap=True)
        self.finding.setAlignment(Qt.AlignmentFlag.AlignBottom)
        self.detail.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(self.finding, self.detail, gap=1))
        theme.set_font(self.finding, 1.15, bold=True)

    def say(self, finding: str, detail: str) -> None:
        self.finding.setText(finding)
        self.detail.setText(detail)

    def reserve_two_lines_of_detail(self) -> None:
        self.detail.setMinimumHeight(2 * self.detail.fontMetrics().lineSpacing() + 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Keep room for a long finding, so that the picture below holds still while it is dragged."""
        metrics = self.finding.fontMetrics()
        lines = 1 + (metrics.horizontalAdvance(_LONG_FINDING) > self.width())
        self.finding.setMinimumHeight(lines * metrics.lineSpacing() + 2)
