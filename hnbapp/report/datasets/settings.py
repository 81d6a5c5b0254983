"""All that a cross-validation depends on: in words, and as the flags that repeat it."""

from dataclasses import replace

from hnbapp.report.content import Cell
from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.tables.preparing.roles import Role, guess_roles
from hnbapp.tables.reading.cells import listed, quoted
from hnbapp.tables.reading.table import Table
from hnbapp.tables.reading.text import SEPARATORS
from hnbapp.tables.validation.evaluation import MOST_USUAL_REPEATS, Evaluation, Options
from hnbapp.tables.validation.folds import FOLDS, WHOLE_GROUP

_YES_NO = {True: "yes", False: "no", None: None}
_ROLE_TITLES = {
    Role.CONTINUOUS: "Continuous features",
    Role.DISCRETE: "Discrete features",
    Role.IGNORED: "Ignored",
}


def option_settings(options: Options) -> dict[str, Cell]:
    return {
        "Model": options.recipe.describe(),
        "Wrong-class rows": f"{100 * options.wrong_share:g} %",
        "Folds": FOLDS,
        "Repeats": options.repeats or f"{MOST_USUAL_REPEATS}, or fewer for a large table",
        "Seed": options.seed,
    }


def run_settings(result: Evaluation) -> dict[str, Cell]:
    data = result.data
    settings: dict[str, Cell] = {"Table": data.table.source, "Read as": data.table.form}
    settings |= {"Taken as missing": listed(list(data.table.reading.missing), 100) or "none"}
    settings |= {"Label": quoted(data.named(Role.LABEL)[0]), "Groups": data.group_source}
    settings |= {title: listed(data.named(role), 100) or "none" for role, title in _ROLE_TITLES.items()}
    return settings | option_settings(replace(result.options, repeats=result.repeats))


def differences(old: Evaluation, new: Evaluation) -> str:
    """What was changed between two runs, as a sentence."""
    before, after = run_settings(old), run_settings(new)
    changes = {
        key: (before[key], after[key])
        for key in before
        if before[key] != after[key] and key not in (*_ROLE_TITLES.values(), "Read as")
    }
    if "Table" in changes:
        changes = {key: its for key, its in changes.items() if key in option_settings(new.options)}
        changes = {"Table": (old.data.table.title, new.data.table.title)} | changes
    else:
        roles = zip(new.data.table.columns, old.data.roles, new.data.roles, strict=False)
        features = [(c.name, a, b) for c, a, b in roles if a is not b and {a, b} <= _ROLE_TITLES.keys()]
        changes |= {f"Column {quoted(name)}": (was, now) for name, was, now in features[:5]}
    if "Model" in changes:
        was, now = (str(each).split(", ") for each in changes["Model"])
        changes["Model"] = (
            ", ".join(p for p in was if p not in now),
            ", ".join(p for p in now if p not in was),
        )
    said = [f"{key}: changed from {was} to {now}." for key, (was, now) in changes.items()]
    if not changes.keys() & {"Table", "Taken as missing"} and not _same_cells(old.data.table, new.data.table):
        said.insert(0, "The table's cells have changed since the kept run.")
    return " ".join(said)


def _same_cells(old: Table, new: Table) -> bool:
    before, after = (
        [(each.name, each.decimal, each.stretches) for each in its.columns] for its in (old, new)
    )
    return before == after


def table_flags(data: Dataset) -> list[str]:
    """Every role is spelt out, so that the result repeats even if a later version guesses otherwise."""
    table, reading = data.table, data.table.reading
    guessed = guess_roles(table, {i: r for i, r in enumerate(data.roles) if r is not Role.CONTINUOUS})[0]
    forced = [
        column.name
        for column, role, guess in zip(table.columns, data.roles, guessed, strict=True)
        if role is Role.CONTINUOUS and (guess is Role.IGNORED or not column.numeric)
    ]
    rows = f"{reading.first_row or ''}-{reading.last_row or ''}"
    flags = {
        "label": data.named(Role.LABEL)[0],
        "group": next(iter(data.named(Role.GROUP)), None),
        "group-parts": data.grouping.parts or None,
        "discrete": _spell(data.named(Role.DISCRETE)),
        "continuous": _spell(forced) or None,
        "ignore": _spell(data.named(Role.IGNORED)) or None,
        "encoding": reading.encoding,
        "header": reading.header_row or _YES_NO[reading.header],
        "rows": None if rows == "-" else rows,
        "separator": SEPARATORS.get(reading.separator or ""),
        "quotes": _YES_NO[reading.quotes],
        "decimal": reading.decimal,
        "sheet": reading.sheet,
        "missing": _spell(list(reading.missing)) or None,
    }
    words = _words(**flags)
    if data.grouping.similar:
        words.append("--group-similar")
    elif not data.grouping.find:
        words.append("--no-groups")
    return words


def option_flags(options: Options) -> list[str]:
    recipe = options.recipe
    return _words(
        model=recipe.model,
        binning=recipe.binning,
        bins=recipe.bins if recipe.counts_bins else None,
        smoothing=recipe.smoothing,
        sizes=options.sizes and ",".join("group" if n == WHOLE_GROUP else str(n) for n in options.sizes),
        methods=options.rules and ",".join(options.rules),
        wrong_share=options.wrong_share or None,
        repeats=options.repeats,
        seed=options.seed,
    )


def _words(**flags: object) -> list[str]:
    # With "=", a name that starts with a dash is not taken for a flag.
    return [f"--{key.replace('_', '-')}={value}" for key, value in flags.items() if value is not None]


def _spell(names: list[str]) -> str:
    """A list, with names quoted as in CSV where they must be."""
    return ",".join(
        '"' + name.replace('"', '""') + '"' if set(name) & set(',"\n') else name for name in names
    )
