"""What each column of a list of games means: as a value, as a sentence and as flags."""

import csv
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

from hnbapp.errors import InputError
from hnbapp.tables.matrix.words import ABOUT_RESULTS, words
from hnbapp.tables.reading.cells import shortened
from hnbapp.tables.reading.question import Answer, flag

Names = tuple[str, ...]

HOLDS = {
    "winner": "Winner",
    "loser": "Loser",
    "score": "Score",
    "margin": "Lead",
    "wins": "Wins",
}
"""What the outcome's columns can hold, and its title in the sentence."""
COLUMN_FIELDS = ("sides", "outcome", "count", "draws", "status", "ignore")
VALUE_FIELDS = ("first", "second", "draw", "unplayed")
_MOST_NAMED = 8


@dataclass(frozen=True)
class ListLayout:
    """Columns go by their titles. In what a user gives, an empty field is left to be proposed."""

    sides: Names = ()
    outcome: Names = ()
    """One column, or one for each side. In a list of winners and losers, it is one of ``sides``."""
    holds: str = ""
    first: Names = ()
    """The outcome's values that mean that the first side won. ``second`` and ``draw`` are the like."""
    second: Names = ()
    draw: Names = ()
    count: Names = ()
    """The column that says how many games a row stands for."""
    draws: Names = ()
    """The column that marks a drawn game, or counts a pair's draws."""
    status: Names = ()
    """The column that says whether a game was played."""
    unplayed: Names = ()
    """Further values, of the status or the outcome, that mean that it was not."""
    ignore: Names = ()

    @staticmethod
    def of(holds: str | None = None, **fields: object) -> "ListLayout":
        """From flags or keywords: each is None, one name, a list, or a text with commas between names."""
        if holds and holds not in HOLDS:
            raise InputError(f"An outcome cannot hold {holds!r}. Choose from {', '.join(HOLDS)}.")
        return ListLayout(holds=holds or "", **{key: _names(value) for key, value in fields.items()})

    @property
    def used(self) -> Names:
        return (*self.sides, *self.outcome, *self.count, *self.draws, *self.status)

    def options(self) -> dict[str, str]:
        """The fields that are set, as they are typed after their flags."""
        fields = {key: value for key, value in asdict(self).items() if value}
        return {key: value if key == "holds" else _joined(value) for key, value in fields.items()}

    def flags(self) -> list[str]:
        return [f"--{key}={value}" for key, value in self.options().items()]

    def answer(self, title: str, **changes: Any) -> Answer:
        """One way to settle a question, on top of what this layout already says."""
        options = replace(self, **changes).options()
        return Answer(title, " ".join(flag(key, value) for key, value in options.items()), changes)

    def describe_outcome(self) -> str:
        if self.outcome[0] in self.sides:
            return f"{HOLDS[self.holds]}: always the side under {shortened(self.outcome[0])}"
        text = f"{HOLDS[self.holds]}: {_named(self.outcome, ' and ')}"
        meanings = zip((self.first, self.second, self.draw), (*self.sides, "a draw"), strict=True)
        explained = [
            f"{_named(values, ' or ')} for {shortened(who)}"
            for values, who in meanings
            if values and values != (who,)
        ]
        return f"{text} ({', '.join(explained)})" if explained else text

    def sentence(self, titles: Names) -> str:
        unused = [title for title in titles if title not in self.used]
        if len(unused) > _MOST_NAMED:
            unused.sort(key=lambda title: not words(title) & ABOUT_RESULTS)
        others = {"Count": self.count, "Draws": self.draws, "Status": self.status, "Not used": tuple(unused)}
        parts = [f"{role}: {_named(columns, ', ')}" for role, columns in others.items() if columns]
        return ". ".join([f"Sides: {_named(self.sides, ' and ')}", self.describe_outcome(), *parts]) + "."


def _joined(names: Names) -> str:
    """With commas between them. One that holds a comma goes in double quotes."""
    return ",".join(f'"{name}"' if "," in name else name for name in names)


def _names(given: object) -> Names:
    if isinstance(given, str):
        return tuple(next(csv.reader([" ".join(given.split())], skipinitialspace=True))) or ("",)
    return () if given is None else tuple(map(str, given if isinstance(given, Iterable) else [given]))


def _named(names: Names, joint: str) -> str:
    shown = joint.join(map(shortened, names[:_MOST_NAMED]))
    return f"{shown} and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else shown
