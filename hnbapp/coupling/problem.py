"""A named matrix with its priors. It never changes: an edit gives a new one, which makes undo trivial."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.coupling import checks
from hnbapp.coupling.counts import WinCounts
from hnbapp.coupling.covariant import covariant
from hnbapp.coupling.logits import mirrored
from hnbapp.coupling.methods import Coupled, compare
from hnbapp.errors import InputError

PriorKind = Literal["priors", "trained"]
PRIOR_TITLES: dict[PriorKind, str] = {"priors": "prior", "trained": "trained prior"}
_RECORD_VERSION = 1


@dataclass(frozen=True, eq=False)
class Problem:
    names: tuple[str, ...]
    logits: Floats
    priors: Floats
    """The new priors."""
    trained: Floats
    """The priors under which the pairwise classifiers were trained."""
    counts: WinCounts | None = None
    """The games that ``logits`` was made from, if it was."""

    @staticmethod
    def of(
        names: Sequence[str],
        pairs: Floats | WinCounts,
        priors: Floats | Sequence[float] | None = None,
        trained: Floats | Sequence[float] | None = None,
    ) -> "Problem":
        """A checked problem, from logits or counts of wins. Priors are normalised, and equal by default."""
        checks.check_names(names, counts=isinstance(pairs, WinCounts))
        return Problem(
            tuple(names),
            checks.checked_logits(pairs.logits if isinstance(pairs, WinCounts) else pairs, names),
            checks.checked_priors(priors, names),
            checks.checked_priors(trained, names, PRIOR_TITLES["trained"]),
            pairs if isinstance(pairs, WinCounts) else None,
        )

    def __len__(self) -> int:
        return len(self.names)

    @property
    def log_q(self) -> Floats:
        return np.asarray(np.log(self.priors) - np.log(self.trained))

    def given_to(self, method: str) -> tuple[Floats, Floats | None]:
        """The logits that a method combines, and the games by which it weighs them, if it does."""
        if self.counts and method == "bradley_terry":
            return self.counts.for_bradley_terry
        return self.logits, None

    def compare(self, method: str, priors: Floats | None = None) -> Coupled:
        """The answers under the problem's own new priors, or under each of ``priors [..., class]``."""
        logits, games = self.given_to(method)
        log_q = self.log_q if priors is None else np.log(priors) - np.log(self.trained)
        return compare(method, logits, log_q, games)

    def priors_of(self, kind: PriorKind) -> Floats:
        return self.priors if kind == "priors" else self.trained

    def with_logit(self, row: int, column: int, value: float) -> "Problem":
        """Set one cell; its mirror follows."""
        logits = self.logits.copy()
        logits[row, column] = value
        logits[column, row] = -value
        return replace(self, logits=checks.checked_logits(logits, self.names), counts=None)

    def with_probability(self, row: int, column: int, value: float) -> "Problem":
        r = np.full(self.logits.shape, 0.5)
        r[row, column] = value
        r[column, row] = np.nan
        return self.with_logit(row, column, checks.checked_probabilities(r, self.names)[row, column])

    def with_wins(self, row: int, column: int, value: float) -> "Problem":
        assert self.counts
        wins = self.counts.wins.copy()
        wins[row, column] = value
        counts = WinCounts.of(wins, self.names, drawn=self.counts.drawn)
        return Problem.of(self.names, counts, self.priors, self.trained)

    def with_priors(self, values: Floats | Sequence[float] | None, kind: PriorKind = "priors") -> "Problem":
        checked = checks.checked_priors(values, self.names, PRIOR_TITLES[kind])
        return replace(self, priors=checked) if kind == "priors" else replace(self, trained=checked)

    def with_prior(self, index: int, value: float, kind: PriorKind = "priors") -> "Problem":
        """Set one prior; the others share the rest in their present proportions."""
        if not 0 < value < 1:
            raise InputError(
                f"The {PRIOR_TITLES[kind]} of {self.names[index]} cannot be {value:g}. "
                "Give a number above 0 and below 1, or remove a class that cannot occur."
            )
        return self.with_priors(with_share(self.priors_of(kind), index, np.array(value)), kind)

    def with_name(self, index: int, name: str) -> "Problem":
        names = (*self.names[:index], " ".join(name.split()), *self.names[index + 1 :])
        checks.check_names(names)
        return replace(self, names=names)

    def with_new_class(self) -> "Problem":
        """Add an average class, which brings no contradiction. With counts, it is 1-1 against all."""
        count = len(self)
        spare = checks.letters(2 * count + 1)[count:]
        names = (*self.names, next(name for name in spare if name not in self.names))
        checks.check_names(names)
        logits = np.pad(self.logits, (0, 1))
        logits[:-1, -1] = covariant(self.logits)
        pairs: Floats | WinCounts = mirrored(logits)
        if self.counts:
            wins = np.pad(self.counts.wins, (0, 1), constant_values=1)
            pairs = WinCounts.of(wins, names, drawn=np.pad(self.counts.drawn, (0, 1)))
        return Problem.of(names, pairs, np.append(self.priors, 1 / count), np.append(self.trained, 1 / count))

    def without_class(self, index: int) -> "Problem":
        kept = [other for other in range(len(self)) if other != index]
        names = [self.names[other] for other in kept]
        checks.check_names(names)
        cells = np.ix_(kept, kept)
        pairs: Floats | WinCounts = self.logits[cells]
        if self.counts:
            pairs = WinCounts.of(self.counts.wins[cells], names, drawn=self.counts.drawn[cells])
        return Problem.of(names, pairs, self.priors[kept], self.trained[kept])

    def record(self) -> dict[str, Any]:
        """The form in which a problem is kept between runs."""
        record = {
            "version": _RECORD_VERSION,
            "names": list(self.names),
            "logits": self.logits.tolist(),
            "priors": self.priors.tolist(),
            "trained": self.trained.tolist(),
        }
        if self.counts:
            record["wins"] = self.counts.wins.tolist()
            record["drawn"] = self.counts.drawn.tolist()
        return record

    @staticmethod
    def from_record(record: Mapping[str, Any]) -> "Problem":
        try:
            if record["version"] != _RECORD_VERSION:
                raise ValueError("another version of hnbapp wrote it")
            names = [str(name) for name in record["names"]]
            logits = np.array(record["logits"], dtype=float)
            priors = np.array(record["priors"], dtype=float)
            trained = np.array(record["trained"], dtype=float)
            count = len(names)
            pairs: Floats | WinCounts = logits.reshape(count, count)
            if "wins" in record:
                checks.check_names(names)
                wins = np.array(record["wins"], dtype=float).reshape(count, count)
                drawn = np.array(record.get("drawn", np.zeros_like(wins)), dtype=float).reshape(count, count)
                pairs = WinCounts.of(wins, names, drawn=drawn)
            return Problem.of(names, pairs, priors.reshape(count), trained.reshape(count))
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"The stored matrix cannot be read: {error}") from error


def with_share(priors: Floats, index: int, shares: Floats) -> Floats:
    """``priors`` with one class given each of ``shares`` in turn, ``[..., class]``."""
    chosen = np.arange(len(priors)) == index
    return np.where(chosen, shares[..., None], (1 - shares[..., None]) * priors / priors[~chosen].sum())
