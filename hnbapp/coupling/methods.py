"""The combining methods by key, and the paper's test of one: priors before combining against priors after."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from hnbapp.arrays import Bools, Floats
from hnbapp.coupling import classical, covariant
from hnbapp.coupling.logits import normalised, reweighted, total_variation
from hnbapp.coupling.own_method import OwnMethod, own_scores
from hnbapp.errors import InputError


@dataclass(frozen=True)
class Method:
    title: str
    scores: Callable[[Floats], Floats]
    """From logits ``[..., class, class]`` to unnormalised log scores ``[..., class]``."""
    about: str
    gives_posterior: bool = True


METHODS = {
    "covariant": Method(
        "Bayes covariant", covariant.covariant, "Averages each class's log-odds against the other classes."
    ),
    "bradley_terry": Method(
        "Bradley-Terry",
        classical.bradley_terry,
        "Finds the class strengths under which the pairs are most likely.",
    ),
    "covariant_robust": Method(
        "Robust covariant",
        covariant.covariant_robust,
        "Like the covariant method, but pairs that contradict the rest get less weight.",
    ),
    "wu_lin_weng_1": Method(
        "Wu-Lin-Weng 1",
        classical.wu_lin_weng_1,
        "The stationary distribution of a random walk that moves from a pair's loser to its winner.",
    ),
    "wu_lin_weng_2": Method(
        "Wu-Lin-Weng 2",
        classical.wu_lin_weng_2,
        "A least-squares fit to the pairs' probabilities. The libsvm library uses it.",
    ),
    "price": Method(
        "Price et al.", classical.price, "A formula that uses only each class's own row of the matrix."
    ),
    "row_average": Method(
        "Row average",
        classical.row_average,
        "Each class's share of the sum of all rows. The shares are not probabilities.",
        gives_posterior=False,
    ),
    "voting": Method(
        "Voting",
        classical.voting,
        "Each class's share of the pairs won. The shares are not probabilities.",
        gives_posterior=False,
    ),
}
HEADLINE = ("bradley_terry", "covariant")
"""The two methods that the paper sets against each other."""

_TIE = 1e-9


def method_named(key: str | OwnMethod) -> Method:
    if callable(key):
        return Method("Your own", partial(own_scores, key), "A function that was given in Python.")
    if key not in list(METHODS):
        raise InputError(f"There is no method {key!r}. Choose from {', '.join(METHODS)}.")
    return METHODS[key]


def beyond_headline(keys: Sequence[object]) -> list[str]:
    """The other methods among ``keys``, in their usual order."""
    return [key for key in METHODS if key in keys and key not in HEADLINE]


class Coupled(NamedTuple):
    """One method's answers, each ``[..., class]`` and summing to 1."""

    plain: Floats
    """The matrix combined as it stands."""
    before: Floats
    """The new priors applied to each pair, and the pairs then combined."""
    after: Floats
    """The pairs combined, and the new priors applied to the result."""
    gap: Floats
    """The total variation between ``before`` and ``after``, ``[...]``: 0 for a Bayes covariant method."""


def compare(method: str | OwnMethod, logits: Floats, log_q: Floats, games: Floats | None = None) -> Coupled:
    """Apply ``q`` = new prior / trained prior, ``[..., class]``, in both orders.

    ``games``, ``[class, class]``, is for Bradley-Terry alone, which weighs each pair by how often it met.
    """
    combine = method_named(method).scores if games is None else partial(classical.bradley_terry, games=games)
    # Indexing with [()] turns the gap of a single matrix into a plain number.
    if log_q.ndim == 1 and not log_q.any():
        same = normalised(combine(logits))
        return Coupled(same, same.copy(), same.copy(), np.zeros(same.shape[:-1])[()])
    classes = logits.shape[-1]
    shifted = reweighted(logits, log_q)
    unshifted = logits.reshape(-1, classes, classes)
    # Both go through one call, because for a single matrix two calls take twice as long.
    scores = combine(np.concatenate([unshifted, shifted.reshape(-1, classes, classes)]))
    plain = scores[: len(unshifted)].reshape(logits.shape[:-1])
    before = normalised(scores[len(unshifted) :].reshape(shifted.shape[:-1]))
    after = normalised(plain + log_q)
    return Coupled(normalised(plain), before, after, total_variation(before, after)[()])


def leaders(p: Floats) -> Bools:
    """The most probable class, and any that tie with it."""
    return np.asarray(p >= p.max(axis=-1, keepdims=True) - _TIE)


def winner_differs(p: Floats, q: Floats) -> Bools:
    """Whether no class leads in both."""
    return np.asarray(~(leaders(p) & leaders(q)).any(axis=-1))


def credit(p: Floats, truth: Bools) -> Floats:
    """1 where the true class wins, and a fair share of 1 where it ties."""
    leading = leaders(p)
    return np.asarray((leading & truth).sum(axis=-1) / leading.sum(axis=-1))
