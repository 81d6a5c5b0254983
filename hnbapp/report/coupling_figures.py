"""The Pairwise tab's pictures, as reports draw them."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.coupling.heldout import HeldOut
from hnbapp.coupling.methods import HEADLINE, METHODS, Coupled
from hnbapp.coupling.problem import Problem
from hnbapp.coupling.scoring import ORDERS, MethodScore
from hnbapp.coupling.triangle import CORNERS, HEIGHT, flip_map, region
from hnbapp.coupling.working import CYCLE
from hnbapp.report.content import Drawing, HeatMap
from hnbapp.report.coupling_words import gap_text, method_colour, odds_text, share_text, short
from hnbapp.report.coupling_working import Bars, Cycle, Pairs, Side, Slide
from hnbapp.report.figures import draw_heat_map, marker_code
from hnbapp.report.palette import colour

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure, FigureBase

_GOLD = (0.79, 0.54, 0.0, 0.55)
_MAP_PIXELS = 240
_ARROW_CELLS: dict[Side, tuple[int, int]] = {"top": (0, 1), "left": (1, 0), "right": (1, 2), "bottom": (2, 1)}


def answer_bars(names: Sequence[str], answers: Mapping[str, Coupled]) -> Drawing:
    def draw(figure: "Figure") -> None:
        parts = figure.subfigures(len(answers), 1, squeeze=False)[:, 0]
        for part, (method, answer) in zip(parts, answers.items(), strict=True):
            part.suptitle(f"{METHODS[method].title}: gap {gap_text(float(answer.gap))}")
            columns = {"Priors before": answer.before, "Priors after": answer.after}
            _draw_bars(part, Bars(columns), names, range(len(names)))

    return Drawing("Priors before and after", draw, len(answers) * (1.2 + 0.22 * len(names)))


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
            for order, p, size, fill in (
                ("before", answer.before, 5, ink),
                ("after", answer.after, 12, "none"),
            ):
                label = f"{title}, priors {order}"
                axes.plot(*p @ CORNERS, shape, color=ink, mfc=fill, markersize=size, label=label, zorder=3)
        figure.legend(frameon=False, loc="outside lower center", ncols=2)

    return Drawing("The triangle of priors and answers", draw, 5.5)


def slide_picture(slide: Slide) -> Drawing:
    is_square = len(slide.panels) == 4

    def draw(figure: "Figure") -> None:
        heights = [5, 0.6, 5] if is_square else [1]
        grid = figure.add_gridspec(len(heights), 3, width_ratios=[5, 1.2, 5], height_ratios=heights)
        for place, panel in enumerate(slide.panels):
            part = figure.add_subfigure(grid[place // 2 * 2, place % 2 * 2])
            if isinstance(panel, Pairs):
                _draw_pairs(part.add_subplot(title=panel.title), panel, slide.names)
            elif isinstance(panel, Cycle):
                _draw_cycle(part.add_subplot(title=panel.title), panel, slide)
            else:
                _draw_bars(part, panel, slide.names, slide.colours)
        for side, text in slide.arrows.items():
            backwards = slide.is_loop and side in ("left", "bottom")
            words = f"{'↓↑'[backwards]} {text}" if side in ("left", "right") else f"{text} {'→←'[backwards]}"
            shown = words if side in ("left", "right") else words.replace(" ", "\n")
            figure.add_subfigure(grid[_ARROW_CELLS[side]]).text(0.5, 0.5, shown, ha="center", va="center")

    return Drawing(slide.headline, draw, 6.4 if is_square else 3.2)


def plane(items: HeldOut, shown: Ints, ringed: Ints, picked: Ints) -> Drawing:
    def draw(figure: "Figure") -> None:
        axes = figure.add_subplot(title="Held-out rows", xlabel=items.axes[0], ylabel=items.axes[1])
        for index in range(len(items.names)):
            own = items.places[shown[items.truth[shown] == index]]
            axes.plot(*own.T, marker_code(index), color=colour(index), markersize=3.5, mew=0, alpha=0.7)
        names = [*map(short, items.names)]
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
    def draw(figure: "Figure") -> None:
        left, right = figure.subplots(1, 2, sharey=True)
        for place, (order, title) in enumerate(ORDERS.items()):
            y, shade = np.arange(len(scores)) + (place - 1) * 0.28, ("#b9c1cc", "#1b2a49", "#6f7f9c")[place]
            accuracy = [100 * each.accuracy[order] for each in scores.values()]
            left.bar_label(
                left.barh(y, accuracy, 0.27, color=shade, label=title), fmt="%.1f", size=8, padding=2
            )
            loss = [each.log_loss.get(order, np.nan) for each in scores.values()]
            right.bar_label(right.barh(y, loss, 0.27, color=shade), fmt="%.3f", size=8, padding=2)
        left.set_yticks(range(len(scores)), [METHODS[method].title for method in scores])
        left.invert_yaxis()
        for axes, title in (
            (left, "Accuracy (%): higher is better"),
            (right, "Log loss (nats): lower is better"),
        ):
            axes.set(xlabel=title, xmargin=0.15)
            axes.spines[["top", "right"]].set_visible(False)
        figure.legend(frameon=False, loc="outside upper center", ncols=3)

    return Drawing("Each method's accuracy and log loss", draw, 5)


def _draw_bars(part: "FigureBase", bars: Bars, names: Sequence[str], colours: Sequence[int]) -> None:
    plots = part.subplots(1, len(bars.columns), sharey=True, squeeze=False)[0]
    for axes, (title, p) in zip(plots, bars.columns.items(), strict=True):
        drawn = axes.barh(range(len(p)), 100 * p, color=[*map(colour, colours)])
        axes.bar_label(drawn, fmt="%.0f", size=8, padding=2)
        axes.set(title=title, xlabel="Probability (%)", xlim=(0, 110), ylim=(len(p) - 0.5, -0.5))
        axes.set_yticks(range(len(p)), [*map(short, names)], size=min(10, 150 / len(p)))
        axes.spines[["top", "right"]].set_visible(False)


def _draw_pairs(axes: "Axes", pairs: Pairs, names: Sequence[str]) -> None:
    draw_heat_map(axes, HeatMap(pairs.title, "", "", [*map(short, names)], pairs.values, ".2f", top=1))
    axes.tick_params(labelsize=min(10, 130 / len(names)))
    for number in axes.texts:
        number.set_fontsize(min(10, 50 / len(names)))


def _draw_cycle(axes: "Axes", cycle: Cycle, slide: Slide) -> None:
    weights = (
        [""] * 3 if cycle.log_weights is None else [f", weight {odds_text(w)}" for w in cycle.log_weights]
    )
    _name_corners(axes, slide.names, slide.colours, weights)
    for i, j, log_odds in zip(*CYCLE, cycle.log_odds, strict=True):
        arrow = {"arrowstyle": "-|>", "color": "#566274", "shrinkA": 8, "shrinkB": 8}
        axes.annotate("", CORNERS[j], CORNERS[i], arrowprops=arrow)
        (x, y), backing = (CORNERS[i] + CORNERS[j]) / 2, {"color": "white"}
        axes.text(x, y, odds_text(log_odds), ha="center", va="center", weight="bold", bbox=backing)


def _name_corners(axes: "Axes", names: Sequence[str], colours: Sequence[int], notes: Sequence[str]) -> None:
    places: Floats = CORNERS + np.array([[0, -0.06], [0.1, 0.08], [-0.1, 0.08]])
    for (x, y), name, index, note in zip(places, names, colours, notes, strict=True):
        axes.text(x, y, short(name) + note, ha="center", va="center", color=colour(index), weight="bold")
    axes.set(xlim=(-0.2, 1.2), ylim=(HEIGHT + 0.14, -0.14), aspect="equal")
    axes.set_axis_off()
