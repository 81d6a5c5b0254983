"""The result of cross-validation: accuracy against set size, the rules' table and a confusion matrix."""

from PySide6.QtCore import QModelIndex, QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QWidget

from hnbapp.report import evaluation as shown
from hnbapp.report.content import Sheet
from hnbapp.tables.validation.evaluation import Evaluation
from hnbapp.ui import theme
from hnbapp.ui.datasets.model import DatasetsModel
from hnbapp.ui.widgets.basics import ElidedLabel, check_box, column, label, panel, row
from hnbapp.ui.widgets.chart_view import ChartView
from hnbapp.ui.widgets.heat_map_view import HeatMapView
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


class AccuracyView(QWidget):
    def __init__(self, model: DatasetsModel) -> None:
        super().__init__()
        self._model = model
        self._result: Evaluation | None = None
        self._charted_all = True
        self.all_rules = check_box(
            "All rules", model.show_all_rules, tip="Chart more than HNB and voting (A)"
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
        self._table_title.setFont(theme.font(1.08, bold=True))
        self._details = panel(column(self._table_title, (self.table, 1), self.notes, gap=2))
        pictures = row((self.chart, 3), (self.confusion, 2), gap=theme.MARGIN)
        self.setLayout(
            column(
                row((column(self.headline, self.caption, gap=0), 1), self.all_rules),
                (pictures, 5),
                (self._details, 2),
            )
        )
        self.set_presenting(False)
        model.changed.connect(self._refresh)

    def set_presenting(self, presenting: bool) -> None:
        scale = theme.PRESENTER_SCALE if presenting else 1.0
        self.confusion.setVisible(not presenting)
        self._details.setVisible(not presenting)
        self.all_rules.setVisible(not presenting)
        self.headline.setFont(theme.font(1.4 * scale, bold=True))
        self.caption.setFont(theme.font(scale**0.8))
        self.chart.set_scale(scale)

    def _pick(self, index: QModelIndex) -> None:
        result, model = self._result, self._model
        if result and index.isValid():
            rule = result.rules[index.column() - 1] if 0 < index.column() <= len(result.rules) else model.rule
            if (result.sizes[index.row()], rule) != (model.size, model.rule):
                model.select(size=result.sizes[index.row()], rule=rule)

    def _refresh(self) -> None:
        model, result = self._model, self._model.result
        if result is None:
            self._result = None
            return
        if result is not self._result or model.all_rules != self._charted_all:
            self._charted_all = model.all_rules
            self.all_rules.setChecked(model.all_rules)
            self.chart.show_chart(shown.accuracy_chart(result, all_rules=model.all_rules))
        if result is not self._result:
            self._result = result
            sheet = shown.accuracy_sheet(result)
            self.table.show_sheet(sheet)
            self._table_title.setText(sheet.title)
            self.notes.setText(" ".join([sheet.note, *result.notes]))
        self.headline.setText(shown.headline(result, model.size))
        stale = "" if model.result_is_current or model.busy else "Out of date: press Run.  "
        wrong = result.options.wrong_share
        intruders = f"; {100 * wrong:.0f} % wrong-class rows" if wrong else ""
        self.caption.setText(
            f"{stale}{result.data.table.title}: {result.options.recipe.describe()}{intruders}"
        )
        names = model.names(result.data.classes)
        self.confusion.show_heat_map(shown.confusion_map(result, model.size, model.rule, names))
        line, current = result.sizes.index(model.size), self.table.currentIndex()
        place = 1 + result.rules.index(model.rule)
        if current.row() != line or (current.column() != place and 0 < current.column() <= len(result.rules)):
            self.table.setCurrentIndex(self.table.model().index(line, place))
