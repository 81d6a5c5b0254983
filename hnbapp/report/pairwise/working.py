"""The working as slides: pictures joined by arrows, with the sums beneath. The tab and reports draw these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.coupling.covariant import covariant
from hnbapp.coupling.methods import leaders
from hnbapp.coupling.problem import Problem
from hnbapp.coupling.working import CYCLE, Round, cycle_order, proof, square
from hnbapp.report.content import Cell, Sheet
from hnbapp.report.names import short
from hnbapp.report.pairwise.words import NO_GAP, figure, gap_text, method_name, odds_text

PROOF_STEPS = 4
_MOST_LISTED = 3
Side = Literal["top", "left", "right", "bottom"]


@dataclass(frozen=True)
class Pairs:
    title: str
    values: Floats
    """Probabilities, ``[class, class]``; NaN where there is no pair."""


@dataclass(frozen=True)
class Cycle:
    title: str
    log_odds: Floats
    """Of each class against the next; the last class is set against the first."""
    log_weights: Floats | None = None


@dataclass(frozen=True)
class Bars:
    columns: Mapping[str, Floats]
    """Each title's probabilities, ``[class]``."""


Panel = Pairs | Cycle | Bars


@dataclass(frozen=True)
class Slide:
    names: Sequence[str]
    colours: Sequence[int]
    headline: str
    explanation: str
    panels: Sequence[Panel]
    """Two side by side, or four in a square, in reading order."""
    arrows: Mapping[Side, str]
    sums: Sequence[str]
    is_loop: bool = False
    """The arrows run clockwise. Otherwise they run right and down."""

    def sheet(self) -> Sheet:
        rows: list[list[Cell]] = []
        for panel in self.panels:
            if isinstance(panel, Pairs):
                named = zip(self.names, panel.values.tolist(), strict=True)
                rows += [[f"{panel.title}: {name} against", *row] for name, row in named]
            elif isinstance(panel, Cycle):
                rows.append([f"{panel.title}: log-odds against the next class", *panel.log_odds.tolist()])
            else:
                rows += [[title, *p.tolist()] for title, p in panel.columns.items()]
        return Sheet("The working", ["Step", *self.names], rows)


def square_slide(problem: Problem, method: str, focus: int) -> Slide:
    """The sums are those of the class ``focus``."""
    found, names = square(problem, method), [*map(short, problem.names)]
    (plain, before, after, gap), q = found.answer, found.q
    total = figure(float(q @ plain))
    rival = int(np.flatnonzero(~np.isnan(found.matrix[focus]))[0])
    ours, theirs = (
        f"{figure(q[i])} × {figure(found.matrix[i, j])}" for i, j in ((focus, rival), (rival, focus))
    )
    listed = sorted([focus, *(i for i in range(len(problem)) if i != focus)][:_MOST_LISTED])
    weights = ", ".join(f"{names[i]} {figure(q[i])}" for i in listed)
    if len(problem) > len(listed):
        weights += ", …"
    if gap >= NO_GAP:
        headline = f"For {method_name(method)} the two routes miss: the gap is {gap_text(float(gap))}."
    elif np.ptp(problem.log_q) < NO_GAP:
        headline = "Reweighting changes nothing until you change a prior."
    else:
        headline = f"For {method_name(method)} the two routes meet: the gap is 0."
    return Slide(
        problem.names,
        range(len(problem)),
        headline,
        "“Priors before” goes right and then down. “Priors after” goes down and then right.",
        [
            Pairs("Matrix", found.matrix),
            Pairs("Reweighted matrix", found.reweighted),
            Bars({"Combined": plain}),
            Bars({"Priors before": before, "Priors after": after}),
        ],
        {"top": "Reweight each pair", "left": "Combine", "right": "Combine", "bottom": "Reweight the result"},
        [
            f"Weight = new prior ÷ trained prior: {weights}",
            f"Top arrow, {names[focus]} against {names[rival]}: {ours} ÷ ({ours} + {theirs}) = "
            f"{figure(found.reweighted[focus, rival])}",
            f"Bottom arrow, {names[focus]}: {figure(q[focus])} × {figure(plain[focus])} ÷ {total} "
            f"(the sum for all classes) = {figure(after[focus])}",
        ],
    )


