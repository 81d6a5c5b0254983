"""The Datasets tab's scene. Columns and classes are given by name."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

from hnbapp import limits
from hnbapp.bayes.recipe import BINNINGS, MODELS, Recipe
from hnbapp.bayes.rules import RULES
from hnbapp.errors import InputError
from hnbapp.report.datasets.two_classes import MOST_ROWS
from hnbapp.tables.preparing.grouping import Grouping
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.preparing.samples import SAMPLES
from hnbapp.tables.reading.layout import Reading
from hnbapp.tables.validation.evaluation import Options
from hnbapp.ui.datasets.state import accuracy, query
from hnbapp.ui.datasets.state.measures import MEASURES
from hnbapp.ui.datasets.state.setup import Setup
from hnbapp.ui.datasets.state.tab import VIEWS, DatasetsState
from hnbapp.ui.datasets.state.theory import ALL_WAYS, MOST_DISTANCE
from hnbapp.ui.state.scenes import SAMPLE, Between, NamesFile, Occasion, OneOf, Scenes, Waits, short_number

_RULE = OneOf(*RULES)


@dataclass(frozen=True)
class DatasetsScene:
    """docs/lecture-files.md says what each field means."""

    view: Annotated[str, OneOf(*VIEWS)] = "accuracy"
    table: Annotated[str, NamesFile()] = ""
    reading: Reading = field(default_factory=Reading)
    roles: Annotated[Mapping[str, str], OneOf(*(role.value for role in Role))] = field(default_factory=dict)
    grouping: Grouping = field(default_factory=Grouping)

    model: Annotated[str, OneOf(*MODELS)] = "naive"
    binning: Annotated[str | None, OneOf(*BINNINGS)] = None
    bins: int | None = None
    smoothing: float | None = None
    repeats: Annotated[int | None, Between(1, limits.MAX_REPEATS)] = None
    seed: Annotated[int, Between(0, 2**31)] = 0
    wrong_share: float = 0.0
    show_options: bool = False

    picture: Annotated[str, OneOf("", *accuracy.PICTURES, *query.PICTURES)] = ""
    size: Annotated[int | None, Between(-1, limits.MAX_TABLE_ROWS)] = None
    rule: Annotated[str, _RULE] = "hnb"
    against: Annotated[str, _RULE] = "voting"
    all_rules: bool = False

    draw: Annotated[int, Between(0, 2**31)] = 1
    drawn_class: str | None = None
    rows_seen: Annotated[int | None, Between(0, limits.MAX_TABLE_ROWS)] = None
    feature: Annotated[int | None, Between(1, limits.MAX_TABLE_COLUMNS)] = None

    query: Annotated[str, NamesFile()] = ""
    priors: Annotated[tuple[float, ...], Between(0, 1)] = ()
    tables: Annotated[tuple[str, ...], NamesFile()] = ()
    intervals: bool = False

    distance: Annotated[float, Between(0, MOST_DISTANCE)] = 1.0
    ways: Annotated[int, Between(1, ALL_WAYS)] = ALL_WAYS

    def __post_init__(self) -> None:
        for source in (self.table, *self.tables):
            if source.startswith(SAMPLE) and source.removeprefix(SAMPLE) not in SAMPLES:
                raise InputError(f"The sample tables are {', '.join(SAMPLE + key for key in SAMPLES)}.")
        self.options()

    def options(self) -> Options:
        recipe = Recipe.of(self.model, self.binning, self.bins, self.smoothing)
        return Options(recipe, repeats=self.repeats, seed=self.seed, wrong_share=self.wrong_share)


def scene_of(state: DatasetsState) -> DatasetsScene:
    """Only what the view in front shows is kept."""
    if state.view == "theory":
        theory = state.theory
        return DatasetsScene("theory", size=theory.size, distance=theory.distance, ways=theory.ways)
    scene = _with_table(state)
    if state.view == "accuracy" and state.accuracy.result:
        shown = state.accuracy
        picture = "" if shown.picture == "curves" else shown.picture
        scene = replace(scene, picture=picture, size=shown.size, all_rules=shown.all_rules)
        return replace(scene, rule=shown.rule, against=shown.other)
    if state.view == "draw" and state.drawing.drawn and (data := state.source.data):
        drawing = state.drawing
        drawn_class = None if drawing.truth is None else data.classes[drawing.truth % len(data.classes)]
        scene = replace(scene, draw=drawing.number, drawn_class=drawn_class, rows_seen=drawing.seen)
        return replace(scene, feature=drawing.feature + 1, against=drawing.compared)
    if state.view == "classify" and state.query.path:
        priors = tuple(map(short_number, state.query.priors))
        return replace(scene, query=str(state.query.path), priors=priors, picture=state.query.picture)
    if state.view == "several":
        several = state.several
        return replace(scene, tables=several.sources, size=several.size, intervals=several.intervals)
    return scene


def take_scene(state: DatasetsState, scene: DatasetsScene, occasion: Occasion) -> Waits:
    if scene.view == "theory":
        state.show("theory")
        state.theory.set_distance(scene.distance)
        state.theory.set_size(min(scene.size or 5, MOST_ROWS))
        state.theory.uncover(scene.ways)
        return
    yield from _open_table(state, scene)
    state.options_shown = scene.show_options
    state.accuracy.kept = None
    state.accuracy.wanted = scene.view in ("accuracy", "classify")
    if scene.view == "several":
        state.open_several(scene.tables)
    elif scene.view == "classify" and scene.query:
        state.open_query(Path(scene.query))
    elif scene.view == "draw":
        state.view = "draw"
        state.drawing.draw_again(scene.draw, _place_of_class(state, scene.drawn_class))
    else:
        state.query.clear()
        state.show(scene.view)
    yield
    _arrange(state, scene, occasion)


def _with_table(state: DatasetsState) -> DatasetsScene:
    source = state.source
    options = source.options
    usual = Recipe.of(options.recipe.model)
    recipe = options.recipe
    columns = source.preview.table.columns if source.preview else []
    chosen = {
        place: role for place, role in source.setup.roles.items() if source.usual_roles.get(place) != role
    }
    return DatasetsScene(
        view=state.view,
        table=source.name,
        reading=replace(source.reading, missing=source.setup.missing),
        roles={columns[place].name: role.value for place, role in chosen.items()},
        grouping=source.setup.grouping,
        model=recipe.model,
        binning=None if recipe.binning == usual.binning else recipe.binning,
        bins=None if recipe.bins == usual.bins else recipe.bins,
        smoothing=None if recipe.smoothing == usual.smoothing else recipe.smoothing,
        repeats=options.repeats,
        seed=options.seed,
        wrong_share=options.wrong_share,
        show_options=state.options_shown,
    )


def _open_table(state: DatasetsState, scene: DatasetsScene) -> Waits:
    source = state.source
    if not scene.table:
        source.close()
    elif (source.name, source.reading) != (scene.table, scene.reading):
        state.open(scene.table, scene.reading)
        yield
        if state.unread:
            raise InputError(state.unread.problem)
    names = [column.name for column in source.preview.table.columns] if source.preview else []
    for name in scene.roles.keys() - set(names):
        raise InputError(f"The table has no column called “{name}”.")
    roles = {**source.usual_roles, **{names.index(name): Role(role) for name, role in scene.roles.items()}}
    source.restore(Setup(roles, scene.options(), scene.grouping, scene.reading.missing))
    yield


def _place_of_class(state: DatasetsState, name: str | None) -> int | None:
    classes = state.source.data.classes if state.source.data else []
    if name is not None and name not in classes:
        raise InputError(f"The table has no class called “{name}”.")
    return None if name is None else classes.index(name)


def _arrange(state: DatasetsState, scene: DatasetsScene, occasion: Occasion) -> None:
    if scene.view == "accuracy":
        state.accuracy.other = scene.against
        state.accuracy.show_all_rules(scene.all_rules)
        state.accuracy.show_picture(scene.picture if scene.picture in accuracy.PICTURES else "curves")
        state.accuracy.select(3 if scene.size is None else scene.size, scene.rule)
    elif scene.view == "draw" and (drawn := state.drawing.drawn):
        state.drawing.compare_with(scene.against if scene.against in drawn.scores else "voting")
        if scene.feature and scene.feature <= len(drawn.feature_evidence(len(drawn))):
            state.drawing.select_feature(scene.feature - 1)
        if scene.rows_seen is not None or occasion.is_still:
            state.drawing.go_to(len(drawn) if scene.rows_seen is None else scene.rows_seen)
    elif scene.view == "classify":
        fits = len(scene.priors) == len(state.query.priors) and sum(scene.priors) > 0
        state.query.set_priors(list(scene.priors) if fits else None)
        state.query.show_picture(scene.picture if scene.picture in query.PICTURES else "reliability")
    elif scene.view == "several":
        state.several.show_intervals(scene.intervals)
        state.several.select(2 if scene.size is None else scene.size)


SCENES = Scenes(DatasetsScene, scene_of, take_scene, MEASURES)
