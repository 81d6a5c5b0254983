"""A sheet whose second column is drawn as bars."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QStyledItemDelegate, QStyleOptionViewItem

from hnbapp.report.content import Sheet
from hnbapp.ui import theme
from hnbapp.ui.widgets.sheet_view import Index, SheetView

_NUMBER_WIDTH = 56
_LEAST_BAR_WIDTH = 110


class _Bars(QStyledItemDelegate):
    shares: Sequence[float] = ()
    """Each bar's length, from -1 to 1."""
    colours: Sequence[int] = ()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        track = QRectF(option.rect).adjusted(0, 6, -theme.pixels(_NUMBER_WIDTH), -6)
        least, most = min(0, *self.shares), max(0, *self.shares)
        unit = max(0, track.width()) / (most - least or 1)
        bar = QRectF(
            track.left() - least * unit, track.top(), self.shares[index.row()] * unit, track.height()
        )
        painter.fillRect(bar.normalized(), theme.colour(self.colours[index.row()]))


class BarSheet(SheetView):
    def __init__(self) -> None:
        super().__init__(is_picture=True)
        self._bars = _Bars(self)
        self.setItemDelegateForColumn(1, self._bars)
        self.setAlternatingRowColors(False)
        # Long names often differ only at the end.
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setHighlightSections(False)

    def show_bars(self, sheet: Sheet, colours: Sequence[int], selected: int = -1) -> None:
        values = np.array([row[1] for row in sheet.rows], dtype=float)
        values[np.isnan(values)] = 0
        longest = np.abs(values[np.isfinite(values)]).max(initial=0) or 1
        self._bars.shares, self._bars.colours = np.clip(values / longest, -1, 1).tolist(), colours
        scrolled = self.verticalScrollBar().value()
        self.show_sheet(sheet)
        header = self.horizontalHeader()
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Fixed)
        self._fit_bars()
        self.verticalScrollBar().setValue(scrolled)
        if selected >= 0:
            self.selectRow(selected)

    def twin(self, sheet: Sheet) -> SheetView:
        view = BarSheet()
        view.resize(self.size())
        view.show_bars(sheet, self._bars.colours)
        return view

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_bars()

    def _fit_bars(self) -> None:
        self.setColumnWidth(1, max(_LEAST_BAR_WIDTH, round(0.42 * self.width())))
