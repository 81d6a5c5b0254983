"""The large words over a view. They change with every frame, so they are painted and move no layout."""

from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from hnbapp.ui import theme
from hnbapp.ui.speakers.state.verdict_text import VerdictText
from hnbapp.ui.widgets.painted import LEFT, RIGHT, Align, Painted, text_height, write

_LEAST_SHRINK = 0.55


class VerdictBanner(Painted):
    def __init__(self, size: float, detail_lines: int = 1) -> None:
        super().__init__("Headline")
        self.text, self.aside = VerdictText("", ""), ""
        self._size, self._detail_lines = size, detail_lines
        self._fit()
        theme.changed.connect(self._fit)

    def show_text(self, text: VerdictText, aside: str = "") -> None:
        if (text, aside) != (self.text, self.aside):
            if text.headline != self.text.headline:
                self.setAccessibleDescription(text.headline)
            self.text, self.aside = text, aside
            self.update()

    def words_at(self, point: QPointF) -> str:
        return f"{self.text.headline} {self.text.detail} {self.aside}"

    def backdrop_inputs(self) -> Iterable[object]:
        return self.text.headline, self.text.colour, self.text.figure, self.aside

    def paint_backdrop(self, painter: QPainter) -> None:
        text, colours = self.text, theme.current()
        box = QRectF(0, 0, self.width(), text_height(self._size))
        painter.setFont(theme.font())
        painter.setPen(colours.muted)
        least = QFontMetrics(theme.font(_LEAST_SHRINK * self._size, bold=True)).horizontalAdvance(
            f"● {text.headline}  {text.figure}"
        )
        aside = min(
            painter.fontMetrics().horizontalAdvance(self.aside),
            max(0.2 * box.width(), box.width() - least - theme.MARGIN),
        )
        write(painter, box.adjusted(box.width() - aside, 0, 0, 0), self.aside, RIGHT)
        words = text.headline if text.colour is None else f"{theme.glyph(text.colour)} {text.headline}"
        figure, room = f"  {text.figure}".rstrip(), box.width() - aside - theme.GAP
        wanted = QFontMetrics(theme.font(self._size, bold=True)).horizontalAdvance(words + figure)
        size = self._size * max(_LEAST_SHRINK, min(1.0, 0.98 * room / max(1, wanted)))
        figure_width = QFontMetrics(theme.font(size)).horizontalAdvance(figure)
        painter.setFont(theme.font(size, bold=True))
        is_named = text.colour is not None and text.colour >= 0
        painter.setPen(theme.colour(text.colour or 0) if is_named else colours.text)
        box.setWidth(min(painter.fontMetrics().horizontalAdvance(words) + 1, room - figure_width))
        write(painter, box, words)
        painter.setFont(theme.font(size))
        painter.setPen(colours.text)
        painter.drawText(QRectF(box.right(), 0, figure_width + 2, box.height()), LEFT, figure)

    def paint_live(self, painter: QPainter) -> None:
        box = QRectF(self.rect()).adjusted(0, text_height(self._size), 0, 0)
        wanted = QFontMetrics(theme.font()).horizontalAdvance(self.text.detail)
        painter.setFont(
            theme.font(max(0.75, min(1.0, 0.94 * self._detail_lines * box.width() / max(1, wanted))))
        )
        painter.setPen(theme.current().muted)
        if self._detail_lines > 1:
            painter.drawText(box, Align.AlignTop | Qt.TextFlag.TextWordWrap, self.text.detail)
        else:
            write(painter, box, self.text.detail)

    def _fit(self) -> None:
        self.setFixedHeight(text_height(self._size) + self._detail_lines * text_height(1.0) + 2)
