"""Each caption and answer of lecture:pairs is true of what the tab holds."""

import choix
import numpy as np
import pytest

import hnbapp
from hnbapp.errors import InputError
from hnbapp.ui.state.scenes import Volunteers
from tests.sound_files import speech
from tests.ui.lectures.bare_stage import BareStage

YES, NO = "The answer is “Yes”.", "The answer is “No”."


@pytest.fixture
def still():
    with BareStage(is_still=True) as stage:
        stage.open("lecture:pairs")
        yield stage


def routes(problem):
    """Bradley-Terry's answers with the priors before and after, by choix."""

    def combined(log_odds):
        r = (1 - np.eye(len(problem))) / (1 + np.exp(-log_odds))
        return np.exp(choix.ilsr_pairwise_dense(r, max_iter=10_000))

    log_q = np.log(problem.priors)
    answers = combined(problem.logits + log_q[:, None] - log_q), combined(problem.logits) * problem.priors
    return [answer / answer.sum() for answer in answers]


def test_the_vowel_plane(still):
    plane, matrix = still.pairwise.plane, still.pairwise.plane.matrix
    still.show("One classifier for each pair")
    assert not plane.picture.patches and plane.finding[0] == "Here “heard” wins both its pairs."

    assert still.show("The pairs can contradict each other").reveal == NO
    assert (matrix.problem.logits > 0).sum(axis=1).tolist() == [1, 1, 1]
    assert plane.picture.patches and not plane.picture.regions

    best = matrix.problem.names[routes(matrix.problem)[0].argmax()]
    assert still.show("A combining method gives one answer").reveal == f"The answer is “{best}”."
    assert plane.finding[1] == f"Bradley-Terry picks “{best}”." and "strip" not in plane.landmarks

    assert still.show("The order can change the winner").reveal == YES
    before, after = (matrix.problem.names[answer.argmax()] for answer in routes(matrix.problem))
    assert before != after and "strip" in plane.landmarks and matrix.problem.priors[2] == pytest.approx(0.9)
    spot, priors = plane.spot, matrix.problem.priors

    assert still.show("The covariant method has no strip").reveal == NO
    assert plane.spot == spot and np.array_equal(matrix.problem.priors, priors)
    assert not plane.picture.regions.strips and "both orders agree" in plane.finding[0]

    caption = still.show("Bradley-Terry's two routes, at that point")
    assert still.pairwise.matrix.document.spot == spot and "miss" in still.pairwise.working.slide.headline
    assert f"One route ends at “{before}”, and the other at “{after}”" in caption.text

    still.show("What to remember")
    before, after = routes(matrix.problem)
    assert (
        len(plane.picture.plane.boundaries) == 6
        and plane.picture.patches
        and before.argmax() != after.argmax()
    )


def test_the_proof_and_its_price(still):
    state = still.pairwise
    caption = still.show("Priors cannot remove a contradiction")
    odds = np.exp(state.matrix.problem.logits)
    product = odds[0, 2] * odds[2, 1] * odds[1, 0]
    assert caption.reveal == NO and product > 10 and f"not {product:.3g}." in caption.text
    assert [np.exp(panel.log_odds).prod() for panel in state.working.slide.panels] == pytest.approx(
        [product] * 2
    )

    assert "Nobody" in still.show("Equal odds leave no choice").reveal
    cycle, bars = state.working.slide.panels
    assert np.exp(cycle.log_odds) == pytest.approx([product ** (1 / 3)] * 3)
    assert next(iter(bars.columns.values())) == pytest.approx([1 / 3] * 3)

    still.show("So only one fair method is covariant")
    slide = state.working.slide
    geometric_means = odds.prod(axis=1)[slide.colours] ** (1 / 3)
    assert next(iter(slide.panels[1].columns.values())) == pytest.approx(
        geometric_means / geometric_means.sum()
    )

    assert still.show("Having no gap has a price").reveal == NO
    assert [state.matrix.cell(*pair) for pair in ((0, 1), (0, 2), (1, 2))] == pytest.approx([0.8, 0.8, 0.999])
    assert state.matrix.finding[0] == "The covariant method picks Birch, but Bradley-Terry picks Ash."


@pytest.mark.parametrize(
    "voices", [(), ("june", "carlo"), ("allison", "john", "russian", "cori", "carlo")], ids=len
)
def test_the_voices_of_any_class(still, voices, tmp_path):
    if voices:
        speakers = hnbapp.Speakers(tmp_path / "class.hnb")
        for name in voices:
            speakers.enroll(name, speech(name, 14), 16_000)
        still.conductor.volunteers = Volunteers(tmp_path / "class.hnb", len(voices))
    names = voices[:3] or ("Amy", "Bob", "Cleo")
    matrix = still.pairwise.matrix

    caption = still.show("The same with voices")
    assert matrix.problem.names == names and f"{names[0]}'s speech" in caption.text
    assert (matrix.problem.logits[0, 1:] > 0).all() and np.ptp(matrix.problem.priors) == 0
    assert f"expect {names[1]}" in caption.question

    caption = still.show("Now we expect {class_2}")
    assert matrix.problem.priors[1] >= 0.9 - 1e-9
    before, after = routes(matrix.problem)
    gap = np.abs(before - after).sum() / 2
    assert caption.reveal == (YES if len(names) == 3 else NO) and (gap > 1e-7) == (len(names) == 3)
    said = "0" if len(names) == 2 else f"{gap:.3f}" if gap >= 0.0005 else "under 0.001"
    assert caption.text == f"Bradley-Terry's gap is {said}, and the covariant method's is 0."


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('vowels = ["had", "hid"]', "three or four"),
        ('vowels = ["had", "hid", "herd"]', "Did you mean “heard”"),
        ('point = "heed"', "the vowels are had, who'd, heard"),
        ('point = "strip"', "unequal"),
        ("f1 = 500", "both “f1” and “f2”"),
        ('method = "voting"', "choose “method”"),
        ("priors = [1, 2]", "prior"),
    ],
)
def test_a_slip_about_the_plane_is_named_before_the_lecture_starts(still, keys, message):
    with pytest.raises(InputError, match=f"Scene 1: .*{message}"):
        still.read(f'[[scene]]\ntab = "pairwise"\nview = "plane"\n{keys}')
