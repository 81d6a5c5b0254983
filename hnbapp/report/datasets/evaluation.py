"""A table's cross-validation as sentences, charts and sheets. No accuracy stands without its baseline."""

from dataclasses import replace

import numpy as np

from hnbapp.arrays import Ints
from hnbapp.bayes.rules import RULES
from hnbapp.plurals import counted
from hnbapp.report import palette
from hnbapp.report.content import Cell, HeatMap, LineChart, Series, Sheet
from hnbapp.report.datasets.reliability import reliability, reliability_chart
from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.reading.cells import quoted
from hnbapp.tables.validation import measures
from hnbapp.tables.validation.evaluation import Evaluation, Score
from hnbapp.tables.validation.folds import WHOLE_GROUP

_RELIABILITY_SIZES = (1, 3, 10)


def rule_colour(rule: str) -> int:
    return palette.method(list(RULES).index(rule))


def percent(share: float) -> str:
    return f"{100 * share:.1f} %"


def interval(score: Score) -> str:
    return f"{100 * score.low:.1f} to {100 * score.high:.1f}"


def size_name(size: int) -> str:
    return "whole groups" if size == WHOLE_GROUP else "single rows" if size == 1 else f"sets of {size}"


def telling_size(result: Evaluation) -> int:
    """The size to quote first: a whole group, or else three rows, as in the paper's Table III."""
    if WHOLE_GROUP in result.sizes:
        return WHOLE_GROUP
    return min(result.sizes, key=lambda size: (size == 1, abs(size - 3)))


def _leading_rules(result: Evaluation) -> list[str]:
    """HNB and voting, which the paper plots, if they were run."""
    return [rule for rule in result.rules if rule in ("hnb", "voting")] or result.rules[:1]


def describe_model(result: Evaluation) -> str:
    model = result.options.recipe.describe()
    if wrong := result.options.wrong_share:
        return f"{model}, {100 * wrong:.0f} % wrong-class rows."
    return f"{model}."


def headline(result: Evaluation, size: int, rules: list[str] | None = None) -> str:
    """The finding in one line."""
    shown = [rule for rule in dict.fromkeys(rules or ()) if rule in result.rules] or _leading_rules(result)
    first = result.score(size, shown[0])
    found = [f"{RULES[rule].title} {percent(result.score(size, rule).accuracy)}" for rule in shown]
    if size == 1:
        found = [percent(first.accuracy)]
    elif 1 in result.sizes:
        found.append(f"one row {percent(result.one_row_beside(size, shown[0]))}")
    subject = size_name(size).capitalize()
    if first.classes < len(result.data.classes):
        subject += f", in {first.classes} of the {len(result.data.classes)} classes"
    return f"{subject}: {', '.join(found)}, baseline {percent(first.baseline)}"


def verdict(result: Evaluation, size: int, rule: str, other: str | None) -> str:
    """Whether a rule clearly beats the baseline, and whether it clearly differs from another."""
    score, title = result.score(size, rule), RULES[rule].title
    if score.classes < 2:
        return "Only one class has enough rows for sets of this size, so this accuracy says nothing."
    beats = "clearly beats" if score.low > score.baseline else "does not clearly beat"
    subject = "The model" if size == 1 else title
    text = f"{subject} {beats} the baseline: its 95 % confidence interval is {interval(score)} %."
    if size == 1 or other in (None, rule):
        return text
    assert other
    gap, rival = result.compare(size, rule, other), RULES[other].title
    if not gap.differs:
        return f"{text} Its difference from {rival} could be chance."
    low, high = sorted((abs(gap.low), abs(gap.high)))
    side = "better" if gap.difference > 0 else "worse"
    return (
        f"{text} On the same sets it is {side} than {rival}, by {100 * low:.1f} to {100 * high:.1f} points."
    )


def describe(data: Dataset) -> str:
    groups = "" if data.groups is None else f" in {counted(data.group_count, 'group')}"
    return (
        f"{counted(len(data.labels), 'row')}{groups}, {counted(len(data.features), 'feature')}, "
        f"{counted(len(data.classes), 'class')} in {quoted(data.named(Role.LABEL)[0])}"
    )


