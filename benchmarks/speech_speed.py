"""Training and scoring beside scikit-learn, on one thread: python -m benchmarks.speech_speed CORPORA"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import CategoricalNB
from sklearn.preprocessing import KBinsDiscretizer

from benchmarks import classroom as room
from benchmarks.child import run_hnbapp
from benchmarks.last_release import CHECKOUT, last_release
from benchmarks.measure import best_seconds, show, times_faster
from hnbapp.arrays import Floats
from hnbapp.bayes.discrete import train_equal_width
from hnbapp.bayes.mixture import COMPONENTS, Mixture, MixtureBank
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.hnb_plus import HnbPlus
from hnbapp.speech.models.presets import PAPER, TUNED
from hnbapp.speech.models.trained import Models

FRAMES, SET = 4000, 600


def peer_mixtures(classes: list[Floats], fitted: list[GaussianMixture]) -> None:
    model = {"n_components": COMPONENTS, "covariance_type": "diag", "random_state": 0}
    fitted[:] = [GaussianMixture(**model).fit(rows.astype(float)) for rows in classes]


def main(corpora: str) -> None:
    readers = room.load(Path(corpora) / "speech" / "readers")
    voices = [
        Voice.joined([Voice.from_samples(samples, PAPER.features) for samples in own])
        for own in readers.values()
    ]
    classes = [np.resize(voice.rows, (FRAMES, voice.rows.shape[1])) for voice in voices]
    rows, labels, query = np.concatenate(classes), np.repeat(range(len(classes)), FRAMES), classes[0][:SET]
    bins, peer = KBinsDiscretizer(10, encode="ordinal", strategy="uniform", subsample=None), CategoricalNB()
    mixtures: list[GaussianMixture] = []

    ours = best_seconds(lambda: train_equal_width(classes), repeats=30)
    ratio = times_faster(
        lambda: train_equal_width(classes), lambda: peer.fit(bins.fit_transform(rows), labels), repeats=3
    )
    show("HNB training", 1000 * ours, "ms")
    show("HNB training, against KBinsDiscretizer + CategoricalNB", ratio, "times", least=30)
    theirs = best_seconds(lambda: peer_mixtures(classes, mixtures), repeats=1)
    show("HNB training, against GaussianMixture", theirs / ours, "times", least=335)

    naive = train_equal_width(classes)
    ratio = times_faster(
        lambda: naive.set_log_likelihood(query),
        lambda: peer.predict_joint_log_proba(bins.transform(query)).sum(axis=0),
        repeats=100,
    )
    show("HNB on a set of 600, against KBinsDiscretizer + CategoricalNB", ratio, "times", least=15)

    bank = MixtureBank([Mixture(m.weights_, m.means_, m.covariances_) for m in mixtures])
    ours = best_seconds(lambda: bank.log_likelihood(query), repeats=50)
    theirs = best_seconds(lambda: [mixture.score_samples(query) for mixture in mixtures], repeats=20)
    show("GMM on a set of 600, against GaussianMixture", theirs / ours, "times", least=10)

    enrolled = list(room.enrol(readers).values())
    theirs = best_seconds(lambda: peer_mixtures([voice.rows for voice in enrolled], mixtures), repeats=1)
    ours = best_seconds(lambda: HnbPlus(enrolled))
    show("HNB+ training", 1000 * ours, "ms")
    show("HNB+ training, against GaussianMixture", theirs / ours, "times", least=30)
    ours = best_seconds(lambda: Models.quick(enrolled, TUNED).with_next(), repeats=2)
    show("HNB+ training with its held-out check, against GaussianMixture", theirs / ours, "times")
    identify_beside_last_release(Path(corpora).resolve() / "speech" / "readers")


def identify_beside_last_release(readers: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, last_release() as old:
        words = "identify", room.write_class(readers, Path(folder) / "class.hnb"), max(readers.glob("*/*"))
        turns = [[run_hnbapp(*words, checkout=each) for each in (CHECKOUT, old)] for _ in range(5)]
    ours, theirs = np.min([[(each.waited, each.seconds) for each in turn] for turn in turns], axis=0)
    waited, processor = ours / theirs
    show("identify with 30 speakers", ours[0], "s")
    show("identify with 30 speakers, as a share of the last release's time", waited, "", most=1.1)
    show("identify with 30 speakers, as a share of the last release's processor time", processor, "")


if __name__ == "__main__":
    main(*sys.argv[1:])
