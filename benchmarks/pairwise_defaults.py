"""Which method and clip give PairwiseClassifier the least log loss, on four real tables.

python -m benchmarks.pairwise_defaults CORPORA_DIR

Half of each table trains four kinds of classifier. A quarter chooses, and the last quarter checks the choice.
A wide clip hides an overconfident classifier, but lets no classifier be sure. So a default must be able to
state 99 % among letter's 26 classes.
"""

import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
from scipy.special import log_softmax
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks.coupling_tables import load
from hnbapp import PairwiseClassifier
from hnbapp.arrays import Floats, Ints
from hnbapp.coupling.logits import clipped, differences, normalised
from hnbapp.coupling.methods import METHODS

_TABLES = ("vehicle", "glass", "letter", "waveform")
_CLASSIFIERS = (LogisticRegression(), LinearDiscriminantAnalysis(), GaussianNB(), KNeighborsClassifier())
_METHODS = [key for key, method in METHODS.items() if method.gives_posterior]
_CLIPS = (0.1, 0.03, 0.01, 0.003, 0.001, 1e-4, 1e-6)
_MOST_TEST_ROWS = 800
# A small table is split several times, or luck would choose.
_SMALL_TABLE = 1000
_SPLITS = 4
_SURE = 0.99


def held_out_logits(rows: Floats, labels: Ints, seed: int) -> Iterator[tuple[Floats, Ints]]:
    """For each classifier, the test rows' ``[row, class, class]``, and which rows those are."""
    train, test = train_test_split(np.arange(len(labels)), test_size=0.5, stratify=labels, random_state=seed)
    test = test[:_MOST_TEST_ROWS]
    scaled = StandardScaler().fit(rows[train]).transform(rows)
    for inner in _CLASSIFIERS:
        model = PairwiseClassifier(inner, clip=min(_CLIPS)).fit(scaled[train], labels[train])
        logs = np.log(model.pairwise_proba(scaled[test]))
        yield logs - logs.swapaxes(1, 2), test


def log_losses(rows: Floats, labels: Ints) -> Floats:
    """``[classifier, method, clip, part]``. The table's even rows are part 0, and its odd rows part 1."""
    seeds = range(_SPLITS if len(labels) < _SMALL_TABLE else 1)
    losses = np.zeros((len(_CLASSIFIERS), len(_METHODS), len(_CLIPS), 2))
    for seed in seeds:
        for kind, (logits, test) in enumerate(held_out_logits(rows, labels, seed)):
            for (m, method), (c, clip) in product(enumerate(_METHODS), enumerate(_CLIPS)):
                logs = log_softmax(METHODS[method].scores(clipped(logits, clip)), axis=1)
                loss = -logs[np.arange(len(test)), labels[test]]
                losses[kind, m, c] += [loss[test % 2 == part].mean() / len(seeds) for part in (0, 1)]
    return losses


def surest(method: str, clip: float, classes: int) -> float:
    """The winner's probability when every pair is certain, and all agree on one order of the classes."""
    logits = clipped(differences(-100.0 * np.arange(classes)), clip)
    return float(normalised(METHODS[method].scores(logits))[0])


def print_table(corner: str, columns: list[str], rows: dict[str, Floats]) -> None:
    print(f"\n| {' | '.join([corner, *columns])} |")
    print("|---" * (len(columns) + 1) + "|")
    for title, values in rows.items():
        print(f"| {title} | {' | '.join(f'{value:.3f}' for value in values)} |")


def main(corpora: Path) -> None:
    tables = [load(corpora, name) for name in _TABLES]
    with threadpool_limits(1):
        losses = np.array([log_losses(data.values.T, data.labels) for data in tables])
    choosing = losses[..., 0].mean(axis=(0, 1))
    titles = [METHODS[key].title for key in _METHODS]
    print_table(
        "Choosing rows, by clip", [f"{clip:g}" for clip in _CLIPS], dict(zip(titles, choosing, strict=True))
    )

    checking = {
        f"{title}, {_CLIPS[c]:g}": losses[:, :, m, c, 1]
        for m, title in enumerate(titles)
        for c in sorted({int(choosing[m].argmin()), _CLIPS.index(0.001)})
    }
    by_table = {title: np.append(each.mean(axis=1), each.mean()) for title, each in checking.items()}
    print_table("Checking rows", [*map(str.capitalize, _TABLES), "Mean"], by_table)
    by_classifier = {title: each.mean(axis=0) for title, each in checking.items()}
    print_table("Checking rows", [type(inner).__name__ for inner in _CLASSIFIERS], by_classifier)

    classes = max(len(data.classes) for data in tables)
    can_be_sure = np.array([[surest(key, clip, classes) >= _SURE for clip in _CLIPS] for key in _METHODS])
    method, clip = np.unravel_index(np.where(can_be_sure, choosing, np.inf).argmin(), choosing.shape)
    default = PairwiseClassifier(None)
    print(f"\nOf those that can be sure, the best is {_METHODS[method]} with clip {_CLIPS[clip]:g}.")
    print(f"The default is {default.method} with clip {default.clip:g}.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
