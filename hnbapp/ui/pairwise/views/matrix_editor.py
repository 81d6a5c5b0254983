"""The matrix as a heat map whose cells are typed in, dragged or scrolled."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QLineEdit

from hnbapp.coupling.covariant import residuals
from hnbapp.coupling.logits import probabilities
from hnbapp.report.pairwise.matrix import matrix_map, matrix_sheet
from hnbapp.report.pairwise.words import contradicting_pairs, counts_notes, short
from hnbapp.ui import theme
from hnbapp.ui.pairwise.state.matrix import MatrixState
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.heat_grid import NAMES, HeatGrid, probability_text
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.widgets.painted import pen
from hnbapp.ui.wording import tooltip

_Key = Qt.Key
_MOVES: dict[int, tuple[int, int]] = {
    _Key.Key_Up: (-1, 0), _Key.Key_Down: (1, 0), _Key.Key_Left: (0, -1), _Key.Key_Right: (0, 1),
}  # fmt: skip
_NUDGES: dict[int, int] = {_Key.Key_Plus: 1, _Key.Key_Equal: 1, _Key.Key_Minus: -1, _Key.Key_PageUp: 10,
                           _Key.Key_PageDown: -10}  # fmt: skip
_PIXELS_PER_STEP, _PIXELS_PER_WIN = 3, 10
_WHEEL_NOTCH = 120


@dataclass(eq=False)
class _Drag:
    start: QPointF
    value: float
    steps: int = 0


class MatrixEditor(Observer):
    described = Signal(str)
    """What the current cell holds, in words."""

    def __init__(self, state: MatrixState) -> None:
        super().__init__(state.changed)
        self.state = state
        self.current = (0, 1)
        self.field = QLineEdit(self, alignment=Qt.AlignmentFlag.AlignCenter)
        self.field.hide()
        self.field.installEventFilter(self)
        self._typing = False
        self._drag: _Drag | None = None
        self._wheel = 0
        self.setAccessibleName("Pairwise matrix")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumHeight(110)
        self.exporter = Exporter(self, lambda: matrix_sheet(state.problem))
        state.edited.connect(lambda: self._stop_typing(keep=False))

    @property
    def grid(self) -> HeatGrid:
        return self._grid_within(self.height())

    def refresh(self) -> None:
        last = len(self.state.problem) - 1
        self.current = (min(self.current[0], last), min(self.current[1], last))
        self.setMaximumHeight(round(self._grid_within(10_000).cells.bottom()) + 1)
        self.setAccessibleDescription(self._describe(*self.current))
        self.described.emit(self.accessibleDescription())
        self.update()

    def select(self, row: int, column: int) -> None:
        self.current = (row, column) if row != NAMES else (column, NAMES)
        self.refresh()

    def start_typing(self, text: str | None = None) -> None:
        row, column = self.current
        if row == column:
            return
        if self.state.fixed:
            self.state.refused.emit(
                "This matrix comes from the classifiers. "
                "To edit a copy, click a point and go to Before and after."
            )
            return
        if column == NAMES and self.state.anonymous:
            self.state.refused.emit("Names are hidden. Show them again, from the View menu, to change one.")
            return
        box = self.grid.box(row, column).toRect()
        width, height = max(box.width(), 150 if column == NAMES else 72), max(box.height(), 28)
        x, y = min(box.x(), self.width() - width), min(box.center().y() - height // 2, self.height() - height)
        self.field.setGeometry(x, max(0, y), width, height)
        self.field.setAccessibleName(self._describe(row, column))
        self.field.setText(self._content() if text is None else text)
        self._typing = True
        self.field.show()
        self.field.setFocus()
        if text is None:
            self.field.selectAll()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            grid, (row, column) = self.grid, self.current
            grid.paint_names(painter, None if self.state.fixed or theme.is_exporting() else row)
            grid.paint_cells(painter)
            if not self.state.fixed and not counts_notes(self.state.problem):
                for pair in contradicting_pairs(self.state.problem):
                    _mark_contradiction(painter, grid.box(*pair).adjusted(1.5, 1.5, -1.5, -1.5))
            if self.hasFocus() and not theme.is_exporting():
                painter.setPen(pen(theme.current().text, 2))
                painter.drawRect(grid.box(row, column))
                if _is_pair(self.current) and not self.state.problem.counts:
                    painter.setPen(pen(theme.current().text, dashed=True))
                    painter.drawRect(grid.box(column, row))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._stop_typing(keep=True)
        if (cell := self.grid.cell_at(event.position())) and event.button() == Qt.MouseButton.LeftButton:
            self.select(*cell)
            self._drag = _Drag(event.position(), self.state.cell(*cell)) if self._is_editable(cell) else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag and event.buttons() & Qt.MouseButton.LeftButton and _is_pair(self.current):
            moved = event.position() - self._drag.start
            pixels = _PIXELS_PER_WIN if self.state.problem.counts else _PIXELS_PER_STEP
            if (steps := int((moved.x() - moved.y()) / pixels)) != self._drag.steps:
                self._drag.steps = steps
                self.state.set_cell(*self.current, self.state.stepped(self._drag.value, steps), self._drag)
            return
        cell = self.grid.cell_at(event.position())
        self.setCursor(
            Qt.CursorShape.SizeVerCursor if cell and self._is_editable(cell) else Qt.CursorShape.ArrowCursor
        )
        self.setToolTip(tooltip(self._describe(*cell)) if cell else "")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if cell := self.grid.cell_at(event.position()):
            self.select(*cell)
            self.start_typing()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if (cell := self.grid.cell_at(event.position())) and self._is_editable(cell):
            self._stop_typing(keep=True)
            # A touchpad sends fractions of a notch.
            self._wheel += event.angleDelta().y()
            steps = int(self._wheel / _WHEEL_NOTCH)
            self._wheel -= steps * _WHEEL_NOTCH
            self.select(*cell)
            self._nudge(steps)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        (row, column), key, text = self.current, event.key(), event.text()
        if key in _MOVES:
            self.select(max(0, row + _MOVES[key][0]), max(NAMES, column + _MOVES[key][1]))
        elif key in (_Key.Key_Return, _Key.Key_Enter, _Key.Key_F2):
            self.start_typing()
        elif key in _NUDGES and self._is_editable(self.current):
            self._nudge(_NUDGES[key])
        elif key in (_Key.Key_Delete, _Key.Key_Backspace) and column == NAMES and not self.state.fixed:
            self.state.remove_class(row)
        elif text.strip() and text.isprintable():
            self.start_typing(text)
        else:
            event.ignore()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in (_Key.Key_Return, _Key.Key_Enter, _Key.Key_Escape):
            event.accept()  # which also keeps the window's own Esc away
            if event.type() == QEvent.Type.KeyPress:
                self._stop_typing(keep=event.key() != _Key.Key_Escape)
            return True
        if (
            isinstance(event, QFocusEvent)
            and event.lostFocus()
            and event.reason() != Qt.FocusReason.PopupFocusReason
        ):
            self._stop_typing(keep=True)
        return False

    def _stop_typing(self, *, keep: bool) -> None:
        if not self._typing:
            return
        self._typing = False
        if self.field.hasFocus():
            self.setFocus()
        self.field.hide()
        (row, column), text = self.current, self.field.text()
        if keep and text != self._content():
            if column == NAMES:
                self.state.rename(row, text)
            else:
                self.state.type_cell(row, column, text)

    def _content(self) -> str:
        row, column = self.current
        return self.state.problem.names[row] if column == NAMES else f"{self.state.cell(row, column):.6g}"

    def _nudge(self, steps: int) -> None:
        value = self.state.cell(*self.current)
        if (moved := self.state.stepped(value, steps)) != value:
            self.state.set_cell(*self.current, moved, ("nudge", self.current))

    def _describe(self, row: int, column: int) -> str:
        problem = self.state.problem
        if not _is_pair((row, column)):
            return problem.names[max(row, column)] + (
                "" if row == column or self.state.fixed else " (double-click to rename)"
            )
        pair = f"{short(problem.names[row])} against {short(problem.names[column])}"
        if counts := problem.counts:
            return f"{pair}: won {counts.wins[row, column]:g} of {counts.games[row, column]:g} games"
        fitted = probabilities(problem.logits - residuals(problem.logits))[row, column]
        given, fit = map(probability_text, (self.state.probability(row, column), float(fitted)))
        return f"{pair}: {given} (covariant fit {fit})"

    def _is_editable(self, cell: tuple[int, int]) -> bool:
        return _is_pair(cell) and not self.state.fixed

    def _grid_within(self, height: int) -> HeatGrid:
        problem = self.state.problem
        text = (lambda wins, _: f"{wins:g}") if problem.counts else probability_text
        return HeatGrid(matrix_map(problem), QRectF(0, 0, self.width(), height), text, self.state.colours)


def _mark_contradiction(painter: QPainter, box: QRectF) -> None:
    corner, side = box.topRight(), min(13, 0.45 * box.height())
    painter.setPen(pen(QColor(theme.current().gold), 2))
    painter.drawRect(box)
    painter.setBrush(QColor(theme.current().gold))
    painter.drawPolygon([corner, corner - QPointF(side, 0), corner + QPointF(0, side)])
    painter.setBrush(Qt.BrushStyle.NoBrush)


def _is_pair(cell: tuple[int, int]) -> bool:
    return NAMES not in cell and cell[0] != cell[1]
