"""The Pairwise tab's scene. A matrix made from voices is never written into it."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

import numpy as np

from hnbapp import limits
from hnbapp.arrays import Floats
from hnbapp.coupling.checks import USUAL_CLIP, checked_probabilities, letters
from hnbapp.coupling.counts import WinCounts
from hnbapp.coupling.examples import EXAMPLES, OPENING, sample_season
from hnbapp.coupling.learners import LEARNERS, USUAL_LEARNER
from hnbapp.coupling.logits import probabilities
from hnbapp.coupling.methods import HEADLINE, METHODS
from hnbapp.coupling.plane import OPENING_LEARNER, OPENING_VOWELS, Spot, check_vowels, train_plane
from hnbapp.coupling.problem import PriorKind, Problem
from hnbapp.coupling.regions import regions_of
from hnbapp.coupling.simulation import Experiment
from hnbapp.coupling.vowels import FEATURES, WORDS
from hnbapp.errors import InputError
from hnbapp.tables.matrix.list_layout import ListLayout
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.reading.layout import Reading
from hnbapp.ui.pairwise.state.classifiers import PICTURES
from hnbapp.ui.pairwise.state.matrix import Document, MatrixState
from hnbapp.ui.pairwise.state.measures import MEASURES
from hnbapp.ui.pairwise.state.opened import Request
from hnbapp.ui.pairwise.state.plane import LAYERS, PLANE_METHODS, document_at
from hnbapp.ui.pairwise.state.tab import VIEWS, PairwiseState
from hnbapp.ui.pairwise.state.working import PARTS
from hnbapp.ui.speakers.state.scene import SpeakersScene
from hnbapp.ui.state.scenes import SAMPLE, Between, NamesFile, Occasion, OneOf, Scenes, Waits, short_number

_SEASON = f"{SAMPLE}season"
_VOLUNTEERS = SpeakersScene(speakers=(1, 2, 3), step=2, sound="speaker 1")
Rows = tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class PairwiseScene:
    """docs/lecture-files.md says what each field means."""

    view: Annotated[str, OneOf(*VIEWS)] = "compare"
    example: Annotated[str, OneOf(*EXAMPLES)] = OPENING
    file: Annotated[str, NamesFile()] = ""
    columns: ListLayout = field(default_factory=ListLayout)
    reading: Reading = field(default_factory=Reading)
    names: tuple[str, ...] = ()
    pairs: Rows = ()
    wins: Rows = ()
    draws: Rows = ()
    volunteers: bool = False

    vowels: Annotated[tuple[str, ...], OneOf(*WORDS.values())] = OPENING_VOWELS
    point: Annotated[str, OneOf("", "patch", "strip", *WORDS.values())] = ""
    f1: Annotated[int | None, Between(100, 5000)] = None
    f2: Annotated[int | None, Between(100, 5000)] = None
    layers: Annotated[str, OneOf(*LAYERS)] = "regions"

    priors: tuple[float, ...] = ()
    trained_priors: tuple[float, ...] = ()
    selected: Annotated[int | None, Between(1, limits.MAX_MATRIX_CLASSES)] = None
    methods: Annotated[tuple[str, ...], OneOf(*METHODS)] = ()
    sweep: bool = False

    part: Annotated[str, OneOf(*PARTS)] = "square"
    step: Annotated[int, Between(1, 1000)] = 1
    method: Annotated[str, OneOf(*METHODS)] = HEADLINE[0]
    simulation: Experiment = field(default_factory=Experiment)

    table: Annotated[str, NamesFile()] = ""
    label: str | None = None
    learner: Annotated[str | None, OneOf(*LEARNERS)] = None
    formants: Annotated[str, OneOf(*FEATURES)] = "f1_f2"
    repeats: Annotated[int | None, Between(1, limits.MAX_REPEATS)] = None
    clip: Annotated[float, Between(0, 0.49)] = USUAL_CLIP
    picture: Annotated[str, OneOf(*PICTURES)] = "rows"
    row: Annotated[int | None, Between(1, 1e9)] = None

    def __post_init__(self) -> None:
        if self.file.startswith(SAMPLE) and self.file != _SEASON:
            raise InputError(f"The only sample list of games is {_SEASON}.")
        self.own_problem()
        if self.uses_plane:
            self._check_plane()

    @property
    def uses_plane(self) -> bool:
        """Whether the matrix is that of a point on the vowel plane."""
        names_a_point = self.point or self.f1 or self.f2 or self.vowels != OPENING_VOWELS
        return self.view == "plane" or (self.view in ("compare", "working") and bool(names_a_point))

    def own_problem(self) -> Problem | None:
        """The matrix that the scene writes out in full, if it does."""
        rows = self.wins or self.pairs
        if not rows:
            return None
        names = self.names or letters(len(rows))
        if any(len(line) != len(names) for line in (rows, *rows, *self.draws, self.draws or rows)):
            raise InputError(
                f"The matrix must have {len(names)} rows of {len(names)} numbers, one for each name."
            )
        if self.wins:
            drawn = np.array(self.draws) if self.draws else np.zeros((len(names), len(names)))
            return Problem.of(names, WinCounts.of(np.array(self.wins), names, drawn=drawn))
        return Problem.of(names, checked_probabilities(np.array(self.pairs), names))

    def _check_plane(self) -> None:
        check_vowels(self.vowels)
        if (self.f1 is None) != (self.f2 is None) or (self.f1 and self.point):
            raise InputError("Give either “point”, or both “f1” and “f2”.")
        if self.point in WORDS.values() and self.point not in self.vowels:
            raise InputError(f"The point is “{self.point}”, but the vowels are {', '.join(self.vowels)}.")
        if self.point == "strip" and len(set(self.priors)) < 2 and len(set(self.trained_priors)) < 2:
            raise InputError("There is no strip while the priors are equal. Give unequal “priors”.")
        if self.view == "plane" and self.method not in PLANE_METHODS:
            raise InputError(f"On the plane, choose “method” from {', '.join(PLANE_METHODS)}.")
        self.log_q()

    def log_q(self) -> Floats:
        """Of the vowels."""
        count = len(self.vowels)
        return Problem.of(
            self.vowels, np.zeros((count, count)), self.priors or None, self.trained_priors or None
        ).log_q


def scene_of(state: PairwiseState) -> PairwiseScene:
    """Only what the view in front shows is kept."""
    if state.view == "simulation":
        simulation = state.simulation
        return PairwiseScene(
            "simulation", simulation=simulation.experiment, methods=tuple(simulation.extra_methods)
        )
    if state.view == "plane" and not state.plane.is_ready:
        return PairwiseScene("plane")
    matrix = state.shown_matrix
    if state.view == "classifiers" or matrix.document.speaker_colours:
        scene = _with_classifiers(state)
    else:
        scene = _with_matrix(matrix.document)
    problem = matrix.document.problem
    scene = replace(
        scene,
        view=state.view,
        priors=tuple(map(short_number, problem.priors)),
        trained_priors=tuple(map(short_number, problem.trained)) if np.ptp(problem.trained) else (),
        selected=matrix.focus + 1,
        methods=tuple(matrix.extra_methods),
        sweep=state.sweeping and state.view == "compare",
    )
    if state.view == "plane":
        return replace(scene, method=state.plane.method, layers=state.plane.layers)
    if state.view == "working":
        working = state.working
        return replace(scene, part=working.part, step=working.step + 1, method=working.method)
    return scene


def take_scene(state: PairwiseState, scene: PairwiseScene, occasion: Occasion) -> Waits:
    state.messages.clear()
    state.classifiers.has_new_pick = False
    state.plane.has_new_pick = False
    if scene.view == "simulation":
        state.simulation.set_extra_methods(scene.methods)
        state.simulation.configure(**vars(scene.simulation))
        state.show("simulation")
        return
    if scene.uses_plane:
        yield from _take_point(state, scene)
    elif scene.view == "classifiers" or scene.volunteers:
        yield from _train(state, scene)
    else:
        yield from _take_matrix(state, scene)
    state.show(scene.view)
    _take_priors(state.shown_matrix, scene)
    state.set_sweeping(scene.sweep)
    state.working.show(scene.part, scene.step - 1)
    if scene.part == "square" and scene.method != HEADLINE[0]:
        state.working.set_method(scene.method)


def _with_matrix(document: Document) -> PairwiseScene:
    problem = document.problem
    request = document.opened.request if document.opened else None
    if request and (isinstance(request.source, Path) or request.source == sample_season()):
        file = str(request.source.absolute()) if isinstance(request.source, Path) else _SEASON
        is_as_read = not (request.clip or request.counts)
        found = document.opened.pairs if document.opened else None
        if is_as_read and (
            found is None or len(found.problem) != len(problem) or found.problem.names == problem.names
        ):
            return PairwiseScene(file=file, columns=request.given, reading=request.reading)
    if (spot := document.spot) and spot.vowels == problem.names:
        learner = None if spot.learner == OPENING_LEARNER else spot.learner
        return PairwiseScene(vowels=spot.vowels, f1=spot.f1, f2=spot.f2, learner=learner)
    example = EXAMPLES.get(document.example)
    if example and tuple(example.names) == problem.names:
        return PairwiseScene(example=document.example)
    if counts := problem.counts:
        draws = _rows(counts.drawn) if counts.drawn.any() else ()
        return PairwiseScene(names=problem.names, wins=_rows(counts.wins), draws=draws)
    pairs = np.round(probabilities(problem.logits), 12).clip(1e-12, 1 - 1e-12)
    return PairwiseScene(names=problem.names, pairs=_rows(pairs))


def _with_classifiers(state: PairwiseState) -> PairwiseScene:
    real = state.classifiers
    source = real.source
    document = state.shown_matrix.document
    table = source.table
    label = table.column_of(Role.LABEL) if table else None
    return PairwiseScene(
        volunteers=bool(document.speaker_colours),
        table=table.table.source if table else "",
        label=table.table.columns[label].name if table and label is not None else None,
        learner=None if source.learner == USUAL_LEARNER else source.learner,
        formants=source.features,
        repeats=source.repeats,
        clip=real.clip or 0.0,
        picture=real.picture,
        row=None if document.row is None else document.row + 1,
    )


def _take_matrix(state: PairwiseState, scene: PairwiseScene) -> Waits:
    if scene.file:
        source = sample_season() if scene.file == _SEASON else Path(scene.file)
        state.matrix.restore(Document(EXAMPLES[OPENING].problem(), OPENING))
        state.read_again(Request(source, scene.columns, scene.reading))
        yield
        state.ranking.show_layout(False)
        if (opened := state.ranking.opened) and opened.error:
            raise opened.error
    elif problem := scene.own_problem():
        state.matrix.restore(Document(problem))
    else:
        state.matrix.restore(Document(EXAMPLES[scene.example].problem(), scene.example))


def _take_point(state: PairwiseState, scene: PairwiseScene) -> Waits:
    plane = state.plane
    if not plane.is_ready:
        plane.jobs.retry()
        state.show("plane")
        yield
    learner = scene.learner or OPENING_LEARNER
    spot = Spot.at(_place_of(scene, learner), scene.vowels, learner)
    if scene.view == "plane":
        plane.set_method(scene.method)
        plane.set_layers(scene.layers)
        plane.start_from(spot)
    else:
        state.matrix.restore(document_at(spot))


def _place_of(scene: PairwiseScene, learner: str) -> Floats:
    plane = train_plane(scene.vowels, learner)
    if scene.f1 and scene.f2:
        return np.log10([scene.f2, scene.f1])
    if scene.point in scene.vowels:
        return plane.middle_of(scene.vowels.index(scene.point))
    if scene.point != "strip":
        return plane.patch_middle
    # A covariant method has no strip, and is best seen at a point where Bradley-Terry has one.
    for method in (scene.method, HEADLINE[0]):
        if (place := regions_of(plane, method, scene.log_q()).strip_middle) is not None:
            return place
    raise InputError("With these priors the strip is too thin to hold the point. Make them more unequal.")


def _train(state: PairwiseState, scene: PairwiseScene) -> Waits:
    real = state.classifiers
    real.set_learner(scene.learner or USUAL_LEARNER)
    real.set_features(scene.formants)
    real.set_repeats(scene.repeats)
    real.set_clip(scene.clip or None)
    real.show_picture(scene.picture)
    if scene.volunteers:
        real.use_speakers()
    elif scene.table:
        real.open_table(scene.table)
        yield
        table = real.source.table
        if table and scene.label:
            real.set_role(Role.LABEL, table.table.index(scene.label))
    else:
        real.use_vowels()
    state.show("classifiers")
    yield
    if scene.row and real.items and scene.row <= len(real.items.truth):
        real.pick(scene.row - 1)
    real.has_new_pick = scene.view != "classifiers"


def _take_priors(matrix: MatrixState, scene: PairwiseScene) -> None:
    """A class of volunteers may be of another size than the scene expects.

    A smaller one takes the first of the priors, and a larger one keeps its own.
    """
    document = matrix.document
    problem = document.problem
    given: dict[PriorKind, tuple[float, ...]] = {"priors": scene.priors, "trained": scene.trained_priors}
    for kind, values in given.items():
        if scene.volunteers and len(values) > len(problem):
            problem = problem.with_priors(values[: len(problem)], kind)
        elif len(values) == len(problem) or (values and not scene.volunteers):
            problem = problem.with_priors(values, kind)
    matrix.restore(replace(document, problem=problem))
    matrix.set_focus(scene.selected - 1 if scene.selected else int(problem.log_q.argmax()))
    matrix.set_extra_methods(scene.methods)


def _rows(square: np.ndarray) -> Rows:
    return tuple(map(tuple, square.tolist()))


SCENES = Scenes(
    PairwiseScene,
    scene_of,
    take_scene,
    MEASURES,
    speakers_needed=lambda scene: _VOLUNTEERS if scene.volunteers else None,
)
