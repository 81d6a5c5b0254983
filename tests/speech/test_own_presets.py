"""``hnbapp.features`` and ``hnbapp.make_preset``, against SciPy and scikit-learn used directly."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import solve_toeplitz
from sklearn.ensemble import IsolationForest, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KernelDensity
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, StandardScaler
from sklearn.svm import LinearSVC

import hnbapp
from hnbapp.audio import RATE
from tests.sound_files import clip, speech, write

# The lengths differ, so that a classifier learns unequal priors.
SECONDS = {"amy": 8, "bob": 3, "dan": 4}


def bands(samples):
    power = np.abs(np.fft.rfft(samples * np.hamming(480))[:, 1:]) ** 2
    return np.log(power.reshape(len(samples), 6, 40).sum(axis=2) + 1e-9)


@pytest.fixture(scope="module")
def speakers():
    speakers = hnbapp.Speakers()
    for name, seconds in SECONDS.items():
        speakers.enroll(name, speech(name, seconds), RATE)
    return speakers


def enrolled_rows(speakers, preset):
    speakers.identify(clip("bob", 1), RATE, preset=preset)
    return [voice.rows for voice in speakers.trained(preset).models.voices]


def by_frame(result, method):
    """The steps of the log scores, which start at the log of an equal prior."""
    return np.diff(result.log_scores[method], axis=0, prepend=np.log(1 / 3))


def test_the_papers_features_are_the_predictors_of_the_samples_at_their_times():
    sound = clip("amy", 2)
    frames = hnbapp.features(sound, RATE, preset="paper")
    assert frames.samples.shape == (len(frames), 480) and np.abs(frames.samples).max() == 1
    assert pd.DataFrame(frames.values, frames.times, frames.names).shape == (len(frames), 12)
    assert repr(frames).startswith(f"<Features of {len(frames)} speech frames")
    for index in range(0, len(frames), 20):
        start = round(frames.times[index] * RATE)
        assert np.corrcoef(frames.samples[index], sound[start : start + 480])[0, 1] > 0.9999
        windowed = frames.samples[index] * np.hamming(480)
        lags = np.correlate(windowed, windowed, "full")[479:492]
        assert frames.values[index] == pytest.approx(solve_toeplitz(lags[:-1], lags[1:]), abs=1e-3)
    with pytest.raises(hnbapp.HnbError, match="No speech"):
        hnbapp.features(np.zeros(RATE), RATE)


@pytest.mark.parametrize("features", ["paper", "tuned", bands])
def test_features_are_the_frames_that_identify_weighs(speakers, features):
    mine = hnbapp.make_preset("Mine", features=features)
    rows = enrolled_rows(speakers, mine)
    peer = make_pipeline(
        KBinsDiscretizer(10, encode="ordinal", strategy="uniform"), CategoricalNB(min_categories=10)
    )
    peer.fit(np.concatenate(rows), np.repeat(range(3), [len(own) for own in rows]))
    frames = hnbapp.features(clip("bob", 3), RATE, preset=mine)
    expected = peer[-1].predict_joint_log_proba(peer[0].transform(frames.values)) - peer[-1].class_log_prior_
    result = speakers.identify(clip("bob", 3), RATE, preset=mine)
    assert (result.speaker, result.frames, result.start) == ("bob", len(frames), frames.times[0])
    assert by_frame(result, "hnb") == pytest.approx(expected)


def test_a_function_sees_a_whole_recording_at_one_level_in_training_as_in_testing():
    def level(samples):
        samples **= 2
        energy = np.log(samples.sum(axis=1))
        return pd.DataFrame({"energy": energy, "centred": energy - energy.mean()})

    mine, quiet = hnbapp.make_preset("Mine", features=level), 0.01 * speech("amy", 22)
    frames = hnbapp.features(quiet, RATE, preset=mine)
    assert frames.names == ["energy", "centred"] and frames.times[-1] > 20
    assert frames.values == pytest.approx(level(frames.samples).to_numpy())
    alone = hnbapp.Speakers()
    alone.enroll("Amy", quiet, RATE)
    (rows,) = enrolled_rows(alone, mine)
    assert rows.mean(axis=0) == pytest.approx(frames.values.mean(axis=0), abs=0.02)


def test_densities_and_classifiers_give_their_own_likelihoods(speakers):
    models = {
        "kde": KernelDensity(),
        "scaled": make_pipeline(StandardScaler(), KernelDensity()),
        "density": GaussianMixture(1, covariance_type="diag"),
        "classifier": GaussianNB(),
    }
    mine = hnbapp.make_preset("Mine", features=bands, models=models)
    rows = enrolled_rows(speakers, mine)
    result = speakers.identify(clip("dan", 1), RATE, preset=mine)
    heard = hnbapp.features(clip("dan", 1), RATE, preset=mine).values
    assert list(result.methods) == ["hnb", "voting", *models]

    scale = StandardScaler().fit(np.concatenate(rows)).transform
    for method, change in (("kde", np.asarray), ("scaled", scale)):
        expected = [KernelDensity().fit(change(own)).score_samples(change(heard)) for own in rows]
        assert by_frame(result, method) == pytest.approx(np.transpose(expected))
    # These are one model, so once the prior is divided out, they differ only by a term for each frame.
    gaps = by_frame(result, "density") - by_frame(result, "classifier")
    assert np.ptp(gaps, axis=1).max() < 1e-3
    assert not hasattr(models["kde"], "tree_")
    assert speakers.identify(clip("dan", 1), RATE, preset=pickle.loads(pickle.dumps(mine))) == result


def test_no_frame_vetoes_a_speaker_and_an_unseeded_model_repeats(speakers):
    models = {"forest": RandomForestClassifier(3), "box": KernelDensity(kernel="tophat", bandwidth=2)}
    first, second = (
        speakers.identify(
            clip("bob", 2), RATE, preset=hnbapp.make_preset("Mine", features=bands, models=models)
        )
        for _ in range(2)
    )
    assert first == second
    assert by_frame(first, "forest").min() == pytest.approx(np.log(0.001))
    for method in models:
        assert np.isfinite(first.log_scores[method]).all()
        assert first.log_scores[method][-1].argmax() == 1


def test_a_classifier_can_stand_beside_a_single_speaker():
    alone = hnbapp.Speakers()
    alone.enroll("Bob", speech("bob", 3), RATE)
    mine = hnbapp.make_preset("Mine", features="paper", models={"line": LogisticRegression()})
    assert alone.identify(clip("bob", 1), RATE, preset=mine).methods["line"] == {"Bob": 1}


def test_the_study_tests_own_models_and_does_not_skip_a_file_for_a_functions_fault(tmp_path):
    for name in ("amy", "bob"):
        for start in (0, 4):
            write(tmp_path / name / f"{start}.wav", speech(name, 4, start))
    models = {"density": GaussianMixture(1, covariance_type="diag"), "classifier": GaussianNB()}
    rows = hnbapp.study(
        tmp_path, preset=hnbapp.make_preset("Mine", features=bands, models=models), sizes=[1, 20]
    )
    score = {(r["size"], r["method"]): r["accuracy"] for r in rows if r.get("protocol") == "consecutive"}
    assert score[1, "density"] == pytest.approx(score[1, "classifier"])
    assert score[20, "density"] > score[1, "density"] > 0.5

    answers = [bands]
    once = hnbapp.make_preset("Once", features=lambda samples: answers.pop()(samples))
    with pytest.raises(hnbapp.HnbError, match="<lambda> raised IndexError") as raised:
        hnbapp.study(tmp_path, preset=once)
    assert isinstance(raised.value.__cause__, IndexError)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (lambda samples: 1 / 0, "raised ZeroDivisionError"),
        (lambda samples: None, "returned None"),
        (lambda samples: samples.std(axis=1), r"returned the shape \(\d+,\)"),
        (lambda samples: samples[1:], "returned the shape"),
        (lambda samples: samples[:, :0], "returned the shape"),
        (lambda samples: np.fft.rfft(samples), "returned values of type complex"),
        (lambda samples: np.where(samples > 0, samples, np.nan), "returned NaN"),
        (lambda samples: samples - np.inf, "returned infinity"),
    ],
)
def test_a_faulty_function_is_named(body, words):
    def my_features(samples):
        return body(samples)

    with pytest.raises(
        hnbapp.HnbError, match=rf"function my_features {words}.* must return .*\[frame, feature\]"
    ):
        hnbapp.make_preset("Mine", features=my_features)


class Unsure(KernelDensity):
    def score_samples(self, X):
        return np.full(len(X), np.nan)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"models": {"mine": Unsure()}}, "'mine' returned NaN.*log density"),
        ({"models": {"mine": KernelDensity(bandwidth=-1)}}, "'mine' raised InvalidParameterError"),
        ({"models": {"mine": CategoricalNB()}}, "'mine' raised ValueError.*predict_proba"),
        ({"models": {"mine": KernelDensity}}, r"write KernelDensity\(\)"),
        ({"models": {"mine": LinearSVC()}}, "neither a density nor probabilities"),
        ({"models": {"mine": IsolationForest()}}, "neither a density nor probabilities"),
        ({"models": [KernelDensity()]}, "Give each model a name"),
        ({"models": {"hnb": KernelDensity()}}, "another name"),
        ({"features": "lpc"}, "paper, tuned, mfcc"),
    ],
)
def test_a_faulty_model_or_option_is_named(speakers, options, words):
    with pytest.raises(hnbapp.HnbError, match=words):
        speakers.identify(
            clip("bob", 1), RATE, preset=hnbapp.make_preset("Mine", **{"features": "paper"} | options)
        )
