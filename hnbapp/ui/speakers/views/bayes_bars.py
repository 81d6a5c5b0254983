"""Bayes' rule as bars with their numbers. The prior is dragged in the first column."""

import numpy as np
from PySide6.QtCore import QEasingCurve, QPointF, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from hnbapp.arrays import Floats
from hnbapp.bayes.model import log_sum
from hnbapp.ui import theme
from hnbapp.ui.speakers.state.bayes_table import BayesTable, Column, number_text
from hnbapp.ui.speakers.views.bayes_grid import Grid, rows_that_fit
from hnbapp.ui.speakers.views.bayes_histograms import draw_axis, draw_histogram, split_cell
from hnbapp.ui.state.traces import OTHERS, choose_rows
from hnbapp.ui.widgets.painted import CENTRE, LEFT, RIGHT, Painted, faint, text_height, write, write_to_fit
from hnbapp.ui.wording import tooltip

_SLIDE_MS = 320
_PIXELS_TO_A_DECADE = 14
_LEAST_PRIOR = 1e-6


class BayesBars(Painted):
    prior_dragged = Signal(int, float)
    """A speaker's place, and their new prior."""
    priors_reset = Signal()
    speaker_picked = Signal(int)
    others_clicked = Signal()

    def __init__(self) -> None:
        super().__init__("Bayes' rule")
        self.table: BayesTable | None = None
        self.rows: list[int] = []
        """The speaker in each row. In a crowd the last row is ``OTHERS``."""
        self.selected = 0
        """The speaker who always has a row, and whose prior the keys change."""
        self._names: list[str] = []
        self._colours: list[int] = []
        self._dragged: int | None = None
        self._slide = QVariantAnimation(self, duration=_SLIDE_MS, startValue=0.0, endValue=1.0)
        self._slide.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._slide.valueChanged.connect(lambda _: self.update())
        self.setMouseTracking(True)

    def show_table(self, table: BayesTable, names: list[str], colours: list[int], *, slides: bool) -> None:
        """With ``slides``, a step of one frame moves the last column into the first."""
        if self.table and table.frame != self.table.frame:
            self._slide.stop()
            if slides and table.frame == self.table.frame + 1 > 1:
                self._slide.start()
        self.table = table
        self._names = names
        self._colours = colours
        self._choose_rows()
        self.update()

    @property
    def grid(self) -> Grid:
        assert self.table
        names = [self._name(speaker) for speaker in self.rows]
        return Grid.of(self.table, names, len(self.rows), self.width(), self.height())

    def printed(self, column: Column) -> list[str]:
        """The column's numbers, row by row."""
        return ["" if each is None else number_text(each) for each in self._logs_by_row(column)]

    def resizeEvent(self, event: object) -> None:
        self._choose_rows()

    def tip_at(self, point: QPointF) -> str:
        if self._prior_at(point) is not None:
            return tooltip("Drag to change this speaker's prior. Double-click to make the priors equal.")
        return super().tip_at(point)

    def value_at(self, point: QPointF) -> str:
        """The count of a histogram's bar. Every other number is printed."""
        if self.table is None or self.table.counted is None:
            return ""
        row = self.grid.row_at(point.y())
        if row is None or self.rows[row] == OTHERS:
            return ""
        picture, _ = split_cell(self.grid.cell(row, 1))
        if not picture.contains(point):
            return ""
        counts = self.table.counted.counts[:, self.rows[row]]
        place = min(len(counts) - 1, int(len(counts) * (point.x() - picture.left()) / picture.width()))
        return f"{counts[place]:,} of {self._name(self.rows[row])}'s {counts.sum():,} frames fell in this bin"

    def words_at(self, point: QPointF) -> str:
        return "Bayes' rule prior likelihood discounted belief"

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or self.table is None:
            return
        self._dragged = self._prior_at(event.position())
        row = self.grid.row_at(event.position().y())
        if row is not None and self.rows[row] == OTHERS:
            self.others_clicked.emit()
        elif row is not None:
            self.speaker_picked.emit(self.rows[row])
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragged is not None:
            self.prior_dragged.emit(self._dragged, self._prior_for(event.position().x()))
        elif self._prior_at(event.position()) is None:
            self.unsetCursor()
        else:
            self.setCursor(Qt.CursorShape.SizeHorCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragged = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._prior_at(event.position()) is not None:
            self.priors_reset.emit()

    def paint_live(self, painter: QPainter) -> None:
        if (table := self.table) is None:
            return
        grid = self.grid
        is_sliding = self._slide.state() == QVariantAnimation.State.Running
        slid = float(self._slide.currentValue()) if is_sliding and not theme.is_exporting() else 1.0
        self._draw_headings(painter, table, grid)
        self._draw_names(painter, grid)
        painter.setOpacity(slid**3)
        for place in range(1, len(table.columns)):
            self._draw_column(painter, table, grid, place)
        self._draw_footer(painter, table, grid)
        painter.setOpacity(1)
        painter.save()
        painter.translate((1 - slid) * (grid.columns[-1].left() - grid.columns[0].left()), 0)
        self._draw_column(painter, table, grid, 0)
        painter.restore()
        self._draw_priors(painter, table, grid)

    def _choose_rows(self) -> None:
        if self.table is None or (self._dragged is not None and self._dragged < len(self._names)):
            return
        self._dragged = None
        self.selected = min(self.selected, len(self._names) - 1)
        room = rows_that_fit(self.height())
        if len(self._names) <= room:
            self.rows = list(range(len(self._names)))
            return
        standing = np.exp(self.table.belief)
        standing[self.selected] = 2
        kept = [speaker for speaker in self.rows if speaker != OTHERS]
        self.rows = [*choose_rows(kept, standing, max(2, room - 1)), OTHERS]

    def _name(self, speaker: int) -> str:
        return (
            f"{len(self._names) - len(self.rows) + 1} others" if speaker == OTHERS else self._names[speaker]
        )

    def _ink(self, speaker: int) -> QColor:
        return QColor(theme.current().muted) if speaker == OTHERS else theme.colour(self._colours[speaker])

    def _logs_by_row(self, column: Column) -> list[float | None]:
        if column.logs is None:
            return [None] * len(self.rows)
        shown = [speaker for speaker in self.rows if speaker != OTHERS]
        logs: list[float | None] = column.logs[shown].tolist()
        if OTHERS in self.rows:
            others: Floats = np.delete(column.logs, shown)
            logs.append(None if column.is_likelihood else float(log_sum(others)))
        return logs

    def _prior_at(self, point: QPointF) -> int | None:
        """The speaker whose prior can be dragged from here."""
        if self.table is None or len(self._names) < 2:
            return None
        grid = self.grid
        row = grid.row_at(point.y())
        reach = theme.pixels(8)
        if row is None or self.rows[row] == OTHERS:
            return None
        return self.rows[row] if grid.cell(row, 0).adjusted(-reach, 0, reach, 0).contains(point) else None

    def _prior_for(self, x: float) -> float:
        """Whole percentages along the bar, and then powers of ten to the left of it."""
        box = self.grid.columns[0]
        if x >= box.left():
            return float(np.clip(round((x - box.left()) / box.width(), 2), 0.01, 0.99))
        decades = int((box.left() - x) // theme.pixels(_PIXELS_TO_A_DECADE))
        return float(max(_LEAST_PRIOR, 10.0 ** (-3 - decades)))

    def _draw_headings(self, painter: QPainter, table: BayesTable, grid: Grid) -> None:
        colours = theme.current()
        likelihoods = [
            box for box, each in zip(grid.columns, table.columns, strict=True) if each.is_likelihood
        ]
        well = QRectF(QPointF(likelihoods[0].left(), 0), likelihoods[-1].bottomRight())
        if table.counted:
            well.setBottom(well.bottom() + text_height())
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faint(colours.selected, 0.5))
        painter.drawRoundedRect(well.adjusted(-theme.pixels(5), 0, theme.pixels(5), 0), 8, 8)
        for box, column in zip(grid.columns, table.columns, strict=True):
            title = QRectF(box.left(), 2, box.width(), 0.52 * grid.top)
            painter.setPen(colours.text)
            write_to_fit(painter, title, column.title, 1.15, bold=True)
            painter.setPen(colours.muted)
            write_to_fit(painter, title.translated(0, 0.42 * grid.top), column.note, 0.95)

    def _draw_names(self, painter: QPainter, grid: Grid) -> None:
        for row, speaker in enumerate(self.rows):
            track = grid.track(grid.cell(row, 0))
            box = QRectF(0, track.top() - grid.row_height / 2, grid.names_width - 10, grid.row_height)
            painter.setFont(theme.font(1.15, bold=speaker == self.selected and len(self._names) > 1))
            painter.setPen(self._ink(speaker))
            if speaker != OTHERS:
                painter.drawText(box, LEFT, theme.glyph(self._colours[speaker]))
                painter.setPen(theme.current().text)
                box.setLeft(theme.pixels(18))
            write(painter, box, self._name(speaker))

    def _draw_column(self, painter: QPainter, table: BayesTable, grid: Grid, place: int) -> None:
        colours = theme.current()
        column = table.columns[place]
        logs = self._logs_by_row(column)
        is_result = place == len(table.columns) - 1
        for row, (speaker, text) in enumerate(zip(self.rows, self.printed(column), strict=True)):
            cell = grid.cell(row, place)
            if speaker == OTHERS and column.is_likelihood:
                continue
            painter.setPen(colours.muted)
            painter.setFont(theme.font(1.3))
            painter.drawText(grid.sign(cell), CENTRE, column.sign)
            if place == 1 and table.counted:
                picture, cell = split_cell(cell)
                draw_histogram(painter, picture, table.counted, speaker, self._ink(speaker))
                under = QRectF(cell.left(), grid.track(cell).top(), cell.width(), text_height())
                painter.setPen(colours.muted)
                write_to_fit(painter, under, table.counted.count_text(speaker), 0.95)
            else:
                self._draw_bar(painter, grid.track(cell), logs[row], self._ink(speaker))
            above = QRectF(
                cell.left(),
                grid.track(cell).top() - text_height(grid.number_size),
                cell.width(),
                text_height(grid.number_size),
            )
            painter.setPen(colours.text)
            write_to_fit(painter, above, text, grid.number_size, bold=is_result)

    def _draw_bar(self, painter: QPainter, track: QRectF, logarithm: float | None, ink: QColor) -> None:
        painter.fillRect(track, faint(theme.current().line, 0.5))
        if logarithm is not None:
            painter.fillRect(track.adjusted(0, 0, (np.exp(logarithm) - 1) * track.width(), 0), ink)

    def _draw_priors(self, painter: QPainter, table: BayesTable, grid: Grid) -> None:
        colours = theme.current()
        size = theme.pixels(5)
        for row, speaker in enumerate(self.rows):
            if speaker == OTHERS or len(self._names) < 2:
                continue
            track = grid.track(grid.cell(row, 0))
            prior = float(table.prior[speaker])
            tip = QPointF(track.left() + prior * track.width(), track.bottom() - size)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.text))
            painter.drawPolygon([tip, tip + QPointF(size, 2.4 * size), tip + QPointF(-size, 2.4 * size)])
            beside = QRectF(track.left(), track.bottom(), track.width(), text_height(0.85))
            if prior < 0.5:
                beside.setLeft(tip.x() + 1.5 * size)
            else:
                beside.setRight(tip.x() - 1.5 * size)
            text = f"prior {number_text(np.log(prior))}"
            painter.setPen(colours.muted)
            write_to_fit(painter, beside, text, 0.85, align=LEFT if prior < 0.5 else RIGHT)

    def _draw_footer(self, painter: QPainter, table: BayesTable, grid: Grid) -> None:
        colours = theme.current()
        line = text_height(1.15)
        if table.total is not None:
            product = grid.columns[-2]
            painter.fillRect(QRectF(product.left(), grid.bottom - 2, product.width(), 1), colours.text)
            painter.setPen(colours.text)
            box = QRectF(product.left(), grid.bottom, 2 * product.width(), line)
            write_to_fit(painter, box, f"Sum {number_text(table.total)}", 1.15)
        if table.counted:
            draw_axis(painter, split_cell(grid.columns[1])[0], table.counted)
        painter.setPen(colours.muted)
        note = QRectF(0, grid.bottom + line + theme.pixels(4), self.width(), line)
        write_to_fit(painter, note, table.footnote(self.selected, self._names[self.selected]), 1.0)
