"""What each column of a list of games means, as choices above a preview of its rows."""

from functools import partial

from PySide6.QtWidgets import QGridLayout

from hnbapp.report.pairwise.ranking import preview_sheet
from hnbapp.tables.matrix.list_layout import VALUE_FIELDS, ListLayout
from hnbapp.tables.reading.cells import shortened
from hnbapp.ui.pairwise.state.opened import Opened
from hnbapp.ui.pairwise.state.tab import PairwiseState
from hnbapp.ui.widgets.basics import Choice, ElidedLabel, card, column, label
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.widgets.sheet_view import SheetView

_COLUMNS = {
    ("sides", 0): "The first side",
    ("sides", 1): "The second side",
    ("outcome", 0): "The column that says who won, or the first side's score or wins",
    ("outcome", 1): "The second side's score or wins",
    ("count", 0): "The column that says how many games a row stands for",
    ("draws", 0): "The column that marks a drawn game, or counts a pair's draws",
    ("status", 0): "The column that says whether a game was played",
}
_HOLDS = {
    "winner": "The winner",
    "loser": "The loser",
    "score": "The score",
    "margin": "The first side's lead",
    "wins": "Numbers of wins",
}
_MEANINGS = dict(
    zip(VALUE_FIELDS, ("First side won", "Second side won", "A draw", "Not played"), strict=True)
)
_MOST_VALUES = 6


class LayoutCard(Observer):
    def __init__(self, tab: PairwiseState) -> None:
        super().__init__(tab.changed)
        self._tab = tab
        self._shown: Opened | None = None
        self._values: list[str] = []
        self.columns = {
            key: Choice(name, {}, partial(self._choose_column, *key)) for key, name in _COLUMNS.items()
        }
        self.holds = Choice("What the outcome holds", _HOLDS, self._choose_holds)
        self.meanings = [
            Choice("What this value means", _MEANINGS, partial(self._choose_meaning, place))
            for place in range(_MOST_VALUES)
        ]
        self._value_labels = [ElidedLabel(role="muted") for _ in self.meanings]
        for choice in (*self.columns.values(), self.holds, *self.meanings):
            choice.limit_width(6)
            choice.view().setMinimumWidth(200)
        self.preview = SheetView()
        self.setLayout(
            column(card(label("How the list is read", "heading"), self._lay_out(), (self.preview, 1)))
        )

    def refresh(self) -> None:
        opened = self._tab.ranking.opened
        if not (opened and opened.sample):
            return
        titles, layout = {title: shortened(title) for title in opened.sample.titles}, opened.layout
        for (role, place), choice in self.columns.items():
            chosen = getattr(layout, role)[place : place + 1]
            is_needed = role == "sides" or (role, place) == ("outcome", 0)
            blank = {} if is_needed and chosen else {"": "Choose…" if is_needed else "None"}
            choice.set_options(blank | titles)
            choice.select("".join(chosen))
            choice.setEnabled(role == "sides" or bool(layout.outcome if place else layout.sides))
        self.holds.setCurrentIndex(self.holds.findData(layout.holds))
        self.holds.setEnabled(bool(layout.outcome))
        self._show_meanings(layout)
        if opened is not self._shown:
            self._shown = opened
            self.preview.show_sheet(preview_sheet(opened.sample, layout))

    def _show_meanings(self, layout: ListLayout) -> None:
        meanings = {value: key for key in VALUE_FIELDS for value in getattr(layout, key)}
        self._values = sorted(meanings)[:_MOST_VALUES]
        for place, (text, choice) in enumerate(zip(self._value_labels, self.meanings, strict=True)):
            text.setVisible(place < len(self._values))
            choice.setVisible(place < len(self._values))
            if place < len(self._values):
                text.setText(f"“{shortened(self._values[place], 14)}” means")
                choice.select(meanings[self._values[place]])

    def _lay_out(self) -> QGridLayout:
        grid, columns = QGridLayout(), self.columns
        grid.setVerticalSpacing(4)
        rows: list[tuple[str | Choice, ...]] = [
            ("Sides", columns["sides", 0], "against", columns["sides", 1]),
            ("Outcome", columns["outcome", 0], "and", columns["outcome", 1]),
            ("It holds", self.holds, "Count", columns["count", 0]),
            ("Draws", columns["draws", 0], "Status", columns["status", 0]),
        ]
        for line, cells in enumerate(rows):
            for place, cell in enumerate(cells):
                grid.addWidget(label(cell, "muted") if isinstance(cell, str) else cell, line, place)
        for place, (text, choice) in enumerate(zip(self._value_labels, self.meanings, strict=True)):
            grid.addWidget(text, len(rows) + place, 0, 1, 2)
            grid.addWidget(choice, len(rows) + place, 2, 1, 2)
        grid.setColumnStretch(1, 1)
        grid.setColumnStretch(3, 1)
        return grid

    def _choose_column(self, role: str, place: int, title: str) -> None:
        if self._shown and (title or role != "sides"):
            self._tab.read_again(self._shown.with_column(role, place, title))

    def _choose_holds(self, holds: str) -> None:
        if self._shown:
            self._tab.read_again(self._shown.with_holds(holds))

    def _choose_meaning(self, place: int, meaning: str) -> None:
        if self._shown:
            self._tab.read_again(self._shown.with_meaning(self._values[place], meaning))
