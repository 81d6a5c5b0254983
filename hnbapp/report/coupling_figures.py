"""The Pairwise tab's pictures, as reports draw them."""

from collections.abc import Mapping, Sequence
from textwrap import fill
from typing import TYPE_CHECKING

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.coupling.heldout import HeldOut
from hnbapp.coupling.methods import HEADLINE, METHODS, Coupled
from hnbapp.coupling.problem import Problem
from hnbapp.coupling.triangle import CORNERS, HEIGHT, flip_map, region
from hnbapp.coupling.working import CYCLE
from hnbapp.report.content import Drawing, HeatMap
from hnbapp.report.coupling_words import gap_text, method_colour, odds_text, share_text, short
from hnbapp.report.coupling_working import Bars, Cycle, Pairs, Side, Slide
from hnbapp.report.figures import draw_heat_map, marker_code
from hnbapp.report.palette import colour
from hnbapp.tables.pair_scoring import ORDERS, MethodScore

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_GOLD = (0.79, 0.54, 0.0, 0.55)
_ARROW_INK = "#1f5fd1"
_MAP_PIXELS = 240
_SHORT_NAME = 10
Box = tuple[float, float, float, float]
"""Left, bottom, width and height, as shares of the figure."""


def answer_bars(names: Sequence[str], answers: Mapping[str, Coupled]) -> Drawing:
    inches = 1.4 + 0.22 * len(names)

    def draw(figure: "Figure") -> None:
        figure.set_layout_engine("none")
        height, inch = 1 / len(answers), 1 / (len(answers) * inches)
        for place, (method, answer) in enumerate(answers.items()):
            top = 1 - place * height
            title = f"{METHODS[method].title}: gap {gap_text(float(answer.gap))}"
            figure.text(0.02, top - 0.3 * inch, title, weight="bold")
            bars = Bars({"Priors before": answer.before, "Priors after": answer.after})
            box = (0.14, top - height + 0.55 * inch, 0.84, height - 1.25 * inch)
            _draw_bars(figure, box, bars, names, range(len(names)))

    return Drawing("Priors before and after", draw, len(answers) * inches)


def triangle(problem: Problem) -> Drawing:
    def draw(figure: "Figure") -> None:
        axes = figure.add_subplot(title="The prior and the answers. Each corner is one class for certain.")
        flips, share = flip_map(problem, _MAP_PIXELS)
        axes.imshow(np.where(flips[..., None], _GOLD, 0), extent=(0, 1, HEIGHT, 0), zorder=2)
        for index in range(3):
            axes.fill(*(region(index) @ CORNERS).T, color=colour(index), alpha=0.12, lw=0)
        _name_corners(axes, problem.names, range(3), [""] * 3)
        axes.fill([], [], color=_GOLD, label=f"Priors that flip Bradley-Terry's winner: {share_text(share)}")
        axes.plot(*problem.priors @ CORNERS, "P", color="black", markersize=10, label="Prior", zorder=3)
        for method, shape in zip(HEADLINE, "so", strict=True):
            answer, ink, title = problem.compare(method), colour(method_colour(method)), METHODS[method].title
            axes.plot(*(np.array([answer.before, answer.after]) @ CORNERS).T, color=ink, zorder=3)
            for order, p, size, face in (
                ("before", answer.before, 5, ink),
                ("after", answer.after, 12, "none"),
            ):
                label = f"{title}, priors {order}"
                axes.plot(*p @ CORNERS, shape, color=ink, mfc=face, markersize=size, label=label, zorder=3)
        figure.legend(frameon=False, loc="outside lower center", ncols=2)

    return Drawing("The triangle of priors and answers", draw, 5.5)


