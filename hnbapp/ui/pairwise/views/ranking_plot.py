"""The ranking's rows, each with its strength."""

from PySide6.QtCore import QPoint

from hnbapp.coupling.ranking import Ranking
from hnbapp.report.marks import Size
from hnbapp.report.pairwise.ranking_picture import TITLE, ranking_plot, row_text
from hnbapp.ui import theme
from hnbapp.ui.widgets.plot_view import PlotView

_LEAST_ROW, _TALLEST_ROW = 20, 72
_AROUND_THE_ROWS = Size(14, 72)
"""What the axes and the margins take."""


class RankingPlot(PlotView):
    """It asks for the height that all its rows need, so it belongs in a scroll area."""

    def __init__(self) -> None:
        super().__init__(TITLE)
        self.ranking: Ranking | None = None
        self._drawn_for: tuple[object, ...] = ()

    def show_ranking(self, ranking: Ranking) -> None:
        self.ranking = ranking
        rows = len(ranking.standings)
        self.setAccessibleDescription("; ".join(f"{row.rank}. {row.name}" for row in ranking.standings))
        self.setMinimumHeight(theme.pixels(_AROUND_THE_ROWS.height + rows * _LEAST_ROW))
        self.setMaximumHeight(theme.pixels(_AROUND_THE_ROWS.height + rows * _TALLEST_ROW))
        self.refresh()

    def refresh(self) -> None:
        # The table's width changes the room between the axes, so that must not decide it.
        whole = self.size() / theme.text_scale()
        size = Size(whole.width() - _AROUND_THE_ROWS.width, whole.height() - _AROUND_THE_ROWS.height)
        if self.ranking and (inputs := (self.ranking.standings, size)) != self._drawn_for:
            self._drawn_for = inputs
            self.show_plot(ranking_plot(self.ranking, size))

    def value_at(self, pixel: QPoint) -> str:
        strength, level = self.place_at(pixel).tolist()
        if not self.ranking or not 0 <= round(level) < len(self.ranking.standings):
            return ""
        text = row_text(self.ranking, round(level))
        return f"{text}\nAt the pointer: {10**strength:.3g}" if self.area.box.contains(pixel) else text
