"""Each method's accuracy and log loss as three bars: no correction, priors before, and priors after."""

from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from hnbapp.coupling.methods import METHODS
from hnbapp.coupling.scoring import ORDERS, Trial
from hnbapp.report.content import Sheet
from hnbapp.report.coupling_scores import scores_sheet
from hnbapp.ui import theme
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.painted import LEFT, Painted, faint, text_height, write
from hnbapp.ui.wording import tooltip

_TITLES = ("Accuracy (%): higher is better", "Log loss (nats): lower is better")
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
        for place, (method, score) in enumerate(self.trial.scores.items() if self.trial else ()):
            if self._band(place).contains(point):
                return tooltip(
                    f"{METHODS[method].about}\nThe new priors change its decision on "
                    f"{score.moved_by_priors} rows. "
                    f"The order of applying them changes it on {score.flipped.sum()}."
                )
        return super().tip_at(point)

    def paint_backdrop(self, painter: QPainter) -> None:
        if (trial := self.trial) is None:
            return
        colours, line = theme.current(), text_height(1.08)
        painter.setFont(theme.font(1.05, bold=True))
        left = max(painter.fontMetrics().horizontalAdvance(each.title) for each in METHODS.values()) + line
        width = (self.width() - left) / 2
        self._draw_key(painter, left)
        for place, method in enumerate(trial.scores):
            band, is_best = self._band(place), method == trial.best[0][0]
            if is_best or place % 2 == 0:
                painter.fillRect(band, QColor(colours.selected) if is_best else faint(colours.well, 0.6))
            painter.setPen(colours.text)
            painter.setFont(theme.font(1.05, bold=is_best))
            write(painter, band.adjusted(6, 0, 0, 0), METHODS[method].title)
        accuracy = [
            {order: 100 * value for order, value in each.accuracy.items()} for each in trial.scores.values()
        ]
        losses = [each.log_loss for each in trial.scores.values()]
        worst = max(value for each in losses for value in each.values()) or 1
        for side, (figures, most, form) in enumerate(((accuracy, 100, ".1f"), (losses, worst, ".3f"))):
            x = left + side * width
            painter.setPen(colours.text)
            painter.setFont(theme.font(1.05, bold=True))
            write(painter, QRectF(x, line + 4, width, line), _TITLES[side])
            for place, values in enumerate(figures):
                box = QRectF(x, self._band(place).top() + 2, width - 6, self._band(place).height() - 4)
                self._draw_bars(painter, box, values, most, form)

    def _shown_orders(self) -> list[str]:
        """Until the priors change, the three orders give one answer."""
        return list(ORDERS) if self.trial and self.trial.is_shifted else ["plain"]

    def _band(self, place: int) -> QRectF:
        top = 2 * text_height(1.08) + 8
        height = (self.height() - top) / len(METHODS)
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
        self, painter: QPainter, box: QRectF, values: dict[str, float], most: float, form: str
    ) -> None:
        if not values:
            painter.setPen(theme.current().muted)
            painter.setFont(theme.font(0.92))
            write(painter, box, "Its shares are not probabilities")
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
            painter.drawText(
                QRectF(bar.right() + 4, bar.center().y() - 50, 200, 100), LEFT, format(values[order], form)
            )


def _shade(order: str) -> QColor:
    colours = theme.current()
    shades = {"plain": (colours.muted, 0.4), "before": (colours.accent, 1), "after": (colours.accent, 0.5)}
    return theme.blend(colours.card, *shades[order])