def _places(result: Evaluation) -> dict[int, float]:
    """Where each size stands on the chart. A size that only one class can fill is left out."""
    sizes = [size for size in result.sizes if result.score(size, result.rules[0]).classes > 1] or result.sizes
    places = {size: float(size) for size in sizes if size != WHOLE_GROUP}
    if WHOLE_GROUP in sizes and len(places) < 2:
        sets = result.score(WHOLE_GROUP, result.rules[0]).sets / result.repeats
        places[WHOLE_GROUP] = len(result.data.labels) / sets
    return dict(sorted(places.items(), key=lambda item: item[1]))


def _curve(result: Evaluation, rule: str, *, band: bool) -> Series:
    places = _places(result)
    scores = [result.score(size, rule) for size in places]
    y, low, high = 100 * np.array([(score.accuracy, score.low, score.high) for score in scores]).T
    x = np.array(list(places.values()))
    return Series(RULES[rule].title, x, y, rule_colour(rule), *((low, high) if band else (None, None)))


def accuracy_chart(
    result: Evaluation,
    rules: list[str] | None = None,
    banded: list[str] | None = None,
    kept: Evaluation | None = None,
) -> LineChart:
    """The paper's Figures 2 to 4. Six bands would hide one another, so only ``banded`` rules have one."""
    banded = banded or _leading_rules(result)
    series = [_curve(result, rule, band=rule in banded) for rule in rules or result.rules]
    for rule in [rule for rule in banded if kept and rule in kept.rules]:
        assert kept
        series.append(
            replace(_curve(kept, rule, band=False), name=f"{RULES[rule].title}, kept run", dashed=True)
        )
    x, level = (
        series[0].x,
        100 * np.array([result.score(n, result.rules[0]).baseline for n in _places(result)]),
    )
    if len(x) == 1:
        x, level = x * [0.8, 1.25], level.repeat(2)
    series.append(Series("Baseline: the commonest class", x, level, palette.REFERENCE, dashed=True))
    title = "Accuracy against set size, with 95 % confidence intervals"
    return LineChart(title, "Set size (rows)", "Accuracy (%)", series, log_x=True)


def _size_cell(size: int) -> str:
    return "group" if size == WHOLE_GROUP else str(size)


def accuracy_sheet(result: Evaluation, *, intervals: bool = False) -> Sheet:
    """One line for each size. The paper gives the spread between folds."""
    rows: list[list[Cell]] = []
    for size in result.sizes:
        scores = [result.score(size, rule) for rule in result.rules]
        cells = [interval(s) if intervals else f"{100 * s.accuracy:.1f} ± {100 * s.std:.1f}" for s in scores]
        rows.append([_size_cell(size), *cells, scores[0].sets, scores[0].classes, 100 * scores[0].baseline])
    columns = ["Size", *(RULES[rule].title for rule in result.rules), "Sets", "Classes", "Baseline"]
    if intervals:
        counts = "sets" if result.data.groups is None else "groups"
        note = f"The intervals count the {counts} of one repeat, as further repeats bring no new rows."
        return Sheet("95 % confidence intervals (%)", columns, rows, ".1f", note)
    model = "standard naive Bayes" if result.options.recipe.model == "naive" else "the model on single rows"
    note = f"Size 1 is {model}. The baseline always names the commonest class."
    if result.repeats > 1:
        note += f" The sets of all {result.repeats} repeats are added up."
    return Sheet("Accuracy (%) ± SD between folds", columns, rows, ".1f", note)


