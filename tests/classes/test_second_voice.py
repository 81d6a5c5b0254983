"""Speech is stored under a name only when it is that person's, or with a warning that it may not be."""

from itertools import pairwise, permutations

import numpy as np
import pytest
import soxr
from scipy import signal

import hnbapp
from hnbapp.audio import RATE
from hnbapp.errors import InputError
from hnbapp.speech.classes.class_file import ClassFile, encode
from hnbapp.speech.classes.enrolment import EnrolmentOutcome, enrol, from_samples
from hnbapp.speech.classes.memory_class import MemoryClass
from hnbapp.speech.classes.merging import merge_files
from hnbapp.speech.classes.recording_check import excerpt_of, frames_of
from hnbapp.speech.classes.same_voice import fitted, rows_of
from hnbapp.speech.classes.sample_class import ENROLLED
from hnbapp.speech.classes.speaker_turns import find_turns, turn_around
from tests.sound_files import clip, speech, write


def counts(path):
    return {speaker.name: len(speaker.recordings) for speaker in ClassFile.open(path).speakers()}


def on_a_dull_microphone(samples):
    return signal.lfilter([0.3], [1, -0.7], samples).astype(np.float32)


def test_most_sample_voices_are_told_apart_though_one_changes_microphone():
    """They share a studio, and nothing was fitted on them."""
    first = {voice: excerpt_of(voice, [speech(voice, 12)]) for voice in ENROLLED}
    later = {voice: excerpt_of(voice, [on_a_dull_microphone(clip(voice, 12))]) for voice in ENROLLED}
    assert not any(later[voice].is_plainly_not(first[voice]) for voice in ENROLLED)
    noticed = [later[one].is_plainly_not(first[other]) for one, other in permutations(ENROLLED, 2)]
    # Amy and Cleo sound too much alike.
    assert np.mean(noticed) >= 0.8


def test_another_persons_recording_gets_a_warning_and_ones_own_does_not(cli, tmp_path):
    def enrolled(name, samples):
        return cli("enroll", tmp_path / "c.hnb", "Amy", write(tmp_path / name, samples))

    enrolled("first.flac", speech("amy", 14))
    assert enrolled("second.flac", clip("amy", 6)).err == ""
    done = enrolled("third.flac", clip("bob", 6))
    assert done.status == 0
    assert "Amy: “third.flac” sounds like a different person from “first.flac”." in done.err


def test_a_telephone_is_not_taken_for_another_person():
    speakers = hnbapp.Speakers()
    speakers.enroll("Bob", speech("bob", 8), RATE)
    warnings = speakers.enroll("Bob", soxr.resample(clip("bob", 8), RATE, 8000), 8000)
    assert not [warning for warning in warnings if "different person" in warning]


def test_two_voices_in_one_recording_mostly_get_a_warning():
    noticed = []
    for first, second in pairwise(ENROLLED):
        both = np.concatenate([speech(first, 10), speech(second, 7)])
        noticed.append("seems to hold two voices" in str(hnbapp.Speakers().enroll("Ada", both, RATE)))
    assert np.mean(noticed) >= 0.75


def test_a_folder_of_speakers_is_refused_and_one_of_sessions_is_not(cli, tmp_path):
    for voice in ("amy", "cleo", "eve"):
        write(tmp_path / "people" / "zip" / voice / "a.flac", speech(voice, 6))
    for start in (0, 6):
        write(tmp_path / "sessions" / str(start) / "a.flac", speech("amy", 6, start))
    done = cli("enroll", tmp_path / "c.hnb", "all", tmp_path / "people")
    assert (done.status, (tmp_path / "c.hnb").exists()) == (2, False) and "--folder" in done.err
    with pytest.raises(InputError, match="sound like different people"):
        hnbapp.Speakers().enroll("all", sorted((tmp_path / "people" / "zip").iterdir()))
    assert cli("enroll", tmp_path / "c.hnb", "Amy", tmp_path / "sessions").status == 0


@pytest.mark.parametrize(
    "words", ["1.flac 2.flac", "1.flac", "*.flac 2.flac", "lost.WAV 2.flac", "Ada/ 2.flac"]
)
def test_a_path_is_not_taken_for_the_name(cli, tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    for name in ("1.flac", "2.flac", "Ada/3.flac"):
        write(tmp_path / name, speech("amy", 2))
    done = cli("enroll", "c.hnb", *words.split())
    assert (done.status, (tmp_path / "c.hnb").exists()) == (2, False) and "name" in done.err
    assert [cli("enroll", "c.hnb", name, "Ada").status for name in ("Ada", "AC/DC", "J.R.")] == [0, 0, 0]


def test_names_that_differ_only_in_letter_case_stay_apart_on_every_import():
    roster = MemoryClass()
    roster.add("alex", "earlier", encode(speech("bob", 2, 2)))
    incoming = [from_samples("Alex", "a", speech("amy", 2)), from_samples("alex", "b", speech("bob", 2))]
    for _ in range(2):
        enrol(roster, incoming, outcome := EnrolmentOutcome())
    labels = {speaker.name: [each.label for each in speaker.recordings] for speaker in roster.speakers()}
    assert labels == {"alex": ["earlier", "b"], "Alex (2)": ["a"]}
    assert "Alex is enrolled as Alex (2)" in outcome.notes[0]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (["amy"], ["cleo"], {"Alex": 2, "Alex (second)": 2}),
        ([], ["cleo"], {"Alex": 1, "Alex (second)": 2}),
        (["amy"], ["amy"], {"Alex": 3}),
    ],
)
def test_a_shared_recording_joins_namesakes_only_if_their_voices_agree(tmp_path, first, second, expected):
    paths = [tmp_path / "first.hnb", tmp_path / "second.hnb"]
    for path, voices, start in zip(paths, (first, second), (0, 7), strict=True):
        file = ClassFile.create(path)
        file.add("Alex", "shared", encode(clip("amy", 6)))
        for voice in voices:
            file.add("Alex", "own", encode(speech(voice, 7, start)))
    merge_files(ClassFile.create(tmp_path / "lab.hnb"), paths * 2, outcome := EnrolmentOutcome())
    assert counts(tmp_path / "lab.hnb") == expected
    assert any("They stay two speakers" in note for note in outcome.notes) == (len(expected) == 2)


def test_merging_warns_of_a_hand_in_with_two_voices_under_one_name(tmp_path):
    file = ClassFile.create(tmp_path / "alex.hnb")
    for voice in ("bob", "dan"):
        file.add("Alex", f"{voice}.wav", encode(speech(voice, 7)))
    merge_files(ClassFile.create(tmp_path / "lab.hnb"), [file.path], outcome := EnrolmentOutcome())
    assert "Alex: “dan.wav” sounds like a different person from “bob.wav”." in outcome.notes[0]


def test_a_turn_never_reaches_across_a_long_pause():
    rows = rows_of(frames_of(speech("amy", 8)))
    positions = np.arange(len(rows)) + 200 * (np.arange(len(rows)) >= 300)
    assert turn_around(299, rows, positions, fitted()).stop <= 300
    assert turn_around(300, rows, positions, fitted()).start >= 300


@pytest.mark.parametrize("frames", [1, 99, 100, 333])
@pytest.mark.parametrize("spread", [0, 1])
def test_the_turns_cover_any_rows_even_constant_ones(frames, spread):
    rows = spread * np.random.default_rng(frames).normal(size=(frames, len(fitted().whitening)))
    turns = find_turns(rows, fitted())
    assert np.concatenate([np.arange(frames)[turn] for turn in turns]).tolist() == list(range(frames))
