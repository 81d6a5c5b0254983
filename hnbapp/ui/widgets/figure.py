"""A plot as a figure to hand in: under its title and the name of its data, and over its key."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QSizeF
from PySide6.QtGui import (
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
    QPicture,
    QRegion,
    QTextDocument,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from hnbapp.report.marks import KeyEntry
from hnbapp.ui import theme
from hnbapp.ui.widgets.legend import key_html

_PICTURE_SCALE = 2
_MARGIN = 10
_POINTS_PER_INCH = 72


def _font_rule() -> str:
    """A browser that lacks our font would use one with serifs.

    Qt's own SVG reader takes a list of fonts for one name, but it skips a media rule.
    """
    fonts = f"'{escape(theme.font().family())}', sans-serif"
    return f"<style>@media screen, print {{ text {{ font-family: {fonts} }} }}</style>\n"


class Figure:
    def __init__(self, widget: QWidget, title: str, data: str, key: Sequence[KeyEntry], note: str) -> None:
        self._widget = widget
        self._title = title
        source = f'<div style="color:{theme.LIGHT.muted}">{escape(data)}</div>'
        size = theme.font(1.2).pixelSize()
        self._heading = self._text(f'<div style="font-size:{size}px"><b>{escape(title)}</b></div>{source}')
        under = [part for part in (key_html(key, theme.LIGHT), escape(note)) if part]
        self._key = self._text("<br>".join(under))
        self._plot_top = _MARGIN + round(self._heading.size().height()) + theme.GAP
        self._key_top = self._plot_top + widget.height() + theme.GAP // 2
        key_height = round(self._key.size().height()) if under else 0
        self._page = QRect(0, 0, widget.width() + 2 * _MARGIN, self._key_top + key_height + _MARGIN)

    def image(self) -> QImage:
        image = QImage(self._page.size() * _PICTURE_SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_PICTURE_SCALE)
        with QPainter(image) as painter:
            self._draw_plot(painter)
            self._draw_words(painter)
        return image

    def svg(self) -> bytes:
        buffer = QBuffer()
        # Version 1.1 can clip a curve to its axes.
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setOutputDevice(buffer)
        generator.setTitle(self._title)
        generator.setSize(self._page.size())
        generator.setViewBox(self._page)
        # At any other resolution pyqtgraph's axes disagree with its data.
        generator.setResolution(self._widget.logicalDpiX())
        self._draw_as_shapes(generator)
        return bytes(buffer.data().data()).replace(b"</svg>", _font_rule().encode() + b"</svg>")

    def pdf(self) -> bytes:
        """One page, of the figure's own size."""
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        resolution = self._widget.logicalDpiX()
        points = QSizeF(self._page.size()) * (_POINTS_PER_INCH / resolution)
        writer = QPdfWriter(buffer)
        writer.setTitle(self._title)
        writer.setResolution(resolution)
        writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
        writer.setPageMargins(QMarginsF())
        self._draw_as_shapes(writer)
        return bytes(buffer.data().data())

    def _text(self, html: str) -> QTextDocument:
        document = QTextDocument()
        document.setDefaultFont(theme.font())
        document.setHtml(f'<body style="color:{theme.LIGHT.text}">{html}</body>')
        document.setDocumentMargin(0)
        document.setTextWidth(self._widget.width())
        return document

    def _draw_as_shapes(self, device: QPaintDevice) -> None:
        # Drawn directly, a child widget's clip would miss its offset.
        recording = QPicture()
        with QPainter(recording) as painter:
            self._draw_plot(painter)
        with QPainter(device) as painter:
            painter.save()
            recording.play(painter)
            painter.restore()
            self._draw_words(painter)

    def _draw_plot(self, painter: QPainter) -> None:
        painter.fillRect(self._page, theme.LIGHT.card)
        corner = QPoint(_MARGIN, self._plot_top)
        with theme.exporting(self._widget):
            QWidget.render(self._widget, painter, corner, QRegion(), QWidget.RenderFlag.DrawChildren)

    def _draw_words(self, painter: QPainter) -> None:
        for document, top in ((self._heading, _MARGIN), (self._key, self._key_top)):
            painter.save()
            painter.translate(_MARGIN, top)
            document.drawContents(painter)
            painter.restore()
