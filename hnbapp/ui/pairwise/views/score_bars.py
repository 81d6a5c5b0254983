"""Each method's accuracy and log loss as three bars: no correction, priors before, and priors after."""

from collections.abc import Callable, Iterable, Mapping

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from hnbapp.coupling.methods import METHODS
from hnbapp.report.content import Sheet
from hnbapp.report.coupling_scores import scores_sheet
from hnbapp.tables.pair_scoring import ORDERS, Trial
from hnbapp.ui import theme
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.painted import LEFT, Painted, faint, text_height, write
from hnbapp.ui.wording import tooltip

_TITLES = ("Accuracy (%) and its 95 % interval", "Log loss (nats): lower is better")
_SHORT_TITLES = ("Accuracy (%)", "Log loss (nats)")
_SMALLEST_TEXT = 0.72


class ScoreBars(Painted):
    def __init__(self) -> None:
        super().__init__("Scores on held-out rows")
        self.trial: Trial | None = None
        self.exporter = Exporter(self, lambda: scores_sheet(self.trial) if self.trial else Sheet("", [], []))

    def show_trial(self, trial: Trial | None) -> None:
        self.trial = trial
        self.update()

    def backdrop_inputs(self) -> Iterable[object]:
        return (self.trial,)

    def words_at(self, point: QPointF) -> str:
        return " ".join(_TITLES)

    def tip_at(self, point: QPointF) -> str:
        about = {each.title: each.about for each in METHODS.values()}
        for place, (title, score) in enumerate(self.trial.results.items() if self.trial else ()):
            if self._band(place).contains(point):
                lines = [about[title]] if title in about else []
                for order in self._shown_orders():
                    low, high = score.interval[order]
                    lines.append(f"Accuracy with {ORDERS[order]}: {100 * low:.1f} to {100 * high:.1f} %.")
                lines.append(f"The new priors change the decision on {score.moved_by_priors} rows.")
                lines.append(f"The order of applying them changes it on {score.flipped.sum()}.")
                return tooltip("\n".join(lines))
        return super().tip_at(point)

    def paint_backdrop(self, painter: QPainter) -> None:
        if (trial := self.trial) is None:
            return
        colours, line, results = theme.current(), text_height(1.08), trial.results
        painter.setFont(theme.font(1.05, bold=True))
        left = max(map(painter.fontMetrics().horizontalAdvance, results)) + line
        width = (self.width() - left) / 2
        painter.setPen(colours.text)
        fits = max(map(painter.fontMetrics().horizontalAdvance, _TITLES)) < width - line
        for side, title in enumerate(_TITLES if fits else _SHORT_TITLES):
            write(painter, QRectF(left + side * width, line + 4, width, line), title)
        self._draw_key(painter, left if fits else 6)
        worst = max(value for each in results.values() for value in each.log_loss.values()) or 1
        for place, (title, score) in enumerate(results.items()):
            band, is_best = self._band(place), title == METHODS[trial.best[0][0]].title
            if is_best or place % 2 == 0:
                painter.fillRect(band, QColor(colours.selected) if is_best else faint(colours.well, 0.6))
            painter.setPen(colours.text)
            painter.setFont(theme.font(1.05, bold=is_best))
            write(painter, band.adjusted(6, 0, 0, 0), title)
            box = QRectF(left, band.top() + 2, width - 6, band.height() - 4)
            self._draw_bars(
                painter, box, score.accuracy, 1, lambda share: f"{100 * share:.1f}", score.interval
            )
            self._draw_bars(painter, box.translated(width, 0), score.log_loss, worst, "{:.3f}".format, {})

    def _shown_orders(self) -> list[str]:
        """Until the priors change, the three orders give one answer."""
        return list(ORDERS) if self.trial and self.trial.is_shifted else ["plain"]

    def _band(self, place: int) -> QRectF:
        top = 2 * text_height(1.08) + 8
        height = min(
            (self.height() - top) / (len(self.trial.results) if self.trial else 1), theme.pixels(110)
        )
        return QRectF(0, top + place * height, self.width(), height)

    def _draw_key(self, painter: QPainter, x: float) -> None:
        line = text_height(1.08)
        painter.setFont(theme.font())
        painter.setPen(theme.current().text)
        for order in self._shown_orders():
            painter.fillRect(QRectF(x, 0.25 * line, line, line / 2), _shade(order))
            text = ORDERS[order].capitalize()
            painter.drawText(QRectF(x + line + 5, 0, self.width(), line), LEFT, text)
            x += 2 * line + painter.fontMetrics().horizontalAdvance(text)

    def _draw_bars(
        self,
        painter: QPainter,
        box: QRectF,
        values: dict[str, float],
        most: float,
        text: Callable[[float], str],
        intervals: Mapping[str, tuple[float, float]],
    ) -> None:
        if not values:
            painter.setPen(theme.current().muted)
            painter.setFont(theme.font(0.92))
            write(painter, box, "It gives no probabilities")
            return
        orders = self._shown_orders()
        pitch = min(box.height() / len(orders), theme.pixels(26))
        top, room = box.center().y() - pitch * len(orders) / 2, box.width() - theme.pixels(42)
        painter.setPen(theme.current().text)
        painter.setFont(
            theme.font(min(1.0, max(_SMALLEST_TEXT / theme.text_scale(), pitch / theme.pixels(15))))
        )
        for place, order in enumerate(orders):
            bar = QRectF(box.left(), top + place * pitch + 1, room * values[order] / most, pitch - 2)
            painter.fillRect(bar, _shade(order))
            end, middle = bar.right(), bar.center().y()
            if order in intervals:
                start, end = (box.left() + room * edge / most for edge in intervals[order])
                painter.drawLine(QLineF(start, middle, end, middle))
                for x in (start, end):
                    painter.drawLine(QLineF(x, middle - pitch / 5, x, middle + pitch / 5))
            painter.drawText(QRectF(end + 4, middle - 50, 200, 100), LEFT, text(values[order]))


def _shade(order: str) -> QColor:
    colours = theme.current()
    shades = {"plain": (colours.muted, 0.4), "before": (colours.accent, 1), "after": (colours.accent, 0.5)}
    return theme.blend(colours.card, *shades[order])
