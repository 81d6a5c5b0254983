"""A cross-validation as a report, with the command that repeats it."""

from hnbapp.report.content import Cell, HeatMap, LineChart, Report, Sheet
from hnbapp.report.evaluation import (
    accuracy_chart,
    accuracy_sheet,
    class_sheet,
    confusion_map,
    describe,
    headline,
)
from hnbapp.tables.preparing.roles import Role, guess_roles
from hnbapp.tables.reading.cells import listed, shortened
from hnbapp.tables.reading.reader import Reading
from hnbapp.tables.validation.evaluation import Evaluation
from hnbapp.tables.validation.folds import FOLDS, WHOLE_GROUP


def evaluation_report(result: Evaluation, reading: Reading, notes: list[str], size: int, rule: str) -> Report:
    """``size`` and ``rule`` choose the confusion matrix; ``notes`` are those from reading the table."""
    data, options = result.data, result.options
    settings: dict[str, Cell] = {"Table": data.table.source, "Read as": data.table.form}
    for role in Role:
        if names := data.named(role):
            settings[role.capitalize()] = listed(names, most=100)
    settings |= {"Model": options.recipe.describe(), "Folds": FOLDS, "Repeats": options.repeats}
    settings |= {"Seed": options.seed, "Share of wrong-class rows": options.wrong_share}
    parts: list[str | Sheet | LineChart | HeatMap] = [
        f"{describe(data)}. {headline(result, size)}.",
        *([accuracy_chart(result)] if result.sizes != [WHOLE_GROUP] else []),
        accuracy_sheet(result),
        *notes,
        *result.notes,
        confusion_map(result, size, rule, [shortened(name, 20) for name in data.classes]),
        class_sheet(data.classes, data.class_sizes.tolist()),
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
