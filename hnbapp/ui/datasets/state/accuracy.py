"""The result of cross-validation, and which part of it is shown."""

from collections.abc import Callable, Iterator
from functools import partial

from hnbapp.report.datasets.evaluation import telling_size
from hnbapp.report.datasets.settings import differences
from hnbapp.tables.validation.evaluation import Evaluation, evaluate
from hnbapp.ui.datasets.state.source import TableSource
from hnbapp.ui.state.jobs import Job

PICTURES = {
    "curves": "Curves",
    "rules": "Each rule",
    "sizes": "Each set size",
    "classes": "Each class",
    "reliability": "Reliability",
}


class AccuracyState:
    def __init__(self, source: TableSource, update: Callable[[], None]) -> None:
        self.wanted, self.all_rules = False, False
        self.result: Evaluation | None = None
        self.size = 3
        self._size_was_chosen = False
        self.rule = "hnb"
        self.other = "voting"
        """The headline and the details are about this size and rule, which is compared with the other."""
        self.picture = "curves"
        self.kept: Evaluation | None = None
        """An earlier run, drawn beside the present one."""
        self._source, self._update = source, update

    @property
    def is_current(self) -> bool:
        result, source = self.result, self._source
        return result is not None and result.data is source.data and result.options == source.options

    def select(self, size: int, rule: str) -> None:
        if size != self.size:
            self._size_was_chosen = True
        self.size = size
        self.rule = rule
        self._fit_selection()
        self._update()

    @property
    def changes(self) -> str:
        """How the present run differs from the kept one."""
        return differences(self.kept, self.result) if self.kept and self.result else ""

    def compare_with(self, rule: str) -> None:
        self.other = rule
        self.select(self.size, self.rule)

    def show_picture(self, picture: str) -> None:
        self.picture = picture
        self._update()

    def next_picture(self) -> None:
        keys = list(PICTURES)
        self.show_picture(keys[(keys.index(self.picture) + 1) % len(keys)])

    def toggle_kept(self) -> None:
        self.kept = None if self.kept else self.result
        self.show_picture("curves")

    def step_size(self, steps: int) -> None:
        if self.result:
            sizes = self.result.sizes
            self.select(sizes[max(0, min(len(sizes) - 1, sizes.index(self.size) + steps))], self.rule)

    def show_all_rules(self, all_rules: bool) -> None:
        self.all_rules = all_rules
        self._update()

    def jobs(self) -> Iterator[Job[Evaluation]]:
        if self.wanted and (data := self._source.data):
            inputs = data, self._source.options
            yield Job("Cross-validating", partial(evaluate, *inputs), self._keep, inputs, key="evaluate")

    def _keep(self, result: Evaluation) -> None:
        if self.result and self.result.data.roles != result.data.roles and not self._size_was_chosen:
            self.size = telling_size(result)
        self.result = result
        self._fit_selection()

    def _fit_selection(self) -> None:
        if result := self.result:
            self.size = self.size if self.size in result.sizes else telling_size(result)
            self.rule = self.rule if self.rule in result.rules else result.rules[0]
            if self.other == self.rule or self.other not in result.rules:
                self.other = next((rule for rule in result.rules if rule != self.rule), self.rule)
