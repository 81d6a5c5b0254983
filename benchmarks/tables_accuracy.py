"""Our accuracies on the paper's 15 data sets, beside the published ones.

    python -m benchmarks.tables_accuracy CORPORA_DIR [REPEATS]

CORPORA_DIR/tables holds uci/NAME.csv, uci/columns.json (the discrete columns), published.csv (the paper's
Tables II and III) and expected.csv (an independent implementation of the same protocol, over 60 seeds).
"""

import csv
import json
import sys
from pathlib import Path

import numpy as np

from benchmarks.measure import show
from hnbapp.bayes.recipe import Recipe
from hnbapp.bayes.rules import RULES
from hnbapp.tables.preparing.dataset import Dataset, prepare
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.reading.reader import read_table
from hnbapp.tables.validation.evaluation import Options, evaluate

Figures = dict[tuple[str, int, str], float]
"""Percentages by data set, set size and method."""

_OTHER_RECIPES = (
    Recipe(smoothing=0),
    Recipe(binning="frequency"),
    Recipe(binning="mdl"),
    Recipe(binning="gaussian"),
)


def load_uci(folder: Path, name: str) -> Dataset:
    discrete = json.loads((folder / "uci" / "columns.json").read_text())[name]["discrete"]
    table = read_table(folder / "uci" / f"{name}.csv")
    roles = [Role.DISCRETE if column.name in discrete else Role.CONTINUOUS for column in table.columns[:-1]]
    return prepare(table, [*roles, Role.LABEL])


def read_figures(path: Path, column: str) -> Figures:
    with path.open(newline="") as file:
        return {
            (r["dataset"], int(r["set_size"]), r["method"]): float(r[column]) for r in csv.DictReader(file)
        }


def measure(tables: dict[str, Dataset], options: Options) -> Figures:
    found: Figures = {}
    for name, data in tables.items():
        result = evaluate(data, options)
        for size in result.sizes:
            for rule in result.rules:
                found[name, size, "SNB" if size == 1 else RULES[rule].title] = (
                    100 * result.score(size, rule).accuracy
                )
    return with_means(found, list(tables))


def with_means(figures: Figures, names: list[str]) -> Figures:
    cases = {(size, method) for _, size, method in figures}
    return figures | {
        ("AVERAGE", *case): float(np.mean([figures[name, *case] for name in names])) for case in cases
    }


def _print_beside(ours: Figures, published: Figures, names: list[str], size: int) -> None:
    cases = [(size, rule.title) for rule in RULES.values()]
    if size == 2:
        cases.append((1, "SNB"))
    print(f"\nSets of {size}: ours, published and the gap (%)")
    print(" " * 11 + "".join(f"{method:>19}" for _, method in cases))
    for name in [*names, "AVERAGE"]:
        pairs = [(ours[name, *case], published[name, *case]) for case in cases]
        print(f"{name:<11}" + "".join(f"{a:7.1f}{b:6.1f}{a - b:+6.1f}" for a, b in pairs))


def main(folder: Path, repeats: int) -> None:
    names = list(json.loads((folder / "uci" / "columns.json").read_text()))
    tables = {name: load_uci(folder, name) for name in names}
    published = with_means(read_figures(folder / "published.csv", "accuracy"), names)
    expected, spread = (read_figures(folder / "expected.csv", column) for column in ("mean", "seed_sd"))
    ours = measure(tables, Options(sizes=(1, 2, 3), repeats=repeats))
    for size in (2, 3):
        _print_beside(ours, published, names, size)

    print()
    for (name, size, method), value in expected.items():
        if name == "AVERAGE":
            found = ours[name, size, method]
            show(
                f"{method}, sets of {size}: {found:.2f} against the expected {value}",
                abs(found - value),
                "points",
                most=0.6,
            )
    worst = max(expected, key=lambda key: abs(ours[key] - expected[key]) / spread[key])
    show(f"Widest gap in any cell {worst}", abs(ours[worst] - expected[worst]) / spread[worst], "SD", most=3)

    aode = measure(tables, Options(Recipe.of("aode"), (2, 3), ("hnb",), repeats))
    print(f"\n{'AODE':<11}{'2 rows':>8}{'gain':>6}{'3 rows':>8}{'gain':>6}   (over the published HNB)")
    for name in [*names, "AVERAGE"]:
        pairs = [(aode[name, size, "HNB"], published[name, size, "HNB"]) for size in (2, 3)]
        print(f"{name:<11}" + "".join(f"{a:8.1f}{a - b:+6.1f}" for a, b in pairs))
    for size, target in ((2, 91.5), (3, 94.1)):
        show(f"AODE, sets of {size}", aode["AVERAGE", size, "HNB"], "%", least=target)
    for recipe in _OTHER_RECIPES:
        other = measure(tables, Options(recipe, (2, 3), ("hnb",), repeats))
        for size in (2, 3):
            show(f"{recipe.describe()}, sets of {size}", other["AVERAGE", size, "HNB"], "%")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]) / "tables", int(sys.argv[2]) if len(sys.argv) > 2 else 10)
