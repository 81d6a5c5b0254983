"""Real classifiers' scores as a sheet, a piece of advice and a report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from hnbapp.coupling.heldout import HeldOut
from hnbapp.coupling.learners import LEARNERS
from hnbapp.coupling.methods import HEADLINE, METHODS
from hnbapp.coupling.vowels import FEATURE_TITLES
from hnbapp.report.content import Cell, Report, Sheet
from hnbapp.report.datasets.settings import table_flags
from hnbapp.report.marks import PLOT_SIZE, TEXT, KeyEntry, Plot, Size
from hnbapp.report.names import short
from hnbapp.report.pairwise.bars import answer_bars
from hnbapp.report.pairwise.matrix import Parts, matrix_map, matrix_sheet, priors_flag, priors_sheet
from hnbapp.report.pairwise.score_pictures import picked_row, rows_plot, score_bars, with_rings
from hnbapp.report.pairwise.words import method_name, verdict
from hnbapp.tables.pair_scoring import ORDERS, Trial
from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.tables.preparing.roles import Role


@dataclass(frozen=True)
class Origin:
    """Where held-out rows came from."""

    flags: Sequence[str]
    """The arguments of ``hnbapp couple`` that make them again. Speech from the window has none."""
    settings: Mapping[str, Cell]

    @staticmethod
    def of_vowels(learner: str, features: str) -> "Origin":
        settings = {"Classifier": LEARNERS[learner], "Features": FEATURE_TITLES[features]}
        return Origin(
            ["--vowels", learner, "--features", features], settings | {"Seed": "none, as the folds are fixed"}
        )

    @staticmethod
    def of_table(data: Dataset, learner: str, seed: int, repeats: int | None = None) -> "Origin":
        flags = [
            f"--table={data.table.source}",
            *table_flags(data),
            f"--classifier={learner}",
            f"--seed={seed}",
        ]
        return Origin(
            [*flags, f"--repeats={repeats}"] if repeats else flags,
            {
                "Table": data.table.title,
                "Label": data.named(Role.LABEL)[0],
                "Classifier": LEARNERS[learner],
                "Seed": seed,
            },
        )


def scores_sheet(trial: Trial) -> Sheet:
    rows: list[list[Cell]] = [
        [
            title,
            *each.accuracy.values(),
            *map(each.log_loss.get, ORDERS),
            each.moved_by_priors,
            int(each.flipped.sum()),
        ]
        for title, each in trial.results.items()
    ]
    columns = ["Method", "Accuracy: plain", "before", "after", "Log loss: plain", "before", "after",
               "Changed by priors", "by order"]  # fmt: skip
    note = (
        f"{trial.items.protocol} The test rows are resampled so that the classes follow the new priors. "
        "“Plain” makes no correction for those priors; “before” and “after” apply them before and "
        "after combining. The last two columns count the rows whose decision changes, in one repeat."
    )
    return Sheet("Scores on held-out rows", columns, rows, note=note)


def intervals_sheet(trial: Trial) -> Sheet:
    rows: list[list[Cell]] = [
        [title, *("{:.3f} to {:.3f}".format(*each.interval[order]) for order in ORDERS)]
        for title, each in trial.results.items()
    ]
    return Sheet("95 % intervals of the accuracy", ["Method", *map(str.capitalize, ORDERS)], rows)


def advice(trial: Trial) -> tuple[str, str]:
    """Which method did best, and how far that can be trusted."""
    (method, order), names = trial.best[0], trial.items.names
    score = trial.scores[method]
    low, high = score.interval[order]
    accuracy = (
        f"{_percent(score.accuracy[order])} (95\xa0% interval {100 * low:.0f} to {100 * high:.0f}\xa0%)"
    )
    rivals = [*dict.fromkeys(other for other, _ in trial.best if other != method)]
    if len(names) == 2:
        headline = f"The accuracy is {accuracy}, and the log loss is {score.log_loss[order]:.3f}."
        doubt = "Two classes make one pair, so there is nothing to combine and no method to choose."
    else:
        matters = trial.is_shifted and (order == "plain" or not method.startswith("covariant"))
        choice = METHODS[method].title + (f" with {ORDERS[order]}" if matters else "")
        headline = f"Lowest log loss: {choice} ({score.log_loss[order]:.3f}). Accuracy {accuracy}."
        doubt = "It is clearly ahead of the other methods."
        if rivals:
            who = method_name(rivals[0]) if len(rivals) == 1 else f"{len(rivals)} other methods"
            doubt = f"Its lead over {who} is small enough to be chance."
    if not trial.is_shifted:
        effect = "Change the priors to see what correcting for them gains."
    elif order == "plain":
        effect = "Correcting for the new priors does not help."
    else:
        effect = f"With no correction for the priors, the accuracy is {_percent(score.accuracy['plain'])}."
    commonest = int(trial.priors.argmax())
    baseline = f"Always naming “{short(names[commonest])}” gives {_percent(trial.priors[commonest])}."
    if not trial.beats_baseline:
        return headline, f"That accuracy is not clearly better than a guess. {baseline} {doubt}"
    return headline, f"{doubt} {effect} {baseline}"


def row_caption(items: HeldOut, row: int) -> str:
    truth, caption = int(items.truth[row]), f"This is {items.captions[row]}."
    return caption if truth < 0 else f"{caption} Its true class is “{short(items.names[truth], 40)}”."


def scores_report(trial: Trial, origin: Origin, picked: int | None = None) -> Report:
    """``picked`` is a row to show in full. Where no command can repeat the scores, one repeats that row."""
    items, problem = trial.items, trial.problem(picked or 0)
    parts: Parts = [
        " ".join(advice(trial)),
        *items.notes,
        score_bars(trial, Size(720, 44 + 52 * len(trial.results))),
        scores_sheet(trial),
        intervals_sheet(trial),
        priors_sheet(problem),
        _rows_plot(trial, picked),
    ]
    if picked is not None:
        answers = {method: problem.compare(method) for method in HEADLINE}
        verdicts = " ".join(verdict(method, answer, items.names) for method, answer in answers.items())
        parts += [
            f"{row_caption(items, picked)} {verdicts}",
            matrix_map(problem),
            answer_bars(items.names, answers),
        ]
    command = ["couple", *origin.flags, *priors_flag(trial.priors)]
    if not np.allclose(trial.trained, items.trained, rtol=1e-9, atol=0):
        command += priors_flag(trial.trained, "--trained-priors")
    if not origin.flags:
        command.insert(1, "matrix.csv")
        parts.append(
            replace(matrix_sheet(problem), note="To combine this matrix again, save it as matrix.csv.")
        )
    elif trial.clip or origin.flags[0].startswith("--table"):
        command += ["--clip", repr(trial.clip or 0)]
    return Report(
        "Combining real classifiers", command, parts, {**origin.settings, "Clip": trial.clip or "none"}
    )


def _rows_plot(trial: Trial, picked: int | None) -> Plot:
    items = trial.items
    plot = rows_plot(items, range(len(items.names)), items.resample(trial.priors), PLOT_SIZE)
    plot = with_rings(plot, items.places[trial.flipped])
    if picked is None:
        return plot
    return replace(
        plot,
        moving=[*plot.moving, *picked_row(items.places[picked])],
        key=[*plot.key, KeyEntry("The matrix below (large ring)", TEXT, "ring")],
    )


def _percent(share: float) -> str:
    return f"{100 * share:.1f} %"
