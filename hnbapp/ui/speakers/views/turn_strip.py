"""Who spoke when, in follow mode."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from hnbapp.report.content import Cell, Sheet
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.evidence.timeline import Turn, turns
from hnbapp.speech.evidence.verdict import NOBODY
from hnbapp.ui import theme
from hnbapp.ui.speakers.state.verdict_text import SOMEONE_NEW
from hnbapp.ui.widgets.export import Exporter

_SECONDS, _TICK_SECONDS = 30, 5
_Align = Qt.AlignmentFlag


class TurnStrip(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.turns: list[Turn] = []
        self._names: Sequence[str] = []
        self._colours: Sequence[int] = []
        self._start = 0.0
        self.setAccessibleName("Who spoke when")
        self.exporter = Exporter(self, self._numbers)

    def show_run(self, run: Run, cursor: int, names: Sequence[str], colours: Sequence[int]) -> None:
        self.turns, self._names, self._colours = turns(run, cursor), names, colours
        self._start = max(0.0, self.turns[-1].end - _SECONDS) if self.turns else 0.0
        self.setFixedHeight(theme.pixels(44))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, line = theme.current(), self.height() * 0.4
        with QPainter(self) as painter:
            painter.setFont(theme.font(0.92))
            painter.setPen(colours.muted)
            title = "Who spoke\nwhen (s)"
            left = painter.fontMetrics().horizontalAdvance("Who spoke") + 12
            painter.drawText(QRectF(0, 0, left, self.height()), _Align.AlignVCenter, title)
            track = QRectF(left, 3, self.width() - left - 14, self.height() - line - 3)
            per_second = track.width() / _SECONDS
            for second in range(int(self._start), int(self._start) + _SECONDS + 1):
                if second % _TICK_SECONDS == 0 and second >= self._start:
                    x = left + (second - self._start) * per_second
                    painter.drawText(
                        QRectF(x - 30, track.bottom(), 60, line), _Align.AlignCenter, str(second)
                    )
            painter.fillRect(track, colours.well)
            painter.setPen(colours.on_accent)
            painter.setFont(theme.font(bold=True))
            for turn in self.turns:
                x, width = (
                    left + (turn.start - self._start) * per_second,
                    (turn.end - turn.start) * per_second,
                )
                box = QRectF(x, track.top(), width, track.height()).intersected(track)
                nobody = turn.speaker == NOBODY
                painter.fillRect(
                    box, QColor(colours.muted) if nobody else theme.colour(self._colours[turn.speaker])
                )
                name = painter.fontMetrics().elidedText(
                    self._name(turn), Qt.TextElideMode.ElideRight, int(box.width())
                )
                painter.drawText(box, _Align.AlignCenter, name)

    def _name(self, turn: Turn) -> str:
        return SOMEONE_NEW if turn.speaker == NOBODY else self._names[turn.speaker]

    def _numbers(self) -> Sheet:
        rows: list[list[Cell]] = [[self._name(turn), turn.start, turn.end] for turn in self.turns]
        return Sheet("Who spoke when", ["Speaker", "From (s)", "To (s)"], rows)
