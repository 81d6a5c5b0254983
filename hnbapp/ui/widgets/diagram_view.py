"""Shows a ``Diagram``."""

from collections.abc import Callable

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from hnbapp.report.marks import Diagram, Size
from hnbapp.ui import theme
from hnbapp.ui.widgets.painted import Painted, PlotArea
from hnbapp.ui.widgets.screen_marks import paint_marks


class DiagramView(Painted):
    def __init__(self, name: str = "") -> None:
        super().__init__(name)
        self._describe: Callable[[Size], Diagram | None] = lambda _: None

    @property
    def room(self) -> Size:
        """The widget's size in a diagram's pixels, which grow with the text."""
        return Size(self.width() / theme.text_scale(), self.height() / theme.text_scale())

    def show_diagram(self, describe: Callable[[Size], Diagram | None]) -> None:
        """``describe`` lays the diagram out for a size."""
        self._describe = describe
        self.update()

    def paint_live(self, painter: QPainter) -> None:
        room = self.room
        if diagram := self._describe(room):
            area = PlotArea(QRectF(self.rect()), (0, room.width), (room.height, 0))
            paint_marks(painter, area, diagram.marks)
