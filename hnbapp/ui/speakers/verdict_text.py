"""The verdict and the bars' captions, in words."""

from dataclasses import dataclass

from hnbapp.bayes.rules import RULES
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND
from hnbapp.ui.speakers.session import Session
from hnbapp.ui.wording import percent


@dataclass(frozen=True)
class VerdictText:
    headline: str
    detail: str
    colour: int | None = None
    """That of the speaker who is named for sure."""
    figure: str = ""


def verdict_text(session: Session, cursor: int, moving: bool) -> VerdictText:
    run = session.run
    verdict = run.verdict(cursor) if run else None
    if run is None or verdict is None:
        if session.feed.source:
            return VerdictText("Listening…", "No speech yet. Silence and noise move nothing.")
        if run and run.count:
            return VerdictText("Before the first frame", "The bars show the prior.")
        if run and run.samples.end:
            return VerdictText("No speech was heard", "Speak closer to the microphone, or play a sample.")
        return VerdictText("Who is speaking?", "Play a sample, or press Listen and talk.")
    name = session.names[verdict.leader]
    frames = f"{verdict.frames:,} frame{'s' * (verdict.frames != 1)}"
    heard = f"{_seconds(verdict.frames)} of speech ({frames})"
    figure = f"{percent(verdict.confidence)} %" if len(session.speakers) > 1 else ""
    if verdict.sure:
        took = "Speaking now" if run.options.follow else f"Sure after {_seconds(verdict.sure_at)} · {heard}"
        if verdict.stranger:
            return VerdictText("Nobody enrolled", f"{took} · the bars can only rank the enrolled")
        return VerdictText(name, took, session.colours[verdict.leader], figure)
    if moving:
        leaning = "the voice seems new" if verdict.stranger else f"{name} leads"
        return VerdictText("Listening…", f"After {heard}, {leaning}")
    if verdict.stranger:
        return VerdictText("Probably nobody enrolled", f"Not sure after {heard}")
    return VerdictText(f"Probably {name}", f"Not sure after {heard}", figure=figure)


def caption(run: Run, method: str, cursor: int, raw: bool) -> str:
    if not run.has(method):
        return "still training"
    if method == "voting":
        return "% of the votes"
    if method in RULES and method != "hnb":
        return "%, as published"
    if raw or not run.calibrates(method):
        return "%, raw product"
    verdict = run.verdict(cursor)
    if verdict and verdict.stranger and verdict.sure:
        return "%, if enrolled"
    return "%, misled by noise" if verdict and verdict.softened and method != "hnb_plus" else "%, calibrated"


def _seconds(frames: int) -> str:
    return f"{frames / FRAMES_PER_SECOND:.{2 if frames < 10 else 1}f} s"
