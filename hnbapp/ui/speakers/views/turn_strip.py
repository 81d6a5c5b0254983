"""Who spoke when, in follow mode, as a row of bars."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from hnbapp.report.content import Cell, Sheet
from hnbapp.report.rounding import even_ticks
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.evidence.timeline import Turn, turns
from hnbapp.speech.evidence.verdict import NOBODY
from hnbapp.ui import theme
from hnbapp.ui.speakers.state.verdict_text import SOMEONE_NEW
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.painted import AXIS_TEXT, CENTRE, LEFT, Painted, PlotArea, text_height, write

_SECONDS = 30
_TICKS = 6


class TurnStrip(Painted):
    def __init__(self) -> None:
        super().__init__("Who spoke when")
        self.turns: list[Turn] = []
        self._names: Sequence[str] = []
        self._colours: Sequence[int] = []
        self._start = 0.0
        self.exporter = Exporter(self, self._numbers)

    def show_run(self, run: Run, cursor: int, names: Sequence[str], colours: Sequence[int]) -> None:
        self.turns = turns(run, cursor)
        self._names = names
        self._colours = colours
        self._start = max(0.0, self.turns[-1].end - _SECONDS) if self.turns else 0.0
        self.setFixedHeight(theme.pixels(44))
        self.update()

    @property
    def area(self) -> PlotArea:
        left = QFontMetrics(theme.font(AXIS_TEXT)).horizontalAdvance("Who spoke") + 12
        track = QRectF(self.rect()).adjusted(left, 3, -14, -text_height() - 2)
        return PlotArea(track, (self._start, self._start + _SECONDS), (0, 1))

    def value_at(self, point: QPointF) -> str:
        second = self.area.x_at(point.x())
        for turn in self.turns:
            if turn.start <= second <= turn.end and self.area.box.contains(point):
                return f"{self._name(turn)}: from {turn.start:.1f} to {turn.end:.1f} s"
        return ""

    def paint_backdrop(self, painter: QPainter) -> None:
        painter.setFont(theme.font(AXIS_TEXT))
        painter.setPen(theme.current().muted)
        painter.drawText(QRectF(self.rect()), LEFT, "Who spoke\nwhen (s)")
        painter.fillRect(self.area.box, theme.current().well)

    def paint_live(self, painter: QPainter) -> None:
        colours = theme.current()
        area = self.area
        painter.setFont(theme.font(AXIS_TEXT))
        painter.setPen(colours.muted)
        for second, text in even_ticks(*area.x_range, _TICKS):
            under = QRectF(float(area.x(second)) - 30, area.box.bottom() + 1, 60, text_height())
            painter.drawText(under, CENTRE, text)
        painter.setFont(theme.font(bold=True))
        painter.setPen(colours.on_accent)
        for turn in self.turns:
            box = QRectF(area.point(turn.start, 1), area.point(turn.end, 0)).intersected(area.box)
            is_new = turn.speaker == NOBODY
            painter.fillRect(
                box, QColor(colours.muted) if is_new else theme.colour(self._colours[turn.speaker])
            )
            write(painter, box, self._name(turn), CENTRE)

    def _name(self, turn: Turn) -> str:
        return SOMEONE_NEW if turn.speaker == NOBODY else self._names[turn.speaker]

    def _numbers(self) -> Sheet:
        rows: list[list[Cell]] = [[self._name(turn), turn.start, turn.end] for turn in self.turns]
        return Sheet("Who spoke when", ["Speaker", "From (s)", "To (s)"], rows)
