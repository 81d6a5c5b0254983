"""Small widgets that several of the tab's views use."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QWidget

from hnbapp.report.content import Sheet
from hnbapp.ui import theme
from hnbapp.ui.widgets.basics import ElidedLabel, column, label
from hnbapp.ui.widgets.sheet_view import SheetView
from hnbapp.ui.wording import tooltip

_MOST_NOTES = 3


class Headline(QWidget):
    """A view's finding, over a sentence or two that explain it."""

    def __init__(self) -> None:
        super().__init__()
        self.title, self.detail = label(wrap=True), Notes(role="")
        self.title.setMinimumWidth(1)
        theme.set_font(self.title, 1.4, bold=True)
        self.setLayout(column(self.title, self.detail, gap=2))

    def say(self, title: str, detail: str) -> None:
        self.title.setText(title)
        self.detail.show_notes([detail])


class Notes(QWidget):
    """The first few notes, with the rest in a tooltip. It takes no room while there are none."""

    def __init__(self, role: str = "muted") -> None:
        super().__init__()
        self._label = label(role=role, wrap=True)
        self._label.setMinimumWidth(1)
        self.setLayout(column(self._label))

    def text(self) -> str:
        return self._label.text()

    def show_notes(self, notes: list[str]) -> None:
        notes = [note for note in notes if note]
        more = len(notes) - _MOST_NOTES
        shown = notes[:_MOST_NOTES]
        if more > 0:
            shown.append(f"Point here for {more} more.")
        self._label.setText("\n".join(shown))
        self._label.setToolTip(tooltip("\n".join(notes[:40])) if more > 0 else "")
        self._label.setProperty("explained", False)
        self.setVisible(bool(notes))


class WideSheet(SheetView):
    """Shares spare width among its columns, but never cuts a number short."""

    def __init__(self, *, is_picture: bool = False) -> None:
        super().__init__(is_picture=is_picture)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setResizeContentsPrecision(18)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self._needs: list[int] = []
        theme.changed.connect(self._measure_columns)

    def show_sheet(self, sheet: Sheet) -> None:
        super().show_sheet(sheet)
        self._measure_columns()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _measure_columns(self) -> None:
        header = self.horizontalHeader()
        self._needs = [
            min(header.maximumSectionSize(), max(self.sizeHintForColumn(at), header.sectionSizeHint(at)))
            for at in range(header.count())
        ]
        self._share_width()

    def _share_width(self) -> None:
        spare = max(0, self.viewport().width() - sum(self._needs))
        for at, need in enumerate(self._needs):
            self.horizontalHeader().resizeSection(at, need + spare // len(self._needs))


class TitledSheet(QWidget):
    """A sheet between its title and its note."""

    def __init__(self, table: SheetView | None = None) -> None:
        super().__init__()
        self.table, self._title, self._note = table or WideSheet(), ElidedLabel(), Notes()
        theme.set_font(self._title, 1.08, bold=True)
        self.setLayout(column(self._title, (self.table, 1), self._note, gap=2))

    def show_sheet(self, sheet: Sheet) -> None:
        self.table.show_sheet(sheet)
        self.caption(sheet)

    def caption(self, sheet: Sheet) -> None:
        self._title.setText(sheet.title)
        self._note.show_notes([sheet.note])
