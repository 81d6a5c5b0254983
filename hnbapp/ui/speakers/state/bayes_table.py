"""One step of Bayes' rule as columns of numbers, ready to be drawn or exported."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.report.content import Cell, Sheet
from hnbapp.speech.evidence.explain import BayesStep, bayes_step
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.features import units
from hnbapp.speech.models.set_model import FOLLOW_FRAMES
from hnbapp.speech.models.voice_map import bin_edges

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_EXPORTED_FRAMES = 100


@dataclass(frozen=True, eq=False)
class Column:
    sign: str
    """What stands between the column before it and this one."""
    title: str
    note: str
    logs: Floats | None
    """The natural logarithm of each speaker's number. None before the first frame."""
    is_likelihood: bool = False
    """Likelihoods of different speakers cannot be added up, as beliefs can."""


@dataclass(frozen=True, eq=False)
class Counted:
    """The histograms from which one feature's likelihoods are read."""

    feature: str
    edges: Floats
    counts: Ints
    """``[bin, speaker]``: how many frames of each enrolment fell in each bin."""
    chosen: int | None
    """The bin of this frame."""

    @property
    def shares(self) -> Floats:
        """The likelihoods. Laplace smoothing adds one frame to every bin."""
        return np.asarray((self.counts + 1) / (self.counts + 1).sum(axis=0))

    def count_text(self, speaker: int) -> str:
        if self.chosen is None:
            return f"{self.counts[:, speaker].sum():,} frames"
        return f"{self.counts[self.chosen, speaker]:,} of {self.counts[:, speaker].sum():,}"


@dataclass(frozen=True, eq=False)
class BayesTable:
    frame: int
    prior: Floats
    columns: list[Column]
    """From the belief so far to the belief now. The second is the likelihood."""
    total: float | None
    """The logarithm of the sum of the products."""
    counted: Counted | None
    feature_count: int

    @property
    def belief(self) -> Floats:
        """The logarithms of the beliefs at the cursor."""
        now = self.columns[-1].logs
        return np.log(self.prior) if now is None else now

    def footnote(self, speaker: int, name: str) -> str:
        """Where the likelihoods come from, with one speaker as the example."""
        if self.counted is None:
            return (
                f"Each likelihood is a product over {self.feature_count} features. They are all divided "
                "by the largest, which changes no belief."
            )
        bins = len(self.counted.counts)
        smoothing = f"One frame is added to each of the {bins} bins, so that no likelihood is zero."
        if self.counted.chosen is None:
            return smoothing
        counts = self.counted.counts[:, speaker]
        share = number_text(math.log(self.counted.shares[self.counted.chosen, speaker]))
        fraction = f"({counts[self.counted.chosen]:,} + 1) ÷ ({counts.sum():,} + {bins})"
        return f"{name}: {fraction} = {share}. {smoothing}"


def bayes_table(run: Run, frame: int) -> BayesTable:
    """The step that leads to this frame. At frame 0 there is only the prior."""
    step = bayes_step(run, frame) if frame else None
    counted = _counted(run, frame)
    columns = [
        Column("", "Belief so far", _origin_of_belief(run, frame), step.before if step else run.log_prior),
        _likelihood(run, frame, step),
    ]
    if run.models.preset.discounted:
        note = f"to the power 1/{run.discount:g}"
        columns.append(Column("→", "Discounted", note, step.discounted if step else None, is_likelihood=True))
    columns.append(Column("=", "Product", "", step.product if step else None))
    columns.append(Column("→", "Belief now", "product ÷ sum", step.after if step else None))
    features = len(run.models.preset.features.names)
    return BayesTable(frame, np.exp(run.log_prior), columns, step.total if step else None, counted, features)


def number_text(logarithm: float) -> str:
    """Three significant figures of a positive number, however small, from its natural logarithm."""
    power = math.floor(logarithm / math.log(10))
    digits = round(math.exp(logarithm - power * math.log(10)), 2)
    if digits >= 10:
        digits /= 10
        power += 1
    if power >= -3:
        return f"{digits * 10**power:.{2 - power}f}"
    return f"{digits:.2f}×10{str(power).translate(_SUPERSCRIPTS)}"


def bayes_sheet(run: Run, frame: int, names: Sequence[str]) -> Sheet:
    """The latest steps up to this frame. A number below 10⁻³⁰⁸ is stored as 0, so logarithms go with them."""
    first = min(frame, max(1, run.first, frame - _EXPORTED_FRAMES + 1))
    tables = [bayes_table(run, each) for each in range(first, frame + 1)]
    rows: list[list[Cell]] = []
    for table in tables:
        for speaker, name in enumerate(names):
            logs = [None if each.logs is None else float(each.logs[speaker]) for each in table.columns]
            numbers = [None if each is None else math.exp(each) for each in logs]
            rows.append([table.frame, name, float(table.prior[speaker]), run.discount, *numbers, *logs])
    titles = [column.title for column in tables[0].columns]
    header = ["Frame", "Speaker", "Prior", "k", *titles, *(f"ln({title})" for title in titles)]
    return Sheet(f"Bayes' rule, frames {first} to {frame}", header, rows)


def _origin_of_belief(run: Run, frame: int) -> str:
    if run.options.follow and frame > FOLLOW_FRAMES:
        return f"last {FOLLOW_FRAMES - 1} frames"
    return "the prior" if frame <= 1 else f"after frame {frame - 1:,}"


def _likelihood(run: Run, frame: int, step: BayesStep | None) -> Column:
    feature = run.options.feature
    if feature is None:
        note = "÷ the largest"
    elif frame:
        value = run.features.at(frame - 1)[run.models.column_of(feature)]
        note = f"of {feature} = {units.value_text(feature, value)}"
    else:
        note = f"of the frame's {feature}"
    return Column("×", "Likelihood", note, step.likelihood if step else None, is_likelihood=True)


def _counted(run: Run, frame: int) -> Counted | None:
    feature = run.options.feature
    column = run.models.column_of(feature)
    if feature is None or column is None:
        return None
    naive = run.models.naive
    chosen = int(naive.counts.bins.encode(run.features.at(frame - 1)[None])[0, column]) if frame else None
    return Counted(feature, bin_edges(run.models)[column], naive.bin_counts(column), chosen)
