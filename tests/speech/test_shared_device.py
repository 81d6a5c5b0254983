"""A class that enrols and is heard through one unusual device."""

import numpy as np
import pytest
from scipy import linalg, signal

from hnbapp.audio import RATE
from hnbapp.audio.convert import resample
from hnbapp.audio.files import read_audio
from hnbapp.bayes.correlated import Cells
from hnbapp.speech.classes.sample_class import CLIPS, ENROLLED, clip_path, enrolment_path
from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.evidence.verdict import NOBODY
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.anyone import anyone_like_the_class, map_between, traits_of
from hnbapp.speech.models.constants import Population
from hnbapp.speech.models.presets import TUNED
from hnbapp.speech.models.trained import Models
from tests.speech.judging import identify

DEVICES = {
    "through 8 kHz": lambda samples: resample(resample(samples, RATE, 8000), 8000, RATE),
    "through 10 kHz": lambda samples: resample(resample(samples, RATE, 10_000), 10_000, RATE),
    "a thin line": lambda x: signal.sosfilt(
        signal.cheby1(6, 2, [450, 3000], "band", fs=RATE, output="sos"), x
    ),
}


def covariances(rng, count=2, size=4):
    roots = rng.normal(size=(count, size, 2 * size))
    return roots @ roots.mT


@pytest.mark.parametrize("device", DEVICES.values(), ids=DEVICES)
def test_strangers_are_not_named_because_they_share_the_device(device):
    members = list(ENROLLED)[:3]
    enrolments = [device(read_audio(enrolment_path(key))) for key in members]
    models = Models.quick(
        [Voice.from_samples(each, TUNED.features) for each in enrolments], TUNED
    ).with_next()
    for key in CLIPS:
        (beliefs,) = identify([device(read_audio(clip_path(key)))], models, EvidenceOptions(), None)
        assert beliefs.verdict().speaker == (members.index(key) if key in members else NOBODY), key


@pytest.mark.parametrize("seed", range(3))
def test_the_map_is_a_square_root_that_takes_one_covariance_to_the_other(seed):
    rng = np.random.default_rng(seed)
    start, end = covariances(rng), covariances(rng)
    found = map_between(start, end)
    assert found @ start @ found.mT == pytest.approx(end)
    assert found[0] == pytest.approx(linalg.sqrtm(end[0] @ np.linalg.inv(start[0])))


def test_a_device_that_shrinks_every_feature_shrinks_anyone_and_keeps_the_separation():
    rng = np.random.default_rng(0)
    within, between, axes = covariances(rng), covariances(rng), rng.normal(size=(2, 4, 3))
    people = Population(np.full(2, 0.5), np.zeros((2, 4)), within, 0 * within, axes, axes, between)
    means = rng.normal(size=(3, 2, 4))
    speakers = Cells(np.full((3, 2), 0.5), means / 3 + 7, np.array([within / 9] * 3))

    anyone = anyone_like_the_class(speakers, people, within)
    assert anyone.cells.means[0] == pytest.approx(means.mean(axis=0) / 3 + 7)
    assert anyone.cells.covariances[0] == pytest.approx((within + 4 / 3 * between) / 9)
    assert anyone.axes == pytest.approx(np.sqrt(4 / 3) * axes / 3)

    pairs = [means[i] - means[j] for i in range(3) for j in range(i)]
    distances = [
        apart[cell] @ np.linalg.solve(within[cell], apart[cell]) for apart in pairs for cell in (0, 1)
    ]
    assert traits_of(speakers, people, within, np.ones(2, bool)).separation == pytest.approx(
        np.mean(distances)
    )
