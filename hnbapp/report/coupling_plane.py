"""Where a matrix comes from: the vowel plane as data, in words, and in a report."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from typing import TYPE_CHECKING

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.coupling.learners import LEARNERS
from hnbapp.coupling.methods import HEADLINE, METHODS, winner_differs
from hnbapp.coupling.plane import Plane, Spot, cycle_in, undefeated_in
from hnbapp.coupling.problem import Problem
from hnbapp.coupling.regions import Regions, Shape
from hnbapp.report.content import Cell, Drawing, Report, Sheet
from hnbapp.report.coupling import matrix_report
from hnbapp.report.coupling_words import GOLD, verdict
from hnbapp.report.figures import marker_code
from hnbapp.report.palette import colour

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

TITLE = "Where a matrix comes from"
X_LABEL = "Second formant, F2 (Hz)"
Y_LABEL = "First formant, F1 (Hz)"
PATCH_LABEL = "Pairs form a cycle"
STRIP_LABEL = "Order changes the winner"
_STRIP_INK = "#d1675f"
_TICKS = (200, 300, 500, 700, 1000, 1500, 2000, 3000)


@dataclass(frozen=True, eq=False)
class PlanePicture:
    """All that stands still while the point moves."""

    plane: Plane
    names: Sequence[str]
    patches: Sequence[Floats]
    method: str
    regions: Regions | None
    """None while they are not shown."""

    @property
    def regions_label(self) -> str:
        return f"Winner by {METHODS[self.method].title}"

    def sheet(self, spot: Spot) -> Sheet:
        """The point, the vowels, and the corners of everything else that is drawn."""
        parts = [("The point", spot.place[None]), *zip(self.names, self.plane.clouds, strict=True)]
        for boundary in self.plane.boundaries:
            first, second = (self.names[index] for index in boundary.pair)
            parts.append((f"Boundary of {first} and {second}", boundary.places[[0, -1]]))
        parts += [(f"Patch {number}", patch) for number, patch in enumerate(self.patches, 1)]
        if self.regions:
            for name, shape in zip(self.names, self.regions.before, strict=True):
                parts += [(f"Region of {name}", outline) for outline in shape]
        rows: list[list[Cell]] = [
            [part, *hertz] for part, places in parts for hertz in np.round(10**places, 1).tolist()
        ]
        return Sheet(TITLE, ["Part", X_LABEL, Y_LABEL], rows, ".0f")


def _quoted(names: Sequence[str]) -> list[str]:
    """Words such as “had” would otherwise read as part of the sentence."""
    return [f"“{name}”" for name in names]


def origin(spot: Spot) -> str:
    return f"These are the vowel classifiers' answers at {_position(spot)}."


def results(spot: Spot, problem: Problem) -> str:
    """Who beats whom at the point. Four vowels have too many pairs, so only a cycle is then spelled out."""
    logits = problem.logits
    if cycle := cycle_in(logits):
        pairs = list(pairwise([*cycle, cycle[0]]))
    elif len(problem) == 3:
        pairs = [(i, j) if logits[i, j] > 0 else (j, i) for i, j in combinations(range(3), 2)]
    else:
        return f"The point is at {_position(spot)}."
    names = _quoted(problem.names)
    lines = [f"{names[winner]} beats {names[loser]}" for winner, loser in pairs]
    return "\n".join([f"At {_position(spot)}:", *lines])


def finding(problem: Problem, method: str | None) -> tuple[str, str]:
    """What one sees at the point: a headline, and more. ``method`` is the one whose regions are shown."""
    names = _quoted(problem.names)
    best = undefeated_in(problem.logits)
    if best is None:
        headline = "Here the pairs form a cycle, so no vowel wins all its pairs."
    elif cycle_in(problem.logits):
        headline = f"Here {names[best]} wins all its pairs, and the rest form a cycle."
    else:
        headline = f"Here {names[best]} wins {'both' if len(names) == 3 else 'all'} its pairs."
    if method is None:
        return headline, "Drag the point across a line, and that pair's cell passes 0.5."
    answer = problem.compare(method)
    usual = answer if method == HEADLINE[0] else problem.compare(HEADLINE[0])
    if winner_differs(answer.before, answer.after):
        headline = "Here the winner depends on when the priors are applied."
    elif winner_differs(usual.before, usual.after):
        headline = "Here both orders agree, though Bradley-Terry's do not."
    return headline, verdict(method, answer, names)


def plane_report(picture: PlanePicture, spot: Spot, problem: Problem, swept: int) -> Report:
    """The plane, and then all about the point's matrix."""
    rest = matrix_report(problem, swept=swept, methods=list(dict.fromkeys([*HEADLINE, picture.method])))
    words = finding(problem, picture.method if picture.regions else None)
    source = (
        "Peterson and Barney (1952) measured the vowels. Each pair's classifier was trained on its two alone."
    )
    return replace(
        rest,
        title=TITLE,
        parts=[f"{origin(spot)} {source}", " ".join(words), _drawing(picture, spot), *rest.parts],
        settings={**rest.settings, "Classifier": LEARNERS[spot.learner]},
    )


def _position(spot: Spot) -> str:
    return f"F1\xa0=\xa0{spot.f1:,}\xa0Hz and F2\xa0=\xa0{spot.f2:,}\xa0Hz"


def _drawing(picture: PlanePicture, spot: Spot) -> Drawing:
    plane = picture.plane
    names = picture.names

    def draw(figure: "Figure") -> None:
        axes = figure.add_subplot(xlabel=X_LABEL, ylabel=Y_LABEL)
        if regions := picture.regions:
            axes.set_title(f"{picture.regions_label}, in pale colours")
            for index, shape in enumerate(regions.before):
                _fill(axes, shape, color=colour(index), alpha=0.13)
            for place, shape in enumerate(regions.strips):
                _fill(axes, shape, color=_STRIP_INK, label="" if place else STRIP_LABEL)
        for place, patch in enumerate(picture.patches):
            axes.fill(*patch.T, color=GOLD, alpha=0.7, lw=0, label="" if place else PATCH_LABEL)
        for index, cloud in enumerate(plane.clouds):
            axes.plot(*cloud.T, marker_code(index), color=colour(index), ms=4, mew=0, label=names[index])
        for boundary in plane.boundaries:
            axes.plot(*boundary.places.T, color="black", lw=0.6, dashes=(6, 6))
            axes.plot(*np.where(boundary.matters[:, None], boundary.places, np.nan).T, color="black", lw=1.4)
            solid = boundary.places[boundary.matters] if boundary.matters.any() else boundary.places
            text = " or ".join(names[index] for index in boundary.pair)
            x, y = solid[len(solid) // 2]
            axes.text(x, y, text, ha="center", size=9, bbox={"color": "white", "pad": 1})
        axes.plot(*spot.place, "o", color="black", mfc="white", ms=11, mew=2.5, label="The point")
        axes.set_xticks(np.log10(_TICKS), list(map(str, _TICKS)))
        axes.set_yticks(np.log10(_TICKS), list(map(str, _TICKS)))
        axes.set(xlim=(plane.high[0], plane.low[0]), ylim=(plane.high[1], plane.low[1]))
        figure.legend(frameon=False, loc="outside lower center", ncols=3)

    return Drawing("The vowels, and each pair's boundary", draw, 5.8)


def _fill(axes: "Axes", shape: Shape, *, color: str, alpha: float = 1.0, label: str = "") -> None:
    from matplotlib.patches import PathPatch
    from matplotlib.path import Path

    path = Path.make_compound_path(*map(Path, shape))
    axes.add_artist(PathPatch(path, color=color, alpha=alpha, lw=0, label=label))
