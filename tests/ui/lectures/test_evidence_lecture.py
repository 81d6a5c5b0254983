"""Each caption and answer of lecture:evidence is true of what the tabs hold."""

import math
import re

import numpy as np
import pytest

import hnbapp
from hnbapp.speech.evidence.explain import explain_step
from hnbapp.ui.speakers.state.bayes_table import bayes_table
from hnbapp.ui.state.scenes import Volunteers
from tests.sound_files import speech
from tests.ui.lectures.bare_stage import BareStage


def numbers(text):
    return [
        float(each.replace(",", "").replace("−", "-")) for each in re.findall(r"−?\d[\d,]*(?:\.\d+)?", text)
    ]


@pytest.fixture
def still():
    with BareStage(is_still=True) as stage:
        stage.open("lecture:evidence")
        yield stage


def test_bayes_rule_by_hand(still):
    state = still.speakers
    still.show("Who is speaking?")
    assert state.session.names == ["Amy", "Eve"] and state.session.priors == pytest.approx([0.5, 0.5])
    assert "Amy" not in state.shown.aside, "it would give the answer away"

    first = still.show("Prior × likelihood")
    table = bayes_table(state.session.run, 1)
    count, frames, likelihood, product, total, belief = numbers(first.text)
    assert numbers(table.columns[1].note) == pytest.approx([230], abs=5) and "“Amy”" in first.reveal
    assert likelihood == pytest.approx((count + 1) / (frames + 10), abs=1e-3)
    assert (product, belief) == pytest.approx((likelihood / 2, product / total), abs=3e-3)

    assert numbers(still.show("The posterior is the next prior").text)[1] == belief
    third = still.show("Three weak frames add up")
    tables = [bayes_table(state.session.run, frame) for frame in (1, 2, 3)]
    ratios = [math.exp(each.columns[1].logs[0] - each.columns[1].logs[1]) for each in tables]
    assert len({each.counted.chosen for each in tables}) == 1 and 1 < max(ratios) < 2
    odds = math.prod(ratios)
    assert numbers(third.text) == pytest.approx([odds / (1 + odds)], abs=1e-3) and "0.87" in third.reveal

    doubted = still.show("The prior counts once")
    assert (
        numbers(doubted.text) == pytest.approx([odds / (19 + odds)], abs=1e-3) and "“Eve”" in doubted.reveal
    )
    overcome = still.show("Evidence overcomes the prior")
    steps = np.diff(state.session.run.frame_likelihoods.kept()[:, ::-1])
    assert numbers(overcome.text)[1] == pytest.approx(steps.sum() - math.log(19), abs=0.06)
    assert "“Amy”" in overcome.reveal and steps.min() < 0

    spectrum, envelope = numbers(still.show("A voice is more than its pitch").text)
    frame = state.cursor.frame
    assert spectrum > 5 * envelope
    *_, first_height, second_height, ratio, step = numbers(
        still.show("Twelve features, twelve histograms").text
    )
    assert state.cursor.frame == frame
    assert (ratio, step) == pytest.approx((first_height / second_height, math.log(ratio)), rel=0.02)
    assert abs(step) == pytest.approx(
        np.abs(explain_step(state.session.run, frame).contributions).max(), abs=0.01
    )


def test_votes(still):
    one_row = numbers(still.show("Why not let the frames vote?").text)
    caption = still.show("A vote forgets how sure it was")
    # The normal distribution at 1/2 and at 1/√2.
    assert (one_row, numbers(caption.text), caption.reveal) == ([69.1], [69.1, 76.0], "The answer is “69 %”.")


@pytest.mark.parametrize(
    "voices", [(), ("june", "carlo"), ("allison", "john", "russian", "cori", "carlo")], ids=len
)
def test_the_ladder_on_any_class(still, voices, tmp_path):
    state = still.speakers
    if voices:
        speakers = hnbapp.Speakers(tmp_path / "class.hnb")
        for name in voices:
            speakers.enroll(name, speech(name, 14), 16_000)
        still.conductor.volunteers = Volunteers(tmp_path / "class.hnb", len(voices))

    def leader(method=0):
        trace = state.shown.traces(1000)[method]
        return [*state.session.names, "someone new"][trace.shares.argmax()], 100 * trace.shares.max()

    def first_sure():
        trace = state.shown.traces()[0]
        beliefs = np.exp(trace.log_scores) / np.exp(trace.log_scores).sum(axis=1, keepdims=True)
        return min([*np.flatnonzero(beliefs.max(axis=1) >= 0.95), state.cursor.frame])

    clouds = still.show("What the models know")
    assert state.session.names == (list(voices) or ["Amy", "Bob", "Cleo", "Dan", "Eve"])
    assert f"Now {state.session.names[0]} says" in clouds.text
    trained_on = {row.tobytes() for row in state.session.run.models.voices[0].rows}
    assert not trained_on & {row.tobytes() for row in state.session.run.features.kept()}

    published = still.show("Step 1: as published")
    name, belief = leader()
    votes = 100 * state.shown.traces(1000)[1].shares[state.session.names.index(name)]
    assert f"HNB gives {name}" in published.text
    assert numbers(published.text)[1:] == pytest.approx([belief, votes], abs=1)

    better = still.show("Step 2: better features")
    raw_frames = first_sure()
    assert numbers(better.text) == [95, raw_frames] and "step 1" in state.session.ghost.caption
    assert ("About 3 frames" in better.reveal) == (raw_frames < math.sqrt(3 * 50))

    discounted = still.show("Step 3: a discount")
    assert (
        discounted.reveal == "The answer is “No”."
        and state.session.ghost.run.options == state.session.run.options
    )
    assert (
        numbers(discounted.text) == [state.session.run.discount, 95, first_sure()]
        and first_sure() > raw_frames
    )

    still.show("It is still Bayes' rule")
    assert (
        state.session.ghost is None and len(bayes_table(state.session.run, state.cursor.frame).columns) == 5
    )

    mistaken = still.show("Bayes' rule only ranks its hypotheses")
    name, belief = leader()
    assert f"gives {name}" in mistaken.text and state.verdict_text.headline == name
    assert ("“Yes”" in mistaken.reveal) == (first_sure() < state.cursor.frame)
    assert "tallest bar is someone new" in still.show("Step 4: one more hypothesis").text
    assert leader(-1)[0] == "someone new"
