"""Any plot to PNG, SVG or the clipboard, and its numbers to CSV."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QObject, QPoint, QRect, Qt
from PySide6.QtGui import QAction, QImage, QImageWriter, QPainter, QPicture, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QWidget

from hnbapp import saving
from hnbapp.report.content import Sheet
from hnbapp.report.spreadsheet import csv_text, write_csv
from hnbapp.ui import theme
from hnbapp.ui.page import Page
from hnbapp.ui.widgets.files import ask_save
from hnbapp.ui.widgets.plot import true_markers
from hnbapp.ui.widgets.svg import with_plain_strokes

_PICTURE_SCALE = 2
_MARGIN = 10


def png_of(image: QImage) -> bytes:
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


class Exporter(QObject):
    """Gives a widget its right-click export menu. File > Export lists those of the visible widgets."""

    def __init__(self, widget: QWidget, numbers: Callable[[], Sheet], *, picture: bool = True) -> None:
        super().__init__(widget)
        self._widget, self.numbers = widget, numbers
        offers: list[tuple[str, Callable[[], None]]] = [
            ("Copy picture", lambda: QApplication.clipboard().setImage(self.image())),
            ("Save as PNG…", lambda: self._ask(".png", self.save_png)),
            ("Save as SVG…", lambda: self._ask(".svg", self.save_svg)),
            ("Copy numbers", self.copy_numbers),
            ("Save numbers as CSV…", lambda: self._ask(".csv", self.save_csv)),
        ]
        self.actions: list[QAction] = []
        for text, act in offers if picture else offers[3:]:
            self.actions.append(QAction(text, self))
            self.actions[-1].triggered.connect(act)
        widget.addActions(self.actions)
        widget.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    @property
    def title(self) -> str:
        return self._widget.accessibleName() or "Plot"

    @property
    def visible(self) -> bool:
        return self._widget.isVisible()

    def image(self) -> QImage:
        image = QImage(self._page.size() * _PICTURE_SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_PICTURE_SCALE)
        with theme.exporting(_PICTURE_SCALE):
            self._draw(image)
        return image

    def save_png(self, path: Path) -> None:
        saving.write_file(path, png_of(self.image()), saving.PNG)

    def save_svg(self, path: Path) -> None:
        # Version 1.1 can clip a curve to its axes.
        buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setOutputDevice(buffer)
        generator.setSize(self._page.size())
        generator.setViewBox(self._page)
        # At any other resolution pyqtgraph's axes disagree with its data.
        generator.setResolution(self._widget.logicalDpiX())
        # Drawn directly, a child widget's clip would miss its offset.
        recording = QPicture()
        with theme.exporting(1):
            self._draw(recording)
        with QPainter(generator) as painter:
            recording.play(painter)
        saving.write_file(path, with_plain_strokes(bytes(buffer.data().data())), saving.SVG)

    def copy_numbers(self) -> None:
        QApplication.clipboard().setText(csv_text(self.numbers(), delimiter="\t"))

    def save_csv(self, path: Path) -> None:
        write_csv(self.numbers(), path)

    @property
    def _page(self) -> QRect:
        return self._widget.rect().adjusted(0, 0, 2 * _MARGIN, 2 * _MARGIN)

    def _draw(self, device: QImage | QPicture) -> None:
        with true_markers(self._widget), QPainter(device) as painter:
            painter.fillRect(self._page, theme.current().card)
            corner = QPoint(_MARGIN, _MARGIN)
            QWidget.render(self._widget, painter, corner, QRegion(), QWidget.RenderFlag.DrawChildren)

    def _ask(self, suffix: str, save: Callable[[Path], None]) -> None:
        if path := ask_save(self._widget, f"Export {self.title}", self.title, suffix):
            save(path)
            for page in self._widget.window().findChildren(Page):
                if page.isAncestorOf(self._widget):
                    page.note_export(path)
