"""The verdict in words."""

from dataclasses import dataclass

from hnbapp.report import palette
from hnbapp.speech.evidence.explain import FrameStep
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.evidence.verdict import SURE, Verdict
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND
from hnbapp.ui.speakers.state.activity import MysteryRound
from hnbapp.ui.speakers.state.mystery import Mystery
from hnbapp.ui.speakers.state.session import Session
from hnbapp.ui.wording import counted, percent, signed

SOMEONE_NEW = "Someone new"


@dataclass(frozen=True)
class VerdictText:
    headline: str
    detail: str
    colour: int | None = None
    """That of the speaker who is named for sure."""
    figure: str = ""


def verdict_text(
    session: Session, frame: int, corrected: int | None = None, *, presenting: bool = False
) -> VerdictText:
    run = session.run
    verdict = run.verdict(frame) if run else None
    if run is None or verdict is None:
        return _before_any_frame(session, presenting)
    name, judge = session.names[verdict.leader], run.title(run.models.judge)
    heard = f"{counted(verdict.frames, 'frame')} ({_seconds(verdict.frames)} of speech)"
    if corrected is not None:
        said = "someone new" if verdict.stranger else name
        return VerdictText(
            session.names[corrected],
            f"You corrected this. {judge} had said {said}.",
            session.colours[corrected],
        )
    is_contest = len(session.names) > 1 or verdict.someone_new is not None
    figure = f"{percent(min(verdict.probability, 0.999))} %" if is_contest else ""
    if verdict.sure:
        detail = _how_sure(run, verdict, heard)
        if verdict.stranger:
            return VerdictText(
                SOMEONE_NEW, f"This voice is not in the class. {detail}", palette.UNKNOWN, figure
            )
        return VerdictText(name, detail, session.colours[verdict.leader], figure)
    if verdict.new_microphone:
        detail = (
            f"This may be a new voice, or {name} with another microphone or room. {judge} cannot tell which."
        )
        return VerdictText(f"Not sure: perhaps {name}", detail)
    detail = f"{judge} is not sure after {heard}."
    if verdict.probability >= SURE:
        detail = f"The app has only {heard}. It waits for more before it decides."
    if verdict.stranger:
        detail += f" Of those enrolled, {name} is likeliest."
    word = "Probably" if verdict.probability >= 0.5 else "Perhaps"
    return VerdictText(f"{word} {'someone new' if verdict.stranger else name}", detail, figure=figure)


def mystery_text(session: Session, mystery: Mystery, present: MysteryRound, out: int) -> VerdictText:
    """``out`` frames have been released."""
    guess = (
        f"The room guessed {session.names[present.guess.speaker]} "
        f"after {counted(present.guess.frames, 'frame')}."
        if present.guess
        else ""
    )
    if not present.revealed:
        covered = "The bars stay at the prior until the room guesses a row's number."
        told = f"{counted(out, 'frame')} heard." if out else "Press Space to hear the first frame."
        return VerdictText("Who is the mystery speaker?", f"{told} {guess or covered}")
    run = present.hearing.run
    assert run
    verdict = run.verdict(out)
    judge = run.title(run.models.judge)
    if verdict and verdict.speaker == present.speaker:
        machine = (
            f"{judge} was sure after {counted(verdict.sure_at, 'frame')}."
            if verdict.sure
            else f"{judge} is right but not sure."
        )
    else:
        machine = f"{judge} did not get it."
    score = f"The room has {sum(mystery.guesses)} of {len(mystery.guesses)} right." if mystery.guesses else ""
    detail = " ".join(filter(None, (guess, machine, score)))
    return VerdictText(f"It was {session.names[present.speaker]}", detail, session.colours[present.speaker])


def step_text(session: Session, step: FrameStep | None, frame: int) -> VerdictText:
    """What one frame did, for the One frame view."""
    if step is None:
        return VerdictText(f"Frame {frame:,}", "A frame is 30 ms of sound.")
    leader, runner_up = session.names[step.leader], session.names[step.runner_up]
    favoured = step.leader if step.total >= 0 else step.runner_up
    before, now = (signed(value, 1) for value in (step.after - step.total, step.after))
    return VerdictText(
        f"Frame {frame:,} favours {session.names[favoured]}",
        f"It adds {signed(step.total, 2)} to the log-odds of {leader} over {runner_up}: from {before} to "
        f"{now}.",
        session.colours[favoured],
    )


def _before_any_frame(session: Session, presenting: bool) -> VerdictText:
    run = session.run
    if run and run.count:
        return VerdictText("Before the first frame", "The bars show the prior.")
    if session.feed.source:
        return VerdictText("Waiting for speech…", "Silence and steady noise do not count as evidence.")
    if run and run.samples.end:
        return VerdictText("No speech was heard", "Speak closer to the microphone, or play a sample.")
    how = (
        "Press P for a sample, or Space to listen."
        if presenting
        else "Press Play a sample, or press Listen and talk."
    )
    return VerdictText("Who is speaking?", f"{how} For now the bars show the prior.")


def _how_sure(run: Run, verdict: Verdict, heard: str) -> str:
    judge = run.title(run.models.judge)
    if run.options.follow:
        return f"{judge} is sure of who is speaking now."
    return f"{judge} became sure at frame {verdict.sure_at:,}, and has weighed {heard}."


def _seconds(frames: int) -> str:
    return f"{frames / FRAMES_PER_SECOND:.{2 if frames < 10 else 1}f} s"
