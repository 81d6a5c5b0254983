"""Judging many sets at once. The sets are runs of neighbouring rows, and may overlap."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.bayes.learner import Trained, pieces
from hnbapp.bayes.model import Answers
from hnbapp.bayes.rules import RULES, RowByRow
from hnbapp.progress import Progress, silent, steps

# Scores this close are equal but for rounding.
_TIE = 1e-7
# Running totals of terms below this would lose the digits that tell a tie.
_LEAST_SAFE_TERM = -1e3
_EXP_RANGE = 700.0
_LOCAL_OPERATIONS: dict[str, np.ufunc] = {"local_avg": np.add, "local_max": np.maximum}
_LONGEST_TILE = 100
_LEAST_PIECE_ROWS = 32
# Few enough that the scores of all the sets in a piece stay in the processor's cache.
_SCORES_AT_ONCE = 15_000


class Runs:
    """A fold for the set rules, which combines rows ``start`` to ``start + size`` for each of many sets."""

    def __init__(self, starts: Ints, sizes: Ints) -> None:
        self._starts, self._sizes = starts, sizes

    def __call__(self, operation: np.ufunc, terms: Floats) -> Floats:
        if operation is np.add and terms.min() > _LEAST_SAFE_TERM:
            # However long a run is, its sum is the difference of two running totals.
            totals = np.zeros((len(terms) + 1, *terms.shape[1:]))
            np.cumsum(terms, axis=0, out=totals[1:])
            sums = totals.take(self._starts + self._sizes, axis=0)
            sums -= totals.take(self._starts, axis=0)
            return sums
        if operation is np.logaddexp:
            top = terms.max()
            if 0 <= top - terms.min(where=terms > -np.inf, initial=np.inf) < _EXP_RANGE:
                with np.errstate(divide="ignore"):
                    logs: Floats = np.log(self._size_by_size(np.add, np.exp(terms - top))) + top
                return logs
        return self._size_by_size(operation, terms)

    def _size_by_size(self, operation: np.ufunc, terms: Floats) -> Floats:
        combined = np.empty((len(self._starts), *terms.shape[1:]))
        for sets, found in self.each_size(operation, terms):
            combined[sets] = found
        return combined

    def each_size(self, operation: np.ufunc, terms: Floats) -> Iterator[tuple[Ints, Floats]]:
        """The sets of one size, and their combined terms. The caller must not change those."""
        # Where sets lie end to end, those of 10 rows are pairs of those of 5. A tiling is (size, first row).
        tilings = {(1, 0): terms}
        for size, sets, end_to_end in self._by_size:
            starts = self._starts[sets]
            if not end_to_end:
                yield sets, operation.reduce(terms.take(starts + np.arange(size)[:, None], axis=0), axis=0)
                continue
            skipped, first = divmod(int(starts[0]), size)
            if size > 1:
                part = max(each for each, its in tilings if size % each == 0 and first % each == its)
                parts, count = tilings[part, first % part][first // part :], size // part
                members = parts[: len(parts) // count * count].reshape(-1, count, *terms.shape[1:])
                tilings[size, first] = combined = operation(members[:, 0], members[:, 1])
                for place in range(2, count):
                    operation(combined, members[:, place], out=combined)
            yield sets, tilings[size, first][skipped : skipped + len(sets)]

    @cached_property
    def _by_size(self) -> list[tuple[int, Ints, bool]]:
        found = [(size, np.flatnonzero(self._sizes == size)) for size in np.unique(self._sizes).tolist()]
        return [
            (size, sets, size <= _LONGEST_TILE and bool((np.diff(self._starts[sets]) == size).all()))
            for size, sets in found
        ]

    def __len__(self) -> int:
        return len(self._starts)


class Groups:
    """A fold for the set rules, which combines the rows of each group, wherever they stand."""

    def __init__(self, groups: Ints) -> None:
        """``groups`` numbers each row's set from 0."""
        self._groups = groups

    def __call__(self, operation: np.ufunc, terms: Floats) -> Floats:
        from scipy.sparse import csc_array

        if operation is np.add:
            # A product with the 0-or-1 matrix [group, row] adds the rows up without sorting them.
            rows = len(self._groups)
            return np.asarray(csc_array((np.ones(rows), self._groups, np.arange(rows + 1))) @ terms)
        sizes = np.bincount(self._groups)
        in_order = terms.take(np.argsort(self._groups, kind="stable"), axis=0)
        return Runs(np.cumsum(sizes) - sizes, sizes)(operation, in_order)


