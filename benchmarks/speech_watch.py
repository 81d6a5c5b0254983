"""The default screen's headline, on step 3 with HNB+ keeping watch: python -m benchmarks.speech_watch CORPORA

Five are enrolled, and each verdict rests on 300 frames. No fit has heard these speakers, rooms or devices.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import devices, speech_devices, speech_hall
from benchmarks.classroom import Class
from benchmarks.measure import show
from benchmarks.scenes import Condition
from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.evidence.tally import Tally
from hnbapp.speech.evidence.verdict import NOBODY, SURE, Objection
from hnbapp.speech.evidence.watch import Objector
from hnbapp.speech.models.paper_models import HNB
from hnbapp.speech.models.presets import DISCOUNTED
from hnbapp.speech.models.set_model import cut_into_sets

ENROLLED = 5
_FRAMES = 300
_CLASSES = 3
_RUNS = 3
# The GMM has no say in the headline, and is slow to train.
_PRESET = replace(DISCOUNTED, models=(HNB,))


@dataclass(frozen=True)
class Trial:
    """One run of frames, kept so that it can be judged under any threshold."""

    truth: int
    verdicts: np.ndarray
    opinions: np.ndarray

    def is_withheld(self, least_support: float | None) -> bool:
        objector = Objector(one_feature=False, least_support=least_support)
        return bool(objector.review(self.verdicts, self.opinions)["objection"][-1] != Objection.NONE)

    @property
    def is_hedged(self) -> bool:
        return bool(Objector(one_feature=False).review(self.verdicts, self.opinions)["hedged"][-1])

    @property
    def leader_is_right(self) -> bool:
        return bool(self.verdicts["leader"][-1] == self.truth)


def trials(condition: Condition, seed: int) -> Iterator[Trial]:
    """Each class hears its own members, and as many strangers."""
    rng = np.random.default_rng(seed)
    for _ in range(_CLASSES):
        names = rng.permutation(list(condition.tests)).tolist()[: 2 * ENROLLED]
        members = names[:ENROLLED]
        models = Class.of(condition.voices, _PRESET, members).models
        for name in names:
            for rows in cut_into_sets(condition.tests[name], _FRAMES)[:_RUNS]:
                tally = Tally(models, EvidenceOptions())
                evidence = tally.listener.add(rows)
                assert evidence.opinions is not None
                truth = members.index(name) if name in members else NOBODY
                yield Trial(truth, tally.weigh(evidence).verdicts, evidence.opinions)


def figures(found: Sequence[Trial], least_support: float | None = None) -> dict[str, float]:
    """In per cent."""
    outcomes = defaultdict(list)
    for trial in found:
        is_withheld = trial.is_withheld(least_support)
        is_misled = not trial.leader_is_right and trial.verdicts["confidence"][-1] > SURE
        is_misnamed = is_misled and not is_withheld
        outcomes["misnamed"].append(is_misnamed)
        outcomes["wrong"].append(is_misnamed and not trial.is_hedged)
        if trial.truth == NOBODY:
            outcomes["wrong about strangers"].append(is_misnamed and not trial.is_hedged)
        if trial.leader_is_right:
            outcomes["withheld"].append(is_withheld)
            outcomes["hedged"].append(trial.is_hedged and not is_withheld)
    return {name: 100 * float(np.mean(values)) for name, values in outcomes.items()}


def in_hall(corpora: Path, setting: speech_hall.Setting) -> list[tuple[str, Trial]]:
    return [
        (each.title, trial) for each in setting.conditions(corpora) for trial in trials(each, setting.seed)
    ]


def on_device(corpora: Path, device: str) -> list[tuple[str, Trial]]:
    conditions = (speech_devices.on_device(corpora, device, *source) for source in speech_devices.SOURCES)
    return [(device, trial) for seed, each in enumerate(conditions) for trial in trials(each, seed)]


def report(found: Sequence[tuple[str, Trial]]) -> None:
    for title in dict.fromkeys(title for title, _ in found):
        own = [trial for each, trial in found if each == title]
        shares = figures(own)
        show(f"{title}: wrong name above 95 %, of {len(own)} verdicts", shares["wrong"], "%", most=3)
        show(f"{title}: the same, about strangers alone", shares["wrong about strangers"], "%")
        show(f"{title}: wrong name, counting those given as probable", shares["misnamed"], "%")
        show(f"{title}: right names given as probable", shares["hedged"], "%")
        show(
            f"{title}: right names withheld", shares["withheld"], "%", most=10 if title == "lectern" else None
        )


def main(corpora: str) -> None:
    settings = [
        speech_hall.Setting(corpus, "hall", seed)
        for corpus in speech_hall.CORPORA
        for seed in speech_hall.SEEDS
    ]
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as pool:
        parts = [
            *pool.map(partial(in_hall, Path(corpora)), settings),
            *pool.map(partial(on_device, Path(corpora)), devices.UNHEARD),
        ]
    report([each for part in parts for each in part])


if __name__ == "__main__":
    main(*sys.argv[1:])
