"""Choose AODE's defaults on eight of the paper's 15 data sets, and report on the other seven.

    python -m scripts.fit_aode CORPORA_DIR

benchmarks/tables_accuracy.py describes CORPORA_DIR. The result goes to assets/fitted/aode.json.
"""

import json
import sys
from dataclasses import asdict
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.tables_accuracy import load_uci
from hnbapp.arrays import Floats
from hnbapp.bayes.recipe import AODE_DEFAULTS_FILE, Recipe
from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.tables.validation.evaluation import Options, evaluate

CANDIDATES = [
    Recipe("aode", *setting)
    for setting in product(("width", "frequency"), (4, 5, 8, 10), (0.1, 0.3, 1.0), (0.0, 0.3))
] + [Recipe("aode", "mdl", smoothing=smoothing) for smoothing in (0.1, 0.3, 1.0)]


def accuracies(tables: list[Dataset], recipe: Recipe) -> Floats:
    """For each table, HNB's mean accuracy in % on sets of two and three rows."""
    results = (evaluate(data, Options(recipe, (2, 3), ("hnb",), repeats=10)) for data in tables)
    return np.array([50 * sum(result.score(size, "hnb").accuracy for size in (2, 3)) for result in results])


def main(folder: Path) -> None:
    tables = [load_uci(folder, path.stem) for path in sorted((folder / "uci").glob("*.csv"))]
    tuning, held_out = tables[::2], tables[1::2]
    present = Recipe.of("aode")
    scores = {recipe: accuracies(tuning, recipe) for recipe in dict.fromkeys([present, *CANDIDATES])}
    best = max(scores, key=lambda recipe: scores[recipe].mean())
    # A new default changes every user's results, so it must win by more than a standard error.
    gains = scores[best] - scores[present]
    chosen = best if gains.mean() > gains.std(ddof=1) / np.sqrt(len(gains)) else present

    print(f"{'':<76}{'tuning':>8}{'held out':>10}")
    for title, recipe in (("Best", best), ("Chosen", chosen), ("The paper's", Recipe())):
        name = f"{title}: {recipe.describe()}"
        if recipe.model == "aode":
            name += f", neighbours {recipe.blur:g}"
        print(
            f"{name:<76}{accuracies(tuning, recipe).mean():8.2f}{accuracies(held_out, recipe).mean():10.2f}"
        )
    defaults = {key: value for key, value in asdict(chosen).items() if key != "model"}
    AODE_DEFAULTS_FILE.write_text(json.dumps(defaults, indent=2) + "\n")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]) / "tables")
