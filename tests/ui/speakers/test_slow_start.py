import numpy as np
import pytest

from hnbapp.audio import RATE
from hnbapp.ui.speakers.state.feed import TICK_SECONDS
from tests.ui.driver import clip, enrolment

SILENCE = np.zeros(3 * RATE, np.float32)


def bars(tab):
    return np.concatenate([trace.shares for trace in tab.state.shown.traces(100)])


def test_it_begins_at_two_frames_a_second_doubles_and_joins_the_live_end(tab):
    tab.run("listen")
    assert not tab.say(SILENCE).any()
    shown, heard = tab.say(enrolment("carlo")[: 13 * RATE]).T
    begun = np.flatnonzero(heard)[0]
    for second in (1, 3, 5):
        expected = 2 * (2**second - 1) / np.log(2)
        assert shown[begun + round(second / TICK_SECONDS)] == pytest.approx(expected, rel=0.06, abs=1.2)
    assert (np.diff(shown) >= 0).all()
    joined = np.flatnonzero(shown < heard)[-1]
    assert 6 < (joined - begun) * TICK_SECONDS < 10
    assert (shown[-1], tab.state.cursor.slowed) == (heard[-1], False)


@pytest.mark.parametrize("seconds", [1, 9])
def test_it_shows_the_real_runs_numbers_and_ends_on_the_same_ones(tab, seconds):
    speech, cursor = clip("june")[: seconds * RATE], tab.state.cursor
    tab.run("listen")
    tab.say(speech[:RATE])
    frame, early = cursor.frame, bars(tab)
    assert frame < cursor.end and tab.state.shown.aside == f"Slowed down: frame {frame} of {cursor.end}"
    tab.say_at_once(speech[RATE:])
    tab.run("listen")
    tab.loop.advance(12)
    assert not cursor.moving
    last = bars(tab)
    tab.run("slow_start", "listen")
    shown, heard = tab.say(speech).T
    assert (shown == heard).all()
    assert bars(tab) == pytest.approx(last, abs=1e-5)
    cursor.go_to(frame)
    assert bars(tab) == pytest.approx(early, abs=1e-5)


def test_one_key_catches_up_and_the_next_run_is_slowed_again(tab):
    tab.run("listen")
    tab.say(clip("cori")[: 2 * RATE])
    tab.run("catch_up")
    assert tab.state.cursor.frame == tab.state.cursor.end > 50
    tab.run("reset")
    tab.say(clip("cori")[: 2 * RATE])
    assert tab.state.cursor.frame < 12 < tab.state.cursor.end


def test_a_slow_replay_skips_the_silence_before_the_first_word(tab):
    tab.run("slow_start", "speed.0.05", "listen")
    tab.say_at_once(np.concatenate([SILENCE, clip("john")]))
    tab.run("listen", "pause")
    tab.loop.advance(1)
    assert tab.state.cursor.frame == 5


def test_a_new_run_replaces_the_one_at_which_the_cursor_was_held(tab):
    tab.hear("june")
    tab.state.cursor.go_to(300)
    tab.run("reset", "slow_start", "listen")
    tab.say_at_once(clip("carlo")[:RATE])
    assert 0 < tab.state.cursor.frame == tab.state.session.run.count < 100
