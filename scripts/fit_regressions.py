"""A part of scripts/fit_speech.py: the regressions of hnbapp/speech/models/calibrator.py."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import optimize, special

from hnbapp.arrays import Bools, Floats, Ints
from hnbapp.bayes.calibration import SOFT_LIMIT, temper
from hnbapp.speech.models.calibrator import BEYOND_THE_MODEL
from hnbapp.speech.models.clues import Clues

Loss = Callable[[Floats], tuple[Floats, Floats]]
"""From the regression's value for each trial to each trial's log loss and its slope."""

FAR_BEHIND = -1e6

_RIDGE = 2e-3
_RIDGE_FOR_SOMEONE_NEW = 3e-4
_EXTREMES = 0.1, 99.9
# With these clues, the odds of someone new learn what the corpora sound like, and do worse on any other.
_NOT_FOR_SOMEONE_NEW = "gain", "root_gain", "noisy", "narrow", "log_enrolment", "log_speakers"


@dataclass(frozen=True)
class Trials:
    """Sets of one size, each heard by a class drawn at random. Every field starts ``[trial]``."""

    weights: Floats
    clues: Clues
    truth: Ints
    """The speaker's place in the class, or -1 for someone new."""
    sums: dict[str, Floats]
    """Each model's mean log-likelihood of a frame, ``[trial, place]``. Empty places are ``FAR_BEHIND``."""
    moved: Floats
    """1 if the microphone or room has changed, 0 if it has not, and NaN if it is neither."""

    @classmethod
    def joined(cls, pieces: Sequence["Trials"]) -> "Trials":
        def join(values: list[Any]) -> Any:
            if isinstance(values[0], dict):
                return {key: np.concatenate([each[key] for each in values]) for key in values[0]}
            return np.concatenate(values)

        return cls(**{field: join([vars(each)[field] for each in pieces]) for field in vars(pieces[0])})


def fit_temperature(by_size: dict[int, Trials], model: str) -> dict[str, Any]:
    def problem(trials: Trials) -> tuple[Bools, Loss]:
        used = trials.truth >= 0
        means, true = trials.sums[model][used], (np.arange(used.sum()), trials.truth[used])

        def loss(log_temperature: Floats) -> tuple[Floats, Floats]:
            scores = temper(means, np.exp(log_temperature))
            slopes = SOFT_LIMIT * (1 - np.exp(scores / SOFT_LIMIT))
            expected = np.vecdot(special.softmax(scores, axis=1), slopes)
            return special.logsumexp(scores, axis=1) - scores[true], expected - slopes[true]

        return used, loss

    return _fit({size: _with_unrecognisable(trials) for size, trials in by_size.items()}, problem)


def _with_unrecognisable(trials: Trials) -> Trials:
    """On a real other day, some members sound like nobody in the class. No simulation is so harsh.

    So the strangers on another microphone stand in for them, each as a member drawn at random. That teaches
    the temperature that a lead says little when the leader fits no better than a stranger's would.
    """
    stands_in = (trials.truth < 0) & (trials.moved == 1)
    class_sizes = (next(iter(trials.sums.values())) > FAR_BEHIND).sum(axis=1)
    return replace(
        trials,
        truth=np.where(stands_in, np.random.default_rng(0).integers(class_sizes), trials.truth),
        weights=np.where(stands_in, BEYOND_THE_MODEL, 1) * trials.weights,
    )


def fit_someone_new(by_size: dict[int, Trials]) -> dict[str, Any]:
    """Half the trials are of someone new, so the log-odds are a log likelihood ratio."""

    def problem(trials: Trials) -> tuple[Bools, Loss]:
        return np.ones(len(trials.truth), bool), _logistic(trials.truth < 0)

    return _fit(by_size, problem, without=_NOT_FOR_SOMEONE_NEW, ridge=_RIDGE_FOR_SOMEONE_NEW)


def fit_another_microphone(by_size: dict[int, Trials]) -> dict[str, Any]:
    def problem(trials: Trials) -> tuple[Bools, Loss]:
        used = (trials.truth >= 0) & ~np.isnan(trials.moved)
        return used, _logistic(trials.moved[used] > 0)

    return _fit(by_size, problem)


def _logistic(happened: Bools) -> Loss:
    return lambda odds: (np.logaddexp(0, odds) - happened * odds, special.expit(odds) - happened)


def _fit(
    by_size: dict[int, Trials],
    problem: Callable[[Trials], tuple[Bools, Loss]],
    without: Sequence[str] = (),
    ridge: float = _RIDGE,
) -> dict[str, Any]:
    names = [name for name in next(iter(by_size.values())).clues if name not in without]
    fits = []
    for trials in by_size.values():
        used, loss = problem(trials)
        values = np.column_stack([trials.clues[name][used] for name in names])
        fits.append(_fit_one(values, trials.weights[used] / trials.weights[used].sum(), loss, ridge))
    constants, tables = zip(*fits, strict=True)
    clues = {
        name: dict(zip(("weight", "usual", "least", "most"), table.round(4).tolist(), strict=True))
        for name, table in zip(names, np.transpose(tables), strict=True)
    }
    return {"frames": list(by_size), "constant": np.round(constants, 4).tolist(), "clues": clues}


def _fit_one(values: Floats, weights: Floats, loss: Loss, ridge: float) -> tuple[float, Floats]:
    least, most = np.percentile(values, _EXTREMES, axis=0)
    values = np.clip(values, least, most)
    usual = weights @ values
    spread = np.sqrt(weights @ (values - usual) ** 2) + 1e-6
    design = np.column_stack([np.ones(len(values)), (values - usual) / spread])
    penalties = np.r_[0, np.full(len(usual), ridge)]

    def objective(coefficients: Floats) -> tuple[float, Floats]:
        losses, slopes = loss(design @ coefficients)
        total = weights @ losses + penalties @ coefficients**2 / 2
        return float(total), (weights * slopes) @ design + penalties * coefficients

    best = optimize.minimize(objective, np.zeros(len(penalties)), jac=True, method="L-BFGS-B").x
    return float(best[0]), np.array([best[1:] / spread, usual, least, most])
