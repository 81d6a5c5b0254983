"""One matrix's results as sheets, charts and a report."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.coupling.covariant import residuals
from hnbapp.coupling.logits import probabilities
from hnbapp.coupling.methods import HEADLINE, METHODS, Coupled
from hnbapp.coupling.problem import PRIOR_TITLES, Problem
from hnbapp.coupling.sweeps import SWEEP_SHARES, sweep
from hnbapp.coupling.triangle import flip_map
from hnbapp.coupling.working import bradley_terry_rounds
from hnbapp.report.content import Cell, HeatMap, LineChart, Picture, Report, Series, Sheet
from hnbapp.report.marks import Area, Box, Diagram, Ink, Line, Mark, Size
from hnbapp.report.names import short
from hnbapp.report.pairwise.bars import answer_bars
from hnbapp.report.pairwise.slide_pictures import slide_picture
from hnbapp.report.pairwise.triangle import MAP_PIXELS, triangle
from hnbapp.report.pairwise.words import contradiction, counts_notes, verdict
from hnbapp.report.pairwise.working import Slide, iteration_slide, proof_slides, square_slide
from hnbapp.report.rounding import even_ticks

Parts = list[str | Sheet | Picture]
MOST_SWEPT_CLASSES = 4
# The least that a file can hold without reading back as a certainty.
_LEAST_SAVED = 1e-300


def matrix_sheet(problem: Problem, *, with_priors: bool = False) -> Sheet:
    """The matrix in the form that the app reads back; equal priors need no row."""
    r = problem.counts.wins if problem.counts else np.maximum(probabilities(problem.logits), _LEAST_SAVED)
    named = list(zip(problem.names, r, strict=True))
    if with_priors:
        priors = ((title, problem.priors_of(kind)) for kind, title in PRIOR_TITLES.items())
        named += [(title, values) for title, values in priors if np.ptp(values) > 1e-12]
    rows: list[list[Cell]] = [[name, *(float(f"{value:.12g}") for value in row)] for name, row in named]
    return Sheet(
        "Games won" if problem.counts else "Pairwise probabilities", ["", *problem.names], rows, ".12g"
    )


def answers_sheet(problem: Problem, answers: Mapping[str, Coupled]) -> Sheet:
    rows: list[list[Cell]] = []
    for method, answer in answers.items():
        title = METHODS[method].title
        rows.append([f"{title}, no correction", *answer.plain.tolist(), None])
        rows.append([f"{title}, priors before", *answer.before.tolist(), None])
        rows.append([f"{title}, priors after", *answer.after.tolist(), float(answer.gap)])
    note = "The gap is half the summed difference between the answers with priors before and priors after."
    return Sheet("Combined probabilities", ["Method", *problem.names, "Gap"], rows, note=note)


def residuals_sheet(problem: Problem) -> Sheet:
    r, left_over, names = probabilities(problem.logits), residuals(problem.logits), problem.names
    rows: list[list[Cell]] = [
        [
            f"{names[i]} against {names[j]}",
            float(r[i, j]),
            float(problem.logits[i, j]),
            float(left_over[i, j]),
        ]
        for i, j in combinations(range(len(problem)), 2)
    ]
    return Sheet("Pairs", ["Pair", "Probability", "Log-odds", "Residual"], rows, note=contradiction(problem))


def sweep_charts(problem: Problem, index: int, colours: Sequence[int]) -> list[LineChart]:
    """For each headline method, the swept class and its strongest rivals; priors after are dashed."""
    answers = {method: sweep(problem, method, index) for method in HEADLINE}
    strength = np.max([p for answer in answers.values() for p in (answer.before, answer.after)], axis=(0, 1))
    strength[index] = np.inf
    shown = sorted(np.argsort(-strength, kind="stable")[:MOST_SWEPT_CLASSES].tolist())
    return [
        LineChart(
            METHODS[method].title,
            f"Prior of {short(problem.names[index])} (0 to 1)",
            "Posterior (0 to 1)",
            [
                Series(
                    f"{short(problem.names[k])} {order}",
                    SWEEP_SHARES,
                    p[:, k],
                    colours[k],
                    dashed=order == "after",
                )
                for k in shown
                for order, p in (("before", answer.before), ("after", answer.after))
            ],
            y_range=(0, 1),
            markers=False,
            x_ticks=even_ticks(0, 1, 4),
        )
        for method, answer in answers.items()
    ]


def matrix_map(problem: Problem) -> HeatMap:
    names, diagonal = [*map(short, problem.names)], np.eye(len(problem), dtype=bool)
    if problem.counts:
        wins = np.where(problem.counts.games > 0, problem.counts.wins, np.nan)
        return HeatMap("Games won by the row", "Against", "Class", names, wins, "g", "wins")
    r = np.where(diagonal, np.nan, probabilities(problem.logits))
    return HeatMap(
        "Probability that the row beats the column", "Against", "Class", names, r, ".2f", "probabilities"
    )


def contradiction_mark(cell: Box) -> list[Mark]:
    """A gold frame with one corner filled."""
    frame = Box(cell.left + 1.5, cell.top + 1.5, cell.width - 3, cell.height - 3)
    corner = frame.outline[1] + min(13, 0.45 * frame.height) * np.array([(0, 0), (-1, 0), (0, 1)])
    return [Line(frame.outline, Ink("gold"), 2), Area([corner], Ink("gold"))]


def priors_sheet(problem: Problem) -> Sheet:
    rows = [[title.capitalize(), *problem.priors_of(kind).tolist()] for kind, title in PRIOR_TITLES.items()]
    return Sheet("Priors", ["", *problem.names], rows)


def matrix_command(problem: Problem, source: str = "matrix.csv", clip: float | None = None) -> list[str]:
    command = ["couple", source]
    if problem.counts:
        command.append("--counts")
    if np.ptp([*problem.priors, *problem.trained]):
        command += priors_flag(problem.priors) + priors_flag(problem.trained, "--trained-priors")
    return [*command, "--clip", repr(clip)] if clip else command


def matrix_report(
    problem: Problem,
    *,
    command: Sequence[str] = (),
    swept: int | None = None,
    methods: Sequence[str] = HEADLINE,
    in_front: Slide | None = None,
) -> Report:
    """``command`` reads the matrix's file, if any. The prior that rose most is swept, unless ``swept`` says.

    The report opens with ``in_front``, the part of the working that is on the screen.
    """
    answers = {method: problem.compare(method) for method in METHODS}
    swept = int(problem.log_q.argmax()) if swept is None else swept
    note = "" if command else "To repeat this report, save this table as matrix.csv."
    slides = [
        *(square_slide(problem, method, swept) for method in HEADLINE),
        *proof_slides(problem),
        iteration_slide(problem, bradley_terry_rounds(problem), 0),
    ]
    return Report(
        "Priors before or after combining",
        command or matrix_command(problem),
        [
            *(_slide_parts(in_front) if in_front else []),
            " ".join(verdict(method, answers[method], problem.names) for method in HEADLINE),
            answer_bars(problem.names, {method: answers[method] for method in methods}),
            *([_triangle(problem, answers)] if len(problem) == 3 else []),
            matrix_map(problem),
            *counts_notes(problem),
            priors_sheet(problem),
            answers_sheet(problem, answers),
            *sweep_charts(problem, swept, range(len(problem))),
            *(
                part
                for slide in slides
                if not in_front or slide.headline != in_front.headline
                for part in _slide_parts(slide)
            ),
            residuals_sheet(problem),
            replace(matrix_sheet(problem), note=note),
        ],
        {"Classes": len(problem), "Seed": "none, as nothing here is random"},
    )


def _triangle(problem: Problem, answers: Mapping[str, Coupled]) -> Diagram:
    return triangle(problem, range(3), answers, flip_map(problem, MAP_PIXELS), Size(720, 520))


def _slide_parts(slide: Slide) -> Parts:
    sums = Sheet(slide.headline, ["The sums"], [[line] for line in slide.sums], note=slide.explanation)
    return [sums, slide_picture(slide)]


def priors_flag(priors: Floats, flag: str = "--priors") -> list[str]:
    return [flag, ",".join(f"{prior:.12g}" for prior in priors)]
