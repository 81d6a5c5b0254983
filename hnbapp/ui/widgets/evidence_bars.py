"""One row for each class and one column of bars for each method."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QMouseEvent, QPainter

from hnbapp.arrays import Floats
from hnbapp.bayes.model import posterior
from hnbapp.report.rounding import percent
from hnbapp.ui import theme
from hnbapp.ui.state.traces import OTHERS, Contest, Trace, choose_rows
from hnbapp.ui.widgets.painted import LEFT, RIGHT, Painted, faint, write, write_to_fit

_HEADER = 36
_ROW_HEIGHTS = (17, 36)
_NAME_WIDTHS = (70, 164)
_GAP = 16
_ALWAYS_SHOWN = 6
_FINEST_STEPS = 400


def columns(contest: Contest, width: float) -> list[QRectF]:
    """Where each method's column lies across a widget this wide. The names are to the left of the first."""
    metrics = QFontMetrics(theme.font(1.08))
    labels = [*contest.names, "00 others"] if len(contest.names) > 4 else contest.names
    widest = max(map(metrics.horizontalAdvance, labels), default=0)
    widest += theme.pixels(46 if contest.numbered else 32)
    left = min(
        max(widest, theme.pixels(_NAME_WIDTHS[0])),
        theme.pixels(_NAME_WIDTHS[1]),
        (0.29 if len(contest.traces) > 2 else 0.38) * width,
    )
    gap = theme.pixels(_GAP)
    pitch = (width - left + gap / 2) / max(1, len(contest.traces))
    return [QRectF(left + place * pitch, 0, pitch - gap, 0) for place in range(len(contest.traces))]


def _rounded(trace: Trace | None) -> bytes:
    """Its shares, in steps that are too fine to see in a bar or its number."""
    if trace is None or trace.shares is None:
        return b""
    return np.floor(_FINEST_STEPS * trace.shares).tobytes()


