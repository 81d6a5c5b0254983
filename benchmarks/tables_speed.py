"""Cross-validating HNB on Letter at sizes 1 to 100, beside the same job from scikit-learn's parts.

python -m benchmarks.tables_speed CORPORA_DIR
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import CategoricalNB
from sklearn.preprocessing import KBinsDiscretizer

from benchmarks.measure import best_seconds, show
from benchmarks.tables_accuracy import load_uci
from hnbapp.arrays import Floats, Ints
from hnbapp.tables.validation.evaluation import Options, evaluate

SIZES = tuple(range(1, 101))


def with_scikit_learn(rows: Floats, labels: Ints) -> Floats:
    """Written to be quick: each row is scored once, and each class's sets are summed in one call."""
    rng = np.random.default_rng(0)
    correct, judged = np.zeros(len(SIZES)), np.zeros(len(SIZES))
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(rows, labels):
        bins = KBinsDiscretizer(10, encode="ordinal", strategy="uniform", subsample=None)
        model = CategoricalNB(min_categories=10).fit(bins.fit_transform(rows[train]), labels[train])
        likelihoods = model.predict_joint_log_proba(bins.transform(rows[test])) - model.class_log_prior_
        for label in model.classes_:
            own = rng.permutation(likelihoods[labels[test] == label])
            for place, size in enumerate(SIZES):
                count = len(own) // size
                sums = own[: count * size].reshape(count, size, own.shape[1]).sum(axis=1)
                correct[place] += np.count_nonzero((sums + model.class_log_prior_).argmax(axis=1) == label)
                judged[place] += count
    return correct / judged


def main(folder: Path) -> None:
    data = load_uci(folder, "letter")
    rows, options = np.ascontiguousarray(data.values.T), Options(sizes=SIZES, rules=("hnb",), repeats=1)
    result, peer = evaluate(data, options), with_scikit_learn(rows, data.labels)
    gap = max(abs(result.score(size, "hnb").accuracy - peer[size - 1]) for size in SIZES)
    show("Widest gap between the two curves", 100 * gap, "points", most=1)
    ours = best_seconds(lambda: evaluate(data, options), repeats=15)
    theirs = best_seconds(lambda: with_scikit_learn(rows, data.labels), repeats=15)
    show("hnbapp", 1000 * ours, "ms")
    show("StratifiedKFold, KBinsDiscretizer and CategoricalNB", 1000 * theirs, "ms")
    show("Times faster", theirs / ours, "×", least=5)
    show(
        "All six rules at the 13 usual sizes",
        1000 * best_seconds(lambda: evaluate(data, Options(repeats=1))),
        "ms",
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]) / "tables")
