"""Fit the default k and the watch's threshold: python -m scripts.fit_discount CORPORA

It hears the same speakers, rooms and devices as scripts/fit_speech.py, and must be run after it.
benchmarks/speech_watch.py reports on the others.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from benchmarks import scenes, speech_watch
from benchmarks.scenes import Condition
from hnbapp.arrays import Floats
from hnbapp.bayes.model import log_sum
from hnbapp.speech.features.tuned import TUNED_FEATURES
from hnbapp.speech.features.units import PITCH
from hnbapp.speech.models.discount import FILE, FittedDiscount, fitted_discount
from hnbapp.speech.models.one_feature import OneHistogram
from hnbapp.speech.models.paper_models import train_naive_bayes
from hnbapp.speech.models.set_model import cut_into_sets
from scripts.fit_speech import hear

CORPORA = "one_microphone", "learners", "readers"
SEEDS = range(2)
# No k repairs another room, so k is fitted where the model's other assumptions hold.
_MATCHED = "as_recorded", "lectern", "shared_device"
_WATCHED = *scenes.IN_HALL, "shared_device"
# One second of speech. The best k grows with the set, so shorter sets come out modest.
_FRAMES = 100
_CLASSES = 6
_ROUND_DISCOUNTS = 2, 3, 5, 8, 10, 15, 20, 25, 30, 40, 50, 60, 80, 100
_SUPPORTS = np.arange(0.5, 0.96, 0.05).round(2).tolist()
# Half of the 3 % that is allowed, since speakers whom HNB+ was fitted on are easier for it.
_MOST_WRONG = 1.5


def leads(conditions: Sequence[Condition], feature: str | None) -> Iterator[Floats]:
    """For some sets of frames, each speaker's log-likelihood less the true speaker's."""
    rng = np.random.default_rng(0)
    for condition in conditions:
        for _ in range(_CLASSES):
            members = rng.permutation(list(condition.tests))[: speech_watch.ENROLLED].tolist()
            naive = train_naive_bayes([condition.voices[name] for name in members])
            model = OneHistogram(naive, TUNED_FEATURES.names.index(feature)) if feature else naive
            for truth, name in enumerate(members):
                by_frame = model.log_likelihood(condition.tests[name])
                sums = cut_into_sets(by_frame, _FRAMES).sum(axis=1)
                yield sums - sums[:, [truth]]


def best_discount(conditions: Sequence[Condition], feature: str | None) -> int:
    """The round k with the least log loss."""
    sets = np.concatenate(list(leads(conditions, feature)))
    losses = {k: float(log_sum(sets / k).mean()) for k in _ROUND_DISCOUNTS}
    print(
        f"Log loss by k, on {feature or 'all features'}:", {k: round(loss, 3) for k, loss in losses.items()}
    )
    return min(losses, key=lambda k: losses[k])


def least_support(conditions: Sequence[Condition]) -> float:
    """The lowest threshold at which the headline seldom gives a wrong name, in any condition."""
    by_title: dict[str, list[speech_watch.Trial]] = defaultdict(list)
    for seed, condition in enumerate(conditions):
        by_title[condition.title] += speech_watch.trials(condition, seed)
    for support in _SUPPORTS:
        found = {title: speech_watch.figures(trials, support) for title, trials in by_title.items()}
        worst = max(figures["misnamed"] for figures in found.values())
        withheld = found["lectern"]["withheld"]
        print(f"{support}: at worst {worst:.1f} % wrong; {withheld:.1f} % withheld at the lectern")
        if worst <= _MOST_WRONG:
            break
    return float(support)


def fit(conditions: Sequence[Condition]) -> None:
    matched = [each for each in conditions if each.title in _MATCHED]
    discounts = best_discount(matched, None), best_discount(matched, PITCH)
    # The watch's trials need the new k.
    _write(FittedDiscount(*discounts, least_support=_SUPPORTS[0]))
    _write(FittedDiscount(*discounts, least_support([each for each in conditions if each.title in _WATCHED])))


def _write(fitted: FittedDiscount) -> None:
    FILE.write_text(json.dumps(asdict(fitted), indent=1) + "\n", encoding="utf-8")
    fitted_discount.cache_clear()


def main(corpora: str) -> None:
    fit([each for corpus in CORPORA for seed in SEEDS for each in hear(Path(corpora), "tuned", corpus, seed)])


if __name__ == "__main__":
    main(*sys.argv[1:])
