"""The pictures of real classifiers: each method's scores, and the held-out rows on a plane."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.coupling.heldout import HeldOut
from hnbapp.coupling.methods import METHODS
from hnbapp.report import palette
from hnbapp.report.marks import (
    ACCENT,
    CARD,
    MUTED,
    TEXT,
    Axis,
    Blocks,
    Box,
    Diagram,
    Ink,
    KeyEntry,
    Line,
    Mark,
    Plot,
    Points,
    Size,
    Text,
    class_entry,
    pixels_of,
    values_at,
)
from hnbapp.report.names import short, text_width
from hnbapp.tables.pair_scoring import ORDERS, Trial

SCORES_TITLE = "Scores on held-out rows"
ROWS_TITLE = "Held-out rows"
SCORE_TITLES = ("Accuracy (%) and its 95 % interval", "Log loss (nats): lower is better")
_SHORT_TITLES = ("Accuracy (%)", "Log loss (nats)")
_SHADES = {"plain": Ink("muted", 0.4), "before": ACCENT, "after": Ink("accent", 0.5)}
_LINE = 17
_HEADER = 2 * _LINE + 8
_TALLEST_BAND = 110
_MOST_SHAPES = 1600
_MOST_DOTS = 5000
_CROWD = 12


def shown_orders(trial: Trial) -> list[str]:
    """Until the priors change, the three orders give one answer."""
    return list(ORDERS) if trial.is_shifted else ["plain"]


def score_bands(trial: Trial, size: Size) -> list[Box]:
    """The strip that each method takes."""
    height = min((size.height - _HEADER) / len(trial.results), _TALLEST_BAND)
    return [Box(0, _HEADER + place * height, size.width, height) for place in range(len(trial.results))]


def score_bars(trial: Trial, size: Size) -> Diagram:
    """Accuracy and log loss as three bars each: no correction, priors before, and priors after."""
    orders = shown_orders(trial)
    left = max(text_width(title, 1.12) for title in trial.results) + _LINE
    width = (size.width - left) / 2
    fits = max(text_width(title, 1.1) for title in SCORE_TITLES) < width - _LINE / 2
    marks: list[Mark] = [
        Text((left + side * width, 1.5 * _LINE + 4), title, size=1.05, bold=True, align="left", room=width)
        for side, title in enumerate(SCORE_TITLES if fits else _SHORT_TITLES)
    ]
    marks += _key(orders, left if fits else 6)
    worst = max(loss for each in trial.results.values() for loss in each.log_loss.values()) or 1
    bands = score_bands(trial, size)
    for place, (band, (title, score)) in enumerate(zip(bands, trial.results.items(), strict=True)):
        is_best = title == METHODS[trial.best[0][0]].title
        middle = band.top + band.height / 2
        if is_best or place % 2 == 0:
            marks.append(Blocks([band], Ink("selected") if is_best else Ink("well", 0.6)))
        marks.append(Text((6, middle), title, size=1.05, bold=is_best, align="left"))
        pitch = min((band.height - 4) / len(orders), 26)
        for line, order in enumerate(orders):
            track = Box(left, middle + (line - len(orders) / 2) * pitch, width - 48, pitch)
            accuracy = score.accuracy[order]
            marks += _bar(track, order, accuracy, f"{100 * accuracy:.1f}", score.interval[order])
            if (loss := score.log_loss.get(order)) is not None:
                marks += _bar(track._replace(left=left + width), order, loss / worst, f"{loss:.3f}")
        if not score.log_loss:
            note = "It gives no probabilities"
            marks.append(Text((left + width, middle), note, MUTED, 0.92, align="left", room=width))
    return Diagram(SCORES_TITLE, size, marks)


def _key(orders: Sequence[str], x: float) -> list[Mark]:
    marks: list[Mark] = []
    for order in orders:
        text = ORDERS[order].capitalize()
        marks.append(Blocks([Box(x, _LINE / 4, _LINE, _LINE / 2)], _SHADES[order]))
        marks.append(Text((x + _LINE + 5, _LINE / 2), text, align="left"))
        x += 2 * _LINE + text_width(text)
    return marks


def _bar(
    track: Box, order: str, share: float, number: str, interval: tuple[float, float] | None = None
) -> list[Mark]:
    marks: list[Mark] = [
        Blocks([Box(track.left, track.top + 1, share * track.width, track.height - 2)], _SHADES[order])
    ]
    y = track.top + track.height / 2
    end = track.left + share * track.width
    if interval:
        start, end = (track.left + edge * track.width for edge in interval)
        marks.append(Line([(start, y), (end, y)], TEXT))
        marks += [Line([(x, y - track.height / 5), (x, y + track.height / 5)], TEXT) for x in (start, end)]
    marks.append(Text((end + 4, y), number, size=float(np.clip(track.height / 15, 0.6, 1)), align="left"))
    return marks


def rows_plot(items: HeldOut, colours: Sequence[int], shown: Ints, size: Size) -> Plot:
    """``shown`` are the rows of the resample. The others are grey."""
    x, y = (_axis(items, side) for side in range(2))
    marks: list[Mark] = [Points(np.delete(items.places, shown, axis=0), Ink("line"), 3)]
    places = items.places[shown]
    truth = items.truth[shown]
    stride = 1 + len(shown) // _MOST_DOTS
    middles = {}
    for index, colour in enumerate(colours):
        if not len(own := places[truth == index]):
            continue
        middles[index] = np.median(own, axis=0)
        if len(shown) > _MOST_SHAPES:
            marks.append(Points(own[::stride], Ink(colour, 0.3), 3.6))
        else:
            marks.append(Points(own, Ink(colour, 0.7), 6.5, palette.marker(colour)))
    marks.append(Points(places[truth < 0], TEXT, 16, "star"))
    marks += _cloud_names(middles, items.names, colours, (x, y), size)
    key = [class_entry(short(items.names[index]), colours[index]) for index in middles]
    if (truth < 0).any():
        key.append(KeyEntry("True class unknown", TEXT, "star"))
    if len(np.unique(shown)) < len(items.places):
        key.append(KeyEntry("Not in the resample", Ink("line"), "circle"))
    return Plot(ROWS_TITLE, x, y, marks, key=key)


def with_rings(plot: Plot, ringed: Floats) -> Plot:
    """Ring the rows on which the order changes Bradley-Terry's winner."""
    if not len(ringed):
        return plot
    return replace(
        plot,
        moving=[Points(ringed[:_MOST_SHAPES], TEXT, 12, outline=1.2)],
        key=[*plot.key, KeyEntry("Order changes the winner", TEXT, "ring")],
    )


