"""A table's cross-validation and classification as charts, sheets and a report."""

import numpy as np

from hnbapp.bayes.rules import RULES
from hnbapp.report.content import Cell, HeatMap, LineChart, Report, Series, Sheet
from hnbapp.tables.cells import counted, listed, quoted
from hnbapp.tables.classification import Classification
from hnbapp.tables.dataset import Dataset
from hnbapp.tables.evaluation import Evaluation
from hnbapp.tables.folds import FOLDS, WHOLE_GROUP
from hnbapp.tables.reader import Reading
from hnbapp.tables.roles import Role, guess_roles


def size_name(size: int) -> str:
    return "whole groups" if size == WHOLE_GROUP else "single rows" if size == 1 else f"sets of {size}"


def telling_size(result: Evaluation) -> int:
    """The size to quote first: a whole group, or else three rows, as in the paper's Table III."""
    if WHOLE_GROUP in result.sizes:
        return WHOLE_GROUP
    return min(result.sizes, key=lambda size: (size == 1, abs(size - 3)))


def headline(result: Evaluation, size: int) -> str:
    """The finding in one line."""
    shown = [rule for rule in result.rules if rule in ("hnb", "voting")] or result.rules[:1]
    found = ", ".join(
        f"{RULES[rule].title} {100 * result.score(size, rule).accuracy:.1f} %" for rule in shown
    )
    if 1 not in result.sizes:
        return f"{size_name(size).capitalize()}: {found}"
    single = f"One row: {100 * result.score(1, shown[0]).accuracy:.1f} %"
    return single if size == 1 else f"{single}.  {size_name(size).capitalize()}: {found}"


def describe(data: Dataset) -> str:
    return (
        f"{counted(len(data.labels), 'row')}, {counted(len(data.features), 'feature')}, "
        f"{counted(len(data.classes), 'class')} in {quoted(data.named(Role.LABEL)[0])}"
    )


def accuracy_chart(result: Evaluation, rules: list[str] | None = None) -> LineChart:
    """The paper's Figures 2 to 4. A size that only one class can fill compares nothing, and is left out."""
    sizes = [size for size in result.sizes if size != WHOLE_GROUP]
    sizes = [size for size in sizes if result.score(size, result.rules[0]).classes > 1] or sizes
    series = []
    for rule in result.rules if rules is None else rules:
        scores = [result.score(size, rule) for size in sizes]
        y, low, high = 100 * np.array([(s.accuracy, s.low, s.high) for s in scores]).reshape(-1, 3).T
        # Six bands would hide one another, so only the two rules that the paper plots have them.
        bands = (low, high) if rule in ("hnb", "voting") or rules is not None else (None, None)
        series.append(
            Series(RULES[rule].title, np.array(sizes, dtype=float), y, list(RULES).index(rule), *bands)
        )
    if 1 in sizes and len(sizes) > 1:
        level = np.full(2, 100 * result.score(1, result.rules[0]).accuracy)
        series.append(Series("One row", np.array([1.0, sizes[-1]]), level, 9, dashed=True))
    title = "Accuracy against set size, with 95 % intervals"
    return LineChart(title, "Set size (rows)", "Accuracy (%)", series, log_x=True)


def accuracy_sheet(result: Evaluation) -> Sheet:
    """The paper's Tables II and III, with one line for each size."""
    rows: list[list[Cell]] = []
    for size in result.sizes:
        scores = [result.score(size, rule) for rule in result.rules]
        cells = [f"{100 * score.accuracy:.1f} ± {100 * score.std:.1f}" for score in scores]
        rows.append(
            ["group" if size == WHOLE_GROUP else str(size), *cells, scores[0].sets, scores[0].classes]
        )
    model = "standard naive Bayes" if result.options.recipe.model == "naive" else "the model on single rows"
    columns = ["Size", *(RULES[rule].title for rule in result.rules), "Sets", "Classes"]
    return Sheet("Accuracy (%) ± SD between folds", columns, rows, note=f"Size 1 is {model}.")


def rules_sheet(result: Evaluation, size: int) -> Sheet:
    """One size's figures as numbers."""
    rows: list[list[Cell]] = []
    for rule in result.rules:
        score = result.score(size, rule)
        rows.append(
            [RULES[rule].title, *(100 * v for v in (score.accuracy, score.std, score.low, score.high))]
        )
    return Sheet(
        f"The rules on {size_name(size)}", ["Rule", "Accuracy (%)", "SD", "Low", "High"], rows, ".1f"
    )


