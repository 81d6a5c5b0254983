"""The verdict in words."""

from dataclasses import dataclass

from hnbapp.plurals import counted
from hnbapp.report import palette
from hnbapp.report.rounding import percent
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.evidence.verdict import SURE, Objection, Verdict
from hnbapp.speech.models.set_model import FOLLOW_FRAMES
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND
from hnbapp.ui.speakers.state.activity import MysteryRound
from hnbapp.ui.speakers.state.session import Session
from hnbapp.ui.wording import in_words

SOMEONE_NEW = "Someone new"


@dataclass(frozen=True)
class VerdictText:
    headline: str
    detail: str
    colour: int | None = None
    """That of the speaker who is named for sure."""
    figure: str = ""
    offers_step_4: bool = False


def verdict_text(
    session: Session, frame: int, corrected: int | None = None, *, presenting: bool = False
) -> VerdictText:
    run = session.run
    verdict = run.verdict(frame) if run else None
    if run is None or verdict is None:
        return _before_any_frame(session, presenting)
    if corrected is not None:
        said = "someone new" if verdict.stranger else session.names[verdict.leader]
        detail = f"You corrected this. {_judge(run)} had said {said}."
        return VerdictText(session.names[corrected], detail, session.colours[corrected])
    if verdict.objection:
        return _withheld(session, verdict)
    if verdict.someone_new is None or not run.options.someone_new:
        return _among_the_enrolled(session, run, verdict)
    return _with_someone_new(session, run, verdict)


def mystery_text(session: Session, present: MysteryRound, guesses: list[bool], frames: int) -> VerdictText:
    """``frames`` have been released. ``guesses`` says which of the room's guesses so far were right."""
    sentences = []
    if present.guess:
        name = session.names[present.guess.speaker]
        sentences.append(f"The room guessed {name} after {counted(present.guess.frames, 'frame')}.")
    if not present.revealed:
        heard = f"{counted(frames, 'frame')} heard." if frames else "Press Space to hear the first frame."
        guess = (
            sentences[0] if sentences else "The bars stay at the prior until the room guesses a row's number."
        )
        return VerdictText("Who is the mystery speaker?", f"{heard} {guess}")
    if (run := session.run) and (verdict := run.verdict(frames)):
        if verdict.speaker != present.speaker:
            sentences.append(f"{_judge(run)} did not get it.")
        elif verdict.sure:
            sentences.append(f"{_judge(run)} was sure after {counted(verdict.sure_at, 'frame')}.")
        else:
            sentences.append(f"{_judge(run)} is right but not sure.")
    if guesses:
        sentences.append(f"The room has {sum(guesses)} of {len(guesses)} right.")
    headline = f"It was {session.names[present.speaker]}"
    return VerdictText(headline, " ".join(sentences), session.colours[present.speaker])


def _among_the_enrolled(session: Session, run: Run, verdict: Verdict) -> VerdictText:
    names = session.names
    name = names[verdict.leader]
    if len(names) == 1:
        return VerdictText(name, f"{_judge(run)} has only one speaker to choose from.")
    if verdict.hedged:
        detail = (
            f"HNB is sure among these {in_words(len(names))}, but HNB+, which allows for strangers, is not."
        )
        return VerdictText(f"Probably {name}", detail)
    figure = f"{_percent(verdict)}, of these {in_words(len(names))}"
    if verdict.sure:
        return VerdictText(name, _how_sure(run, verdict), session.colours[verdict.leader], figure)
    return VerdictText(name, _not_sure(run, verdict), figure=figure)


def _with_someone_new(session: Session, run: Run, verdict: Verdict) -> VerdictText:
    """The headline is the tallest bar's, be it a speaker's or that of someone new."""
    name = session.names[verdict.leader]
    figure = _percent(verdict)
    if verdict.sure and verdict.stranger:
        detail = f"This voice is not in the class. {_how_sure(run, verdict)}"
        return VerdictText(SOMEONE_NEW, detail, palette.UNKNOWN, figure)
    if verdict.sure:
        return VerdictText(name, _how_sure(run, verdict), session.colours[verdict.leader], figure)
    detail = _not_sure(run, verdict)
    if verdict.new_microphone:
        detail = f"This may be a new voice, or {name} with another microphone or room."
    elif verdict.stranger:
        detail += f" Of those enrolled, {name} is likeliest."
    word = "Probably" if verdict.probability >= 0.5 else "Perhaps"
    return VerdictText(f"{word} {'someone new' if verdict.stranger else name}", detail, figure=figure)


def _withheld(session: Session, verdict: Verdict) -> VerdictText:
    if verdict.objection == Objection.UNCONFIRMED:
        detail = (
            "HNB can only rank the enrolled speakers. HNB+ has not yet confirmed that its leader is speaking."
        )
        return VerdictText("Not sure yet", detail)
    if verdict.objection == Objection.NEW_VOICE:
        reason = "the voice or the room may be new"
    elif session.priors[verdict.leader] > 1.01 * session.priors.min():
        detail = "The prior favours a speaker whom HNB+ doubts. More speech can overcome it."
        return VerdictText("Not sure yet", detail)
    else:
        reason = "it may be another of the speakers"
    detail = f"This model's assumptions do not seem to hold here: HNB+ finds that {reason}."
    return VerdictText("This model cannot say who it is", detail, offers_step_4=True)


def _before_any_frame(session: Session, presenting: bool) -> VerdictText:
    run = session.run
    if run and run.count:
        return VerdictText("Before the first frame", "The bars show the prior.")
    if session.feed.source:
        return VerdictText("Waiting for speech…", "Silence and steady noise do not count as evidence.")
    if run and run.samples.end and not session.paused:
        return VerdictText("No speech was heard", "Speak closer to the microphone, or play a sample.")
    if presenting:
        how = "Press P for a sample, or Space to listen."
    else:
        how = "Press Play a sample, or press Listen and talk."
    return VerdictText("Who is speaking?", f"{how} For now the bars show the prior.")


def _how_sure(run: Run, verdict: Verdict) -> str:
    if run.options.follow:
        return f"{_judge(run)} is sure of who is speaking now."
    return f"{_judge(run)} became sure at frame {verdict.sure_at:,}, and has weighed {_heard(run, verdict)}."


def _not_sure(run: Run, verdict: Verdict) -> str:
    if verdict.probability >= SURE:
        return f"The app has only {_heard(run, verdict)}. It waits for more before it decides."
    return f"{_judge(run)} is not sure after {_heard(run, verdict)}."


def _heard(run: Run, verdict: Verdict) -> str:
    frames = min(verdict.frames, FOLLOW_FRAMES) if run.options.follow else verdict.frames
    decimals = 2 if frames < 10 else 1
    return f"{counted(frames, 'frame')} ({frames / FRAMES_PER_SECOND:.{decimals}f} s of speech)"


def _judge(run: Run) -> str:
    return run.title(run.models.judge)


def _percent(verdict: Verdict) -> str:
    # A finite score is never a certainty, whatever the rounding says.
    return f"{percent(min(verdict.probability, 0.999))} %"
