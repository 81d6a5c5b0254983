"""The ladder of models, and what the Speakers tab says and plays on it."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from hnbapp.audio import RATE
from hnbapp.speech.evidence.verdict import VERDICTS
from hnbapp.speech.models.presets import DISCOUNTED, PAPER, TUNED
from hnbapp.ui.speakers.state import session as session_module
from hnbapp.ui.speakers.state.ladder import STEPS
from hnbapp.ui.speakers.state.motion import Slowed
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.state.undo import UndoStack
from tests.hand_loop import HandLoop, MemoryStore
from tests.sound_files import write
from tests.ui.driver import clip, enrolment
from tests.ui.speakers.bare_tab import BareTab


@pytest.fixture
def played(monkeypatch):
    """The sounds that were started aloud."""
    sounds = []

    class Silent(session_module.Playback):
        def __init__(self, samples):
            sounds.append(samples)
            self._samples, self._position = samples, 0

        def close(self): ...

    monkeypatch.setattr(session_module, "Playback", Silent)
    return sounds


def test_a_new_user_starts_on_step_3_and_the_chosen_step_is_remembered():
    store = MemoryStore()
    first = SpeakersState(HandLoop(), store, UndoStack(), None)
    assert first.trainer.preset is DISCOUNTED
    first.trainer.set_preset(PAPER)
    assert SpeakersState(HandLoop(), store, UndoStack(), None).trainer.preset is PAPER


def test_each_step_weighs_the_same_speech_with_the_last_as_its_ghost(tab):
    state = tab.state
    tab.hear("amy")
    state.cursor.go_to(30)
    for below, step in pairwise(STEPS):
        before = state.shown.traces(100)[0].shares
        tab.run("step_up")
        traces = state.shown.traces(100)
        assert state.preset_shown is step.preset and traces[0].steps[-1] == 30
        assert traces[0].ghost.shares == pytest.approx(before) and below.name in state.session.ghost.caption
        assert len(traces) == (4 if step.number == 4 else 3)
    assert traces[-1].ghost.shares == pytest.approx(before)


def test_the_headline_is_the_tallest_bar_on_every_step(tab):
    state = tab.state
    tab.hear("stranger")
    for step in STEPS:
        tab.run(f"preset.{step.preset.key}")
        run = state.session.run
        for frame in (1, 20, 150, 600):
            state.cursor.go_to(frame)
            bars = state.shown.traces(1000)[run.methods.index(run.models.judge)].shares
            said = state.verdict_text
            if run.verdict(frame).objection:
                assert not any(name in str(said) for name in state.session.names)
                continue
            assert [*state.session.names, "someone new"][bars.argmax()].lower() in said.headline.lower()
            if run.verdict(frame).hedged:
                assert said.headline.startswith("Probably") and not said.figure
            else:
                assert abs(int(said.figure.lstrip(">").split()[0]) - 100 * bars.max()) <= 1
    doubtful = np.array([(150, 0, 0.9, 0.94, True, 0, True, False, 0, False)], VERDICTS)
    run.verdicts.kept()[149] = doubtful[0]
    state.cursor.go_to(150)
    assert (state.verdict_text.headline, state.verdict_text.figure) == ("Probably someone new", "94 %")


def test_a_broken_assumption_is_named_and_no_label_changes():
    with BareTab(TUNED) as tab:
        tab.hear("dan")
        captions = [trace.caption for trace in tab.state.shown.traces(100)]
        tab.run("noise", "shuffle")
        assert tab.state.session.ghost.caption.startswith("Noise is added and the frames are shuffled.")
        assert [trace.caption for trace in tab.state.shown.traces(100)] == captions


def test_with_volunteers_a_sample_is_their_held_out_speech(tab, played):
    state = tab.state
    tab.enrol("Ada", enrolment("june"))
    tab.enrol("Ben", enrolment("carlo"))
    tab.run("done", "slow_start")
    assert [sample.name for sample in state.samples.available()] == ["Ada", "Ben", "A stranger"]
    for place, name in enumerate(("Ada", "Ben")):
        tab.run("sample")
        state.session.hear(played[-1])
        run = state.session.run
        trained_on = {row.tobytes() for row in run.models.voices[place].rows}
        assert run.count > 500 and not trained_on & {row.tobytes() for row in run.features.kept()}
        assert state.verdict_text.headline == name and not state.can_name_speaker
    tab.run("check")
    assert state.session.run.models is state.trainer.trained.models


def test_a_recording_is_played_from_its_first_word_and_weighed_whole(tab, played, tmp_path):
    speech = clip("bob")[: 3 * RATE]
    whole = np.concatenate([np.zeros(18 * RATE, np.float32), speech])
    tab.state.play(write(tmp_path / "late.wav", whole))
    tab.loop.settle()
    assert len(played[-1]) < len(speech) + RATE
    assert tab.state.session.run.samples.end + len(played[-1]) == len(whole)


def test_a_saved_run_opens_on_its_step(tab, played, tmp_path):
    tab.hear("bob")
    tab.dialogs.save_file.return_value = tmp_path / "run.wav"
    tab.run("save_run", "preset.discounted")
    tab.state.play(tmp_path / "run.wav")
    tab.loop.settle()
    assert tab.state.preset_shown is PAPER


def test_slow_start_turned_off_in_a_pause_stays_off(tab):
    tab.run("listen")
    tab.say(clip("bob")[: 2 * RATE])
    assert isinstance(tab.state.cursor.motion, Slowed)
    tab.run("pause", "slow_start", "pause")
    assert tab.state.cursor.at_the_front


def test_the_study_goes_with_its_class(tab):
    tab.state.study.result = object()
    tab.state.editor.open_own()
    tab.loop.settle()
    assert tab.state.study.result is None


def test_a_mystery_round_draws_the_sound_has_no_stranger_and_digits_mean_the_visible_rows(app):
    app.state.session.options = replace(app.state.session.options, follow=True)
    app.run("preset.tuned")
    app.hear("amy")
    app.press("F5", "2")
    assert app.headline == "Amy", "a stray digit changes nothing"
    app.press("M", "Space", "Space")
    evidence = app.page.evidence
    assert evidence.evidence.contest.names == app.state.session.names
    app.until(lambda: app.state.cursor.frame == 3)
    app.settle()
    assert (
        evidence.released.isVisible()
        and sum(row[1] for row in evidence.released.exporter.numbers().rows) == 3
    )
    app.state.rows = [4, 0, 2]
    app.page.commands.run("guess.0")
    assert app.state.session.round.guess.speaker == 4


def test_no_menu_has_more_than_about_a_dozen_entries(app):
    app.page.toolbar.features.aboutToShow.emit()
    for menu in app.window.findChildren(type(app.page.names)):
        assert len([each for each in menu.actions() if not each.isSeparator()]) <= 13, menu.title()
