"""A sheet with one column of pills. A click on a pill, or Enter, opens a menu for its line."""

from PySide6.QtCore import QModelIndex, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import QAbstractItemView, QMenu, QStyledItemDelegate, QStyleOptionViewItem

from hnbapp.ui import theme
from hnbapp.ui.widgets.sheet_view import Index, SheetView

PILL_COLUMN = 1


class _Pill(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.text = ""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        colours, word = theme.current(), index.data()
        fill, ink = colours.well, colours.text
        if word in ("label", "header"):
            fill, ink = colours.accent, colours.on_accent
        elif word in ("group", "left out"):
            fill, ink = colours.warning_well, colours.warning
        elif word == "ignored":
            fill, ink = colours.card, colours.muted
        box = QRectF(option.rect).adjusted(6.5, 3.5, -6.5, -3.5)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(colours.line)
        painter.setBrush(QColor(fill))
        painter.drawRoundedRect(box, 6, 6)
        painter.setPen(ink)
        for text, side in ((word, Qt.AlignmentFlag.AlignLeft), ("▾", Qt.AlignmentFlag.AlignRight)):
            painter.drawText(box.adjusted(8, 0, -8, 0), side | Qt.AlignmentFlag.AlignVCenter, text)
        painter.restore()


class PillSheet(SheetView):
    def __init__(self, description: str) -> None:
        super().__init__()
        self.setItemDelegateForColumn(PILL_COLUMN, _Pill(self))
        self.setAlternatingRowColors(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setAccessibleDescription(description)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setResizeContentsPrecision(8)
        self.menu = QMenu(self)
        self.clicked.connect(self._on_click)

    def _fit_rows(self) -> None:
        self.verticalHeader().setDefaultSectionSize(theme.pixels(28))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        opens = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
        if opens and self.currentIndex().isValid():
            self._open_menu(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _on_click(self, index: QModelIndex) -> None:
        if index.column() == PILL_COLUMN:
            self._open_menu(index)

    def _open_menu(self, index: QModelIndex) -> None:
        corner = self.visualRect(index.siblingAtColumn(PILL_COLUMN)).bottomLeft()
        self.menu.popup(self.viewport().mapToGlobal(corner))
