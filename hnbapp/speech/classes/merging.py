"""Gathering the speakers of other classes into one."""

import itertools
from collections.abc import Sequence
from pathlib import Path

from hnbapp import limits
from hnbapp.arrays import Floats
from hnbapp.errors import Cancelled, HnbError
from hnbapp.progress import Progress, part, silent, steps
from hnbapp.speech.classes.class_file import digest, encode
from hnbapp.speech.classes.enrolment import EnrolmentOutcome, enrol, from_samples
from hnbapp.speech.classes.recording_check import compare_recordings, enrolment_warnings, excerpt_of
from hnbapp.speech.classes.rescue import open_or_salvage
from hnbapp.speech.classes.roster import GrowingRoster, Roster, Speaker, named, printable
from hnbapp.speech.classes.same_voice import fitted


def merge_files(
    target: GrowingRoster, paths: Sequence[Path], outcome: EnrolmentOutcome, progress: Progress = silent
) -> None:
    """The other files are left as they are. From a damaged one, the undamaged recordings are taken."""
    for path, step in steps(paths, part(progress, 0, 0.7)):
        try:
            source = open_or_salvage(path, outcome, part(step, 0, 0.1))
        except Cancelled:
            raise
        except HnbError as error:
            outcome.problems.append(str(error))
        else:
            merge(target, source, outcome, part(step, 0.1, 1))
    outcome.notes += enrolment_warnings(target, outcome, part(progress, 0.7, 1), compare_recordings)


def merge(
    target: GrowingRoster, source: Roster, outcome: EnrolmentOutcome, progress: Progress = silent
) -> None:
    """Two people stay apart, even if they share a name or a recording."""
    speakers = source.speakers()
    if not speakers:
        outcome.problems.append(f"{source.title} has no speakers.")
    for speaker, step in steps(speakers, progress):
        audio = {recording: source.samples(recording) for recording in speaker.recordings}
        by_digest = {digest(encode(samples)): samples for samples in audio.values()}
        name = _name_in(target, speaker.name, by_digest, source.title, outcome.notes)
        enrol(target, [from_samples(name, r.label, samples) for r, samples in audio.items()], outcome, step)


def _name_in(target: Roster, name: str, audio: dict[str, Floats], origin: str, notes: list[str]) -> str:
    """The name under which these recordings, which are given by their digests, go into the class."""
    present = target.speakers()
    digests = set(audio)
    sharing = [speaker for speaker in present if digests & speaker.digests]
    namesakes = [speaker for speaker in sharing if _names_match(speaker.name, name)]
    for speaker in namesakes:
        if digests <= speaker.digests:
            return speaker.name
    for speaker in namesakes:
        if _has_this_voice(target, speaker, audio):
            return speaker.name
    for speaker in sharing:
        if speaker.digests == digests:
            notes.append(
                f"{name} from {origin} was not added, because {speaker.name} has exactly the same recordings."
            )
            return speaker.name
    free = _free_name(present, name, origin)
    if free != name:
        notes.append(f"{name} from {origin} is now called {free}, because the class already has that name.")
    for other in sharing:
        label = next(recording.label for recording in other.recordings if recording.digest in digests)
        notes.append(
            f"{free} and {other.name} both have the same recording, “{label}”. They stay two speakers. "
            "Remove it from the one who is not speaking in it."
        )
    return free


def _has_this_voice(roster: Roster, speaker: Speaker, audio: dict[str, Floats]) -> bool:
    """The recordings that both have prove nothing, as two students may hand in the same sample."""
    own = [recording for recording in speaker.recordings if recording.digest not in audio]
    known = excerpt_of(speaker.name, map(roster.samples, own or speaker.recordings))
    new = excerpt_of("", (samples for key, samples in audio.items() if key not in speaker.digests))
    log_odds = new.log_odds_against(known)
    if log_odds is None:
        # Where the voices cannot be compared, only a hand-in that repeats all of the earlier one joins it.
        return not own
    return bool(log_odds < fitted().plainly_one)


def _names_match(one: str, other: str) -> bool:
    """Whether one name begins with all the words of the other, as "Alex B." does with "Alex"."""
    return all(a == b for a, b in zip(one.casefold().split(), other.casefold().split(), strict=False))


def _free_name(present: list[Speaker], name: str, origin: str) -> str:
    """The name itself, or else the name with its file's title or a number in brackets."""
    stem = name[: limits.MAX_NAME_LENGTH - 24]
    origin = printable(origin)[:20]
    by_origin = [f"{stem} ({origin})"] if origin.casefold() not in (name.casefold(), "my class") else []
    candidates = itertools.chain([name], by_origin, (f"{stem} ({n})" for n in itertools.count(2)))
    return next(candidate for candidate in candidates if not named(present, candidate))
