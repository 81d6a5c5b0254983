"""The simulation's results as charts, sheets and a report."""

from collections.abc import Mapping, Sequence

import numpy as np

from hnbapp.coupling.methods import METHODS
from hnbapp.coupling.simulation import NOISES, SHAPES, Estimate, Outcome
from hnbapp.report.content import LineChart, Report, Series, Sheet
from hnbapp.report.pairwise.words import NO_GAP, method_colour, simulation_reason, simulation_verdict

BANDS_NOTE = "The shaded bands are 95 % confidence intervals."


def simulation_charts(outcome: Outcome, methods: Sequence[str]) -> list[LineChart]:
    def chart(title: str, y_label: str, estimates: Mapping[str, Estimate], unit: float = 1) -> LineChart:
        series = []
        for method in methods:
            # Left in, rounding error would set the scale of a chart of zero gaps.
            each = estimates[method]
            y, low, high = (unit * np.where(v < NO_GAP, 0, v) for v in (each.mean, each.low, each.high))
            series.append(Series(METHODS[method].title, outcome.levels, y, method_colour(method), low, high))
        return LineChart(title, NOISES[outcome.experiment.noise].axis, y_label, series)

    return [
        chart("Accuracy", "Trials with the right winner (%)", outcome.accuracy, 100),
        chart("Error", "Distance from the true posterior (0 to 1)", outcome.error),
        chart("Gap", "Gap between before and after (0 to 1)", outcome.gap),
    ]


def simulation_sheets(outcome: Outcome) -> list[Sheet]:
    columns = [NOISES[outcome.experiment.noise].axis, *(f"{level:g}" for level in outcome.levels)]
    measures = {"Accuracy": outcome.accuracy, "Error": outcome.error, "Gap": outcome.gap}
    return [
        Sheet(title, columns, [[METHODS[key].title, *each.mean.tolist()] for key, each in estimates.items()])
        for title, estimates in measures.items()
    ]


def simulation_report(outcome: Outcome, methods: Sequence[str]) -> Report:
    setup = outcome.experiment
    flags = {"simulate": setup.shape, "classes": setup.classes, "noise": setup.noise, "clip": setup.clip,
             "trials": setup.trials, "seed": setup.seed}  # fmt: skip
    return Report(
        "Combining methods under noise",
        ["couple", *(word for flag, value in flags.items() for word in (f"--{flag}", str(value)))],
        [
            f"{simulation_verdict(outcome)} {simulation_reason(outcome)} {BANDS_NOTE}",
            *simulation_charts(outcome, methods),
            *simulation_sheets(outcome),
        ],
        {
            "Classes": setup.classes,
            "True posterior": SHAPES[setup.shape].title,
            "Noise": NOISES[setup.noise].title,
            "Clip": setup.clip,
            "Trials at each level": setup.trials,
            "Seed": setup.seed,
        },
    )
