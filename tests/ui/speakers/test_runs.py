"""Mystery rounds, kept and saved runs, corrections, and what Cancel leaves on the screen."""

import numpy as np
import pytest

from hnbapp import limits
from hnbapp.audio import RATE
from hnbapp.speech.classes.class_file import ClassFile
from hnbapp.speech.models.presets import PAPER, TUNED
from hnbapp.ui.speakers.state.editor import own_class_path
from hnbapp.ui.speakers.state.mystery import BATCHES
from tests.ui.driver import clip, enrolment
from tests.ui.speakers.bare_tab import BareTab


@pytest.fixture
def own_tab(tab):
    tab.enrol("Ada", enrolment("june"))
    tab.enrol("Ben", enrolment("carlo"))
    tab.run("done", "slow_start")
    return tab


def recordings(path=None):
    return {each.name: len(each.recordings) for each in ClassFile.open(path or own_class_path()).speakers()}


def test_a_mystery_speaker_stays_hidden_is_released_in_batches_and_was_not_trained_on(own_tab):
    tab, state = own_tab, own_tab.state
    tab.hear("john")
    before = state.session.run
    tab.run("mystery")
    hidden = state.session.round
    trained_on = {row.tobytes() for row in hidden.hearing.run.models.voices[hidden.speaker].rows}
    assert not trained_on & {row.tobytes() for row in hidden.hearing.run.features.kept()}
    assert len(trained_on) + hidden.hearing.run.count <= len(
        state.trainer.trained.models.voices[hidden.speaker]
    )
    for size in BATCHES[:4]:
        tab.run("release")
        tab.loop.advance(6)
        assert state.cursor.frame == state.cursor.end == size
        assert state.session.names[hidden.speaker] not in f"{state.verdict_text} {state.shown.aside}"
    assert tab.loudspeaker.call_count == 4
    assert all(
        trace.shares == pytest.approx([0.5, 0.5]) for trace in state.shown.traces(100) + state.shown.traces()
    )
    state.name_speaker(hidden.speaker)
    assert state.shown.traces(100)[0].steps[-1] == 30 and not state.can_name_speaker
    tab.run("reveal")
    assert state.verdict_text.headline == f"It was {state.session.names[hidden.speaker]}"
    assert "1 of 1 right" in state.verdict_text.detail
    tab.run("end_round")
    assert (state.session.run, state.cursor.frame) == (before, before.count)


def test_a_kept_run_is_the_ghost_of_the_next(tab):
    tab.hear("cleo")
    tab.state.cursor.go_to(7)
    kept = tab.state.shown.traces(100)[0].shares
    tab.run("keep")
    assert tab.state.shown.traces(100)[0].ghost is None
    tab.hear("bob")
    tab.state.cursor.go_to(7)
    assert tab.state.shown.traces(100)[0].ghost.shares == pytest.approx(kept)
    tab.run("drop_kept")
    assert tab.state.shown.traces(100)[0].ghost is None


def test_that_was_ada_corrects_the_verdict_and_adds_the_speech_with_undo(own_tab):
    tab = own_tab
    tab.hear("carlo")
    tab.state.name_speaker(0)
    tab.loop.settle()
    said = tab.state.verdict_text
    assert (said.headline, recordings()) == ("Ada", {"Ada": 1, "Ben": 1}) and "had said Ben" in said.detail
    tab.run("accept")
    assert (recordings(), tab.state.cursor.end) == ({"Ada": 2, "Ben": 1}, 0)
    tab.undo.undo()
    tab.loop.settle()
    assert recordings() == {"Ada": 1, "Ben": 1}


def test_a_recording_outlives_a_class_file_that_was_moved_away(own_tab, tmp_path):
    tab = own_tab
    own_class_path().rename(tmp_path / "moved.hnb")
    tab.enrol("Chen", clip("cori"))
    assert tab.state.take.at_risk
    tab.dialogs.save_file.return_value = tmp_path / "moved.hnb"
    dict(tab.state.messages.current.remedies)["Save as…"]()
    tab.loop.settle()
    assert recordings(tmp_path / "moved.hnb") == {"Ada": 1, "Ben": 1, "Chen": 1}
    assert not tab.state.take.at_risk


def test_the_window_rescues_what_is_whole_in_a_damaged_class(own_tab, tmp_path):
    tab, content = own_tab, bytearray(own_class_path().read_bytes())
    content[-len(content) // 4] ^= 1
    (tmp_path / "damaged.hnb").write_bytes(content)
    tab.state.open([tmp_path / "damaged.hnb"])
    tab.loop.settle()
    tab.dialogs.save_file.return_value = tmp_path / "rescued.hnb"
    tab.run("accept")
    assert recordings(tmp_path / "rescued.hnb") == {"Ada": 1} and "Ben" in tab.message


def test_a_display_option_drops_no_evidence_and_any_other_says_what_it_dropped(tab, monkeypatch):
    monkeypatch.setattr(limits, "HISTORY_SECONDS", 4)
    tab.run("slow_start", "listen")
    tab.say_at_once(clip("cleo"))
    run = tab.state.session.run
    tab.run("log_odds", "side_by_side")
    assert (tab.state.session.run, tab.message) == (run, "")
    tab.run("follow")
    assert "dropped the evidence" in tab.message


def test_after_cancel_what_is_shown_is_what_holds(tab):
    state = tab.state
    tab.hear("cleo")
    state.session.follow_speakers()
    state.session.jobs.cancel()
    assert not tab.commands["follow"].checked() and not state.session.run.options.follow
    state.trainer.set_preset(TUNED)
    state.trainer.jobs.cancel()
    tab.loop.settle()
    assert state.trainer.preset is state.preset_shown is PAPER
    state.trainer.changed.connect(lambda: tab.loop.post(state.trainer.jobs.cancel))
    state.editor.open_own()
    tab.loop.settle()
    state.editor.open_sample()
    tab.loop.settle()
    assert [trace.caption for trace in state.shown.traces(100)][-1] == "not trained"
    assert "cancelled" in tab.message


def test_a_change_of_speaker_is_noticed_and_one_key_starts_afresh():
    with BareTab(TUNED) as tab:
        tab.run("slow_start", "listen")
        tab.say(clip("bob"))
        assert tab.message == ""
        tab.say(clip("eve")[: 5 * RATE])
        assert "seems to have changed" in tab.message
        tab.run("accept")
        tab.say(clip("eve")[5 * RATE :])
        assert "Eve" in tab.state.verdict_text.headline


def test_the_running_mean_on_the_map_is_the_mean_of_the_frames_weighed(tab):
    tab.hear("dan")
    tab.state.cursor.go_to(120)
    voices, run = tab.state.voices, tab.state.session.run
    mean = voices.landed().mean(axis=0)
    assert mean == pytest.approx(
        voices.map.plane.project(run.features.between(0, 120).mean(axis=0)[None])[0], abs=1e-4
    )
    elsewhere = voices.map.centres[(run.verdict(120).leader + 1) % 5]
    assert "only a shadow" in voices.caption(np.array(elsewhere))
