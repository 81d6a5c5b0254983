"""PairwiseClassifier's speed beside OneVsOneClassifier, and every combining method on four real tables.

python -m benchmarks.coupling_tables CORPORA_DIR

The times are for fitting and predicting on letter: 325 pairs, 16,000 training rows and 4,000 test rows. Each
ratio is the median of 15 turns.
"""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsOneClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

from benchmarks.measure import best_seconds, show
from hnbapp import PairwiseClassifier
from hnbapp.coupling.checks import USUAL_CLIP
from hnbapp.coupling.methods import METHODS
from hnbapp.tables.pair_classifiers import held_out_table
from hnbapp.tables.pair_scoring import run_trial
from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.tables.preparing.preview import preview
from hnbapp.tables.preparing.samples import open_table

_TABLES = ("vehicle", "glass", "letter", "waveform")
_TRAINING_ROWS = 16_000
_TURNS = 15
_WIDEST_SHIFT = 20


def load(corpora: Path, name: str) -> Dataset:
    data = preview(*open_table(str(corpora / "tables" / "uci" / f"{name}.csv"))).data
    assert data
    return data


def speed(letter: Dataset) -> None:
    """The usual split: the first 16,000 rows train, and the last 4,000 test."""
    train, test = np.split(scale(letter.values.T), [_TRAINING_ROWS])
    labels = letter.labels[:_TRAINING_ROWS]
    for inner in (LogisticRegression(), LinearDiscriminantAnalysis(), GaussianNB()):
        models: list[Any] = [PairwiseClassifier(inner), OneVsOneClassifier(inner)]
        # The two take turns, so that a spell of other load cannot fall on one alone.
        times = [
            [
                [
                    best_seconds(work, repeats=1)
                    for work in (partial(m.fit, train, labels), partial(m.predict, test))
                ]
                for m in models
            ]
            for _ in range(_TURNS)
        ]
        ours, theirs = np.swapaxes(times, 0, 1)
        name, (fit, predict) = type(inner).__name__, np.median(ours / theirs, axis=0)
        both = float(np.median(ours.sum(axis=1) / theirs.sum(axis=1)))
        show(f"{name}: OneVsOneClassifier fits and predicts in", float(np.median(theirs.sum(axis=1))), "s")
        show(f"{name}: our time to fit, against it", fit, "times")
        show(f"{name}: our time to predict, against it", predict, "times")
        show(f"{name}: our time for both, against it", both, "times", most=1)


def scores(name: str, data: Dataset) -> None:
    """The shifted priors rise evenly on a log scale, from the table's commonest class to its rarest."""
    items = held_out_table(data, "logistic", repeats=1)
    rank = np.argsort(np.argsort(-items.trained, kind="stable"))
    shifted = _WIDEST_SHIFT ** (rank / rank.max())
    same, moved = (run_trial(items, p / p.sum(), items.trained, USUAL_CLIP) for p in (items.trained, shifted))
    print(f"\n| {name.capitalize()} | No shift | Shifted, no correction | Priors before | Priors after |")
    print("|---" * 5 + "|")
    for method in METHODS:
        cells = [
            f"{100 * score.accuracy[order]:.1f}"
            + (f" / {score.log_loss[order]:.3f}" if score.log_loss else "")
            for trial, order in ((same, "plain"), (moved, "plain"), (moved, "before"), (moved, "after"))
            for score in [trial.scores[method]]
        ]
        print(f"| {METHODS[method].title} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    tables = {name: load(Path(sys.argv[1]), name) for name in _TABLES}
    speed(tables["letter"])
    print("\nAccuracy (%) / log loss (nats)")
    with threadpool_limits(1):
        for name, data in tables.items():
            scores(name, data)


if __name__ == "__main__":
    main()
