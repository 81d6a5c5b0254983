"""Monte Carlo: add noise to the pairs of a known posterior, and see which method gets it back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.bayes.wilson import Z_95, wilson
from hnbapp.coupling.checks import check_class_count, check_clip
from hnbapp.coupling.logits import clipped, differences, logit, mirrored, probabilities, total_variation
from hnbapp.coupling.methods import METHODS, compare, credit
from hnbapp.errors import InputError
from hnbapp.limits import require_within
from hnbapp.progress import Progress, silent

MOST_TRIALS = 100_000
_CELLS_AT_ONCE = 60_000


def _few_leaders(classes: int) -> Floats:
    """Half the classes share 95 %, and the first has half as much again as an equal share of that."""
    leading = max(2, (classes + 1) // 2)
    return np.concatenate(
        [0.95 * _close_race(leading), np.full(classes - leading, 0.05) / (classes - leading)]
    )


def _close_race(classes: int) -> Floats:
    return np.array([1.5 / classes] + [(1 - 1.5 / classes) / (classes - 1)] * (classes - 1))


def _one_favourite(classes: int) -> Floats:
    return np.array([0.7] + [0.3 / (classes - 1)] * (classes - 1))


@dataclass(frozen=True)
class PosteriorShape:
    title: str
    posterior: Callable[[int], Floats] | None
    """``None`` draws a new one, uniformly, for each trial."""


SHAPES = {
    "leaders": PosteriorShape("A few leaders", _few_leaders),
    "close": PosteriorShape("A close race", _close_race),
    "favourite": PosteriorShape("One favourite", _one_favourite),
    "random": PosteriorShape("Random", None),
}


@dataclass(frozen=True)
class NoiseKind:
    title: str
    axis: str
    levels: tuple[float, ...]


NOISES = {
    "r": NoiseKind(
        "On the probabilities", "Noise (standard deviation)", (0, 0.0125, 0.025, 0.05, 0.075, 0.1, 0.15, 0.2)
    ),
    "logit": NoiseKind("On the log-odds", "Noise (standard deviation)", (0, 0.25, 0.5, 0.75, 1, 1.5, 2, 3)),
}


@dataclass(frozen=True)
class Experiment:
    classes: int = 10
    shape: str = "leaders"
    noise: str = "r"
    clip: float = 1e-7
    trials: int = 1000
    seed: int = 0

    def __post_init__(self) -> None:
        check_class_count(self.classes)
        check_clip(self.clip)
        require_within(self.trials, MOST_TRIALS, "trials at each level of noise", "Choose fewer trials.")
        if self.classes < 3 or self.trials < 2 or self.seed < 0:
            raise InputError("A simulation needs at least 3 classes, 2 trials, and a seed of 0 or more.")
        if self.shape not in SHAPES or self.noise not in NOISES:
            raise InputError(f"Choose a shape from {', '.join(SHAPES)} and noise from {', '.join(NOISES)}.")


@dataclass(frozen=True)
class Estimate:
    """A mean with its 95 % interval, each ``[level]``."""

    mean: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True)
class Outcome:
    experiment: Experiment
    levels: Floats
    accuracy: dict[str, Estimate]
    """By method: how often its winner is the true one."""
    error: dict[str, Estimate]
    """The total variation between its answer and the true posterior."""
    gap: dict[str, Estimate]
    """Its gap under priors drawn uniformly."""


def simulate(
    experiment: Experiment,
    *,
    methods: Sequence[str] = tuple(METHODS),
    levels: Sequence[float] | None = None,
    progress: Progress = silent,
) -> Outcome:
    """Every method and level of noise meets the same draws, so their differences are not due to chance."""
    sizes = np.array(NOISES[experiment.noise].levels if levels is None else levels, dtype=float)
    classes = experiment.classes
    posterior = SHAPES[experiment.shape].posterior
    random = np.random.default_rng(experiment.seed)
    shape = (len(sizes), experiment.trials)
    correct = {method: np.empty(shape) for method in methods}
    errors = {method: np.empty(shape) for method in methods}
    gaps = {method: np.empty(shape) for method in methods}
    at_once = _CELLS_AT_ONCE // classes**2
    for start in range(0, experiment.trials, at_once):
        count = min(at_once, experiment.trials - start)
        trials = slice(start, start + count)
        truth = posterior(classes) if posterior else random.dirichlet(np.ones(classes), count)
        log_q = np.log(random.dirichlet(np.ones(classes), count))
        draws = random.standard_normal((count, classes, classes))
        winner = truth == truth.max(axis=-1, keepdims=True)
        for level, size in enumerate(sizes):
            progress((start + count * level / len(sizes)) / experiment.trials)
            logits = _with_noise(differences(np.log(truth)), size * draws, experiment)
            for method in methods:
                answer = compare(method, logits, log_q)
                correct[method][level, trials] = credit(answer.plain, winner)
                errors[method][level, trials] = total_variation(answer.plain, truth)
                gaps[method][level, trials] = answer.gap
    return Outcome(
        experiment,
        sizes,
        accuracy={method: _proportion(correct[method]) for method in methods},
        error={method: _mean(errors[method]) for method in methods},
        gap={method: _mean(gaps[method]) for method in methods},
    )


def _with_noise(logits: Floats, noise: Floats, experiment: Experiment) -> Floats:
    if experiment.noise == "logit":
        return mirrored(clipped(logits + noise, experiment.clip))
    with np.errstate(divide="ignore"):
        return mirrored(clipped(logit(np.clip(probabilities(logits) + noise, 0, 1)), experiment.clip))


def _mean(trials: Floats) -> Estimate:
    mean = trials.mean(axis=-1)
    margin = Z_95 * trials.std(axis=-1, ddof=1) / np.sqrt(trials.shape[-1])
    return Estimate(mean, np.maximum(mean - margin, 0), mean + margin)


def _proportion(trials: Floats) -> Estimate:
    """Wilson's interval, which keeps a width at 0 and 100 %."""
    mean = trials.mean(axis=-1)
    low, high = np.array([wilson(share, trials.shape[-1]) for share in mean]).T
    return Estimate(mean, low, high)
