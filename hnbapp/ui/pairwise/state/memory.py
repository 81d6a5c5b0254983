"""What the tab keeps between starts. Anything stored that makes no sense is passed over."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

from hnbapp.coupling.examples import EXAMPLES
from hnbapp.coupling.learners import LEARNERS
from hnbapp.coupling.problem import Problem
from hnbapp.coupling.simulation import Experiment
from hnbapp.coupling.vowels import FEATURES
from hnbapp.errors import InputError
from hnbapp.ui.pairwise.state.matrix import Document
from hnbapp.ui.pairwise.state.source import Source
from hnbapp.ui.pairwise.state.tab import PairwiseState
from hnbapp.ui.state.shared import Store

# A view is stored as its place here, so a new one goes at the end.
_STORED_VIEWS = ("compare", "simulation", "classifiers", "working", "ranking", "plane")


def store(settings: Store, tab: PairwiseState) -> None:
    state, simulation, real, document = tab.matrix, tab.simulation, tab.classifiers, tab.matrix.document
    problem = {"problem": document.problem.record(), "preset": document.example, "origin": document.origin}
    for key, value in {
        # Nothing made from voices goes into the settings, where deleting a speaker could not reach it.
        **({} if document.speaker_colours else problem),
        "focus": state.focus,
        "methods": state.extra_methods,
        "experiment": asdict(simulation.experiment),
        "experiment_methods": simulation.extra_methods,
        "learner": real.source.learner,
        "features": real.source.features,
        "clip": real.clip or 0.0,
        "view": _STORED_VIEWS.index(tab.view),
    }.items():
        settings.put(f"pairwise/{key}", value)


def recall(settings: Store, tab: PairwiseState) -> None:
    state, simulation, real = tab.matrix, tab.simulation, tab.classifiers

    def stored(key: str, default: object) -> Any:
        return settings.get(f"pairwise/{key}", default)

    with suppress(InputError):
        problem, preset = Problem.from_record(stored("problem", {})), stored("preset", "")
        fits = preset in EXAMPLES and len(EXAMPLES[preset].names) <= len(problem)
        state.restore(Document(problem, preset if fits else "", stored("origin", "")))
    state.set_focus(stored("focus", state.focus))
    state.set_extra_methods(stored("methods", []))
    with suppress(InputError, TypeError):
        simulation.experiment = Experiment(**stored("experiment", {}))
    simulation.set_extra_methods(stored("experiment_methods", simulation.extra_methods))
    if stored("learner", "") in LEARNERS and stored("features", "") in FEATURES:
        real.source = Source(learner=stored("learner", ""), features=stored("features", ""))
    if 0 <= (clip := stored("clip", -1.0)) < 0.5:
        real.clip = clip or None
    tab.show(_STORED_VIEWS[stored("view", 0) % len(_STORED_VIEWS)])