def rules_sheet(result: Evaluation, size: int, other: str) -> Sheet:
    """Every rule at one size, each compared with ``other`` on the same sets."""
    rows: list[list[Cell]] = []
    for rule in result.rules:
        score, gap = result.score(size, rule), result.compare(size, rule, other)
        compared = [
            f"{100 * gap.difference:+z.1f} ({100 * gap.low:+z.1f} to {100 * gap.high:+z.1f})",
            "yes" if gap.differs else "no",
        ]
        figures: list[Cell] = [100 * score.accuracy, interval(score), 100 * score.balanced_accuracy]
        rows.append([RULES[rule].title, *figures, *([None, None] if rule == other else compared)])
    rows.append(["Baseline", 100 * score.baseline, None, 100 / score.classes, None, None])
    columns = [
        "Rule",
        "Accuracy",
        "Confidence interval",
        "Balanced accuracy",
        f"Minus {RULES[other].title}",
        "Clear difference",
    ]
    note = "A difference is clear when its 95 % confidence interval, in brackets, does not include 0."
    return Sheet(f"The rules on {size_name(size)} (%)", columns, rows, ".1f", note)


def recall_sheet(confusion: Ints, names: list[str], title: str, repeats: int = 1) -> Sheet:
    shares = (100 * measures.recalls(confusion)).tolist()
    sizes = np.ceil(confusion.sum(axis=1) / repeats).astype(int).tolist()
    tested = "Tested" if repeats == 1 else "Tested per repeat"
    note = (
        f"Balanced accuracy, the mean recall, is {percent(measures.balanced_accuracy(confusion))}. "
        f"Always naming one class gives {percent(1 / int(np.count_nonzero(sizes)))}."
    )
    return Sheet(
        title, ["Class", "Recall (%)", tested], list(zip(names, shares, sizes, strict=True)), ".1f", note
    )


def class_recalls(result: Evaluation, size: int, rule: str, names: list[str] | None = None) -> Sheet:
    title = f"Recall of each class: {RULES[rule].title}, {size_name(size)}"
    return recall_sheet(result.confusion(size, rule), names or result.data.classes, title, result.repeats)


def class_sheet(names: list[str], sizes: list[int]) -> Sheet:
    return Sheet("Classes", ["Class", "Rows"], list(zip(names, sizes, strict=True)))


def scores_sheet(result: Evaluation) -> Sheet:
    """Every figure at full precision, for saving."""
    keys = list(Score.__dataclass_fields__)
    rows: list[list[Cell]] = [
        ["group" if size == WHOLE_GROUP else size, rule, *vars(result.score(size, rule)).values()]
        for size in result.sizes
        for rule in result.rules
    ]
    return Sheet("Accuracy", ["size", "method", *keys], rows)


def confusion_map(result: Evaluation, size: int, rule: str, names: list[str] | None = None) -> HeatMap:
    title = f"Confusion matrix: {RULES[rule].title}, {size_name(size)}"
    if result.repeats > 1:
        title += f", mean of {result.repeats} repeats"
    counts = result.confusion(size, rule) / result.repeats
    spelling = ".1f" if result.repeats > 1 and counts.max() < 100 else ".0f"
    return HeatMap(title, "Predicted class", "True class", names or result.data.classes, counts, spelling)


def _reliability_sizes(result: Evaluation) -> list[int]:
    """A few sizes from small to large that have enough answers to show."""
    usable = [size for size, answers in result.answers.items() if len(reliability(*answers)[0])]
    wanted = {min(usable, key=lambda size: abs(size - aim)) for aim in _RELIABILITY_SIZES if usable}
    return [size for size in usable if size in wanted or size == WHOLE_GROUP]


def reliability_of_sets(result: Evaluation) -> LineChart:
    answers = {size_name(size).capitalize(): result.answers[size] for size in _reliability_sizes(result)}
    chart = reliability_chart("Reliability diagram of HNB's posteriors", answers)
    # The lines are all HNB's, so they must not borrow voting's colour.
    colours = [palette.REFERENCE, *map(palette.method, (0, 3, 2, 4))]
    return replace(
        chart, series=[replace(line, colour=c) for line, c in zip(chart.series, colours, strict=False)]
    )


def trust(result: Evaluation) -> str:
    """The reliability diagram in words."""
    if not (sizes := _reliability_sizes(result)):
        return "There are too few sets to show how far the posteriors can be trusted."
    stated, right = (percent(float(each.mean())) for each in result.answers[sizes[-1]])
    return (
        f"Where a line is below the diagonal, HNB is too sure. On {size_name(sizes[-1])} it states {stated} "
        f"on average, and {right} of its answers are right."
    )
