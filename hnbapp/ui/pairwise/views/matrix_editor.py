"""The matrix as a heat map whose cells are typed in, dragged or scrolled."""

import math
from dataclasses import dataclass, replace

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QLineEdit

from hnbapp.coupling.covariant import residuals
from hnbapp.coupling.logits import probabilities
from hnbapp.report.heat_map import NAMES, HeatGrid
from hnbapp.report.marks import ACCENT, TEXT, Box, Diagram, Ink, KeyEntry, Line, Size
from hnbapp.report.names import short
from hnbapp.report.pairwise.matrix import contradiction_mark, matrix_map, matrix_sheet
from hnbapp.report.pairwise.words import contradicting_pairs, counts_notes
from hnbapp.report.rounding import probability_text
from hnbapp.ui import theme
from hnbapp.ui.pairwise.state.matrix import MatrixState
from hnbapp.ui.widgets.diagram_view import DiagramView
from hnbapp.ui.widgets.export import Exporter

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


class MatrixEditor(DiagramView):
    described = Signal(str)
    """What the current cell holds, in words."""

    def __init__(self, state: MatrixState) -> None:
        super().__init__("Pairwise matrix")
        self.state = state
        self.current = (0, 1)
        self._heat_map = matrix_map(state.problem)
        self.field = QLineEdit(self, alignment=Qt.AlignmentFlag.AlignCenter)
        self.field.hide()
        self.field.installEventFilter(self)
        self._typing = False
        self._drag: _Drag | None = None
        self._wheel = 0
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumHeight(110)
        self.exporter = Exporter(
            self, lambda: matrix_sheet(state.problem), key=self._key, note=lambda: f"{self._heat_map.title}."
        )
        self.show_diagram(self._diagram)
        state.edited.connect(lambda: self._stop_typing(keep=False))

    def box_of(self, row: int, column: int) -> QRectF:
        return QRectF(*(theme.text_scale() * side for side in self._grid(self.room).box(row, column)))

    def refresh(self) -> None:
        problem, last = self.state.problem, len(self.state.problem) - 1
        self.current = (min(self.current[0], last), min(self.current[1], last))
        self.setAccessibleDescription(self._cell_text(*self.current))
        self.described.emit(self.accessibleDescription())
        heat_map = replace(matrix_map(problem), colours=self.state.colours)
        # Dragging a prior changes nothing here.
        if not heat_map.looks_like(self._heat_map):
            self._heat_map = heat_map
            self.update()
        cells = self._grid(Size(self.room.width, math.inf)).cells
        self.setMaximumHeight(theme.pixels(cells.top + cells.height) + 2)

    def select(self, row: int, column: int) -> None:
        self.current = (row, column) if row != NAMES else (column, NAMES)
        self.refresh()
        self.update()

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
        box = self.box_of(row, column).toRect()
        width, height = max(box.width(), 150 if column == NAMES else 72), max(box.height(), 28)
        x, y = min(box.x(), self.width() - width), min(box.center().y() - height // 2, self.height() - height)
        self.field.setGeometry(x, max(0, y), width, height)
        self.field.setAccessibleName(self._cell_text(row, column))
        self.field.setText(self._content() if text is None else text)
        self._typing = True
        self.field.show()
        self.field.setFocus()
        if text is None:
            self.field.selectAll()

    def value_at(self, point: QPointF) -> str:
        cell = self._cell_at(point)
        return self._cell_text(*cell) if cell else ""

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._stop_typing(keep=True)
        if (cell := self._cell_at(event.position())) and event.button() == Qt.MouseButton.LeftButton:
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
        cell = self._cell_at(event.position())
        self.setCursor(
            Qt.CursorShape.SizeVerCursor if cell and self._is_editable(cell) else Qt.CursorShape.ArrowCursor
        )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if cell := self._cell_at(event.position()):
            self.select(*cell)
            self.start_typing()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if (cell := self._cell_at(event.position())) and self._is_editable(cell):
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

    def _cell_text(self, row: int, column: int) -> str:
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

    def _grid(self, size: Size) -> HeatGrid:
        return HeatGrid(self._heat_map, Box(0, 0, *size))

    def _cell_at(self, point: QPointF) -> tuple[int, int] | None:
        place = point / theme.text_scale()
        return self._grid(self.room).cell_at(place.x(), place.y())

    def _contradictions(self) -> list[tuple[int, int]]:
        problem = self.state.problem
        return [] if self.state.fixed or counts_notes(problem) else contradicting_pairs(problem)

    def _diagram(self, size: Size) -> Diagram:
        grid, (row, column) = self._grid(size), self.current
        marks = grid.marks(bold_row=None if self.state.fixed or theme.is_exporting() else row)
        for pair in self._contradictions():
            marks += contradiction_mark(grid.box(*pair))
        if self.hasFocus() and not theme.is_exporting():
            marks.append(Line(grid.box(row, column).outline, TEXT, 2))
            if _is_pair(self.current) and not self.state.problem.counts:
                marks.append(Line(grid.box(column, row).outline, TEXT, dashed=True))
        return Diagram(self.accessibleName(), size, marks)

    def _key(self) -> list[KeyEntry]:
        key = [KeyEntry("Higher", ACCENT), KeyEntry("Lower", Ink("accent", 0.2))]
        if self._contradictions():
            key.append(KeyEntry("Contradicts the other pairs", Ink("gold")))
        return key


def _is_pair(cell: tuple[int, int]) -> bool:
    return NAMES not in cell and cell[0] != cell[1]
