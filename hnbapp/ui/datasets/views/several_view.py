"""Several tables side by side, as in the paper's Tables II and III."""

from collections.abc import Callable

from PySide6.QtWidgets import QStackedLayout

from hnbapp.report.datasets import collection as shown
from hnbapp.report.datasets.evaluation import size_name
from hnbapp.report.datasets.settings import option_settings
from hnbapp.tables.collection import PAPER_SAMPLES
from hnbapp.ui.datasets.state.tab import DatasetsState
from hnbapp.ui.datasets.views.parts import Headline, Notes, TitledSheet, WideSheet
from hnbapp.ui.widgets.basics import Choice, EmptyState, button, check_box, column, panel, row
from hnbapp.ui.widgets.observer import Observer


class SeveralView(Observer):
    def __init__(
        self, state: DatasetsState, ask_files: Callable[[], None], ask_folder: Callable[[], None]
    ) -> None:
        super().__init__(state.changed)
        self._state = state
        self.samples = button(
            "Run four of the paper's tables", lambda: state.open_several(PAPER_SAMPLES), "primary"
        )
        empty = EmptyState(
            "Compare the rules on several tables",
            "Huang and Hsu tested the rules on 15 tables. Wherever one of those is among yours, their "
            "figure is shown beside yours. Four are built in, and the manual says where to get the others.",
            self.samples,
            button("Choose tables…", ask_files),
            button("Choose a folder…", ask_folder),
        )
        self.headline, self.sheet, self.notes = Headline(), TitledSheet(WideSheet(is_picture=True)), Notes()
        self.sheet.table.setStyleSheet(
            "QTableView::item { padding: 0 2px } QHeaderView::section { padding: 4px }"
        )
        self.set_size = Choice("Set size", {}, lambda key: state.several.select(int(key)))
        self.set_size.limit_width(7)
        self.intervals = check_box("Confidence intervals", state.several.show_intervals)
        self._controls = panel(
            row(
                self.set_size,
                self.intervals,
                None,
                button("Other tables…", ask_files),
                button("Another folder…", ask_folder),
            )
        )
        self._stack = QStackedLayout(self)
        self._stack.addWidget(empty)
        self._stack.addWidget(panel(column(self.headline, (self.sheet, 1), self.notes, self._controls)))

    def refresh(self) -> None:
        state, several, found = self._state, self._state.several, self._state.shown_collection
        self._stack.setCurrentIndex(found is not None)
        self._controls.setVisible(not state.presenting)
        if found is None:
            return
        options = found.options
        settings = f"{options.recipe.describe()}. Repeats: {option_settings(options)['Repeats']}."
        if options.wrong_share:
            settings += f" Wrong-class rows: {100 * options.wrong_share:.0f} %."
        self.headline.say(shown.collection_headline(found, several.size), settings)
        self.sheet.show_sheet(shown.collection_sheet(found, several.size, intervals=several.intervals))
        self.notes.show_notes(
            [] if state.presenting else shown.collection_warnings(found) + shown.collection_notes(found)
        )
        self.set_size.set_options(
            {str(size): size_name(size).capitalize() for size in shown.shown_sizes(found)}
        )
        self.set_size.select(str(several.size))
        self.intervals.setChecked(several.intervals)
