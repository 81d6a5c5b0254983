"""What the tab's plots are made from, as an exported figure says it."""

from hnbapp.coupling.examples import EXAMPLES
from hnbapp.coupling.learners import LEARNERS
from hnbapp.coupling.simulation import NOISES
from hnbapp.ui.pairwise.state.matrix import MatrixState
from hnbapp.ui.pairwise.state.tab import PairwiseState
from hnbapp.ui.wording import priors_sentence

_VOWELS = "Peterson and Barney's vowels (1952)"


def describe_data(state: PairwiseState) -> str:
    matrix = state.shown_matrix
    if state.view == "simulation":
        return _simulation(state)
    if state.view == "ranking":
        opened = state.ranking.opened
        return f"Games: {opened.request.title}." if opened and not matrix.anonymous else "A list of games."
    if state.view == "plane":
        spot = state.plane.spot
        point = f"The point is at F1 = {spot.f1:,} Hz, F2 = {spot.f2:,} Hz."
        data = f"{_VOWELS}. Classifier: {LEARNERS[spot.learner]}. {point}"
    elif state.view == "classifiers":
        data = f"{_rows(state)}. Classifier: {LEARNERS[state.classifiers.source.learner]}."
        if (items := state.classifiers.items) and state.classifiers.picture == "rows":
            data += f" Picked: {items.captions[state.classifiers.picked]}."
    else:
        data = f"{_matrix(matrix)}."
    return f"{data} {priors_sentence(matrix.problem.names, matrix.problem.priors)}"


def _simulation(state: PairwiseState) -> str:
    # While a new run is on its way, the plots are still those of the last.
    outcome = state.simulation.outcome
    run = outcome.experiment if outcome else state.simulation.experiment
    return (
        f"{run.trials:,} simulated matrices of {run.classes} classes at each level of noise. "
        f"The noise is {NOISES[run.noise].title.lower()}. Seed {run.seed}."
    )


def _rows(state: PairwiseState) -> str:
    source = state.classifiers.source
    if source.table:
        return "A table" if state.matrix.anonymous else f"Table: {source.table.table.title}"
    return "The enrolled speakers' voices" if source.speech else _VOWELS


def _matrix(matrix: MatrixState) -> str:
    document = matrix.document
    if document.example:
        return f"The example “{EXAMPLES[document.example].title}”"
    if document.opened and document.opened.pairs and not matrix.anonymous:
        return f"Matrix: {document.opened.request.title}"
    if document.spot:
        return f"The matrix at one point among {_VOWELS}"
    return f"A matrix of {len(document.problem)} classes"
