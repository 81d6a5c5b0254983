"""Any plot to PNG, SVG or the clipboard, and its numbers to CSV."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QObject, QPoint, Qt
from PySide6.QtGui import QAction, QImage, QImageWriter, QPainter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QWidget

from hnbapp.errors import file_errors
from hnbapp.report.content import Sheet
from hnbapp.report.spreadsheet import csv_text, write_csv
from hnbapp.ui import theme
from hnbapp.ui.widgets.files import ask_save

_PICTURE_SCALE = 2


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
        image = QImage(self._widget.size() * _PICTURE_SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_PICTURE_SCALE)
        with theme.magnified(_PICTURE_SCALE):
            self._draw(image)
        return image

    def save_png(self, path: Path) -> None:
        buffer = QBuffer()
        QImageWriter(buffer, b"png").write(self.image())
        _write(buffer, path)

    def save_svg(self, path: Path) -> None:
        buffer, generator = QBuffer(), QSvgGenerator()
        generator.setOutputDevice(buffer)
        generator.setSize(self._widget.size())
        generator.setViewBox(self._widget.rect())
        # At any other resolution pyqtgraph's axes disagree with its data.
        generator.setResolution(self._widget.logicalDpiX())
        self._draw(generator)
        _write(buffer, path)

    def copy_numbers(self) -> None:
        QApplication.clipboard().setText(csv_text(self.numbers(), delimiter="\t"))

    def save_csv(self, path: Path) -> None:
        write_csv(self.numbers(), path)

    def _draw(self, device: QImage | QSvgGenerator) -> None:
        with QPainter(device) as painter:
            painter.fillRect(self._widget.rect(), theme.current().card)
            QWidget.render(self._widget, painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)

    def _ask(self, suffix: str, save: Callable[[Path], None]) -> None:
        if path := ask_save(self._widget, f"Export {self.title}", self.title, suffix):
            save(path)


def _write(buffer: QBuffer, path: Path) -> None:
    with file_errors(path, "write"):
        path.write_bytes(buffer.data().data())