def _local_scores(model: Trained, probabilities: Floats, runs: Runs, operation: np.ufunc) -> Floats:
    """LAvg or LMax from probabilities rather than their logs, which spares a logarithm for each feature."""
    logs = np.tile(model.log_prior, (len(runs), 1))
    # So few factors that their product can be neither 0 nor infinite.
    at_once = int(_EXP_RANGE // max(-model.naive.least_term, np.log(len(probabilities)), 1))
    any_missing = not probabilities[..., 0].all()
    for sets, combined in runs.each_size(operation, probabilities):
        # A feature that is missing from every row is skipped.
        factors = np.where(combined == 0, 1.0, combined) if any_missing else combined
        for some in pieces(probabilities.shape[1], at_once):
            logs[sets] += np.log(factors[:, some].prod(axis=1))
    return logs


def score_runs(
    model: Trained, rows: Floats, starts: Ints, sizes: Ints, rules: Sequence[str], progress: Progress = silent
) -> Iterator[tuple[Ints, str, Floats]]:
    """Some of the sets, a rule and its log scores ``[set, class]``, a few megabytes at a time."""
    by_feature = any(RULES[rule].needs_features for rule in rules)
    quick = by_feature and not (model.gaussian or model.aode) and model.naive.least_term > -_EXP_RANGE
    step = model.rows_at_once // 4 if by_feature else _SCORES_AT_ONCE // len(model.log_prior)
    step = max(step, _LEAST_PIECE_ROWS)
    long = sizes > step
    piece_of = np.where(long, len(rows) + np.arange(len(starts)), starts // step)
    order = np.argsort(piece_of, kind="stable")
    batches = np.split(order, np.flatnonzero(np.diff(piece_of[order])) + 1) if len(order) else []
    for sets, set_progress in steps(batches, progress):
        first, last = starts[sets].min(), (starts[sets] + sizes[sets]).max()
        if long[sets[0]]:
            # A set too long to hold at once is judged as a growing one is.
            folds, scores = {rule: RowByRow() for rule in rules}, {}
            for piece, _ in steps(pieces(last - first, step), set_progress):
                answers = model.answers(rows[first:last][piece], by_feature=by_feature)
                scores = {rule: _score(rule, answers, model, folds[rule])[-1:] for rule in rules}
            yield from ((sets, rule, scores[rule]) for rule in rules)
        else:
            answers = model.answers(rows[first:last], by_feature=by_feature and not quick)
            probabilities = model.naive.feature_likelihood(rows[first:last]) if quick else None
            runs = Runs(starts[sets] - first, sizes[sets])
            for rule in rules:
                if probabilities is not None and rule in _LOCAL_OPERATIONS:
                    yield sets, rule, _local_scores(model, probabilities, runs, _LOCAL_OPERATIONS[rule])
                else:
                    yield sets, rule, _score(rule, answers, model, runs)


def _score(rule: str, answers: Answers, model: Trained, fold: Runs | RowByRow) -> Floats:
    return RULES[rule].score(answers, model.log_prior, fold)


def score_groups(
    model: Trained, rows: Floats, groups: Ints, rule: str, progress: Progress = silent
) -> Floats:
    """Log scores ``[group, class]``, where ``groups`` numbers each row's set from 0."""
    sizes = np.bincount(groups)
    scores = np.empty((len(sizes), len(model.log_prior)))
    in_order = rows[np.argsort(groups, kind="stable")]
    for sets, _, found in score_runs(model, in_order, np.cumsum(sizes) - sizes, sizes, [rule], progress):
        scores[sets] = found
    return scores


def winners(scores: Floats, luck: Floats) -> Ints:
    """The best class of each ``[set, class]``. ``luck``, uniform on [0, 1) for each set, breaks ties."""
    best: Ints = scores.argmax(axis=1)
    level = scores >= (scores[np.arange(len(best)), best] - _TIE)[:, None]
    if np.count_nonzero(level) > len(best):
        ties = level.sum(axis=1)
        tied = np.flatnonzero(ties > 1)
        best[tied] = (level[tied].cumsum(axis=1) > (luck[tied] * ties[tied])[:, None]).argmax(axis=1)
    return best
