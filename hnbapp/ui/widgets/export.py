"""Any plot to PNG, SVG, PDF or the clipboard, and its numbers to CSV."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QObject, Qt
from PySide6.QtGui import QAction, QImage, QImageWriter
from PySide6.QtWidgets import QApplication, QWidget

from hnbapp import saving
from hnbapp.report.content import Sheet
from hnbapp.report.files.spreadsheet import csv_text, write_csv
from hnbapp.report.marks import KeyEntry
from hnbapp.ui.page import Page
from hnbapp.ui.widgets.figure import Figure
from hnbapp.ui.widgets.files import ask_save


def png_of(image: QImage) -> bytes:
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


class Exporter(QObject):
    """Gives a widget its right-click export menu. File > Export lists those of the visible widgets."""

    def __init__(
        self,
        widget: QWidget,
        numbers: Callable[[], Sheet],
        *,
        key: Callable[[], Sequence[KeyEntry]] = tuple,
        note: Callable[[], str] = str,
        picture: bool = True,
        stand_in: Callable[[], QWidget] | None = None,
    ) -> None:
        """``key`` names the curves that the widget does not name itself, and ``note`` stands under the key.

        ``stand_in`` makes a widget to draw in its place, where a figure must differ from the screen.
        """
        super().__init__(widget)
        self._widget = widget
        self.numbers = numbers
        self.key = key
        self.note = note
        self._stand_in = stand_in
        offers: list[tuple[str, Callable[[], None]]] = []
        if picture:
            offers += [
                ("Copy picture", lambda: QApplication.clipboard().setImage(self.image())),
                ("Save as PNG…", lambda: self._ask(".png", self.save_png)),
                ("Save as SVG…", lambda: self._ask(".svg", self.save_svg)),
                ("Save as PDF…", lambda: self._ask(".pdf", self.save_pdf)),
            ]
        offers += [
            ("Copy numbers", self.copy_numbers),
            ("Save numbers as CSV…", lambda: self._ask(".csv", self.save_csv)),
        ]
        self.actions: list[QAction] = []
        for text, act in offers:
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

    def figure(self) -> Figure:
        page = self._page
        widget = self._stand_in() if self._stand_in else self._widget
        return Figure(widget, self.title, page.describe_data() if page else "", self.key(), self.note())

    def image(self) -> QImage:
        return self.figure().image()

    def save_png(self, path: Path) -> None:
        saving.write_file(path, png_of(self.image()), saving.PNG)

    def save_svg(self, path: Path) -> None:
        saving.write_file(path, self.figure().svg(), saving.SVG)

    def save_pdf(self, path: Path) -> None:
        saving.write_file(path, self.figure().pdf(), saving.PDF)

    def copy_numbers(self) -> None:
        QApplication.clipboard().setText(csv_text(self.numbers(), delimiter="\t"))

    def save_csv(self, path: Path) -> None:
        write_csv(self.numbers(), path)

    @property
    def _page(self) -> Page | None:
        parent = self._widget.parentWidget()
        while parent and not isinstance(parent, Page):
            parent = parent.parentWidget()
        return parent if isinstance(parent, Page) else None

    def _ask(self, suffix: str, save: Callable[[Path], None]) -> None:
        if path := ask_save(self._widget, f"Export {self.title}", self.title, suffix):
            save(path)
            if page := self._page:
                page.note_export(path)
