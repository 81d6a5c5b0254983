"""pyqtgraph plots in the app's theme: still, titled, and with no menus of their own."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics
from PySide6.QtWidgets import QWidget

from hnbapp.ui import glossary, theme


class _Axis(pg.AxisItem):
    def boundingRect(self) -> QRectF:
        # pyqtgraph drops a label that overhangs this box, as those of the first and last ticks do.
        box: QRectF = super().boundingRect()
        return box.adjusted(0, -8, 0, 8) if self.orientation == "left" else box.adjusted(-16, 0, 16, 0)


class Axes(pg.PlotItem):
    """One plot with a titled x and y axis."""

    def __init__(self, x_label: str = "", y_label: str = "") -> None:
        super().__init__(enableMenu=False, axisItems={side: _Axis(side) for side in ("bottom", "left")})
        self._titles = {"bottom": x_label, "left": y_label}
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.disableAutoRange()
        for side in self._titles:
            self.getAxis(side).enableAutoSIPrefix(False)
        self.restyle()

    def set_labels(self, x_label: str, y_label: str) -> None:
        if self._titles != (titles := {"bottom": x_label, "left": y_label}):
            self._titles = titles
            self.restyle()

    def restyle(self) -> None:
        colours, font = theme.current(), theme.font(0.92)
        for side, title in self._titles.items():
            axis = self.getAxis(side)
            axis.setPen(colours.line)
            axis.setTickPen(pg.mkPen(colours.muted))
            axis.setTextPen(colours.muted)
            axis.setStyle(tickFont=font, maxTickLevel=0, tickAlpha=45, hideOverlappingLabels=False)
            axis.setLabel(escape(title), color=colours.muted, **{"font-size": f"{font.pixelSize()}px"})
            axis.label.setToolTip(glossary.explain(title))
            # pyqtgraph centres a title only when its axis is resized.
            axis.resizeEvent()
        self.getAxis("bottom").setHeight(2 * QFontMetrics(font).height() + 8)

    def show_grid(self, *, x: bool = False) -> None:
        self.getAxis("left").setGrid(255)
        self.getAxis("bottom").setGrid(255 if x else False)


class Canvas(pg.GraphicsLayoutWidget):
    """A surface for one or more ``Axes``. Subclasses recolour their items in ``restyle``."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.all_axes: list[Axes] = []
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setBackground(theme.current().card)
        # A cached background would go into an SVG or a PDF as a large image.
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setMinimumSize(120, 90)
        self.ci.setContentsMargins(0, 8, 14, 0)
        theme.changed.connect(self.restyle)

    def sizeHint(self) -> QSize:
        return QSize(240, 120)

    def add_axes(self, x_label: str, y_label: str) -> Axes:
        """Add a plot to the right of the others."""
        axes = Axes(x_label, y_label)
        self.addItem(axes)
        self.all_axes.append(axes)
        return axes

    def restyle(self) -> None:
        self.setBackground(theme.current().card)
        for axes in self.all_axes:
            axes.restyle()

    def pen(self, colour: QColor | str, width: float = 2, *, dashed: bool = False) -> Any:
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        pen = pg.mkPen(colour, width=width * theme.text_scale() * theme.line_pixels(self), style=style)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap if dashed else Qt.PenCapStyle.RoundCap)
        return pen


@contextmanager
def true_markers(widget: QWidget) -> Iterator[None]:
    """Draw the scatter plots in a widget as shapes. Their cached pictures come out grey in an SVG."""
    canvases = [each for each in (widget, *widget.findChildren(Canvas)) if isinstance(each, Canvas)]
    items = [item for canvas in canvases for axes in canvas.all_axes for item in axes.items]
    scatters = [item for item in items if isinstance(item, pg.ScatterPlotItem)]
    for scatter in scatters:
        scatter.setExportMode(True, {"antialias": True})
    try:
        yield
    finally:
        for scatter in scatters:
            scatter.setExportMode(False)
