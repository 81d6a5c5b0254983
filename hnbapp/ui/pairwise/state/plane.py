"""The state of “Where a matrix comes from”: a point among some vowels, and the matrix at that point."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.coupling.methods import HEADLINE, METHODS
from hnbapp.coupling.plane import OPENING_LEARNER, OPENING_VOWELS, Spot, train_plane
from hnbapp.coupling.problem import Problem
from hnbapp.coupling.regions import regions_of
from hnbapp.coupling.vowels import WORDS
from hnbapp.errors import InputError
from hnbapp.report.content import Report
from hnbapp.report.pairwise.plane import finding, origin, plane_report
from hnbapp.report.pairwise.plane_picture import PlanePicture
from hnbapp.ui.pairwise.state.matrix import Document, MatrixState
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.undo import UndoStack

PLANE_METHODS = {key: METHODS[key].title for key in (*HEADLINE, *METHODS) if METHODS[key].gives_posterior}
LAYERS = {
    "lines": "Show only the boundaries",
    "patch": "Also show where the pairs form a cycle",
    "regions": "Also show the method's winners",
}
ARROWS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, 1), "Down": (0, -1)}
"""Each key's step to the right, and upwards."""
_STEPS_ACROSS = 80


class PlaneState:
    """It has a matrix of its own, so that looking at the plane leaves a typed matrix alone.

    The point is kept in that matrix's document, and so is undone with it.
    """

    def __init__(self, loop: Loop, undo: UndoStack) -> None:
        self.changed = Event[()]()
        self.matrix = MatrixState(undo, fixed=True)
        self.method = HEADLINE[0]
        self.layers = "regions"
        self.has_new_pick = False
        """The user has chosen a point that the other views have not been given yet."""
        self.watched = False
        """Nothing is trained while nobody looks."""
        self._pictured: tuple[object, ...] = ()
        self._picture: PlanePicture | None = None
        self.jobs = Jobs(loop, self._wanted)
        self.jobs.changed.connect(self.changed.emit)
        self.matrix.changed.connect(self.changed.emit)

    @property
    def is_ready(self) -> bool:
        """Everything below needs this."""
        return self.matrix.document.spot is not None

    @property
    def spot(self) -> Spot:
        assert self.matrix.document.spot
        return self.matrix.document.spot

    @property
    def picture(self) -> PlanePicture:
        """The same object for as long as only the point moves."""
        plane = self.spot.plane
        problem = self.matrix.problem
        inputs = (plane, problem.names, self.method, self.layers, *problem.log_q)
        if self._picture is None or inputs != self._pictured:
            patches = [] if self.layers == "lines" else plane.patches
            regions = regions_of(plane, self.method, problem.log_q) if self.layers == "regions" else None
            self._picture = PlanePicture(plane, problem.names, patches, self.method, regions)
            self._pictured = inputs
        return self._picture

    @property
    def finding(self) -> tuple[str, str]:
        return finding(self.matrix.problem, self.method if self.layers == "regions" else None)

    @property
    def landmarks(self) -> dict[str, Floats]:
        """Places worth a visit: each vowel by its word, and the "patch" and the "strip" if they are drawn."""
        picture = self.picture
        places = {word: picture.plane.middle_of(index) for index, word in enumerate(self.spot.vowels)}
        if picture.patches:
            places["patch"] = picture.plane.patch_middle
        if picture.regions and picture.regions.strip_middle is not None:
            places["strip"] = picture.regions.strip_middle
        return places

    def describe(self, place: Floats) -> str:
        """The formants at a place, and what would be seen with the point there."""
        spot = self.spot_at(place)
        problem = replace(self.matrix.problem, logits=spot.logits)
        headline, _ = finding(problem, self.method if self.layers == "regions" else None)
        return f"F1: {spot.f1:,} Hz\nF2: {spot.f2:,} Hz\n{headline}"

    def spot_at(self, place: Floats) -> Spot:
        return Spot.at(place, self.spot.vowels, self.spot.learner)

    def move_to(self, place: Floats, gesture: object = None) -> None:
        self._change("move the point", self.spot_at(place), gesture)

    def step(self, right: int, up: int) -> None:
        """Both axes run backwards, as phoneticians draw them, so these steps lower the formants."""
        plane = self.spot.plane
        stride = (plane.high - plane.low) / _STEPS_ACROSS
        self.move_to(self.spot.place - stride * np.array([right, up]), "stepping the point")

    def advance(self, step: int) -> None:
        """Go on to the next landmark, or back to the previous one."""
        if self.is_ready:
            places = list(self.landmarks.values())
            spots = [self.spot_at(place) for place in places]
            if self.spot in spots:
                self.move_to(places[(spots.index(self.spot) + step) % len(places)])
            else:
                self.move_to(places[0 if step > 0 else -1])

    def toggle_vowel(self, word: str) -> None:
        chosen = set(self.spot.vowels) ^ {word}
        vowels = tuple(each for each in WORDS.values() if each in chosen)
        try:
            spot = first_spot(vowels, self.spot.learner)
        except InputError as error:
            self.matrix.refused.emit(str(error))
        else:
            self._change("choose the vowels", spot)

    def set_learner(self, learner: str) -> None:
        self._change("choose the classifier", replace(self.spot, learner=learner))

    def set_method(self, method: str) -> None:
        self.method = method
        self.set_layers("regions")

    def set_layers(self, layers: str) -> None:
        self.layers = layers
        self.changed.emit()

    def next_layers(self) -> None:
        self.set_layers([*LAYERS, *LAYERS][list(LAYERS).index(self.layers) + 1])

    def start_from(self, spot: Spot) -> None:
        """With equal priors, and no step to undo."""
        self.has_new_pick = False
        self.matrix.restore(document_at(spot))

    def report_builder(self) -> Callable[[], Report]:
        if not self.is_ready:
            raise InputError("The classifiers are not trained yet. Wait for them, and then try again.")
        return partial(plane_report, self.picture, self.spot, self.matrix.problem, self.matrix.focus)

    def _change(self, text: str, spot: Spot, gesture: object = None) -> None:
        """The priors stay for as long as the vowels do."""
        self.has_new_pick = True
        if spot == self.spot:
            return
        document = document_at(spot)
        if spot.vowels == self.spot.vowels:
            problem = replace(self.matrix.document.problem, logits=spot.logits)
            document = replace(document, problem=problem)
        self.matrix.swap(text, document, gesture)

    def _wanted(self) -> Iterator[Job[Spot]]:
        # Only the first training is slow, because it loads scikit-learn. Later ones are done at once.
        if self.watched and not self.is_ready:
            yield Job("Training each pair", lambda _: first_spot(), self.start_from, key="train")


def first_spot(vowels: tuple[str, ...] = OPENING_VOWELS, learner: str = OPENING_LEARNER) -> Spot:
    return Spot.at(train_plane(vowels, learner).patch_middle, vowels, learner)


def document_at(spot: Spot) -> Document:
    return Document(Problem.of(spot.vowels, spot.logits), origin=origin(spot), spot=spot)
