"""Other rooms and microphones: python -m benchmarks.speech_hall CORPORA

Only the speakers and the seeds that scripts/fit_speech.py leaves alone are tested. Everyone may be enrolled.
A figure is the mean of ``one_microphone`` and ``learners``. The harsher conditions are an auditorium,
resonant microphones, bare rooms with AAC or MP3, and a G.711 line.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import channels, hall, scenes
from benchmarks.classroom import Class
from benchmarks.measure import calibration_error, show
from benchmarks.scenes import Condition
from hnbapp.speech.evidence.verdict import NOBODY
from hnbapp.speech.models.presets import TUNED

CORPORA, SEEDS = ("one_microphone", "learners"), (11, 12, 13)
_UNSEEN_SEED = 14
_PLAYS = {"hall": hall.scene, "unseen": channels.unseen}
_RIGHT = {"lectern": 97, "step_back": 94, "back_row": 92, "chatter": 94, "from_home": 88, "telephone": 80}
_METHODS = "hnb_plus", "hnb", "gmm"
_MATCHED = "as_recorded", "lectern"
_CLASSES = {3: 5, 5: 3, 10: 2, 1: 4}
"""How many classes of each size are drawn."""

Results = dict[tuple[str, str], list[float]]
"""Outcomes, by condition and measure."""


@dataclass(frozen=True)
class Setting:
    corpus: str
    play: str = ""
    seed: int = 0

    def conditions(self, corpora: Path) -> list[Condition]:
        scene = scenes.recorded(corpora, self.corpus)
        if self.play:
            scene = scenes.played(self.corpus, scene, _PLAYS[self.play], self.seed)
        fitted = scenes.for_fitting(scene["enrol"])
        for part in scene.keys() - {"enrol", "enrol_hall", "enrol_home"}:
            scene[part] = {name: sound for name, sound in scene[part].items() if name not in fitted}
        return scenes.conditions(scene, TUNED.features)


def measure(corpora: Path, setting: Setting) -> Results:
    results: Results = defaultdict(list)
    for each in setting.conditions(corpora):
        title = f"unseen {each.title}" if setting.play == "unseen" else each.title
        for name, value in (*_whole_corpus(each), *_small_classes(each, setting.seed)):
            results[title, name].append(value)
    return results


def _whole_corpus(each: Condition) -> Iterator[tuple[str, float]]:
    everyone = Class.of(each.voices, TUNED)
    for name, rows in each.tests.items():
        right = defaultdict(list)
        for beliefs in everyone.runs([rows], 100):
            for method, shares in beliefs.shares().items():
                right[method].append(everyone.names[int(shares.argmax())] == name)
                yield f"everyone: {method} said", shares.max()
                yield f"everyone: {method} was", right[method][-1]
        yield from ((f"{method} right", float(np.mean(hits))) for method, hits in right.items())


def _small_classes(each: Condition, seed: int) -> Iterator[tuple[str, float]]:
    """Each class hears its own members, and as many strangers."""
    rng, tested = np.random.default_rng(seed), list(each.tests)
    for size, count in _CLASSES.items():
        for _ in range(count):
            order = rng.permutation(tested).tolist()
            members, strangers = order[: min(size, len(order) // 2)], order[-min(size, len(order) // 2) :]
            others = rng.permutation([name for name in each.voices if name not in order]).tolist()
            pupils = Class.of(each.voices, TUNED, [*members, *others][:size])
            for name in members + strangers:
                truth, who = (members.index(name), "enrolled") if name in members else (NOBODY, "strangers")
                for beliefs in pupils.runs([each.tests[name][:900]], 300):
                    verdict = beliefs.verdict()
                    if size == 1:
                        yield f"{who} sure and wrong, alone", verdict.sure and verdict.speaker != truth
                        continue
                    yield f"{who} right", verdict.speaker == truth
                    yield f"{who} sure and wrong", verdict.sure and verdict.speaker != truth
                    yield from (("sure", verdict.sure), ("new microphone", verdict.new_microphone))
                    yield from (
                        ("someone_new said", verdict.someone_new or 0),
                        ("someone_new was", truth == NOBODY),
                    )
                    for method, shares in beliefs.shares().items() if name in members else ():
                        yield from (
                            (f"{method} said", shares.max()),
                            (f"{method} was", shares.argmax() == truth),
                        )


def _report(title: str, mean: Callable[[str], float]) -> None:
    matched, aside = title in _MATCHED, title == "telephone" or title.startswith("unseen")
    show(f"{title}, everyone enrolled: hnb_plus right", mean("hnb_plus right"), "%", least=_RIGHT.get(title))
    for method in ("hnb", "gmm"):
        show(f"{title}, everyone enrolled: {method} right", mean(f"{method} right"), "%")
    show(
        f"{title}: enrolled named",
        mean("enrolled right"),
        "%",
        least=None if aside else 93 if matched else 88,
    )
    show(
        f"{title}: strangers refused",
        mean("strangers right"),
        "%",
        least=None if aside else 90 if matched else 85,
    )
    for who in ("enrolled", "strangers"):
        show(f"{title}: sure and wrong about {who}", mean(f"{who} sure and wrong"), "%", most=3)
    show(f"{title}: sure", mean("sure"), "%", least=80 if matched else None)
    show(f"{title}: unsure between a new voice and a new microphone", mean("new microphone"), "%")


def main(corpora: str) -> None:
    settings = [Setting(corpus, "hall", seed) for corpus in CORPORA for seed in SEEDS]
    settings += [Setting(corpus, "unseen", _UNSEEN_SEED) for corpus in CORPORA]
    settings += [Setting(corpus) for corpus in (*CORPORA, "readers")]
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as pool:
        found = list(pool.map(partial(measure, Path(corpora)), settings))

    def mean(title: str, name: str) -> float:
        return 100 * float(np.mean([np.mean(each[title, name]) for each in found if (title, name) in each]))

    def pooled(titles: list[str], name: str) -> np.ndarray:
        return np.concatenate([each.get((title, name), []) for each in found for title in titles])

    titles = list(dict.fromkeys(title for each in found for title, _ in each))
    for title in titles:
        _report(title, partial(mean, title))
    unseen = [title for title in titles if title.startswith("unseen")]
    ordinary = [title for title in titles if title not in unseen]
    for who in ("enrolled", "strangers"):
        wrong = 100 * float(pooled(ordinary, f"{who} sure and wrong, alone").mean())
        show(f"a class of one, all conditions: sure and wrong about {who}", wrong, "%", most=3)
    for group, some in (("all conditions", ordinary), ("all unseen conditions", unseen)):
        for name in ("someone_new", *_METHODS, *(f"everyone: {method}" for method in _METHODS)):
            error = calibration_error(pooled(some, f"{name} said"), pooled(some, f"{name} was") > 0)
            show(f"{group}: calibration error of {name}", error, "", most=0.04)


if __name__ == "__main__":
    main(*sys.argv[1:])
