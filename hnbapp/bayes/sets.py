"""Judging many sets at once. The sets are runs of neighbouring rows, and may overlap."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.bayes.learner import TableModel, pieces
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
    """For the set rules: combines rows ``start`` to ``start + size`` for each of many sets."""

    def __init__(self, starts: Ints, sizes: Ints) -> None:
        self._starts = starts
        self._sizes = sizes

    def __call__(self, operation: np.ufunc, terms: Floats) -> Floats:
        if operation is np.add and terms.min() > _LEAST_SAFE_TERM:
            # However long a run is, its sum is the difference of two running totals.
            totals = np.zeros((len(terms) + 1, *terms.shape[1:]))
            np.cumsum(terms, axis=0, out=totals[1:])
            sums = totals.take(self._starts + self._sizes, axis=0)
            sums -= totals.take(self._starts, axis=0)
            return sums
        if operation is np.logaddexp:
            # Plain sums are quicker, and exact as long as no term underflows.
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
        # A tiling holds the results for sets that lie end to end. Its key is their size and their first row.
        tilings = {(1, 0): terms}
        for size, sets, end_to_end in self._by_size:
            starts = self._starts[sets]
            if not end_to_end:
                yield sets, operation.reduce(terms.take(starts + np.arange(size)[:, None], axis=0), axis=0)
                continue
            skipped, first = divmod(int(starts[0]), size)
            if size > 1:
                tilings[size, first] = _tiling(operation, tilings, size, first)
            yield sets, tilings[size, first][skipped : skipped + len(sets)]

    @cached_property
    def _by_size(self) -> list[tuple[int, Ints, bool]]:
        """Each size, its sets, and whether they are short and lie end to end."""
        found = [(size, np.flatnonzero(self._sizes == size)) for size in np.unique(self._sizes).tolist()]
        return [
            (size, sets, size <= _LONGEST_TILE and bool((np.diff(self._starts[sets]) == size).all()))
            for size, sets in found
        ]

    def __len__(self) -> int:
        return len(self._starts)


def _tiling(operation: np.ufunc, tilings: dict[tuple[int, int], Floats], size: int, first: int) -> Floats:
    """A new tiling from the largest earlier one that fits it: sets of 10 rows are pairs of sets of 5."""
    part_size = max(each for each, start in tilings if size % each == 0 and first % each == start)
    skipped, part_start = divmod(first, part_size)
    parts = tilings[part_size, part_start][skipped:]
    parts_per_set = size // part_size
    set_count = len(parts) // parts_per_set
    members = parts[: set_count * parts_per_set].reshape(-1, parts_per_set, *parts.shape[1:])
    combined: Floats = operation(members[:, 0], members[:, 1])
    for place in range(2, parts_per_set):
        operation(combined, members[:, place], out=combined)
    return combined


class Groups:
    """For the set rules: combines the rows of each group, wherever they stand."""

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


def _local_scores(model: TableModel, probabilities: Floats, runs: Runs, operation: np.ufunc) -> Floats:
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
    model: TableModel,
    rows: Floats,
    starts: Ints,
    sizes: Ints,
    rules: Sequence[str],
    progress: Progress = silent,
) -> Iterator[tuple[Ints, str, Floats]]:
    """Yields some of the sets, a rule, and its log scores ``[set, class]``, a few megabytes at a time."""
    step = model.rows_at_once // 4 if _need_features(rules) else _SCORES_AT_ONCE // len(model.log_prior)
    step = max(step, _LEAST_PIECE_ROWS)
    is_long = sizes > step
    # Short sets that start near each other share a batch. A long set gets a batch of its own.
    batch_of_set = np.where(is_long, len(rows) + np.arange(len(starts)), starts // step)
    order = np.argsort(batch_of_set, kind="stable")
    batches = np.split(order, np.flatnonzero(np.diff(batch_of_set[order])) + 1) if len(order) else []
    for sets, batch_progress in steps(batches, progress):
        first = starts[sets].min()
        end = (starts[sets] + sizes[sets]).max()
        if is_long[sets[0]]:
            by_rule = _score_long_set(model, rows[first:end], rules, step, batch_progress)
        else:
            by_rule = _score_short_sets(
                model, rows[first:end], rules, Runs(starts[sets] - first, sizes[sets])
            )
        for rule, scores in by_rule:
            yield sets, rule, scores


def _need_features(rules: Sequence[str]) -> bool:
    return any(RULES[rule].needs_features for rule in rules)


def _score_short_sets(
    model: TableModel, rows: Floats, rules: Sequence[str], runs: Runs
) -> Iterator[tuple[str, Floats]]:
    by_feature = _need_features(rules)
    has_only_histograms = not (model.gaussian or model.aode)
    can_skip_logs = by_feature and has_only_histograms and model.naive.least_term > -_EXP_RANGE
    answers = model.answers(rows, by_feature=by_feature and not can_skip_logs)
    probabilities = model.naive.feature_likelihood(rows) if can_skip_logs else None
    for rule in rules:
        if probabilities is not None and rule in _LOCAL_OPERATIONS:
            yield rule, _local_scores(model, probabilities, runs, _LOCAL_OPERATIONS[rule])
        else:
            yield rule, RULES[rule].score(answers, model.log_prior, runs)


def _score_long_set(
    model: TableModel, rows: Floats, rules: Sequence[str], step: int, progress: Progress
) -> Iterator[tuple[str, Floats]]:
    """A set that is too long to hold at once is scored as a growing one, ``step`` rows at a time."""
    totals = {rule: RowByRow() for rule in rules}
    latest = {}
    for piece, _ in steps(pieces(len(rows), step), progress):
        answers = model.answers(rows[piece], by_feature=_need_features(rules))
        for rule in totals:
            latest[rule] = RULES[rule].score(answers, model.log_prior, totals[rule])[-1:]
    for rule in rules:
        yield rule, latest[rule]


def score_by_rule(
    model: TableModel, rows: Floats, starts: Ints, sizes: Ints, rule: str, progress: Progress = silent
) -> Floats:
    """One rule's log scores for all the sets, ``[set, class]``."""
    scores = np.empty((len(starts), len(model.log_prior)))
    for sets, _, found in score_runs(model, rows, starts, sizes, [rule], progress):
        scores[sets] = found
    return scores


def score_groups(
    model: TableModel, rows: Floats, groups: Ints, rule: str, progress: Progress = silent
) -> Floats:
    """Log scores ``[group, class]``, where ``groups`` numbers each row's set from 0."""
    sizes = np.bincount(groups)
    in_order = rows[np.argsort(groups, kind="stable")]
    return score_by_rule(model, in_order, np.cumsum(sizes) - sizes, sizes, rule, progress)


def winners(scores: Floats, tie_breakers: Floats) -> Ints:
    """The best class of each ``[set, class]``. ``tie_breakers`` holds a random number in [0, 1) for each."""
    best: Ints = scores.argmax(axis=1)
    best_scores = scores[np.arange(len(best)), best]
    is_leader = scores >= (best_scores - _TIE)[:, None]
    if np.count_nonzero(is_leader) > len(best):
        leader_counts = is_leader.sum(axis=1)
        tied = np.flatnonzero(leader_counts > 1)
        leaders_to_skip = tie_breakers[tied] * leader_counts[tied]
        best[tied] = (is_leader[tied].cumsum(axis=1) > leaders_to_skip[:, None]).argmax(axis=1)
    return best
