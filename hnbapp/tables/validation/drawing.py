"""One set drawn from a test fold, with every rule's belief after each of its rows."""

from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.bayes.learner import TableModel
from hnbapp.bayes.rules import RULES, RowByRow
from hnbapp.progress import Progress, silent
from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.tables.validation.evaluation import Options
from hnbapp.tables.validation.folds import deal, with_intruders

MOST_ROWS = 20


@dataclass(frozen=True)
class DrawnSet:
    data: Dataset
    model: TableModel
    """TableModel on the other four folds."""
    truth: int
    members: Ints
    """Indices into the data's rows, in the order drawn."""
    scores: dict[str, Floats]
    """For each rule, log scores ``[rows seen, class]``, from none to all."""

    def __len__(self) -> int:
        return len(self.members)

    @property
    def rows(self) -> Floats:
        return self.data.rows(self.members)

    @property
    def rival(self) -> int:
        """The wrong class that HNB finds likeliest on the whole set."""
        return next(int(c) for c in np.argsort(-self.scores["hnb"][-1], kind="stable") if c != self.truth)

    def leaders(self, rule: str, seen: int) -> list[int]:
        """The best class after ``seen`` rows, or all that tie for it."""
        scores = self.scores[rule][seen]
        return [int(index) for index in np.flatnonzero(scores >= scores.max() - 1e-9)]

    def feature_evidence(self, seen: int) -> Floats:
        """What each feature has added to the log-odds of the true class against its rival."""
        terms = np.nansum(self.model.feature_log_likelihood(self.rows[:seen]), axis=0)
        own, other = terms[:, self.truth], terms[:, self.rival]
        # With no smoothing, a feature may rule out both, and then it favours neither.
        evidence: Floats = np.subtract(own, other, out=np.zeros_like(own), where=own != other)
        return evidence


def draw_set(
    data: Dataset, options: Options, number: int, truth: int | None = None, progress: Progress = silent
) -> DrawnSet:
    """The same seed and ``number`` give the same rows under any model. ``truth`` None picks a class."""
    rng = np.random.default_rng([options.seed, number, 1])
    if truth is None:
        truth = int(rng.choice(np.flatnonzero(data.class_sizes >= min(2, data.class_sizes.max()))))
    blocks = [
        (split, int(split.block_starts[block]), int(split.block_sizes[block]))
        for split in deal(data, rng)
        for block in rng.permutation(np.flatnonzero(data.labels[split.test[split.block_starts]] == truth))[:1]
    ]
    split, start, size = blocks[rng.integers(len(blocks))]
    members = with_intruders(split.test, data.labels, options.wrong_share, rng)[
        start : start + min(size, MOST_ROWS)
    ]
    model = data.train(options.recipe, split.train, progress)
    answers = model.answers(data.rows(members), by_feature=True)
    scores = {}
    for rule in options.possible_rules:
        before = np.zeros_like(model.log_prior) if rule == "voting" else model.log_prior
        scores[rule] = np.vstack([before, RULES[rule].score(answers, model.log_prior, RowByRow())])
    return DrawnSet(data, model, truth, members, scores)
