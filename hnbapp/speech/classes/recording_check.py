"""Which enrolments will work badly in another room: clipped, narrow-band, echoing or too short.

Each fault has one measure, which does not depend on the recording's volume, and one threshold.
``scripts/fit_recording_check.py`` chooses the thresholds and counts the mistakes on other speakers.
"""

import itertools
import json
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.progress import Progress, silent, steps
from hnbapp.resources import ASSETS
from hnbapp.speech.classes.enrolment import ADVISED_SECONDS, EnrolmentOutcome
from hnbapp.speech.classes.roster import Recording, Roster, Speaker
from hnbapp.speech.classes.same_voice import rows_of
from hnbapp.speech.classes.second_voice import Excerpt, between_recordings, spread_over, within_recording
from hnbapp.speech.signal.frames import Frames, FrameStream
from hnbapp.speech.signal.windowing import EMPHASIS_GAIN, FRAMES_PER_SECOND, FREQUENCIES, WINDOW

ENOUGH_SECONDS = ADVISED_SECONDS / 2
THRESHOLDS_FILE = ASSETS / "fitted" / "recording_check.json"

# So that a long recording, or a speaker with many, is checked as quickly as a short one.
_MOST_SAMPLES = 60 * RATE
_EXCERPT_SAMPLES = 20 * RATE
_LEAST_FRAMES_TO_JUDGE = 2 * FRAMES_PER_SECOND
_FALL_FRAMES = 3
_ECHO_BANDS = (1200, 2200, 3400)


@dataclass(frozen=True)
class Finding:
    key: str
    """``clipped``, ``narrow``, ``echo``, ``short`` or ``voices``."""
    label: str
    sentence: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.sentence} {self.remedy}"


FAULTS = {
    finding.key: finding
    for finding in (
        Finding(
            "clipped",
            "Clipped",
            "The recording is clipped: it was too loud for the microphone, which distorts the voice.",
            "Record again further from the microphone, or lower the input volume.",
        ),
        Finding(
            "narrow",
            "Narrow band",
            "The recording has no high frequencies, like a telephone call or a Bluetooth headset.",
            "Record again with the computer's own microphone, or with a wired one.",
        ),
        Finding(
            "echo",
            "Echo",
            "The recording has a strong echo, so it may not match this voice in another room.",
            "Record again closer to the microphone, or in a room with more furniture.",
        ),
    )
}
_SEVERAL_TOO_SHORT = Finding(
    "short",
    "Too short",
    f"Each has less than {ENOUGH_SECONDS:g} s of speech, not counting pauses.",
    f"Record about {ADVISED_SECONDS} s of each.",
)


def check_speaker(roster: Roster, speaker: Speaker) -> list[Finding]:
    """What is wrong with this speaker's enrolment. Faults are looked for in the latest minute of sound."""
    latest: dict[Recording, tuple[Floats, Frames]] = {}
    for recording in reversed(speaker.recordings):
        if sum(len(samples) for samples, _ in latest.values()) < _MOST_SAMPLES:
            samples = roster.samples(recording)[:_MOST_SAMPLES]
            latest[recording] = samples, frames_of(samples)
    excerpts = _excerpts(roster, speaker, {recording: frames for recording, (_, frames) in latest.items()})
    doubt = between_recordings(excerpts) or within_recording(excerpts[-1])
    return _second_voice(doubt) + _faults(list(latest.values()))


def compare_recordings(roster: Roster, speaker: Speaker) -> list[Finding]:
    """Only whether the speaker's recordings are of one voice, which costs nothing if there is just one."""
    if len(speaker.recordings) < 2:
        return []
    return _second_voice(between_recordings(_excerpts(roster, speaker, {})))


def enrolment_warnings(
    roster: Roster,
    outcome: EnrolmentOutcome,
    progress: Progress = silent,
    check: Callable[[Roster, Speaker], list[Finding]] = check_speaker,
) -> list[str]:
    """One line for each fault of the speakers who were just enrolled, naming those who have it."""
    added = {recording for _, recording in outcome.added}
    found: dict[str, dict[str, Finding]] = {}
    for speaker, _ in steps([each for each in roster.speakers() if added & set(each.recordings)], progress):
        for finding in check(roster, speaker):
            found.setdefault(finding.key, {})[speaker.name] = finding
    lines = [f"{name}: {finding}" for name, finding in found.pop("voices", {}).items()]
    for key, by_name in found.items():
        finding = _SEVERAL_TOO_SHORT if key == "short" and len(by_name) > 1 else next(iter(by_name.values()))
        lines.append(f"{', '.join(by_name)}: {finding}")
    return lines


def excerpt_of(label: str, recordings: Iterable[Floats]) -> Excerpt:
    """The beginning of these recordings, taken as one. No more of them are read than it needs."""
    samples: Floats = np.zeros(0, np.float32)
    for each in recordings:
        samples = np.concatenate([samples, each[: _EXCERPT_SAMPLES - len(samples)]])
        if len(samples) >= _EXCERPT_SAMPLES:
            break
    return _excerpt(label, frames_of(samples))