def slide_picture(slide: Slide) -> Drawing:
    is_square = len(slide.panels) == 4
    bottoms, height = ((0.62, 0.08), 0.32) if is_square else ((0.16,), 0.72)
    arrows: dict[Side, tuple[float, float]] = {
        "top": (0.47, bottoms[0] + height / 2),
        "bottom": (0.47, 0.24),
        "left": (0.26, 0.48),
        "right": (0.81, 0.48),
    }

    def draw(figure: "Figure") -> None:
        figure.set_layout_engine("none")  # fitting so many parts by constraints takes seconds
        for place, panel in enumerate(slide.panels):
            box = ((0.12, 0.64)[place % 2], bottoms[place // 2], (0.28, 0.35)[place % 2], height)
            if isinstance(panel, Pairs):
                _draw_pairs(figure.add_axes(box, title=panel.title), panel, slide.names)
            elif isinstance(panel, Cycle):
                axes = figure.add_axes(((0.02, 0.56)[place % 2], 0.02, 0.4, 0.88), title=panel.title)
                _draw_cycle(axes, panel, slide)
            else:
                _draw_bars(figure, box, panel, slide.names, slide.colours)
        for side, text in slide.arrows.items():
            backwards, upright = slide.is_loop and side in ("left", "bottom"), side in ("left", "right")
            words = f"{'↓↑'[backwards]} {text}" if upright else f"{fill(text, 10)}\n{'→←'[backwards]}"
            figure.text(*arrows[side], words, ha="center", va="center", color=_ARROW_INK, weight="bold")

    return Drawing(slide.headline, draw, 6.4 if is_square else 3.2)


def plane(items: HeldOut, shown: Ints, ringed: Ints, picked: Ints) -> Drawing:
    def draw(figure: "Figure") -> None:
        axes = figure.add_subplot(title="Held-out rows", xlabel=items.axes[0], ylabel=items.axes[1])
        left_out = np.delete(items.places, shown, axis=0)
        axes.scatter(left_out[:, 0], left_out[:, 1], s=4, color="#d3d9e2", lw=0)
        for index in range(len(items.names)):
            own = items.places[shown[items.truth[shown] == index]]
            axes.plot(*own.T, marker_code(index), color=colour(index), markersize=4.5, mew=0, alpha=0.7)
        names = [short(name, 14) for name in items.names]
        marks = {"Order changes Bradley-Terry": (ringed, "o", 7), "The matrix below": (picked, "P", 14)}
        for name, (rows, shape, size) in marks.items():
            if len(rows):
                axes.plot(*items.places[rows].T, shape, color="black", mfc="none", markersize=size)
                names.append(name)
        if items.reversed_axes:
            axes.invert_xaxis()
            axes.invert_yaxis()
        figure.legend(list(axes.lines), names, frameon=False, loc="outside lower center", ncols=4)

    return Drawing("Held-out rows on a plane", draw, 5 + 0.06 * len(items.names))


def score_bars(scores: Mapping[str, MethodScore]) -> Drawing:
    """``scores`` go by title."""

    def draw(figure: "Figure") -> None:
        left, right = figure.subplots(1, 2, sharey=True)
        for place, (order, title) in enumerate(ORDERS.items()):
            y, shade = np.arange(len(scores)) + (place - 1) * 0.28, ("#b9c1cc", "#1b2a49", "#6f7f9c")[place]
            accuracy = [100 * each.accuracy[order] for each in scores.values()]
            low, high = 100 * np.array([each.interval[order] for each in scores.values()]).T
            left.barh(y, accuracy, 0.27, color=shade, label=title)
            left.hlines(y, low, high, color=_GOLD[:3], lw=1.2)
            for at, end, value in zip(y, high, accuracy, strict=True):
                left.text(end + 1, at, f"{value:.1f}", size=8, va="center")
            loss = [each.log_loss.get(order, np.nan) for each in scores.values()]
            right.bar_label(right.barh(y, loss, 0.27, color=shade), fmt="%.3f", size=8, padding=2)
        left.set_yticks(range(len(scores)), list(scores))
        left.invert_yaxis()
        for axes, title in (
            (left, "Accuracy (%), with its 95 % interval"),
            (right, "Log loss (nats): lower is better"),
        ):
            axes.set(xlabel=title, xmargin=0.15)
            axes.spines[["top", "right"]].set_visible(False)
        figure.legend(frameon=False, loc="outside upper center", ncols=3)

    return Drawing("Each method's accuracy and log loss", draw, 1.4 + 0.45 * len(scores))


def _draw_bars(figure: "Figure", box: Box, bars: Bars, names: Sequence[str], colours: Sequence[int]) -> None:
    left, bottom, width, height = box
    pitch = width / len(bars.columns)
    for place, (title, p) in enumerate(bars.columns.items()):
        axes = figure.add_axes((left + place * pitch, bottom, pitch - 0.02, height))
        drawn = axes.barh(range(len(p)), 100 * p, color=[*map(colour, colours)])
        axes.bar_label(drawn, fmt="%.0f", size=8, padding=2)
        axes.set_title(title, size=11)
        axes.set(xlabel="Probability (%)", xticks=[0, 50, 100], xlim=(0, 110), ylim=(len(p) - 0.5, -0.5))
        labels = [short(name, _SHORT_NAME) for name in names] if place == 0 else []
        axes.set_yticks(range(len(labels)), labels, size=min(10, 130 / len(p)))
        axes.spines[["top", "right"]].set_visible(False)


def _draw_pairs(axes: "Axes", pairs: Pairs, names: Sequence[str]) -> None:
    draw_heat_map(
        axes,
        HeatMap(
            pairs.title, "", "", [short(name, _SHORT_NAME) for name in names], pairs.values, ".2f", top=1
        ),
    )
    axes.tick_params(labelsize=min(10, 130 / len(names)))
    for number in axes.texts:
        number.set_fontsize(min(10, 50 / len(names)))


def _draw_cycle(axes: "Axes", cycle: Cycle, slide: Slide) -> None:
    weights = (
        [""] * 3 if cycle.log_weights is None else [f"\nweight {odds_text(w)}" for w in cycle.log_weights]
    )
    _name_corners(axes, slide.names, slide.colours, weights)
    for i, j, log_odds in zip(*CYCLE, cycle.log_odds, strict=True):
        arrow = {"arrowstyle": "-|>", "color": "#566274", "shrinkA": 8, "shrinkB": 8}
        axes.annotate("", CORNERS[j], CORNERS[i], arrowprops=arrow)
        (x, y), backing = (CORNERS[i] + CORNERS[j]) / 2, {"color": "white"}
        axes.text(x, y, odds_text(log_odds), ha="center", va="center", weight="bold", bbox=backing)


def _name_corners(axes: "Axes", names: Sequence[str], colours: Sequence[int], notes: Sequence[str]) -> None:
    places: Floats = CORNERS + np.array([[0, -0.1], [0, 0.11], [0, 0.11]])
    for (x, y), name, index, note in zip(places, names, colours, notes, strict=True):
        axes.text(x, y, short(name, 14) + note, ha="center", va="center", color=colour(index), weight="bold")
    axes.set(xlim=(-0.2, 1.2), ylim=(HEIGHT + 0.22, -0.22), aspect="equal")
    axes.set_axis_off()
