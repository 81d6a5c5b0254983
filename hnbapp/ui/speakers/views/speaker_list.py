"""The speakers of the class, each with their seconds of speech and any advice."""

from PySide6.QtCore import QAbstractItemModel, QRect, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from hnbapp.speech.classes.roster import Speaker
from hnbapp.speech.models.readiness import readiness_of
from hnbapp.ui import theme
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.state.events import on_any
from hnbapp.ui.widgets.sheet_view import Index
from hnbapp.ui.wording import letter, tooltip

_COLOUR, _SECONDS, _ADVICE = (Qt.ItemDataRole.UserRole + offset for offset in range(3))
_LINE, _ADVICE_LINE, _INDENT = 28, 14, 24
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


class _Row(QStyledItemDelegate):
    renamed = Signal(int, str)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, theme.pixels(_LINE + _ADVICE_LINE * bool(index.data(_ADVICE))))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, box = theme.current(), option.rect
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, colours.selected)
        line = QRect(box.left() + 5, box.top(), box.width() - 10, theme.pixels(_LINE))
        painter.setFont(theme.font())
        painter.setPen(theme.colour(index.data(_COLOUR)))
        painter.drawText(line, _MIDDLE, theme.glyph(index.data(_COLOUR)))
        painter.setPen(colours.muted)
        painter.drawText(line, _MIDDLE | Qt.AlignmentFlag.AlignRight, index.data(_SECONDS))
        line.setLeft(box.left() + theme.pixels(_INDENT))
        room = line.width() - painter.fontMetrics().horizontalAdvance(index.data(_SECONDS)) - 6
        painter.setPen(colours.text)
        painter.drawText(
            line, _MIDDLE, painter.fontMetrics().elidedText(index.data(), option.textElideMode, room)
        )
        painter.setFont(theme.font(0.88))
        painter.setPen(colours.warning)
        advice = painter.fontMetrics().elidedText(index.data(_ADVICE), option.textElideMode, line.width())
        painter.drawText(line.translated(0, theme.pixels(_ADVICE_LINE + 2)), _MIDDLE, advice)
        painter.restore()

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, QLineEdit) and editor.text() != index.data():
            self.renamed.emit(index.row(), editor.text())


class SpeakerList(QListWidget):
    renamed = Signal(object, str)

    def __init__(self, state: SpeakersState) -> None:
        super().__init__()
        self._state = state
        self._speakers: list[Speaker] = []
        delegate = _Row(self)
        delegate.renamed.connect(lambda place, name: self.renamed.emit(self._speakers[place], name))
        self.setItemDelegate(delegate)
        self.setAccessibleName("Speakers")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(2 * _LINE)
        on_any(self._refresh, state.editor.changed, state.session.changed)

    @property
    def chosen(self) -> Speaker | None:
        return self._speakers[self.currentRow()] if self.selectedItems() else None

    def _refresh(self) -> None:
        editor, trained, anonymous = (
            self._state.editor,
            self._state.trainer.trained,
            self._state.session.anonymous,
        )
        if [s.id for s in self._speakers] != [s.id for s in editor.speakers]:
            self.clear()
            self.addItems([""] * len(editor.speakers))
        self._speakers = editor.speakers
        names = [letter(i) if anonymous else speaker.name for i, speaker in enumerate(self._speakers)]
        known = readiness_of(trained.models) if trained and trained.speakers == self._speakers else []
        for place, speaker in enumerate(self._speakers):
            item: QListWidgetItem = self.item(place)
            standing = known[place] if known else None
            advice = "needs more speech" if standing and standing.needs_more else ""
            if standing and standing.rival is not None:
                advice = f"confused with {names[standing.rival]}"
            item.setText(names[place])
            item.setToolTip(tooltip(f"{names[place]}\n{standing.advice(names) if standing else ''}".strip()))
            item.setData(_COLOUR, speaker.colour)
            item.setData(_SECONDS, f"{int(standing.seconds)} s" if standing else "…")
            item.setData(_ADVICE, advice)
            flags, editable = item.flags(), Qt.ItemFlag.ItemIsEditable
            item.setFlags(flags | editable if editor.path and not anonymous else flags & ~editable)
