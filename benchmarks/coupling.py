"""The combining methods' speed beside choix, and their accuracy under noise and on vowels.

python -m benchmarks.coupling [CORPORA_DIR]
"""

import csv
import sys
from functools import partial
from pathlib import Path

import choix
import numpy as np

from benchmarks.measure import best_seconds, show
from hnbapp import couple
from hnbapp.arrays import Floats, Ints
from hnbapp.coupling.logits import clipped, differences, mirrored, normalised, probabilities
from hnbapp.coupling.methods import METHODS, compare, winner_differs
from hnbapp.coupling.simulation import Experiment, simulate
from hnbapp.coupling.vowels import held_out_vowels, logits_by_speaker

_SHOWN = ("covariant", "covariant_robust", "bradley_terry", "wu_lin_weng_2")


def _unchecked(method: str, logits: Floats) -> Floats:
    return normalised(METHODS[method].scores(logits))


def speed() -> None:
    random = np.random.default_rng(0)
    logits = mirrored(differences(random.normal(size=(10_000, 10))) + random.normal(size=(10_000, 10, 10)))
    wins = probabilities(logits) * (1 - np.eye(10))
    theirs: list[Floats] = []
    peer = best_seconds(lambda: theirs.extend(map(choix.ilsr_pairwise_dense, wins)), repeats=1)
    show("choix, 10,000 matrices of 10 classes", peer * 1000, "ms")
    for method, target in (("bradley_terry", 30), ("covariant", 1000)):
        ours = best_seconds(partial(couple, logits, method=method, logits=True))
        show(f"couple(), {method}", ours * 1000, "ms")
        show(f"couple(), {method}, against choix", peer / ours, "times", least=target)
        bare = best_seconds(partial(_unchecked, method, logits))
        show(f"{method} without the input checks, against choix", peer / bare, "times", least=target)
    difference = _unchecked("bradley_terry", logits) - normalised(np.array(theirs))
    show("largest difference from choix", float(np.abs(difference).max()), "")


def noise() -> None:
    for kind, level in (("r", 0.1), ("logit", 1.0)):
        outcome = simulate(Experiment(noise=kind, trials=20_000, seed=7), methods=_SHOWN, levels=[level])
        for method in _SHOWN:
            target = 70 if (kind, method) == ("r", "covariant_robust") else None
            accuracy = 100 * outcome.accuracy[method].mean[0]
            show(f"noise of {level:g} on {kind}: {method} finds the winner", accuracy, "%", least=target)
        show(f"noise of {level:g} on {kind}: robust mean gap", outcome.gap["covariant_robust"].mean[0], "")


def vowels(title: str, logits: Floats, truth: Ints) -> None:
    log_q = np.log(np.random.default_rng(0).dirichlet(np.ones(logits.shape[-1]), len(logits)))
    for clip in (None, 1e-3):
        for method in _SHOWN:
            plain, before, after, _ = compare(method, clipped(logits, clip), log_q)
            name = f"{title}, clip {clip}: {method}"
            show(f"{name} right", 100 * float(np.mean(plain.argmax(axis=-1) == truth)), "%")
            if method == "bradley_terry":
                show(f"{name} flips", 100 * float(winner_differs(before, after).mean()), "%")


def hillenbrand(path: Path, learner: str) -> None:
    columns = ("f0", "f1", "f2", "f3")
    with path.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if all(row[column] for column in columns)]
    truth = np.unique([row["vowel"] for row in rows], return_inverse=True)[1]
    speakers = np.unique([row["type"] + row["speaker"] for row in rows], return_inverse=True)[1]
    features = np.log([[float(row[column]) for column in columns] for row in rows])
    vowels(f"Hillenbrand, {learner}", logits_by_speaker(features, truth, speakers, learner), truth)


def main() -> None:
    speed()
    noise()
    for learner in ("logistic", "lda"):
        items = held_out_vowels(learner, "f0_to_f3")
        vowels(f"Peterson-Barney, {learner}", items.logits, items.truth)
        if len(sys.argv) > 1:
            hillenbrand(Path(sys.argv[1]) / "tables" / "vowels" / "hillenbrand_1995.csv", learner)


if __name__ == "__main__":
    main()
