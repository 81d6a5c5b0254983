"""A warning about a table, with the change that would deal with it."""

from dataclasses import dataclass, field

from hnbapp.tables.preparing.grouping import Grouping
from hnbapp.tables.preparing.roles import Role


@dataclass(frozen=True)
class Remedy:
    title: str
    """For a button."""
    flags: str
    """For the command line."""
    roles: dict[int, Role] = field(default_factory=dict)
    grouping: Grouping | None = None
    missing: tuple[str, ...] = ()
    binning: str | None = None


@dataclass(frozen=True)
class TableWarning:
    text: str
    remedy: Remedy | None = None
    binnings: tuple[str, ...] = ()
    """The only binnings under which it matters, if it does not matter under all."""
    is_settled: bool = False
    """The app has already dealt with it, and ``remedy`` undoes that."""

    def matters(self, binning: str) -> bool:
        return not self.binnings or binning in self.binnings

    def __str__(self) -> str:
        return f"{self.text} {self.remedy.title} with {self.remedy.flags}" if self.remedy else self.text
