"""pyqtgraph's axes in the app's theme: still, titled, and with no menus of their own."""

from html import escape

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetrics

from hnbapp.report.marks import Axis, Plot, Size
from hnbapp.report.names import spaced_ticks
from hnbapp.report.rounding import even_ticks
from hnbapp.ui import glossary, theme
from hnbapp.ui.widgets.painted import AXIS_TEXT, text_height

_MARGINS = (7, 14, 1)
"""Above the plot, to its right and under it."""
_SIDES = ("bottom", "left", "top")
_PIXELS_PER_TICK = Size(45, 22)


class _Axis(pg.AxisItem):
    def boundingRect(self) -> QRectF:
        # pyqtgraph drops a label that overhangs this box, as those of the first and last ticks do.
        box: QRectF = super().boundingRect()
        return box.adjusted(0, -8, 0, 8) if self.orientation == "left" else box.adjusted(-16, 0, 16, 0)


class Axes(pg.PlotItem):
    def __init__(self) -> None:
        super().__init__(enableMenu=False, axisItems={side: _Axis(side) for side in _SIDES})
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.disableAutoRange()
        for side in _SIDES:
            self.getAxis(side).enableAutoSIPrefix(False)

    def label(self, plot: Plot) -> None:
        """Give the axes their titles, their colours and the room that these need."""
        self._style("bottom", plot.x.title, grid=plot.x.grid)
        self._style("left", plot.y.title, grid=plot.y.grid)
        self._style("top", "", grid=False)
        self.getAxis("bottom").setHeight(2 * text_height() + 9)
        self.getAxis("top").setHeight(text_height() + 4)
        # A plot with a table may be long enough to scroll, so its numbers stand above it too.
        self.showAxis("top", plot.table is not None)
        self.showAxis("left", plot.table is None)
        left = plot.table.size.width if plot.table else 0
        self.layout.setContentsMargins(*map(theme.pixels, (left, *_MARGINS)))

    def number(self, x: Axis, y: Axis, room: Size) -> None:
        """Give the axes their ranges, and as many numbers as there is room for."""
        self.invertX(x.start > x.end)
        self.invertY(y.start > y.end)
        self.setRange(xRange=sorted((x.start, x.end)), yRange=sorted((y.start, y.end)), padding=0)
        across = even_ticks(x.start, x.end, min(8, int(room.width / _PIXELS_PER_TICK.width)))
        up = even_ticks(y.start, y.end, min(5, int(room.height / _PIXELS_PER_TICK.height)))
        for side in ("bottom", "top"):
            self.getAxis(side).setTicks([spaced_ticks(x, room.width) or across])
        upright = spaced_ticks(y, room.height, upright=True) or up
        self.getAxis("left").setTicks([upright])
        # pyqtgraph would find this width only while it paints, and the plot would then jump.
        metrics = QFontMetrics(theme.font(AXIS_TEXT))
        widest = max((metrics.horizontalAdvance(text) for _, text in upright), default=0)
        self.getAxis("left").setWidth(widest + metrics.height() + theme.pixels(12))

    def _style(self, side: str, title: str, *, grid: bool) -> None:
        colours, font, axis = theme.current(), theme.font(AXIS_TEXT), self.getAxis(side)
        axis.setPen(colours.line)
        axis.setTickPen(pg.mkPen(colours.muted))
        axis.setTextPen(colours.muted)
        axis.setGrid(255 if grid else False)
        axis.setStyle(tickFont=font, maxTickLevel=0, tickAlpha=45, hideOverlappingLabels=False)
        axis.setLabel(escape(title), color=colours.muted, **{"font-size": f"{font.pixelSize()}px"})
        axis.label.setToolTip(glossary.explain(title))
        # pyqtgraph centres a title only when its axis is resized.
        axis.resizeEvent()
