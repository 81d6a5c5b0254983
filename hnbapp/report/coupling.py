"""One matrix's results as sheets, charts and a report."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.coupling.covariant import residuals
from hnbapp.coupling.logits import probabilities
from hnbapp.coupling.methods import HEADLINE, METHODS, Coupled
from hnbapp.coupling.problem import PRIOR_TITLES, Problem
from hnbapp.coupling.sweeps import SWEEP_SHARES, sweep
from hnbapp.report.content import Cell, HeatMap, LineChart, Report, Series, Sheet
from hnbapp.report.coupling_words import contradiction, short, verdict

MOST_SWEPT_CLASSES = 4
# The least that a file can hold without reading back as a certainty.
_LEAST_SAVED = 1e-300


def matrix_sheet(problem: Problem, *, with_priors: bool = False) -> Sheet:
    """The matrix in the form that the app reads back; equal priors need no row."""
    r = np.maximum(probabilities(problem.logits), _LEAST_SAVED)
    named = list(zip(problem.names, r, strict=True))
    if with_priors:
        priors = ((title, problem.priors_of(kind)) for kind, title in PRIOR_TITLES.items())
        named += [(title, values) for title, values in priors if np.ptp(values) > 1e-12]
    rows: list[list[Cell]] = [[name, *(float(f"{value:.12g}") for value in row)] for name, row in named]
    return Sheet("Pairwise probabilities", ["", *problem.names], rows, ".12g")


def answers_sheet(problem: Problem, answers: Mapping[str, Coupled]) -> Sheet:
    rows: list[list[Cell]] = []
    for method, answer in answers.items():
        title = METHODS[method].title
        rows.append([f"{title}, as trained", *answer.plain.tolist(), None])
        rows.append([f"{title}, priors before", *answer.before.tolist(), None])
        rows.append([f"{title}, priors after", *answer.after.tolist(), float(answer.gap)])
    note = "The gap is the total variation between priors before combining and priors after."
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


def sweep_charts(problem: Problem, index: int) -> list[LineChart]:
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
                    f"{short(problem.names[k])} {order}", SWEEP_SHARES, p[:, k], k, dashed=order == "after"
                )
                for k in shown
                for order, p in (("before", answer.before), ("after", answer.after))
            ],
            y_range=(0, 1),
            markers=False,
        )
        for method, answer in answers.items()
    ]


def matrix_report(
    problem: Problem, *, source: str | None = None, clip: float | None = None, swept: int | None = None
) -> Report:
    """``source`` is the matrix's file, if any. The prior that rose most is swept, unless ``swept`` says."""
    answers = {method: problem.compare(method) for method in METHODS}
    r = np.where(np.eye(len(problem), dtype=bool), np.nan, probabilities(problem.logits))
    swept = int(problem.log_q.argmax()) if swept is None else swept
    priors = [[title.capitalize(), *problem.priors_of(kind).tolist()] for kind, title in PRIOR_TITLES.items()]
    note = "" if source else "To repeat this report, save this table as matrix.csv."
    command = ["couple", source or "matrix.csv", *priors_flag(problem.priors)]
    command += priors_flag(problem.trained, "--trained-priors") + (["--clip", repr(clip)] if clip else [])
    return Report(
        "Priors before or after combining",
        command,
        [
            " ".join(verdict(method, answers[method], problem.names) for method in HEADLINE),
            HeatMap("P(row | row or column)", "Against", "Class", [*map(short, problem.names)], r, ".2f"),
            Sheet("Priors", ["", *problem.names], priors),
            answers_sheet(problem, answers),
            *sweep_charts(problem, swept),
            residuals_sheet(problem),
            replace(matrix_sheet(problem), note=note),
        ],
        {"Classes": len(problem), "Clip": clip or "none", "Seed": "none: nothing here is random"},
    )


def priors_flag(priors: Floats, flag: str = "--priors") -> list[str]:
    return [flag, ",".join(f"{prior:.12g}" for prior in priors)]