def scores_sheet(result: Evaluation) -> Sheet:
    """Every figure at full precision, for saving."""
    rows: list[list[Cell]] = [
        ["group" if size == WHOLE_GROUP else size, rule, s.accuracy, s.std, s.low, s.high, s.sets, s.classes]
        for size in result.sizes
        for rule in result.rules
        for s in [result.score(size, rule)]
    ]
    return Sheet("Accuracy", ["size", "method", "accuracy", "std", "low", "high", "sets", "classes"], rows)


def confusion_map(result: Evaluation, size: int, rule: str, names: list[str] | None = None) -> HeatMap:
    title = f"Confusions: {RULES[rule].title}, {size_name(size)}"
    counts = result.confusion(size, rule).astype(float)
    return HeatMap(title, "Predicted class", "True class", names or result.data.classes, counts)


def classification_sheet(found: Classification, *, every_class: bool = True) -> Sheet:
    shares = found.posteriors.tolist() if every_class else [[]] * len(found.groups)
    rows: list[list[Cell]] = [
        ["(all rows)" if group is None else group, size, found.label(at), top, *shares[at]]
        for at, (group, size, top) in enumerate(
            zip(found.groups, found.sizes.tolist(), found.posteriors.max(axis=1).tolist(), strict=True)
        )
    ]
    classes = [f"p({name})" for name in found.classes] if every_class else []
    return Sheet("Classified sets", ["Group", "Rows", "Label", "Posterior", *classes], rows)


def evaluation_report(result: Evaluation, reading: Reading, notes: list[str], size: int, rule: str) -> Report:
    """``size`` and ``rule`` choose the confusion matrix; ``notes`` are those from reading the table."""
    data, options = result.data, result.options
    settings: dict[str, Cell] = {"Table": data.table.source, "Read as": data.table.form}
    for role in Role:
        if names := data.named(role):
            settings[role.capitalize()] = listed(names, most=100)
    settings |= {"Model": options.recipe.describe(), "Folds": FOLDS, "Repeats": options.repeats}
    settings |= {"Seed": options.seed, "Share of wrong-class rows": options.wrong_share}
    class_rows: list[list[Cell]] = [
        [n, c] for n, c in zip(data.classes, data.class_sizes.tolist(), strict=True)
    ]
    parts: list[str | Sheet | LineChart | HeatMap] = [
        f"{describe(data)}. {headline(result, size)}.",
        *([accuracy_chart(result)] if result.sizes != [WHOLE_GROUP] else []),
        accuracy_sheet(result),
        *notes,
        *result.notes,
        confusion_map(result, size, rule),
        Sheet("Classes", ["Class", "Rows"], class_rows),
    ]
    return Report(f"Classifying sets of rows: {data.table.title}", _command(result, reading), parts, settings)


def _command(result: Evaluation, reading: Reading) -> list[str]:
    """Every role is spelt out, so that the result repeats even if a later version guesses otherwise."""
    data, options, recipe = result.data, result.options, result.options.recipe
    table = data.table

    def columns(role: Role, *, only_forced: bool = False) -> str:
        places = [i for i, its in enumerate(data.roles) if its is role]
        if only_forced:
            guessed = guess_roles(table, {i: r for i, r in enumerate(data.roles) if r is not role})[0]
            places = [i for i in places if guessed[i] is Role.IGNORED or not table.columns[i].numeric]
        return ",".join(_spell(table.columns[index].name) for index in places)

    flags: dict[str, object] = {
        "label": data.named(Role.LABEL)[0],
        "group": next(iter(data.named(Role.GROUP)), None),
        "discrete": columns(Role.DISCRETE),
        "continuous": columns(Role.CONTINUOUS, only_forced=True) or None,
        "ignore": columns(Role.IGNORED) or None,
        "encoding": reading.encoding,
        "header": {True: "yes", False: "no", None: None}[reading.header],
        "decimal": reading.decimal,
        "sheet": reading.sheet,
        "model": recipe.model,
        "binning": recipe.binning,
        "bins": recipe.bins if recipe.counts_bins else None,
        "smoothing": recipe.smoothing,
        "sizes": options.sizes and ",".join("group" if n == WHOLE_GROUP else str(n) for n in options.sizes),
        "methods": options.rules and ",".join(options.rules),
        "wrong-share": options.wrong_share or None,
        "repeats": options.repeats,
        "seed": options.seed,
    }
    # With "=", a name that starts with a dash is not taken for a flag.
    return [
        "evaluate",
        table.source,
        *(f"--{key}={value}" for key, value in flags.items() if value is not None),
    ]


def _spell(name: str) -> str:
    """A name in a list, quoted as in CSV where it must be."""
    return '"' + name.replace('"', '""') + '"' if set(name) & set(',"\n') else name
