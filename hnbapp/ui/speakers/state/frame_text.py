"""What one frame did, in words."""

import numpy as np

from hnbapp.speech.evidence.explain import FrameStep
from hnbapp.ui.speakers.state.bayes_table import BayesTable, number_text
from hnbapp.ui.speakers.state.session import Session
from hnbapp.ui.speakers.state.verdict_text import VerdictText
from hnbapp.ui.wording import signed


def bayes_text(table: BayesTable, session: Session, *, presenting: bool) -> VerdictText:
    """For the Bayes' rule view."""
    before, likelihood = (column.logs for column in table.columns[:2])
    if before is None or likelihood is None:
        return VerdictText("Before the first frame", _first_move(session, presenting))
    if len(session.names) == 1:
        detail = "With one speaker, the belief stays at 1. Enrol a second speaker for a contest."
        return VerdictText(f"Frame {table.frame:,}", detail)
    favoured = int(likelihood.argmax())
    name = session.names[favoured]
    old = number_text(before[favoured])
    new = number_text(table.belief[favoured])
    change = f"stays near {old}" if old == new else f"rises from {old} to {new}"
    detail = f"The belief in {name} {change}."
    leader = int(table.belief.argmax())
    if leader != favoured:
        detail += f" {session.names[leader]} leads, with {number_text(table.belief[leader])}."
    return VerdictText(f"Frame {table.frame:,} fits {name} best", detail, session.colours[favoured])


def step_text(session: Session, step: FrameStep | None, frame: int) -> VerdictText:
    """For the One frame view, which compares the two speakers who lead."""
    run = session.run
    if step is None or run is None:
        return VerdictText(f"Frame {frame:,}", "A frame is 30 ms of sound.")
    names = session.names
    favoured, other = (step.leader, step.runner_up) if step.total >= 0 else (step.runner_up, step.leader)
    pair = f"{names[step.leader]} over {names[step.runner_up]}"
    change = f"from {signed(step.after - step.added, 2)} to {signed(step.after, 2)}"
    detail = f"It adds {signed(step.added, 2)} to the log-odds of {pair}: {change}."
    if step.discount != 1:
        added = f"{signed(step.total, 2)} ÷ {step.discount:g} = {signed(step.added, 2)}"
        detail = f"It adds {added} to the log-odds of {pair}: {change}."
    if run.models.preset.calibrated:
        scores = run.scores(run.methods[0], np.array([frame]))[0]
        calibrated = signed(scores[step.leader] - scores[step.runner_up], 1)
        detail = f"HNB's raw log-odds of {pair} go {change}. Calibration shrinks them to {calibrated}."
    headline = f"Frame {frame:,} favours {names[favoured]} over {names[other]}"
    return VerdictText(headline, detail, session.colours[favoured])


def _first_move(session: Session, presenting: bool) -> str:
    if session.feed.source:
        move = "Waiting for speech…"
    elif session.run and session.run.count:
        move = "Press → for the first frame."
    elif presenting:
        move = "Press P for a sample, or Space to listen."
    else:
        move = "Press Play a sample, or press Listen and talk."
    return f"The belief is the prior, which you can drag. {move}"
