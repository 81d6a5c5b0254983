"""Three classes' probabilities as points in a triangle, with the prior to drag."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from hnbapp.arrays import Floats
from hnbapp.coupling.methods import HEADLINE, METHODS
from hnbapp.coupling.problem import Problem
from hnbapp.coupling.triangle import CORNERS, flip_map, shares_at
from hnbapp.report.content import Cell, Sheet
from hnbapp.report.marks import ACCENT, MUTED, Diagram, Size
from hnbapp.report.pairwise.triangle import MAP_PIXELS, TITLE, frame, place_of, triangle
from hnbapp.ui import theme
from hnbapp.ui.pairwise.state.matrix import MatrixState
from hnbapp.ui.widgets.diagram_view import DiagramView
from hnbapp.ui.widgets.export import Exporter

_LEAST_PRIOR = 0.001
_ARROWS: dict[int, tuple[float, float]] = {
    Qt.Key.Key_Left: (-0.02, 0), Qt.Key.Key_Right: (0.02, 0),
    Qt.Key.Key_Up: (0, -0.02), Qt.Key.Key_Down: (0, 0.02),
}  # fmt: skip


class Triangle(DiagramView):
    def __init__(self, state: MatrixState) -> None:
        super().__init__(TITLE)
        self.state = state
        self._flips = np.zeros((1, 1), dtype=bool), 0.0
        self._flips_for = b""
        self._gesture: object = None
        self.setAccessibleDescription("Drag, or use the arrow keys, to move the prior.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setMinimumSize(220, 260)
        self.exporter = Exporter(self, self._sheet)
        self.show_diagram(self._diagram)

    @property
    def flip_share(self) -> float:
        """The part of the triangle in which the order changes Bradley-Terry's winner."""
        return self._flips[1]

    def place(self, p: Floats) -> QPointF:
        return QPointF(*place_of(p, frame(self.room))) * theme.text_scale()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        inside = shares_at(self._unit(event.position())).min() > -0.08
        self._gesture = object() if inside else None
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton and self._gesture:
            self._move_prior(self._unit(event.position()), self._gesture)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ARROWS:
            self._move_prior(self.state.problem.priors @ CORNERS + _ARROWS[event.key()], "triangle keys")
        else:
            event.ignore()

    def value_at(self, point: QPointF) -> str:
        shares = shares_at(self._unit(point))
        if shares.min() < 0:
            return ""
        named = zip(self.state.problem.names, shares, strict=False)
        return "\n".join(f"{name}: {share:.2f}" for name, share in named)

    def _unit(self, point: QPointF) -> Floats:
        """A pixel's place, where the triangle's side is 1."""
        box = frame(self.room)
        from_corner = point / theme.text_scale() - QPointF(box.left, box.top)
        return np.array([from_corner.x() / box.width, from_corner.y() / box.width])

    def _move_prior(self, place: Floats, gesture: object) -> None:
        self.state.set_priors(np.maximum(shares_at(place), _LEAST_PRIOR), gesture=gesture)

    def _diagram(self, size: Size) -> Diagram | None:
        state = self.state
        if len(state.problem) != len(CORNERS):
            return None
        self._update_flips(state.problem)
        answers = {method: state.comparison(method) for method in HEADLINE}
        edge = ACCENT if self.hasFocus() and not theme.is_exporting() else MUTED
        return triangle(state.problem, state.colours, answers, self._flips, size, edge)

    def _update_flips(self, problem: Problem) -> None:
        """They do not depend on the new priors, so dragging those leaves them alone."""
        given = (*problem.given_to("bradley_terry"), problem.trained)
        key = b"".join(each.tobytes() for each in given if each is not None)
        if key != self._flips_for:
            self._flips = flip_map(problem, MAP_PIXELS)
            self._flips_for = key

    def _sheet(self) -> Sheet:
        problem = self.state.problem
        rows: list[list[Cell]] = [["Prior", *problem.priors.tolist()]]
        for method in HEADLINE:
            answer, title = self.state.comparison(method), METHODS[method].title
            rows += [
                [f"{title}, before", *answer.before.tolist()],
                [f"{title}, after", *answer.after.tolist()],
            ]
        return Sheet("Triangle", ["Point", *problem.names], rows)
