"""What a caption can quote of the Speakers tab. Each measure reads what the views are showing."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.bayes.model import posterior
from hnbapp.plurals import counted
from hnbapp.report.rounding import percent
from hnbapp.speech.evidence.explain import explain_step
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.evidence.verdict import SURE
from hnbapp.speech.features import units
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND
from hnbapp.ui.speakers.state.bayes_table import bayes_table, number_text
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.speakers.state.traces import method_scores
from hnbapp.ui.state.scenes import Measure, yes_or_no
from hnbapp.ui.state.traces import log_odds
from hnbapp.ui.wording import in_words, signed


@dataclass(frozen=True)
class _Moment:
    """The run at the cursor."""

    state: SpeakersState
    run: Run
    frame: int

    @property
    def names(self) -> list[str]:
        return [*self.state.session.names, "someone new"]

    def scores(self, method: str = "") -> Floats:
        scores: Floats = method_scores(self.run, method or self.run.models.judge, np.array([self.frame]))[0]
        return scores

    @property
    def leader(self) -> int:
        return int(self.scores().argmax())


def _measure(description: str, read: Callable[[_Moment], str | None]) -> Measure[SpeakersState]:
    def read_if_shown(state: SpeakersState) -> str | None:
        run = state.session.run
        return read(_Moment(state, run, state.shown.frame)) if run else None

    return Measure(description, read_if_shown)


def _share(scores: Floats, speaker: int) -> str | None:
    return f"{percent(min(0.999, float(posterior(scores)[speaker])))} %" if speaker < len(scores) else None


def _speaker(place: int, now: _Moment) -> str | None:
    names = now.state.session.names
    return names[place] if place < len(names) else None


def _talker(now: _Moment) -> str:
    session = now.state.session
    for sample in now.state.samples.available():
        if sample.source == session.hearing.source:
            return "a stranger" if sample.speaker is None else session.names[sample.speaker]
    return "the speaker"


def _in_table(column: int, speaker: int, now: _Moment) -> str | None:
    if now.run.models.preset.calibrated:
        return None
    logs = bayes_table(now.run, now.frame).columns[column].logs
    return None if logs is None or speaker >= len(logs) else number_text(logs[speaker])


def _total(now: _Moment) -> str | None:
    total = None if now.run.models.preset.calibrated else bayes_table(now.run, now.frame).total
    return None if total is None else number_text(total)


def _count(speaker: int, now: _Moment) -> str | None:
    histograms = bayes_table(now.run, now.frame).counted
    return histograms.count_text(speaker) if histograms and speaker < len(now.run.models.voices) else None


def _value(now: _Moment) -> str | None:
    feature = now.run.options.feature
    if feature is None or not now.frame:
        return None
    return units.value_text(feature, now.run.features.at(now.frame - 1)[now.run.models.column_of(feature)])


def _favoured(now: _Moment) -> str | None:
    return now.names[int(now.run.frame_likelihoods.at(now.frame - 1).argmax())] if now.frame else None


def _first_sure(now: _Moment) -> int | None:
    """The first frame, up to the cursor, at which any enrolled speaker had passed the line."""
    if not now.frame:
        return None
    verdicts = now.run.verdicts.between(0, now.frame)
    passed = verdicts["frames"][verdicts["confidence"] >= SURE]
    return int(passed[0]) if len(passed) else None


def _frames_to_sure(now: _Moment) -> str:
    first = _first_sure(now)
    return counted(first, "frame") if first else f"more than {counted(now.frame, 'frame')}"


def _leader_changed(now: _Moment) -> str | None:
    ghost = now.state.session.ghost
    if ghost is None:
        return None
    frames = np.arange(max(now.run.first, ghost.run.first), min(now.run.count, ghost.run.count) + 1)
    ours, theirs = (run.scores(run.models.judge, frames).argmax(axis=1) for run in (now.run, ghost.run))
    return yes_or_no((ours != theirs).any())


def _log_odds(speaker: int, now: _Moment) -> str | None:
    odds = float(log_odds(now.scores()[None], [speaker])[0, 0])
    return signed(odds, 1) if math.isfinite(odds) else None


def _strongest_feature(part: str, now: _Moment) -> str | None:
    if (step := explain_step(now.run, now.frame)) is None:
        return None
    column = int(np.abs(step.contributions).argmax())
    heights = np.exp(step.log_likelihoods[column])
    return {
        "name": now.run.models.preset.features.names[column],
        "heights": f"{heights[0]:.3g} and {heights[1]:.3g}",
        "ratio": f"{heights[0] / heights[1]:.3g}",
        "step": signed(step.contributions[column], 2),
    }[part]


def _peaks(of_envelope: bool, now: _Moment) -> str | None:
    if not now.frame:
        return None
    spectrum = now.run.models.preset.features.spectrum(
        now.run.window(now.run.position(now.frame)), now.state.display.order
    )
    level = spectrum.envelope if of_envelope else spectrum.power
    return counted(int(((level[1:-1] > level[:-2]) & (level[1:-1] >= level[2:])).sum()), "peak")


def _of_two(
    name: str, description: str, read: Callable[[int, _Moment], str | None]
) -> dict[str, Measure[SpeakersState]]:
    return {f"{name}_{place + 1}": _measure(description, partial(read, place)) for place in range(2)}


MEASURES: dict[str, Measure[SpeakersState]] = {
    "class_size": _measure("How many speakers have bars", lambda now: in_words(len(now.run.models.voices))),
    **_of_two("speaker", "The name of the first or the second speaker", _speaker),
    "talker": _measure("Whose sample is being weighed", _talker),
    "headline": _measure("The headline of Evidence", lambda now: now.state.verdict_text.headline),
    "leader": _measure(
        "Who has the tallest bar of the model that decides", lambda now: now.names[now.leader]
    ),
    "belief": _measure("The height of that bar", lambda now: _share(now.scores(), now.leader)),
    "votes": _measure(
        "The leader's share of the votes", lambda now: _share(now.scores(now.run.options.rival), now.leader)
    ),
    "frames": _measure("How many frames are weighed", lambda now: counted(now.frame, "frame")),
    "seconds": _measure("The same in seconds", lambda now: f"{now.frame / FRAMES_PER_SECOND:.1f} s"),
    "frames_to_sure": _measure("When any speaker first passed 95 %", _frames_to_sure),
    "was_sure": _measure("Whether any speaker has passed 95 %", lambda now: yes_or_no(_first_sure(now))),
    "leader_changed": _measure("Whether the ghost has another leader at any frame", _leader_changed),
    "k": _measure("The discount", lambda now: f"{now.run.discount:g}"),
    **_of_two("log_odds", "That speaker's log-odds against the rest", _log_odds),
    "value": _measure("This frame's value of the one feature", _value),
    "favoured": _measure("Who has the largest likelihood for this frame", _favoured),
    **_of_two("count", "That speaker's frames in this bin, out of all", _count),
    **_of_two("before", "That speaker's belief so far", partial(_in_table, 0)),
    **_of_two("likelihood", "That speaker's likelihood", partial(_in_table, 1)),
    **_of_two("product", "That speaker's product", partial(_in_table, -2)),
    **_of_two("belief", "That speaker's belief now", partial(_in_table, -1)),
    "sum": _measure("The sum of the products", _total),
    "top_feature": _measure(
        "In One frame, the feature that matters most", partial(_strongest_feature, "name")
    ),
    "top_heights": _measure("The heights of its two bars", partial(_strongest_feature, "heights")),
    "top_ratio": _measure("Their ratio", partial(_strongest_feature, "ratio")),
    "top_step": _measure("The logarithm of that ratio", partial(_strongest_feature, "step")),
    "envelope_peaks": _measure("How many peaks this frame's envelope has", partial(_peaks, True)),
    "spectrum_peaks": _measure("How many peaks its spectrum has", partial(_peaks, False)),
}
