"""Fitted constants are used only with the features that they were fitted for."""

from dataclasses import replace

import numpy as np
import pytest

from hnbapp.cli import main
from hnbapp.speech.classes.sample_class import clip_path, enrolment_path
from hnbapp.speech.features.mfcc import MFCC_FEATURES
from hnbapp.speech.features.paper import PAPER_FEATURES
from hnbapp.speech.features.tuned import TUNED_FEATURES, tuned_features
from hnbapp.speech.models.calibrator import calibrator_for
from hnbapp.speech.models.constants import out_of_date_notes, population_for
from hnbapp.speech.models.presets import PRESETS, TUNED


def with_pitch_in_octaves(frames):
    rows = tuned_features(frames)
    rows[:, TUNED_FEATURES.names.index("pitch")] /= np.log(2)
    return rows


CHANGED = {
    "another unit": replace(TUNED_FEATURES, extract=with_pitch_in_octaves),
    "another order": replace(TUNED_FEATURES, names=TUNED_FEATURES.names[::-1]),
    "fewer copies": replace(TUNED_FEATURES, copies=lambda frames: TUNED_FEATURES.copies(frames)[:-1]),
}


@pytest.mark.parametrize("features", [TUNED_FEATURES, MFCC_FEATURES], ids=lambda features: features.key)
def test_the_constants_that_ship_are_for_the_features_that_ship(features):
    assert calibrator_for(features).temperatures
    assert out_of_date_notes(features) == []


def test_features_that_never_had_constants_need_no_note():
    assert out_of_date_notes(PAPER_FEATURES) == []


@pytest.mark.parametrize("features", CHANGED.values(), ids=CHANGED)
def test_after_a_change_of_features_no_constant_is_used(features):
    calibrator = calibrator_for(features)
    assert not calibrator.temperatures and calibrator.someone_new is None
    assert population_for(features) is None


def test_identify_says_when_the_constants_are_out_of_date(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(PRESETS, "tuned", replace(TUNED, features=CHANGED["another unit"]))
    path = str(tmp_path / "class.hnb")
    assert main(["enroll", path, "Amy", str(enrolment_path("amy"))]) == 0
    assert main(["identify", path, str(clip_path("amy")), "--json"]) == 0
    printed = capsys.readouterr()
    assert "features have changed since" in printed.err
    assert '"someone_new": null' in printed.out
