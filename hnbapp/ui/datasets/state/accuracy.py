"""The result of cross-validation, and which part of it is shown."""

from collections.abc import Callable, Iterator
from functools import partial

from hnbapp.report.evaluation import telling_size
from hnbapp.tables.validation.evaluation import Evaluation, evaluate
from hnbapp.ui.datasets.state.source import TableSource
from hnbapp.ui.state.jobs import Job


class AccuracyState:
    def __init__(self, source: TableSource, update: Callable[[], None]) -> None:
        self.wanted, self.all_rules = False, True
        self.result: Evaluation | None = None
        self.size, self.rule = 3, "hnb"
        """What the headline and the confusion matrix show."""
        self._source, self._update = source, update

    @property
    def is_current(self) -> bool:
        result, source = self.result, self._source
        return result is not None and result.data is source.data and result.options == source.options

    def select(self, size: int, rule: str) -> None:
        self.size, self.rule = size, rule
        self._fit_selection()
        self._update()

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
            yield Job("Cross-validating", partial(evaluate, *inputs), self._keep, inputs)

    def _keep(self, result: Evaluation) -> None:
        if self.result and self.result.data.roles != result.data.roles:
            self.size = telling_size(result)
        self.result = result
        self._fit_selection()

    def _fit_selection(self) -> None:
        if result := self.result:
            self.size = self.size if self.size in result.sizes else telling_size(result)
            self.rule = self.rule if self.rule in result.rules else result.rules[0]