class EvidenceBars(Painted):
    method_picked = Signal(int)

    def __init__(self, contest: Contest) -> None:
        super().__init__("Belief by each method")
        self.rows: list[int] = []
        self._contest = contest
        self._columns: list[QRectF] = []
        self._drawn_layout: list[object] = []
        self._drawn_bars: list[list[bytes]] = []

    def height_within(self, room: int) -> int:
        count, header = len(self._contest.names), theme.pixels(_HEADER)
        least = header + min(count, _ALWAYS_SHOWN) * theme.pixels(_ROW_HEIGHTS[0])
        return max(least, min(room, header + count * theme.pixels(_ROW_HEIGHTS[1]))) + 4

    def update_if_changed(self) -> None:
        """Repaint only the columns that would look different."""
        contest = self._contest
        layout = [*self.backdrop_inputs(), contest.glide]
        bars = [[_rounded(trace), _rounded(trace.ghost)] for trace in contest.traces]
        if layout != self._drawn_layout or len(bars) != len(self._columns):
            self.update()
        else:
            for column, now, before in zip(self._columns, bars, self._drawn_bars, strict=True):
                if now != before:
                    self.update(self._reach(column))
        self._drawn_layout = layout
        self._drawn_bars = bars

    def words_at(self, point: QPointF) -> str:
        place = self._column_at(point)
        if place is None:
            return " ".join(self._contest.names[self._contest.closed_count :])
        return f"{self._contest.traces[place].title} {self._contest.traces[place].caption}"

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (
            event.button() == Qt.MouseButton.LeftButton
            and (place := self._column_at(event.position())) is not None
        ):
            self.method_picked.emit(place)

    def backdrop_inputs(self) -> Iterable[object]:
        contest = self._contest
        self._choose_rows()
        headings = [(t.title, t.caption, t.log_scores.shape[1]) for t in contest.traces]
        return self.rows, contest.names, contest.colours, contest.focus, contest.numbered, headings

    def paint_backdrop(self, painter: QPainter) -> None:
        contest, colours = self._contest, theme.current()
        self._choose_rows()
        self._columns = columns(contest, self.width())
        if not self._columns:
            return
        self._draw_names(painter, self._columns[0].left() - theme.pixels(10))
        header = theme.pixels(_HEADER)
        for place, (trace, column) in enumerate(zip(contest.traces, self._columns, strict=True)):
            if place == contest.focus:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(faint(colours.selected, 0.6))
                painter.drawRoundedRect(
                    column.adjusted(-theme.pixels(6), 0, theme.pixels(6), self.height()), 6, 6
                )
            painter.setPen(colours.text)
            painter.setFont(theme.font(1.15, bold=True))
            write(painter, column.adjusted(0, 2, 0, 0.57 * header), trace.title)
            painter.setPen(colours.muted)
            box = column.adjusted(0, 0.54 * header, theme.pixels(8), header - 2)
            write_to_fit(painter, box, trace.caption, 0.85)
            for line, index in enumerate(self.rows):
                if index < trace.log_scores.shape[1]:
                    painter.fillRect(self._track(column, line), faint(colours.line, 0.45))

    def paint_live(self, painter: QPainter) -> None:
        for trace, column in zip(self._contest.traces, self._columns, strict=False):
            if trace.shares is not None and self.to_paint.intersects(self._reach(column)):
                self._draw_bars(painter, trace, trace.shares, column)

    def _reach(self, column: QRectF) -> QRect:
        """All that a column's bars, numbers and ghosts' marks can cover."""
        margin = theme.pixels(_GAP) / 3
        return column.adjusted(-margin, 0, margin, self.height()).toAlignedRect()

    def _choose_rows(self) -> None:
        contest = self._contest
        if len(contest.standing) != contest.closed_count:
            self.rows = []
            return
        room = (self.height() - theme.pixels(_HEADER)) // theme.pixels(_ROW_HEIGHTS[0]) - contest.last_is_open
        crowded = contest.closed_count > room
        kept = [index for index in self.rows if 0 <= index < contest.closed_count]
        rows = choose_rows(kept, contest.standing, max(1, room - crowded))
        if crowded:
            rows.append(OTHERS)
        if contest.last_is_open:
            rows.append(contest.closed_count)
        self.rows = rows

    def _column_at(self, point: QPointF) -> int | None:
        reached = [place for place, box in enumerate(self._columns) if box.left() <= point.x()]
        return reached[-1] if reached and len(self._columns) == len(self._contest.traces) else None

    def _row(self, column: QRectF, line: int) -> QRectF:
        header = theme.pixels(_HEADER)
        height = (self.height() - 4 - header) / len(self.rows)
        return QRectF(column.left(), header + line * height, column.width(), height)

    def _track(self, column: QRectF, line: int) -> QRectF:
        box = self._row(column, line)
        inset = max(2.0, 0.14 * box.height())
        return box.adjusted(0, inset, -theme.pixels(31), -inset)

    def _draw_names(self, painter: QPainter, width: float) -> None:
        contest = self._contest
        painter.setFont(theme.font(1.08))
        for line, index in enumerate(self.rows):
            box = self._row(QRectF(0, 0, width, 0), line)
            painter.setPen(theme.current().muted)
            if index == OTHERS:
                write(painter, box, f"{len(contest.names) - len(self.rows) + 1} others")
                continue
            if contest.numbered:
                if line < 9 and index < contest.closed_count:
                    painter.drawText(box, LEFT, str(line + 1))
                box.setLeft(theme.pixels(14))
            painter.setPen(theme.colour(contest.colours[index]))
            painter.drawText(box, LEFT, theme.glyph(contest.colours[index]))
            painter.setPen(theme.current().text)
            write(painter, box.adjusted(theme.pixels(19), 0, 0, 0), contest.names[index])

    def _by_row(self, shares: Floats) -> list[float]:
        """A method that has no score for the last row gives one value fewer."""
        own = [index for index in self.rows if 0 <= index < len(shares)]
        rest = max(0.0, 1 - float(shares[own].sum()))
        return [rest if i == OTHERS else float(shares[i]) for i in self.rows if i < len(shares)]

    def _draw_bars(self, painter: QPainter, trace: Trace, shares: Floats, column: QRectF) -> None:
        contest, colours = self._contest, theme.current()
        values = lengths = self._by_row(shares)
        if contest.glide < 1 and len(trace.steps) > 1:
            before = posterior(trace.log_scores[-2])
            lengths = self._by_row(before + contest.glide * (shares - before))
        ghosts = self._by_row(trace.ghost.shares) if trace.ghost and trace.ghost.shares is not None else []
        fonts, top = (theme.font(), theme.font(bold=True)), shares.max()
        leader = int(shares.argmax()) if np.count_nonzero(shares == top) == 1 else None
        # A finite score is never a certainty, whatever the rounding says.
        most = 1.0 if trace.now is not None and np.isfinite(trace.now).sum() == 1 else 0.999
        for line, (index, value, length) in enumerate(zip(self.rows, values, lengths, strict=False)):
            track = self._track(column, line)
            ink = QColor(colours.muted) if index == OTHERS else theme.colour(contest.colours[index])
            painter.fillRect(track.adjusted(0, 0, (length - 1) * track.width(), 0), ink)
            if line < len(ghosts) and ghosts[line] > 0.01:
                x, width = track.left() + ghosts[line] * track.width(), theme.pixels(2)
                painter.fillRect(QRectF(x - width, track.top() - 2, width, track.height() + 4), colours.text)
            painter.setFont(fonts[index == leader])
            painter.setPen(colours.text if index == leader else colours.muted)
            painter.drawText(self._row(column, line), RIGHT, percent(min(value, most)))
