"""The matrix as a heat map whose cells are typed in, dragged or scrolled."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, QPointF, QSize, Qt, Signal
from PySide6.QtGui import (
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
from hnbapp.report.coupling import matrix_sheet
from hnbapp.report.coupling_words import short
from hnbapp.ui.pairwise.state.matrix import MatrixState, nudged
from hnbapp.ui.pairwise.views.matrix_grid import NAMES, Grid, cell_text
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.wording import tooltip

_Key = Qt.Key
_MOVES: dict[int, tuple[int, int]] = {
    _Key.Key_Up: (-1, 0), _Key.Key_Down: (1, 0), _Key.Key_Left: (0, -1), _Key.Key_Right: (0, 1),
}  # fmt: skip
_NUDGES: dict[int, int] = {_Key.Key_Plus: 1, _Key.Key_Equal: 1, _Key.Key_Minus: -1, _Key.Key_PageUp: 10,
                           _Key.Key_PageDown: -10}  # fmt: skip
_PIXELS_PER_STEP = 3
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
    def grid(self) -> Grid:
        return Grid(self.state.problem, self.size())

    def refresh(self) -> None:
        last = len(self.state.problem) - 1
        self.current = (min(self.current[0], last), min(self.current[1], last))
        self.setMaximumHeight(Grid(self.state.problem, QSize(self.width(), 10_000)).height)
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
            self.grid.paint(painter, self.current, self.hasFocus())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._stop_typing(keep=True)
        if (cell := self.grid.cell_at(event.position())) and event.button() == Qt.MouseButton.LeftButton:
            self.select(*cell)
            self._drag = _Drag(event.position(), self.state.probability(*cell)) if _is_pair(cell) else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag and event.buttons() & Qt.MouseButton.LeftButton and _is_pair(self.current):
            moved = event.position() - self._drag.start
            if (steps := int((moved.x() - moved.y()) / _PIXELS_PER_STEP)) != self._drag.steps:
                self._drag.steps = steps
                self.state.set_probability(*self.current, nudged(self._drag.value, steps), self._drag)
            return
        cell = self.grid.cell_at(event.position())
        self.setCursor(
            Qt.CursorShape.SizeVerCursor if cell and _is_pair(cell) else Qt.CursorShape.ArrowCursor
        )
        self.setToolTip(tooltip(self._describe(*cell)) if cell else "")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if cell := self.grid.cell_at(event.position()):
            self.select(*cell)
            self.start_typing()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if (cell := self.grid.cell_at(event.position())) and _is_pair(cell):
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
        elif key in _NUDGES and _is_pair(self.current):
            self._nudge(_NUDGES[key])
        elif key == _Key.Key_Delete and column == NAMES:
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
                self.state.type_probability(row, column, text)

    def _content(self) -> str:
        row, column = self.current
        return (
            self.state.problem.names[row] if column == NAMES else f"{self.state.probability(row, column):.6g}"
        )

    def _nudge(self, steps: int) -> None:
        value = self.state.probability(*self.current)
        if (moved := nudged(value, steps)) != value:
            self.state.set_probability(*self.current, moved, ("nudge", self.current))

    def _describe(self, row: int, column: int) -> str:
        problem = self.state.problem
        if not _is_pair((row, column)):
            return problem.names[max(row, column)] + ("" if row == column else " (double-click to rename)")
        left_over = round(residuals(problem.logits)[row, column], 2) + 0.0
        r = cell_text(self.state.probability(row, column))
        pair = f"{short(problem.names[row])} against {short(problem.names[column])}"
        return f"{pair}: {r}, residual {left_over:+.2f}"


def _is_pair(cell: tuple[int, int]) -> bool:
    return NAMES not in cell and cell[0] != cell[1]