def _excerpts(roster: Roster, speaker: Speaker, analysed: Mapping[Recording, Frames]) -> list[Excerpt]:
    return [
        _excerpt(each.label, analysed[each])
        if each in analysed
        else excerpt_of(each.label, [roster.samples(each)])
        for each in spread_over(speaker.recordings)
    ]


def _excerpt(label: str, frames: Frames) -> Excerpt:
    is_narrow = _treble_loss(frames.power / EMPHASIS_GAIN) > _thresholds()["narrow"]
    return Excerpt(label, rows_of(frames), frames.positions, is_narrow)


def _second_voice(sentence: str) -> list[Finding]:
    remedy = (
        "A voice can also sound different on another day. If it is someone else, undo this enrolment, or "
        "remove the speaker and enrol each person separately."
    )
    return [Finding("voices", "Two voices", sentence, remedy)] if sentence else []


@cache
def _thresholds() -> dict[str, float]:
    return dict(json.loads(THRESHOLDS_FILE.read_text()))


def _faults(parts: list[tuple[Floats, Frames]]) -> list[Finding]:
    """A fault is reported if the recordings that have it hold a third of the speech."""
    thresholds = _thresholds()
    speech = sum(len(frames.positions) for _, frames in parts)
    judged = [
        (samples, frames) for samples, frames in parts if len(frames.positions) >= _LEAST_FRAMES_TO_JUDGE
    ]
    if not judged and speech >= _LEAST_FRAMES_TO_JUDGE:
        # Clips of one word each say enough only together.
        whole = np.concatenate([samples for samples, _ in parts])
        judged = [(whole, frames_of(whole))]
    measured = [(len(frames.positions), measures(samples, frames)) for samples, frames in judged]
    findings = [
        finding
        for key, finding in FAULTS.items()
        if sum(count for count, values in measured if values[key] > thresholds[key]) > speech / 3
    ]
    seconds = speech / FRAMES_PER_SECOND
    heard_all = sum(len(samples) for samples, _ in parts) < _MOST_SAMPLES
    if heard_all and seconds < ENOUGH_SECONDS:
        findings.append(_too_short(seconds))
    return findings


def frames_of(samples: Floats) -> Frames:
    return Frames.joined(list(FrameStream().feed(np.pad(samples, (0, max(0, WINDOW - len(samples)))))))


def measures(samples: Floats, frames: Frames) -> dict[str, float]:
    """One number for each of ``FAULTS``, in dB. A higher number is worse."""
    power = frames.power / EMPHASIS_GAIN
    return {"clipped": _pile_up(samples), "narrow": _treble_loss(power), "echo": _slow_fall(power, frames)}


def _pile_up(samples: Floats) -> float:
    """In clean speech, each higher sample value is rarer. Clipped samples pile up at one high value."""
    centred = samples - np.median(samples)
    loud = centred[np.abs(centred) > centred.std() / 4]
    rises = [1.0]
    for side in (loud, -loud):
        top = np.percentile(side, 99.95) if len(side) else 0
        if top > 0:
            # The added count keeps a chance pile of a few samples from mattering.
            counts = np.histogram(side, 16, (0.4 * top, 1.05 * top))[0] + max(100, len(side) / 1000)
            rises.append((counts / np.minimum.accumulate(counts)).max())
    return 10 * math.log10(max(rises))


def _treble_loss(power: Floats) -> float:
    """How far the loudest sounds above 5 kHz (such as "s") lie below the loudest from 2 to 3.4 kHz."""
    middle = np.percentile(_level(power, 2000, 3400), 99)
    high = np.percentile(_level(power, 5000, 7000), 99)
    return float(middle - high)


def _slow_fall(power: Floats, frames: Frames) -> float:
    """Minus the steepest falls in level over 30 ms. A voice stops at once, but its echo dies slowly."""
    starts = frames.positions[frames.positions < len(power) - _FALL_FRAMES]
    falls = []
    for band in itertools.pairwise(_ECHO_BANDS):
        level = _level(power, *band)
        falls.append(np.percentile(level[starts] - level[starts + _FALL_FRAMES], 99))
    return -float(np.mean(falls))


def _level(power: Floats, low: float, high: float) -> Floats:
    """``[frame]``: the level in dB between two frequencies in Hz."""
    level: Floats = 10 * np.log10(power[:, (low <= FREQUENCIES) & (high > FREQUENCIES)].sum(axis=1) + 1e-20)
    return level


def _too_short(seconds: float) -> Finding:
    return Finding(
        "short",
        "Too short",
        f"There is only {math.floor(seconds * 10) / 10:g} s of speech, not counting pauses.",
        f"Record about {math.ceil(ADVISED_SECONDS - seconds)} s more.",
    )
