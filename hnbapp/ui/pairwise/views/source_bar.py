"""The controls that choose what the real classifiers are trained on, and how."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from hnbapp.coupling.learners import LEARNERS
from hnbapp.coupling.vowels import FEATURE_TITLES
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.preparing.samples import PREFIX, SAMPLES
from hnbapp.tables.reading.cells import shortened
from hnbapp.tables.reading.table import Table
from hnbapp.ui.pairwise.state.classifiers import ClassifiersState
from hnbapp.ui.widgets.basics import Choice, label, menu_button, panel, row
from hnbapp.ui.widgets.observer import Observer

Key = TypeVar("Key")
_CLIPS = {None: "No clipping", 1e-7: "Clip at 0.0000001", 0.001: "Clip at 0.001", 0.01: "Clip at 0.01"}
_REPEATS = {
    None: "Repeat 10 times, or fewer for a large table",
    1: "Cross-validate once",
    10: "Repeat 10 times",
}
# The vowels have an entry of their own, with a map of the formants.
_SAMPLES = {PREFIX + key: each.title for key, each in SAMPLES.items() if key != "vowels"}


class SourceBar(Observer):
    def __init__(self, state: ClassifiersState, ask_for_table: Callable[[], object]) -> None:
        super().__init__(state.changed)
        self.state, self._ask_for_table = state, ask_for_table
        self._table: Table | None = None
        self.data = Choice("The data that each pair's classifier learns from", {}, self._choose_data)
        self.label, self.group = (
            Choice(name, {}, partial(self._choose_column, role))
            for role, name in (
                (Role.LABEL, "The column that holds the classes"),
                (Role.GROUP, "Rows that share this column, such as a speaker, are held out together"),
            )
        )
        for choice, width in ((self.data, 8), (self.label, 5), (self.group, 5)):
            choice.limit_width(width)
            choice.view().setMinimumWidth(200)
        self.label.setPlaceholderText("Choose…")
        self._columns = panel(
            row(label("Label", "muted"), (self.label, 1), label("Groups", "muted"), (self.group, 1), gap=5)
        )
        self.data.setMaximumWidth(220)
        self._columns.setMaximumWidth(380)
        menu = QMenu(self)
        self.learners = _ticks(menu, LEARNERS, state.set_learner)
        self.features = _ticks(menu, FEATURE_TITLES, state.set_features)
        self.repeats = _ticks(menu, _REPEATS, state.set_repeats)
        self.clips = _ticks(menu, _CLIPS, state.set_clip)
        self.setLayout(row((self.data, 6), (self._columns, 20), None, menu_button("Options", menu)))
        self._list_data({})

    def refresh(self) -> None:
        source, table = self.state.source, self.state.source.table
        if table and table.table is not self._table:
            self._table, is_sample = table.table, table.table.source in _SAMPLES
            self._list_data({} if is_sample else {table.table.source: shortened(table.table.title)})
            names = {str(place): shortened(each.name) for place, each in enumerate(table.table.columns)}
            self.label.set_options(names)
            self.group.set_options({"": "None", **names})
        self._columns.setVisible(table is not None)
        self.data.select(table.table.source if table else "speakers" if source.speech else "vowels")
        for choice, role in ((self.label, Role.LABEL), (self.group, Role.GROUP)) if table else ():
            choice.select(str(table and table.column_of(role)))
        if table and table.column_of(Role.LABEL) is None:
            self.label.setCurrentIndex(-1)
        for ticks, chosen, applies in (
            (self.learners, source.learner, True),
            (self.features, source.features, source.is_vowels),
            (self.repeats, source.repeats, table is not None),
            (self.clips, self.state.clip, True),
        ):
            for key, tick in ticks.items():
                tick.setChecked(key == chosen)
                tick.setVisible(applies)

    def _list_data(self, own: Mapping[str, str]) -> None:
        built_in = {"vowels": "Vowels", "speakers": "The enrolled speakers"}
        self.data.set_options({**built_in, **_SAMPLES, **own, "open": "Open a table…"})

    def _choose_data(self, key: str) -> None:
        state = self.state
        actions = {"vowels": state.use_vowels, "speakers": state.use_speakers, "open": self._ask_for_table}
        if not state.source.table or key != state.source.table.table.source:
            actions.get(key, partial(state.open_table, key))()
        self.refresh()

    def _choose_column(self, role: Role, key: str) -> None:
        self.state.set_role(role, int(key) if key else None)


def _ticks(menu: QMenu, titles: Mapping[Key, str], choose: Callable[[Key], object]) -> dict[object, QAction]:
    menu.addSeparator()
    ticks: dict[object, QAction] = {}
    for key, title in titles.items():
        tick = ticks[key] = menu.addAction(title)
        tick.setCheckable(True)
        tick.triggered.connect(lambda _=False, key=key: choose(key))
    return ticks
