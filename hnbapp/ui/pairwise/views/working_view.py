"""The working: the square of two routes, the proof of Theorem 1, and Bradley-Terry's iterations."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QStackedWidget

from hnbapp.arrays import Floats
from hnbapp.coupling.methods import HEADLINE, METHODS
from hnbapp.report.content import Sheet
from hnbapp.report.pairwise.slide_pictures import ARROW_ROOM, cycle_diagram, pairs_map, step_arrow
from hnbapp.report.pairwise.words import odds_text
from hnbapp.report.pairwise.working import Bars, Cycle, Pairs, Panel, Side, Slide
from hnbapp.ui import theme
from hnbapp.ui.pairwise.state.tab import PairwiseState
from hnbapp.ui.pairwise.state.working import PARTS
from hnbapp.ui.pairwise.views.bars import ProbabilityBars
from hnbapp.ui.pairwise.views.conclusion import Conclusion
from hnbapp.ui.widgets.basics import Choice, ElidedLabel, EmptyState, button, column, label, panel, row
from hnbapp.ui.widgets.diagram_view import DiagramView
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.heat_map_view import HeatMapView
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.widgets.view_tabs import ViewTabs

_ARROW_CELLS: dict[Side, tuple[int, int]] = {"top": (0, 1), "left": (1, 0), "right": (1, 2), "bottom": (2, 1)}
_SUM_LINES = 3
_TALLEST_BAR = 64


class _Arrow(DiagramView):
    def __init__(self, *, upright: bool) -> None:
        super().__init__()
        fixed, free = QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding
        self.setSizePolicy(*((free, fixed) if upright else (fixed, free)))
        self.setMinimumSize(1, 1)

    def sizeHint(self) -> QSize:
        return QSize(*map(theme.pixels, ARROW_ROOM))


class _Corner(QStackedWidget):
    """One of a slide's pictures, of whichever kind."""

    def __init__(self) -> None:
        super().__init__()
        self.pairs, self.cycle, self.bars = HeatMapView(), DiagramView(), ProbabilityBars()
        self._bars_page = panel(column(None, (self.bars, 100), None, gap=0))
        for picture in (self.pairs, self.cycle, self._bars_page):
            self.addWidget(picture)

    def show_panel(
        self, shown: Panel, names: Sequence[str], colours: Sequence[int], standing: Floats
    ) -> None:
        if isinstance(shown, Pairs):
            self.pairs.show_heat_map(pairs_map(shown, names, colours))
            self.setCurrentWidget(self.pairs)
        elif isinstance(shown, Cycle):
            self.cycle.show_diagram(partial(cycle_diagram, shown, names, colours))
            self.cycle.setAccessibleName(shown.title)
            self.cycle.setAccessibleDescription("The odds are " + ", ".join(map(odds_text, shown.log_odds)))
            self.setCurrentWidget(self.cycle)
        else:
            self.bars.show_columns(shown.columns, names, colours, standing)
            self.bars.setMaximumHeight(theme.pixels(40 + _TALLEST_BAR * len(names)))
            self.setCurrentWidget(self._bars_page)


class WorkingView(Observer):
    def __init__(self, tab: PairwiseState) -> None:
        super().__init__(tab.changed)
        self.tab, self.state, state = tab, tab.working, tab.working
        self.slide: Slide | None = None
        self.parts = ViewTabs(PARTS, state.show)
        self.parts.setAccessibleName("Parts of the working")
        methods = {key: METHODS[key].title for key in (*HEADLINE, *METHODS)}
        self.method = Choice("The combining method", methods, state.set_method)
        self.back, self.next = (
            button("Back", lambda: state.advance(-1)),
            button("Next", lambda: state.advance(1), "primary"),
        )
        self._place = label(role="muted")
        self._stepper = panel(row(self._place, self.back, self.next, gap=6))
        self._controls = panel(row(self.parts, None, self.method, self._stepper))
        self._controls.setMinimumWidth(1)  # or this view, even while hidden, would widen the others
        self.verdict = Conclusion(detail_lines=2)
        self.corners = [_Corner() for _ in range(4)]
        self.arrows = {side: _Arrow(upright=side in ("left", "right")) for side in _ARROW_CELLS}
        self.sums = [ElidedLabel() for _ in range(_SUM_LINES)]
        self._picture = panel(column((self._lay_out(), 1), column(*self.sums, gap=0), gap=6))
        self._picture.setAccessibleName("The working")
        self.exporter = Exporter(
            self._picture, lambda: self.slide.sheet() if self.slide else Sheet("", [], []), note=self._finding
        )
        self._too_few = EmptyState(
            "Theorem 1 is about three classes",
            "This matrix has two. With only one pair, there is nothing to combine.",
            button("Add a class", tab.matrix.add_class, "primary"),
        )
        self.setLayout(column(self._controls, self.verdict, (self._picture, 1), (self._too_few, 1), gap=6))

    def refresh(self) -> None:
        state, slide = self.state, self.state.slide
        self.slide = slide
        self._controls.setVisible(not self.tab.presenting)
        self.parts.select(state.part)
        self.method.select(state.method)
        self.method.setVisible(state.part == "square")
        self._stepper.setVisible(state.part != "square" and slide is not None)
        self._place.setText(f"{state.step + 1} of {state.steps}")
        self.back.setEnabled(state.step > 0)
        self.next.setEnabled(state.step + 1 < state.steps)
        self._too_few.setVisible(slide is None)
        for part in (self.verdict, self._picture):
            part.setVisible(slide is not None)
        if slide:
            self._show(slide)

    def _show(self, slide: Slide) -> None:
        self.verdict.say(slide.headline, slide.explanation)
        colours = [self.tab.matrix.colours[index] for index in slide.colours]
        shares = [p for each in slide.panels if isinstance(each, Bars) for p in each.columns.values()]
        standing = np.max([np.zeros(len(colours)), *shares], axis=0)
        for place, corner in enumerate(self.corners):
            corner.setVisible(place < len(slide.panels))
        for corner, shown in zip(self.corners, slide.panels, strict=False):
            corner.show_panel(shown, slide.names, colours, standing)
        self._grid.setColumnStretch(0, 5 if len(slide.panels) > 2 else 6)
        self._grid.setRowStretch(2, int(len(slide.panels) > 2))
        for side, arrow in self.arrows.items():
            arrow.setVisible(side in slide.arrows)
            # Dragging a prior changes no arrow, so one is painted again only for new words.
            if side in slide.arrows and slide.arrows[side] != arrow.accessibleName():
                arrow.setAccessibleName(slide.arrows[side])
                arrow.show_diagram(partial(step_arrow, slide, side))
        for line, text in zip(self.sums, [*slide.sums, *[""] * _SUM_LINES], strict=False):
            line.setText(text)

    def _finding(self) -> str:
        return f"{self.slide.headline} {self.slide.explanation}" if self.slide else ""

    def _lay_out(self) -> QGridLayout:
        grid = self._grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(2)
        for place, corner in enumerate(self.corners):
            grid.addWidget(corner, place // 2 * 2, place % 2 * 2)
        for side, cell in _ARROW_CELLS.items():
            grid.addWidget(self.arrows[side], *cell)
        grid.setRowStretch(0, 1)
        grid.setColumnStretch(2, 6)
        return grid
