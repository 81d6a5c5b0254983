"""A scene captured after random use, saved and read back, gives the same state whichever came before."""

import random
from dataclasses import replace

import numpy as np
import pytest

from hnbapp.coupling.examples import EXAMPLES
from hnbapp.resources import DOCS
from hnbapp.ui.datasets.state.accuracy import PICTURES
from hnbapp.ui.lectures.state.editor import LectureEditor
from hnbapp.ui.lectures.state.tabs import TABS
from hnbapp.ui.pairwise.state.working import PARTS
from hnbapp.ui.speakers.state.ladder import STEPS
from hnbapp.ui.speakers.state.tab import LIVE_VIEWS
from tests.sound_files import clip, write
from tests.ui.lectures.bare_stage import BareStage

SCENES = 7


def use_speakers(state, rng, folder):
    session = state.session
    if not state.editor.speakers:
        state.editor.open_sample()
        yield
    sample = rng.choice(state.samples.available())
    recording = write(folder / "who.flac", clip("june", 2))
    moves = [
        lambda: session.play(sample.source, sample.read, aloud=False),
        lambda: session.play_file(recording, recording.name, aloud=False),
        lambda: state.trainer.set_preset(rng.choice(STEPS).preset),
        lambda: state.weigh_only(rng.choice([None, *state.weighable_features[-3:]])),
        lambda: session.set_prior(rng.randrange(5), rng.choice([0.001, 0.3, 0.9])),
        lambda: setattr(session, "options", replace(session.options, discount=rng.randint(1, 99))),
        lambda: setattr(session, "options", replace(session.options, rival="max", follow=rng.random() < 0.3)),
        lambda: setattr(session, "what_if", replace(session.what_if, shuffle=rng.random() < 0.5)),
        lambda: setattr(state, "display", replace(state.display, log_odds=rng.random() < 0.5, order=8)),
        lambda: state.voices.choose(overlay=rng.choice(["", "mixture", "bins"])),
        lambda: state.show(rng.choice(LIVE_VIEWS)),
    ]
    for move in [
        rng.choice(moves[:2]),
        *rng.sample(moves[2:], 3),
        lambda: state.cursor.go_to(rng.randrange(90)),
    ]:
        move()
        yield


def use_pairwise(state, rng, folder):
    matrix = state.matrix
    loads = [
        lambda: matrix.load_example(rng.choice(list(EXAMPLES))),
        lambda: state.open(DOCS / "examples/games.csv"),
    ]
    moves = [
        lambda: matrix.set_cell(0, 1, 3 if matrix.problem.counts else rng.random()),
        lambda: matrix.set_prior(1, rng.uniform(0.05, 0.9)),
        lambda: matrix.set_prior(0, 0.5, "trained"),
        lambda: matrix.rename(0, 'Zoë "the first"'),
        lambda: matrix.set_extra_methods(["price"]),
        lambda: state.working.show(rng.choice(list(PARTS)), rng.randrange(2)),
        lambda: state.set_sweeping(rng.random() < 0.5),
    ]
    for move in [
        rng.choice(loads),
        *rng.sample(moves, 3),
        lambda: state.show(rng.choice(["compare", "working"])),
    ]:
        move()
        yield


def use_plane(state, rng, folder):
    plane = state.plane
    state.show("plane")
    yield
    moves = [
        lambda: plane.toggle_vowel(rng.choice(["hid", "hod"])),
        lambda: plane.set_learner(rng.choice(["lda", "logistic"])),
        lambda: plane.set_method(rng.choice(["covariant", "price"])),
        lambda: plane.matrix.set_prior(1, rng.uniform(0.05, 0.9)),
        plane.next_layers,
    ]
    for move in rng.sample(moves, 3):
        move()
    plane.step(rng.randint(-60, 60), rng.randint(-60, 60))
    state.show(rng.choice(["plane", "plane", "compare"]))


def use_datasets(state, rng, folder):
    state.open(rng.choice(["sample:iris", str(DOCS / "examples/leaves.csv")]))
    state.source.set_options(repeats=1, seed=rng.randrange(9))
    yield
    moves = [
        lambda: state.source.set_recipe(bins=rng.randint(3, 9)),
        lambda: state.source.step_wrong_share(2),
    ]
    rng.choice(moves)()
    view = rng.choice(["accuracy", "accuracy", "draw", "theory"])
    {"accuracy": state.run, "draw": state.draw, "theory": lambda: state.show("theory")}[view]()
    yield
    state.step(1)
    state.accuracy.show_picture(rng.choice(list(PICTURES)))
    state.theory.set_distance(rng.uniform(0, 3))


def seen(tab, state):
    """What the views draw from, found without the scene."""
    if tab == "speakers":
        traces = state.shown.traces(1000)
        ghosts = [trace.ghost.title for trace in traces if trace.ghost]
        return (state.front, state.display, state.verdict_text, len(ghosts)), [
            trace.shares for trace in traces
        ]
    if tab == "pairwise" and state.view == "plane":
        plane = state.plane
        return (plane.spot, plane.finding, *plane.landmarks), [plane.matrix.comparison(plane.method).before]
    if tab == "pairwise":
        slide = state.working.slide if state.view == "working" else None
        answers = [state.matrix.comparison(method).before for method in state.matrix.methods]
        return (state.view, state.matrix.problem.names, state.matrix.focus, slide and slide.headline), answers
    if state.view == "theory":
        return (state.view, state.theory.size), [state.theory.distance]
    if state.view == "draw":
        return (state.view, state.drawing.seen, state.drawing.feature), [state.drawing.drawn.scores["hnb"]]
    shown = state.accuracy
    return (state.view, shown.picture, shown.size), [shown.result.score(shown.size, shown.rule).accuracy]


@pytest.mark.parametrize(
    ("tab", "use"),
    [
        ("speakers", use_speakers),
        ("pairwise", use_pairwise),
        ("pairwise", use_plane),
        ("datasets", use_datasets),
    ],
)
def test_a_captured_scene_comes_back_the_same_after_any_other(tab, use, stage, tmp_path):
    rng = random.Random(tab)
    editor, captured = LectureEditor(), []
    with BareStage() as own:
        for _ in range(SCENES):
            for _ in use(own.state_of(tab), rng, tmp_path):
                own.loop.settle()
            own.loop.settle()
            editor.add(tab, TABS[tab].give(own.state_of(tab)))
            captured.append(seen(tab, own.state_of(tab)))
    editor.save_to(tmp_path / "captured.toml")
    stage.open(str(tmp_path / "captured.toml"))
    for place in [*rng.sample(range(SCENES), SCENES), *rng.sample(range(SCENES), 3)]:
        stage.show(place)
        labels, numbers = seen(tab, stage.state_of(tab))
        assert labels == captured[place][0]
        for ours, theirs in zip(numbers, captured[place][1], strict=True):
            assert np.asarray(ours) == pytest.approx(np.asarray(theirs), abs=1e-4)
