"""A correction stores only the turn on the screen, and no recording is given up before its replacement."""

from unittest.mock import patch

import numpy as np
import pytest

from hnbapp.audio import RATE
from hnbapp.speech.classes.class_file import ClassFile, encode
from hnbapp.speech.signal.windowing import HOP
from hnbapp.ui.speakers.state import correction
from hnbapp.ui.speakers.state.editor import own_class_path
from tests.sound_files import clip, speech
from tests.ui.speakers.bare_tab import BareTab

TURN_SECONDS = 6


def seconds_held(path=None):
    file = ClassFile.open(path or own_class_path())
    return {s.name: [len(file.samples(each)) / RATE for each in s.recordings] for s in file.speakers()}


@pytest.fixture
def pair(tmp_path):
    file = ClassFile.create(tmp_path / "pair.hnb")
    for name in ("Amy", "Cleo"):
        file.add(name, "enrolment", encode(speech(name.lower(), 6)))
    with BareTab(opens=False) as tab, patch.object(correction, "Loudspeaker") as loudspeaker:
        tab.offer_loudspeaker = loudspeaker
        tab.state.files.open(file.path)
        tab.loop.settle()
        yield tab


@pytest.fixture
def untrained():
    with BareTab(opens=False) as tab:
        tab.state.trainer.jobs.shut_down()
        tab.enrol("Ada", speech("amy", 4))
        yield tab


def converse(tab, *voices):
    sound = np.concatenate([clip(voice, TURN_SECONDS) for voice in voices])
    tab.state.session.hear(sound)
    return sound


def go_to(tab, seconds):
    positions = tab.state.session.run.positions.kept()
    tab.state.cursor.go_to(int(np.searchsorted(positions * HOP, seconds * RATE)))


def say_who(tab, place):
    tab.state.corrections.that_was(place)
    tab.loop.settle()
    return tab.state.corrections.offer


@pytest.mark.parametrize("follow", [False, True])
def test_only_the_turn_at_the_cursor_is_offered(pair, follow):
    """The last speaker is a stranger, whom the models take for one of the other two."""
    if follow:
        pair.state.session.follow_speakers()
    converse(pair, "amy", "cleo", "eve")
    offers = []
    for turn in range(3):
        start, end = turn * TURN_SECONDS, (turn + 1) * TURN_SECONDS
        go_to(pair, (start + end) / 2)
        offer = say_who(pair, 0)
        assert start - 0.25 <= offer.start / RATE and offer.end / RATE <= end + 0.25
        offers.append(offer)
    assert np.mean([len(offer.samples) for offer in offers]) > RATE * TURN_SECONDS / 2


def test_a_turn_that_is_plainly_someone_elses_is_offered_with_a_warning(pair):
    converse(pair, "dan")
    go_to(pair, 3)
    say_who(pair, 0)
    assert "does not sound like Amy" in pair.message


def test_what_is_heard_first_is_what_is_stored(pair):
    sound = converse(pair, "amy", "cleo")
    go_to(pair, 3)
    offer = say_who(pair, 0)
    _, hear = pair.state.messages.current.remedies[1]
    pair.state.messages.clear()
    hear()
    (played,) = pair.offer_loudspeaker.call_args.args
    assert np.array_equal(played, sound[offer.start : offer.end])
    pair.run("accept")
    assert pair.offer_loudspeaker.return_value.close.called
    file = ClassFile.open(pair.state.editor.path)
    assert encode(file.samples(file.speakers()[0].recordings[1])) == encode(played)
    assert "Undo takes it out" in pair.message
    pair.undo.undo()
    assert pair.message == ""


def test_the_offer_goes_when_the_screen_shows_another_turn(pair):
    converse(pair, "amy", "cleo")
    go_to(pair, 3)
    say_who(pair, 0)
    pair.state.cursor.step(1)
    assert "Add the speech from" in pair.message
    go_to(pair, 9)
    assert (pair.message, pair.state.corrections.speaker) == ("", None)


def test_a_word_is_too_short_to_offer(pair):
    pair.state.session.hear(clip("amy", 0.9))
    assert say_who(pair, 0) is None and "too short" in pair.message


@pytest.mark.parametrize("heard", [0, 2])
def test_record_again_keeps_the_old_recording_if_the_microphone_fails(untrained, heard):
    tab = untrained
    tab.run("record_again")
    assert seconds_held() == {"Ada": [4]}
    tab.say_at_once(clip("amy", heard))
    tab.state.take.feed.stop()
    tab.loop.settle()
    assert seconds_held() == {"Ada": [4, 2] if heard else [4]}
    assert "earlier recording is kept" in tab.state.take.status


def test_record_again_replaces_in_one_step_of_undo_even_after_a_silent_take(untrained):
    tab = untrained
    for samples, expected in ((np.zeros(RATE, np.float32), [4]), (clip("amy", 3), [3])):
        tab.run("record_again")
        tab.say_at_once(samples)
        tab.run("record")
        assert seconds_held() == {"Ada": expected}
    for step, expected in ((tab.undo.undo, [4]), (tab.undo.redo, [3])):
        step()
        tab.loop.settle()
        assert seconds_held() == {"Ada": expected}


def test_a_removal_can_be_undone_after_reopening_and_in_a_copy(untrained, tmp_path):
    tab = untrained
    tab.state.editor.remove(tab.state.editor.speakers[0])
    assert "The speaker is removed" in tab.message
    tab.undo.undo()
    assert tab.message == ""
    tab.undo.redo()
    tab.run("own")
    tab.state.files.save_as(tmp_path / "copy.hnb")
    tab.loop.settle()
    tab.undo.undo()
    tab.loop.settle()
    assert (seconds_held(tmp_path / "copy.hnb"), seconds_held()) == ({"Ada": [4]}, {})
