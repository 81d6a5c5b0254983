"""Why a drawn set went as it did: each feature's share of the evidence, and its class histograms."""

from dataclasses import dataclass, replace

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.report.content import Cell, LineChart, Series, Sheet
from hnbapp.report.names import fitted_names
from hnbapp.tables.reading.cells import shortened
from hnbapp.tables.validation.drawing import DrawnSet

_MOST_CLASSES = 4
_CLASSES_IN_A_CROWD = 3
_MOST_CATEGORIES = 30
_GREY = 9
_AXIS_PIXELS = 320
_LEAST_TICK_ROOM = 38


def evidence_sheet(drawn: DrawnSet, seen: int) -> Sheet:
    evidence = drawn.feature_evidence(seen)
    # A feature that rules a class out leaves no share to those that merely lean.
    weights = np.isinf(evidence) if np.isinf(evidence).any() else np.abs(evidence)
    shares = 100 * weights / (weights.sum() or 1)
    rows: list[list[Cell]] = [
        [feature.name, value, round(share)]
        for feature, value, share in zip(drawn.data.features, evidence.tolist(), shares.tolist(), strict=True)
    ]
    return Sheet("Each feature's evidence", ["Feature", "Log-odds (ln)", "Share (%)"], rows, "+.1f")


@dataclass(frozen=True)
class Histograms:
    chart: LineChart
    categories: list[str]
    """The names at 0, 1, 2 and so on along the x axis, if the feature is discrete."""

    def sheet(self) -> Sheet:
        if not self.categories:
            return self.chart.sheet()
        lines = [line for line in self.chart.series if not line.dashed]
        rows: list[list[Cell]] = [
            [name, *(float(line.y[1 + 2 * at]) for line in lines)] for at, name in enumerate(self.categories)
        ]
        return Sheet(self.chart.title, [self.chart.x_label, *(line.name for line in lines)], rows)


def histograms(drawn: DrawnSet, index: int, seen: int, names: list[str]) -> Histograms:
    """What the model learnt of one feature, for the leading classes, with the latest row's value marked."""
    feature, model = drawn.data.features[index], drawn.model
    ranked = [drawn.truth, *np.argsort(-drawn.scores["hnb"][-1], kind="stable").tolist()]
    shown = sorted(
        list(dict.fromkeys(ranked))[: None if len(names) <= _MOST_CLASSES else _CLASSES_IN_A_CROWD]
    )
    value = drawn.rows[seen - 1, index] if seen else np.nan
    categories, place, y_label = [], value, "Share of class (%)"
    if feature.discrete:
        known = model.bins.values(index)[:_MOST_CATEGORIES]
        categories = [feature.spell(each) for each in known]
        place = next(iter(np.flatnonzero(known == value)), np.nan)
        x, y = _steps(np.arange(len(known) + 1) - 0.5, model.naive.bin_probabilities(index)[: len(known)])
    else:
        values = drawn.data.values[index]
        low, high = np.nan_to_num([np.fmin.reduce(values), np.fmax.reduce(values)])
        if model.gaussian:
            x, y_label = np.linspace(low, high, 200), "Density"
            y = model.gaussian.density(int((~drawn.data.discrete[:index]).sum()), x)
        else:
            edges = np.nan_to_num([low, *model.bins.cuts(index), high])
            x, y = _steps(edges, model.naive.bin_probabilities(index))
    series = [Series(names[c], x, y[:, c], c, np.zeros(len(x)), y[:, c]) for c in shown]
    if not np.isnan(place):
        top = np.array([0, y[:, shown].max()])
        series.append(
            Series(f"row {seen}: {feature.spell(value)}", np.full(2, place), top, _GREY, dashed=True)
        )
    chart = LineChart(f"Classes by {feature.name}", shortened(feature.name), y_label, series, markers=False)
    if categories:
        cut = fitted_names(
            [*map(shortened, categories)], max(_LEAST_TICK_ROOM, _AXIS_PIXELS / len(categories))
        )
        chart = replace(chart, x_ticks=list(enumerate(cut)))
    return Histograms(chart, categories)


def _steps(edges: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """The outline of a histogram whose bins hold ``shares [bin, class]``, in percent."""
    return np.repeat(edges, 2), 100 * np.pad(np.repeat(shares, 2, axis=0), ((1, 1), (0, 0)))