def proof_slides(whole: Problem) -> list[Slide]:
    """Theorem 1 is about three classes. Of more, it is shown on the three that the matrix favours."""
    if len(whole) < 3:
        return []
    kept = np.sort(np.argsort(-covariant(whole.logits), kind="stable")[:3])
    kept = kept[cycle_order(whole.logits[np.ix_(kept, kept)])]
    problem = Problem.of(
        [whole.names[i] for i in kept],
        whole.logits[np.ix_(kept, kept)],
        whole.priors[kept],
        whole.trained[kept],
    )
    found, names = proof(problem), [*map(short, problem.names)]
    odds, weights = [*map(odds_text, found.log_odds)], [*map(odds_text, found.log_q)]
    product, equal = odds_text(found.log_odds.sum()), odds_text(found.symmetric_log_odds[0])
    matrix = Cycle("The matrix's odds", found.log_odds)
    symmetric = Cycle("Equal odds", found.symmetric_log_odds, found.log_q)
    uniform = Bars({"Fair answer": found.uniform})
    undone = np.log(found.uniform) - found.log_q
    subset = f" (This uses only the three likeliest of the {len(whole)} classes.)" if len(whole) > 3 else ""

    def slide(headline: str, text: str, left: Panel, arrow: str, right: Panel, *sums: str) -> Slide:
        return Slide(
            problem.names, kept.tolist(), headline, text + subset, [left, right], {"top": arrow}, sums
        )

    return [
        slide(
            f"Around the cycle, the odds multiply to {product}. No prior can change that.",
            "Theorem 1 says that only one fair method for three classes is covariant, and its proof starts "
            "here. Each arrow shows the odds of one class against the next.",
            matrix,
            "Apply the new priors",
            Cycle("With the new priors", found.log_odds_under_priors, problem.log_q),
            f"The matrix: {' × '.join(odds)} = {product}",
            f"With the new priors: {' × '.join(map(odds_text, found.log_odds_under_priors))} = "
            f"{odds_text(found.log_odds_under_priors.sum())}",
            "Each weight multiplies once and divides once, so the weights cancel.",
        ),
        slide(
            f"The right weights make all three odds equal to {equal}, the cube root of {product}.",
            "We may reweight as we like. Give each class this weight: "
            "the cube root of the odds on its incoming "
            "arrow divided by the odds on its outgoing arrow.",
            matrix,
            "Apply chosen weights",
            symmetric,
            *(
                f"{names[i]}: weight = cube root of ({odds[i - 1]} ÷ {odds[i]}) = {weights[i]}.  "
                f"Against {names[j]}: {odds[i]} × {weights[i]} ÷ {weights[j]} = {equal}"
                for i, j in zip(*CYCLE, strict=True)
            ),
        ),
        slide(
            "Equal odds treat the three classes alike, so the answer must be one third each.",
            "Move every name one place around the cycle, and the matrix stays the same. "
            "So a fair method cannot "
            "prefer any class. The paper calls this 3-symmetry.",
            symmetric,
            "Combine by any fair method",
            uniform,
            f"P({names[0]}) = P({names[1]}) = P({names[2]}), and they add up to 1, so each is 0.333",
        ),
        slide(
            "Undo the weights, and only one answer is possible: that of the covariant method.",
            "A covariant method gives the same answer in either order. "
            "So dividing by the weights must give its "
            "answer for the first matrix. No step left us a choice, and that proves Theorem 1.",
            uniform,
            "Divide by the weights",
            Bars({"Covariant answer": found.posterior}),
            *(
                f"{names[i]}: 0.333 ÷ {weights[i]} = {odds_text(undone[i])}. Divided by the sum of "
                f"all three, {odds_text(np.logaddexp.reduce(undone))}, that is {figure(found.posterior[i])}."
                for i in range(3)
            ),
        ),
    ]


def iteration_slide(problem: Problem, rounds: Sequence[Round], place: int) -> Slide:
    """One of ``working.bradley_terry_rounds``. The sums are those of the classes that end up strongest."""
    now, names, found = rounds[place], [*map(short, problem.names)], square(problem, "bradley_terry")
    answer, corrected = found.answer.before, now.guess * now.observed / now.expected
    if now.has_settled:
        leader = names[int(leaders(answer).argmax())]
        state = f"the guess has reached Bradley-Terry's answer, {figure(answer.max())} for {leader}."
    else:
        state = f"the new guess is still {figure(now.distance)} from Bradley-Terry's answer."
    wins = "wins (each cell times its number of games)" if problem.counts else "row sum"
    slow = "" if rounds[-1].has_settled else " Near 0 and 1 this is slow, so the app uses a faster way."

    def scaling(index: int) -> str:
        if figure(corrected[index]) == figure(now.improved[index]):
            return ""
        return f" Scaled to a total of 1, that is {figure(now.improved[index])}."

    return Slide(
        problem.names,
        range(len(problem)),
        f"Iteration {place + 1} of {len(rounds)}: {state}",
        f"Start with equal strengths. Multiply each class's guess by its {wins} in the reweighted matrix, "
        f"divide by what the guess predicts, and repeat.{slow}",
        [
            Pairs("Pairs that the guess predicts", now.predicted),
            Pairs("Reweighted matrix", found.reweighted),
            Bars({"Guess": now.guess}),
            Bars({"New guess": now.improved, "Final answer": answer}),
        ],
        {"left": "Predict", "top": "Compare each row", "right": "Correct", "bottom": "Repeat"},
        [
            f"{names[i]} (guess × actual ÷ predicted): {figure(now.guess[i])} × {figure(now.observed[i])} ÷ "
            f"{figure(now.expected[i])} = {figure(corrected[i])}.{scaling(i)}"
            for i in sorted(np.argsort(-answer, kind="stable")[:_MOST_LISTED].tolist())
        ],
        is_loop=True,
    )
