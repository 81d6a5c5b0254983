"""A second table's sets, labelled by a model of the first."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QStackedLayout, QStackedWidget

from hnbapp.plurals import counted
from hnbapp.report.content import HeatMap, Sheet
from hnbapp.report.datasets.classification import classification_score, classification_sheet
from hnbapp.report.datasets.evaluation import reliability_of_sets, trust
from hnbapp.tables.classification import Classification
from hnbapp.tables.reading.cells import quoted
from hnbapp.tables.reading.reader import SUFFIXES
from hnbapp.tables.reading.table import Table
from hnbapp.tables.validation.evaluation import Evaluation
from hnbapp.ui import theme
from hnbapp.ui.datasets.state.query import PICTURES
from hnbapp.ui.datasets.state.tab import DatasetsState
from hnbapp.ui.datasets.views.parts import Headline, Notes, WideSheet
from hnbapp.ui.datasets.views.priors_view import PriorsView
from hnbapp.ui.widgets.basics import Choice, EmptyState, button, column, label, panel, row
from hnbapp.ui.widgets.chart_view import ChartView
from hnbapp.ui.widgets.files import ask_open
from hnbapp.ui.widgets.heat_map_view import HeatMapView
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.widgets.view_tabs import ViewTabs

TABLE_FILTER = f"Tables ({' '.join('*' + suffix for suffix in SUFFIXES)})"
_MOST_CLASS_COLUMNS = 6


class ClassifyView(Observer):
    def __init__(self, state: DatasetsState, save: Callable[[], None]) -> None:
        super().__init__(state.changed)
        self._state = state
        self._query: Table | None = None
        self._shown: tuple[Classification | None, bool] = (None, False)
        self._charted: Evaluation | None = None
        empty = EmptyState(
            "Classify the rows of a second table",
            "Open or drop a table with the same column names, in any order. You can have one answer for each "
            "row, or one for each group of rows. If the table has labels too, the answers are scored.",
            button("Open a second table…", self.ask_query, "primary"),
        )
        self.headline, self.notes, self.table = Headline(), Notes(), WideSheet()
        self.pooling = Choice("Which rows are judged together", {}, self._pool)
        self.pooling.limit_width(14)
        self.save = button("Save as CSV…", save)
        self.pictures = ViewTabs(PICTURES, state.query.show_picture)
        self.reliability, self._trust = ChartView(titled=False), Notes()
        self.priors, self.confusion, self._side = PriorsView(state), HeatMapView(), QStackedWidget()
        for picture in (panel(column((self.reliability, 1), self._trust)), self.priors, self.confusion):
            self._side.addWidget(picture)
        side = panel(column(self.pictures, (self._side, 1)))
        self._controls = panel(
            row(
                label("One answer for"),
                self.pooling,
                None,
                button("Open another…", self.ask_query),
                self.save,
            )
        )
        middle = row((self.table, 3), (side, 2), gap=theme.MARGIN)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(empty)
        self._stack.addWidget(panel(column(self.headline, (middle, 1), self.notes, self._controls)))
        self.setAcceptDrops(True)

    def _pool(self, key: str) -> None:
        self._state.query.pool(int(key) if key.isdecimal() else None, each_row=key == "row")

    def ask_query(self) -> None:
        if path := ask_open(self, "Open a table to classify", TABLE_FILTER):
            self._state.open_query(path)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        urls = event.mimeData().urls()
        event.setAccepted(len(urls) == 1 and Path(urls[0].toLocalFile()).suffix.lower() in SUFFIXES)

    def dropEvent(self, event: QDropEvent) -> None:
        self._state.open_query(Path(event.mimeData().urls()[0].toLocalFile()))

    def refresh(self) -> None:
        state, query, found = self._state, self._state.query.table, self._state.query.found
        self._stack.setCurrentIndex(query is not None)
        self._controls.setVisible(not state.presenting)
        if query is not self._query:
            self._query = query
            names = {
                str(at): f"each value of {quoted(each.name)}"
                for at, each in enumerate(query.columns if query else ())
            }
            self.pooling.set_options({"row": "each row", "all": "all rows together"} | names)
        pooling = state.query.pooling
        self.pooling.select(
            "row" if pooling.each_row else "all" if pooling.group is None else str(pooling.group)
        )
        self.save.setEnabled(found is not None)
        self._show_picture()
        if query and (found is None or found is not self._shown[0] or state.anonymous != self._shown[1]):
            self._shown = found, state.anonymous
            self._show_answers(query, found)

    def _show_answers(self, query: Table, found: Classification | None) -> None:
        about = f"{query.title} has {counted(len(query), 'row')}. {query.form}"
        score, detail = classification_score(found) if found else ("", "")
        self.headline.say(
            score or (counted(len(found.groups), "answer") if found else "No answers yet"),
            f"{detail} {about}".strip(),
        )
        self.notes.show_notes(found.notes if found else [])
        if found is None:
            self.table.show_sheet(Sheet("Classified sets", [], []))
            return
        named = replace(found, classes=self._state.names(found.classes))
        self.table.show_sheet(
            classification_sheet(named, every_class=len(named.classes) <= _MOST_CLASS_COLUMNS)
        )
        self.table.exporter.numbers = lambda: classification_sheet(named)
        if found.confusion is not None:
            counts = found.confusion.astype(float)
            self.confusion.show_heat_map(
                HeatMap("Confusion matrix", "Predicted class", "True class", named.classes, counts)
            )

    def _show_picture(self) -> None:
        query, result = self._state.query, self._state.accuracy.result
        scored = query.found is not None and query.found.confusion is not None
        picture = query.picture if scored or query.picture != "confusion" else "reliability"
        self.pictures.setTabVisible(list(PICTURES).index("confusion"), scored)
        self.pictures.select(picture)
        self._side.setCurrentIndex(list(PICTURES).index(picture))
        if result and result is not self._charted:
            self._charted = result
            self.reliability.show_chart(reliability_of_sets(result))
            self._trust.show_notes([f"Measured on held-out rows of the first table. {trust(result)}"])
