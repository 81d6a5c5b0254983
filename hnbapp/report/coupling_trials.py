"""The simulation's and the real classifiers' results as charts, sheets and reports."""

from collections.abc import Mapping, Sequence

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.coupling.heldout import HeldOut, MethodScore
from hnbapp.coupling.learners import LEARNERS
from hnbapp.coupling.methods import METHODS
from hnbapp.coupling.simulation import NOISES, SHAPES, Estimate, Outcome
from hnbapp.coupling.vowels import FEATURE_TITLES, WORDS
from hnbapp.report.content import Cell, LineChart, Report, Series, Sheet
from hnbapp.report.coupling import priors_flag
from hnbapp.report.coupling_words import NO_GAP, simulation_reason, simulation_verdict


def simulation_charts(outcome: Outcome, methods: Sequence[str]) -> list[LineChart]:
    def chart(title: str, y_label: str, estimates: Mapping[str, Estimate], unit: float = 1) -> LineChart:
        series = []
        for method in methods:
            # Left in, rounding error would set the scale of a chart of zero gaps.
            each = estimates[method]
            y, low, high = (unit * np.where(v < NO_GAP, 0, v) for v in (each.mean, each.low, each.high))
            series.append(
                Series(METHODS[method].title, outcome.levels, y, [*METHODS].index(method), low, high)
            )
        return LineChart(title, NOISES[outcome.experiment.noise].axis, y_label, series)

    return [
        chart("Accuracy", "Winner found (%)", outcome.accuracy, 100),
        chart("Error", "Distance from the truth (total variation)", outcome.error),
        chart("Gap", "Before against after (total variation)", outcome.gap),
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
            f"{simulation_verdict(outcome)} {simulation_reason(outcome)} Bands are 95 % intervals.",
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


def scores_sheet(items: HeldOut, scores: Mapping[str, MethodScore]) -> Sheet:
    rows: list[list[Cell]] = [
        [
            METHODS[method].title,
            *each.accuracy,
            *(each.log_loss or (None, None)),
            each.moved_by_priors,
            int(each.flipped.sum()),
        ]
        for method, each in scores.items()
    ]
    columns = ["Method", "Accuracy before", "Accuracy after", "Log loss before", "Log loss after",
               "Changed by priors", "Changed by order"]  # fmt: skip
    note = f"{items.protocol} Accuracy and log loss (in nats) weight the classes by the new priors."
    return Sheet("Scores on held-out items", columns, rows, note=note)


def vowels_report(
    sheet: Sheet, priors: Floats, trained: Floats, *, learner: str, features: str, clip: float | None
) -> Report:
    command = ["couple", "--vowels", learner, "--features", features, *priors_flag(priors)]
    command += priors_flag(trained, "--trained-priors") if np.ptp(trained) else []
    return Report(
        "Combining real vowel classifiers",
        command + (["--clip", repr(clip)] if clip else []),
        [sheet, Sheet("Priors", ["", *WORDS.values()], [["Prior", *priors.tolist()]])],
        {
            "Classifier": LEARNERS[learner],
            "Features": FEATURE_TITLES[features],
            "Clip": clip or "none",
            "Seed": "none: the folds of speakers are fixed",
        },
    )