def picked_row(place: Floats) -> list[Mark]:
    return [
        Points([place], CARD, 20, outline=5.5),
        Points([place], TEXT, 20, outline=2.6),
        Points([place], TEXT, 5),
    ]


def _axis(items: HeldOut, side: int) -> Axis:
    low = float(items.places[:, side].min())
    high = float(items.places[:, side].max())
    margin = 0.06 * (high - low or 1)
    if items.reversed_axes:
        return Axis(items.axes[side], high + margin, low - margin, grid=side == 1)
    return Axis(items.axes[side], low - margin, high + margin, grid=side == 1)


def _cloud_names(
    middles: Mapping[int, Floats],
    names: Sequence[str],
    colours: Sequence[int],
    axes: tuple[Axis, Axis],
    size: Size,
) -> list[Mark]:
    """A name stands near the middle of its cloud. One that finds no room gives way to a marker."""
    is_crowd = len(names) > _CROWD
    text_size = 0.8 if is_crowd else 1.08
    shifts = [0] if is_crowd else sorted(range(-8, 9), key=abs)
    marks: list[Mark] = []
    taken: list[tuple[Floats, Floats]] = []
    for index, middle in middles.items():
        title = f"{palette.glyph(colours[index])} {short(names[index], 16)}"
        reach = np.array([text_width(title, 1.15 * text_size) + 8, _LINE * text_size]) / 2
        wanted = pixels_of(middle, *axes, size)
        for shift in shifts:
            centre = np.clip(wanted + shift * reach * (0, 1), reach, size - reach)
            if not any((np.abs(centre - other) < reach + its_reach).all() for other, its_reach in taken):
                taken.append((centre, reach))
                place = values_at(centre, *axes, size)
                ink = Ink(colours[index])
                marks.append(Text(place, title, ink, text_size, bold=True, backing=Ink("card", 0.85)))
                break
        else:
            marks.append(Points([middle], Ink(colours[index]), 12, palette.marker(colours[index])))
    return marks
