"""The result of cross-validation: a headline, and one picture of it at a time."""

from hnbapp.bayes.rules import RULES
from hnbapp.report.datasets import evaluation as shown
from hnbapp.report.datasets.evaluation_report import published_note
from hnbapp.tables.validation.evaluation import Evaluation
from hnbapp.ui import theme
from hnbapp.ui.actions import Actions
from hnbapp.ui.datasets.state.accuracy import PICTURES
from hnbapp.ui.datasets.state.tab import DatasetsState
from hnbapp.ui.datasets.views.bar_sheet import BarSheet
from hnbapp.ui.datasets.views.parts import Headline, Notes, TitledSheet
from hnbapp.ui.widgets.basics import Choice, ElidedLabel, check_box, column, label, panel, row
from hnbapp.ui.widgets.chart_view import ChartView
from hnbapp.ui.widgets.heat_map_view import HeatMapView
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.widgets.view_stack import ViewStack


class AccuracyView(Observer):
    def __init__(self, state: DatasetsState, commands: Actions) -> None:
        super().__init__(state.changed)
        self._state, accuracy = state, state.accuracy
        self._drawn: tuple[object, ...] = ()
        self._result: Evaluation | None = None
        self.headline, self.caption, self.notes = Headline(), ElidedLabel(role="muted"), Notes()
        self.chart, self.confusion, self.reliability = ChartView(), HeatMapView(), ChartView()
        self.rules, self.sizes, self._bars = TitledSheet(), TitledSheet(), BarSheet()
        self.recalls, self.intervals = TitledSheet(self._bars), TitledSheet()
        self.sizes.table.exporter.numbers = lambda: (
            shown.scores_sheet(self._result) if self._result else self.sizes.table.sheet
        )
        self._stack = ViewStack()
        for picture in (
            self.chart,
            self.rules,
            panel(column((self.sizes, 1), (self.intervals, 1))),
            panel(row((self.confusion, 3), (self.recalls, 2), gap=theme.MARGIN)),
            self.reliability,
        ):
            self._stack.addWidget(picture)

        self.picture = Choice("What to show", PICTURES, accuracy.show_picture)
        self.set_size = Choice("Set size", {}, lambda key: accuracy.select(int(key), accuracy.rule))
        self.rule = Choice("Rule", {}, lambda key: accuracy.select(accuracy.size, key))
        self.other = Choice("The rule to compare it with", {}, accuracy.compare_with)
        for choice, width in ((self.picture, 7), (self.set_size, 6), (self.rule, 3), (self.other, 3)):
            choice.limit_width(width)
        self.all_rules = check_box("All rules", accuracy.show_all_rules, tip="Draw every rule's curve (A)")
        self.keep = commands.button("keep")
        self._controls = panel(
            row(
                self.picture,
                self.set_size,
                self.rule,
                label("against"),
                self.other,
                None,
                self.all_rules,
                self.keep,
            )
        )
        self._controls.setMinimumWidth(480)
        self.setLayout(
            column(column(self.caption, self.headline, gap=2), (self._stack, 1), self.notes, self._controls)
        )

    def refresh(self) -> None:
        state, accuracy = self._state, self._state.accuracy
        self._controls.setVisible(not state.presenting)
        if (result := accuracy.result) is None:
            self._result, self._drawn = None, ()
            return
        stale = "" if accuracy.is_current or state.jobs.busy else "Out of date: press Run.  "
        self.caption.setText(
            f"{stale}{result.data.table.title}: {shown.describe(result.data)}. {shown.describe_model(result)}"
        )
        size, rule, other = accuracy.size, accuracy.rule, accuracy.other
        drawn = (
            size,
            rule,
            other,
            accuracy.picture,
            accuracy.all_rules,
            id(accuracy.kept),
            state.anonymous,
            state.presenting,
        )
        if result is self._result and drawn == self._drawn:
            return
        self._result, self._drawn = result, drawn
        verdict = f"{shown.verdict(result, size, rule, other)} {published_note(result, size, rule)}"
        self.headline.say(shown.headline(result, size, [rule, other]), verdict)
        self._stack.setCurrentIndex(list(PICTURES).index(accuracy.picture))
        self.notes.show_notes(self._show_picture(result))
        self._show_controls(result)

    def _show_picture(self, result: Evaluation) -> list[str]:
        """Returns the notes that go with it."""
        accuracy = self._state.accuracy
        size, rule, other = accuracy.size, accuracy.rule, accuracy.other
        if accuracy.picture == "reliability":
            self.reliability.show_chart(shown.reliability_of_sets(result))
            return [shown.trust(result)]
        if accuracy.picture == "classes":
            names = self._state.names(result.data.classes)
            self.confusion.show_heat_map(shown.confusion_map(result, size, rule, names))
            self._bars.show_bars(sheet := shown.class_recalls(result, size, rule, names), range(len(names)))
            self.recalls.caption(sheet)
            return []
        if accuracy.picture == "rules":
            self.rules.show_sheet(shown.rules_sheet(result, size, other))
            return []
        if accuracy.picture == "sizes":
            self.sizes.show_sheet(shown.accuracy_sheet(result))
            self.intervals.show_sheet(shown.accuracy_sheet(result, intervals=True))
            return []
        pair, kept = list(dict.fromkeys([rule, other])), accuracy.kept
        chart = shown.accuracy_chart(result, None if accuracy.all_rules else pair, pair, kept)
        self.chart.show_chart(chart, cursor=size)
        if not kept:
            return [] if self._state.presenting else [" ".join(result.notes)]
        if not accuracy.changes:
            return ["This run is kept. Change an option or a role, and both runs will be drawn."]
        old = shown.headline(kept, size if size in kept.sizes else shown.telling_size(kept), pair)
        return [f"The kept run is dashed. {old}.", accuracy.changes]

    def _show_controls(self, result: Evaluation) -> None:
        accuracy, titles = self._state.accuracy, {rule: RULES[rule].title for rule in result.rules}
        self.set_size.set_options({str(size): shown.size_name(size).capitalize() for size in result.sizes})
        self.rule.set_options(titles)
        self.other.set_options({rule: title for rule, title in titles.items() if rule != accuracy.rule})
        for choice, key in zip(
            (self.picture, self.set_size, self.rule, self.other),
            (accuracy.picture, str(accuracy.size), accuracy.rule, accuracy.other),
            strict=True,
        ):
            choice.select(key)
        self.all_rules.setChecked(accuracy.all_rules)
        self.all_rules.setVisible(accuracy.picture == "curves")
        self.keep.setText("Drop kept run" if accuracy.kept else "Keep this run")
