"""How the file was read: its columns and their roles, its rows, its classes, and notes."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QFormLayout, QInputDialog, QMenu, QWidget

from hnbapp.plurals import counted
from hnbapp.report.datasets.evaluation import class_sheet
from hnbapp.tables.preparing.grouping import Grouping, name_part
from hnbapp.tables.preparing.preview import Preview
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.preparing.samples import PREFIX
from hnbapp.tables.reading.cells import shortened
from hnbapp.tables.reading.layout import Reading
from hnbapp.tables.reading.text import SEPARATORS
from hnbapp.ui import theme
from hnbapp.ui.actions import Actions
from hnbapp.ui.datasets.state.tab import DatasetsState
from hnbapp.ui.datasets.views.bar_sheet import BarSheet
from hnbapp.ui.datasets.views.columns_view import ColumnsView
from hnbapp.ui.datasets.views.parts import Headline
from hnbapp.ui.datasets.views.rows_view import RowsView
from hnbapp.ui.theme import MARGIN
from hnbapp.ui.widgets.basics import (
    Choice,
    column,
    label,
    menu_button,
    panel,
    row,
    scrolled,
)
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.wording import menu_text

_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac-roman", "shift-jis", "gb18030", "euc-kr")
_SEPARATORS = {None: "Guess"} | {mark: name.capitalize() for mark, name in SEPARATORS.items()}
_QUOTES = {None: "Guess", True: "They enclose cells", False: "They are ordinary text"}
_DECIMALS = {None: "Guess", ".": "A point, as in 1.5", ",": "A comma, as in 1,5"}
_MOST_NOTES = 40


def ask_encoding(parent: QWidget, state: DatasetsState, source: str, reading: Reading) -> None:
    name, accepted = QInputDialog.getItem(
        parent, "Encoding", "Choose or type the file's encoding:", _ENCODINGS
    )
    if accepted:
        state.open(source, replace(reading, encoding=name.strip() or None))


class TableView(Observer):
    def __init__(self, state: DatasetsState, commands: Actions) -> None:
        super().__init__(state.changed)
        self._state = state
        self._shown: tuple[Preview | None, bool] = (None, False)
        self.headline, self.reading_menu = Headline(), QMenu(self)
        self.reading_menu.aboutToShow.connect(self._offer_readings)
        self._reread = menu_button("Read it another way", self.reading_menu)
        self.columns, self.rows, self.classes = ColumnsView(), RowsView(self._read_again), BarSheet()
        self.columns.role_chosen.connect(lambda index, role: state.source.set_role(index, Role(role)))
        self.classes.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.label = Choice(
            "The column that holds the classes",
            {},
            lambda key: state.source.set_role(int(key), Role.LABEL) if key else None,
        )
        self.groups = Choice(
            "Rows that belong together, and are never split between training and test", {}, self._set_groups
        )
        self.notes = label(wrap=True)
        self.notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.notes.setMinimumWidth(1)
        choices = QFormLayout()
        choices.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for title, choice in (("Label", self.label), ("Groups", self.groups)):
            choice.limit_width(6)
            choices.addRow(label(title, "heading"), choice)
        self.to_pairwise = commands.button("pairwise", text="Open in the Pairwise tab")
        side = panel(
            column(
                choices,
                (self.classes, 3),
                label("Notes", "heading"),
                (scrolled(self.notes), 3),
                self.to_pairwise,
            )
        )
        side.setMinimumWidth(230)
        rows_title = row(label("Rows", "heading"), None, self._reread)
        main = column((self.columns, 1), rows_title, (self.rows, 1))
        self.setLayout(column(self.headline, (row((main, 2), (side, 1), gap=2 * MARGIN), 1)))

    def _set_groups(self, key: str) -> None:
        place, _, parts = key.partition(" ")
        grouping = Grouping(int(parts or 0), similar=key == "similar", find=key != "")
        self._state.source.set_groups(int(place) if place.isdecimal() else None, grouping)

    def _offer_readings(self) -> None:
        source, menu = self._state.source, self.reading_menu
        sheets = source.preview.table.sheets if source.preview else []
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()
        menu.clear()
        menu.addAction("Values that mean “missing”…", self._ask_missing)
        if not sheets:
            menu.addAction("Encoding…", lambda: ask_encoding(self, self._state, source.name, source.reading))
            self._offer("Between the cells", "separator", _SEPARATORS)
            self._offer("Quotation marks", "quotes", _QUOTES)
            self._offer("Decimal mark", "decimal", _DECIMALS)
        elif len(sheets) > 1:
            self._offer("Sheet", "sheet", {title: shortened(title) for title in sheets})

    def _offer(self, title: str, field: str, values: Mapping[Any, str]) -> None:
        menu, now = self.reading_menu.addMenu(title), self._state.source.reading
        # The numbers of one sheet's rows mean nothing on another.
        base = Reading(missing=now.missing) if field == "sheet" else now
        for value, text in values.items():
            action = menu.addAction(
                menu_text(text), partial(self._read_again, replace(base, **{field: value}))
            )
            action.setCheckable(True)
            action.setChecked(getattr(now, field) == value)

    def _read_again(self, reading: Reading) -> None:
        self._state.open(self._state.source.name, reading)

    def _ask_missing(self) -> None:
        question = (
            "Which values mean “not known”? Put semicolons between them, as in  -999; NA\n"
            "Write age=0 if 0 means that only in the column “age”."
        )
        now = "; ".join(self._state.source.setup.missing)
        text, accepted = QInputDialog.getText(self, "Missing values", question, text=now)
        if accepted:
            self._state.source.set_missing(
                [value.strip() for value in re.split(r";|,\s", text) if value.strip()]
            )

    def refresh(self) -> None:
        state, preview = self._state, self._state.source.preview
        if preview is None:
            return
        notes = [
            *(each.text for each in state.source.findings if each not in state.warnings[:1]),
            *preview.notes,
        ]
        self.notes.setText("\n\n".join(notes[:_MOST_NOTES]) or "Every row and column was read as it stands.")
        if preview is self._shown[0] and state.anonymous == self._shown[1]:
            return
        self._shown = preview, state.anonymous
        table, data = preview.table, preview.data
        columns = data.layout_sentence() if data else f"{counted(len(table), 'row')}."
        self.headline.say(shortened(table.title, 50), f"{columns}\n{table.form}")
        self._reread.setVisible(not table.source.startswith(PREFIX))
        self.columns.show_preview(preview)
        labelled = Role.LABEL in preview.roles
        names = {str(index): each.name for index, each in enumerate(table.columns)}
        self.label.set_options(names if labelled else {"": "(none)"} | names)
        self.label.select(str(preview.roles.index(Role.LABEL)) if labelled else "")
        self._show_groups(preview)
        classes = data.classes if data else []
        shown = state.names(classes)
        self.rows.show_preview(preview, dict(zip(classes, shown, strict=True)))
        self.classes.show_bars(
            class_sheet(shown, data.class_sizes.tolist() if data else []), range(len(classes))
        )

    def _show_groups(self, preview: Preview) -> None:
        """Each column that could name groups, and for names such as S01_3 each shorter start of them."""
        grouping = preview.data.grouping if preview.data else self._state.source.setup.grouping
        offers = {"": "None", "similar": "Near copies"}
        for index, (each, role) in enumerate(zip(preview.table.columns, preview.roles, strict=True)):
            if role is Role.GROUP or (role is not Role.LABEL and each.whole and each.distinct > 1):
                offers[f"{index} 0"] = each.name
                name = "" if each.numeric or role is Role.DISCRETE else each.text(0).strip()
                for parts in (-1, -2, 1):
                    if name_part(name, parts) != name:
                        kind = {
                            -1: "all but its last part",
                            -2: "all but its last two parts",
                            1: "its first part",
                        }[parts]
                        offers[f"{index} {parts}"] = (
                            f"{each.name}: {kind}, as in {shortened(name_part(name, parts), 20)}"
                        )
        self.groups.set_options(offers)
        self.groups.view().setMinimumWidth(theme.pixels(380))
        if Role.GROUP in preview.roles:
            self.groups.select(f"{preview.roles.index(Role.GROUP)} {grouping.parts}")
        else:
            self.groups.select("similar" if grouping.similar else "")
