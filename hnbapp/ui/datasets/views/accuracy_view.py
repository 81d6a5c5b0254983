"""The result of cross-validation: accuracy against set size, the rules' table and a confusion matrix."""

from PySide6.QtCore import QModelIndex, QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView

from hnbapp.report import evaluation as shown
from hnbapp.report.content import Sheet
from hnbapp.tables.validation.evaluation import Evaluation
from hnbapp.ui import theme
from hnbapp.ui.datasets.state.tab import DatasetsState
from hnbapp.ui.widgets.basics import ElidedLabel, check_box, column, label, panel, row
from hnbapp.ui.widgets.chart_view import ChartView
from hnbapp.ui.widgets.heat_map_view import HeatMapView
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.widgets.sheet_view import SheetView

_TABLE_HEIGHTS = (125, 345)


class _RulesTable(SheetView):
    """Shares spare width among its columns, but never cuts a number short."""

    def sizeHint(self) -> QSize:
        return QSize(400, _TABLE_HEIGHTS[0])

    def show_sheet(self, sheet: Sheet) -> None:
        super().show_sheet(sheet)
        self._share_width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _share_width(self) -> None:
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        needs = [max(self.sizeHintForColumn(at), header.sectionSizeHint(at)) for at in range(header.count())]
        spare = max(0, self.viewport().width() - sum(needs))
        for at, need in enumerate(needs):
            header.resizeSection(at, need + spare // len(needs))


class AccuracyView(Observer):
    def __init__(self, state: DatasetsState) -> None:
        super().__init__(state.changed)
        self._state = state
        self._result: Evaluation | None = None
        self._charted_all = True
        self.all_rules = check_box(
            "All rules", state.accuracy.show_all_rules, tip="Chart more than HNB and voting (A)"
        )
        self.headline, self.caption = ElidedLabel(), ElidedLabel(role="muted")
        self.chart, self.confusion, self.table = ChartView(), HeatMapView(), _RulesTable()
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.table.setAccessibleDescription("Select a cell to see its confusion matrix.")
        self.table.horizontalHeader().setHighlightSections(False)
        self.table.selectionModel().currentChanged.connect(self._pick)
        self.table.exporter.numbers = lambda: (
            shown.scores_sheet(self._result) if self._result else self.table.sheet
        )
        self.table.setStyleSheet("QTableView::item { padding: 0 2px } QHeaderView::section { padding: 4px }")
        self.table.setMinimumHeight(_TABLE_HEIGHTS[0])
        self.table.setMaximumHeight(_TABLE_HEIGHTS[1])
        self.notes = label(role="muted", wrap=True)
        self.notes.setMinimumWidth(1)
        self._table_title = ElidedLabel()
        theme.set_font(self._table_title, 1.08, bold=True)
        self._details = panel(column(self._table_title, (self.table, 1), self.notes, gap=2))
        pictures = row((self.chart, 3), (self.confusion, 2), gap=theme.MARGIN)
        self.setLayout(
            column(
                row((column(self.headline, self.caption, gap=0), 1), self.all_rules),
                (pictures, 5),
                (self._details, 2),
            )
        )
        theme.set_font(self.headline, 1.4, bold=True)

    def _pick(self, index: QModelIndex) -> None:
        result, state = self._result, self._state
        if result and index.isValid():
            rule = (
                result.rules[index.column() - 1]
                if 0 < index.column() <= len(result.rules)
                else state.accuracy.rule
            )
            if (result.sizes[index.row()], rule) != (state.accuracy.size, state.accuracy.rule):
                state.accuracy.select(size=result.sizes[index.row()], rule=rule)

    def refresh(self) -> None:
        state, result = self._state, self._state.accuracy.result
        for detail in (self.confusion, self._details, self.all_rules):
            detail.setVisible(not state.presenting)
        if result is None:
            self._result = None
            return
        if result is not self._result or state.accuracy.all_rules != self._charted_all:
            self._charted_all = state.accuracy.all_rules
            self.all_rules.setChecked(state.accuracy.all_rules)
            self.chart.show_chart(shown.accuracy_chart(result, all_rules=state.accuracy.all_rules))
        if result is not self._result:
            self._result = result
            sheet = shown.accuracy_sheet(result)
            self.table.show_sheet(sheet)
            self._table_title.setText(sheet.title)
            self.notes.setText(" ".join([sheet.note, *result.notes]))
        self.headline.setText(shown.headline(result, state.accuracy.size))
        stale = "" if state.accuracy.is_current or state.jobs.busy else "Out of date: press Run.  "
        wrong = result.options.wrong_share
        intruders = f"; {100 * wrong:.0f} % wrong-class rows" if wrong else ""
        self.caption.setText(
            f"{stale}{result.data.table.title}: {result.options.recipe.describe()}{intruders}"
        )
        names = state.names(result.data.classes)
        self.confusion.show_heat_map(
            shown.confusion_map(result, state.accuracy.size, state.accuracy.rule, names)
        )
        line, current = result.sizes.index(state.accuracy.size), self.table.currentIndex()
        place = 1 + result.rules.index(state.accuracy.rule)
        if current.row() != line or (current.column() != place and 0 < current.column() <= len(result.rules)):
            self.table.setCurrentIndex(self.table.model().index(line, place))
