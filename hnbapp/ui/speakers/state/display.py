"""Choices that change what is drawn, and no evidence."""

from dataclasses import dataclass

MOST_ORDER = 48


@dataclass(frozen=True)
class Display:
    log_odds: bool = False
    side_by_side: bool = False
    focus: str = ""
    """The method whose curves are large; by default, the one that gives the verdict."""
    speaker: int = 0
    """The selected row of Bayes' rule, as a place in the class."""
    breaking: bool = False
    """The panel for breaking assumptions takes the speaker list's place."""
    order: int = 0
    """Of the envelope in One frame; 0 is the preset's own."""
    all_features: bool = False
    only_sound: bool = False
    """One frame stops at the spectrum."""
