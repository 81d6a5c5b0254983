"""Three classes' probabilities as points in a triangle, with the prior to drag."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF

from hnbapp.arrays import Floats
from hnbapp.coupling.methods import HEADLINE, METHODS
from hnbapp.coupling.problem import Problem
from hnbapp.coupling.triangle import CORNERS, HEIGHT, flip_map, region, shares_at
from hnbapp.report.content import Cell, Sheet
from hnbapp.ui import theme
from hnbapp.ui.pairwise.state.matrix import MatrixState
from hnbapp.ui.pairwise.views.triangle_marks import KEY_ROWS, draw_key, draw_mark, flip_colour
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.observer import Observer

_Align = Qt.AlignmentFlag
_LEAST_PRIOR = 0.001
_MAP_PIXELS = 240
_ARROWS: dict[int, tuple[float, float]] = {
    Qt.Key.Key_Left: (-0.02, 0), Qt.Key.Key_Right: (0.02, 0),
    Qt.Key.Key_Up: (0, -0.02), Qt.Key.Key_Down: (0, 0.02),
}  # fmt: skip


class Triangle(Observer):
    def __init__(self, state: MatrixState) -> None:
        super().__init__(state.changed)
        self.state = state
        self.flip_share = 0.0
        """The part of the triangle in which the order changes Bradley-Terry's winner."""
        self._map, self._mapped = QImage(), b""
        self._gesture = object()
        self.setAccessibleName("Triangle of priors and answers")
        self.setAccessibleDescription("Drag, or use the arrow keys, to move the prior.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setMinimumSize(220, 260)
        self.exporter = Exporter(self, self._sheet)

    @property
    def scale(self) -> float:
        return theme.text_scale()

    def place(self, p: Floats) -> QPointF:
        frame = self._frame()
        return frame.topLeft() + QPointF(*(p @ CORNERS)) * frame.width()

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

    def paintEvent(self, event: QPaintEvent) -> None:
        problem = self.state.problem
        if len(problem) != len(CORNERS):
            return
        self._update_map(problem)
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            self._draw_regions(painter)
            self._draw_names(painter, problem)
            self._draw_answers(painter, problem)
            top = self._frame().bottom() + 32 * self.scale
            draw_key(painter, QRectF(0, top, self.width(), self._key_height()), self.flip_share)

    def _key_height(self) -> float:
        return float(KEY_ROWS * 18 * self.scale)

    def _frame(self) -> QRectF:
        above, below = 26 * self.scale, 32 * self.scale + self._key_height()
        side = max(40.0, min(self.width() - 24 * self.scale, (self.height() - above - below) / HEIGHT))
        spare = self.height() - above - below - side * HEIGHT
        return QRectF((self.width() - side) / 2, above + spare / 2, side, side * HEIGHT)

    def _unit(self, point: QPointF) -> Floats:
        frame = self._frame()
        return np.array(((point - frame.topLeft()) / frame.width()).toTuple())

    def _move_prior(self, place: Floats, gesture: object) -> None:
        self.state.set_priors(np.maximum(shares_at(place), _LEAST_PRIOR), gesture=gesture)

    def _update_map(self, problem: Problem) -> None:
        """The map does not depend on the new priors, so dragging them leaves it alone."""
        colour = flip_colour()
        if self._mapped == (
            key := b"".join(each.tobytes() for each in problem.given_to("bradley_terry") if each is not None)
            + problem.trained.tobytes()
            + colour.name().encode()
        ):
            return
        flips, self.flip_share = flip_map(problem, _MAP_PIXELS)
        pixels = np.where(flips, colour.rgba(), 0).astype(np.uint32).tobytes()
        self._map = QImage(pixels, _MAP_PIXELS, _MAP_PIXELS, QImage.Format.Format_ARGB32).copy()
        self._mapped = key

    def _draw_regions(self, painter: QPainter) -> None:
        """Each corner's region, where its class wins, and over them the map."""
        colours, pure = theme.current(), np.eye(3)
        painter.setPen(QPen(QColor(colours.card), 1.5 * self.scale))
        for index in range(3):
            painter.setBrush(
                theme.blend(
                    colours.card, theme.colour(self.state.colours[index]), 0.17 if colours.dark else 0.12
                )
            )
            painter.drawPolygon(QPolygonF([*map(self.place, region(index))]))
        painter.drawImage(self._frame(), self._map)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(QColor(colours.accent if self.hasFocus() else colours.muted), self.scale))
        painter.drawPolygon(QPolygonF([*map(self.place, pure)]))

    def _draw_names(self, painter: QPainter, problem: Problem) -> None:
        frame, line = self._frame(), 24 * self.scale
        half = frame.width() / 2
        painter.setFont(theme.font(1.08, bold=True))
        for index, (box, align) in enumerate(
            (
                (QRectF(frame.left(), frame.top() - line, 2 * half, line), _Align.AlignHCenter),
                (QRectF(frame.left() - 4, frame.bottom() + 3, half, line), _Align.AlignLeft),
                (QRectF(frame.center().x() + 4, frame.bottom() + 3, half, line), _Align.AlignRight),
            )
        ):
            text = f"{theme.glyph(self.state.colours[index])} {problem.names[index]}"
            painter.setPen(theme.colour(self.state.colours[index]))
            shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
            painter.drawText(box, align | _Align.AlignVCenter, shown)

    def _draw_answers(self, painter: QPainter, problem: Problem) -> None:
        prior = self.place(problem.priors)
        for method in HEADLINE:
            answer = self.state.comparison(method)
            before, after = self.place(answer.before), self.place(answer.after)
            draw_mark(painter, method, self.scale, before=before, after=after)
        draw_mark(painter, "prior", self.scale, before=prior)
        painter.setFont(theme.font(1, bold=True))
        painter.setPen(theme.current().text)
        side = -1 if prior.x() > self.width() - 64 * self.scale else 1
        box = QRectF(-30, -10, 60, 20).translated(34 * side, 0)
        painter.drawText(
            QRectF(prior + box.topLeft() * self.scale, box.size() * self.scale), _Align.AlignCenter, "Prior"
        )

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
