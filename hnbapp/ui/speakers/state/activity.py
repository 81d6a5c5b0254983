"""What the tab is doing. Each activity owns the sound that it shows, and how the cursor moves through it."""

from dataclasses import dataclass, field

from hnbapp.ui.speakers.state.hearing import Hearing
from hnbapp.ui.speakers.state.motion import AtFront, Motion


@dataclass(eq=False, kw_only=True)
class Live:
    """The user's own listening."""

    hearing: Hearing = field(default_factory=Hearing)
    motion: Motion = field(default_factory=AtFront)


@dataclass(frozen=True)
class Guess:
    speaker: int
    frames: int
    """How many had been released."""


@dataclass(eq=False, kw_only=True)
class MysteryRound:
    put_aside: Live
    """What comes back when the round ends."""
    hearing: Hearing
    speaker: int
    released: int = 0
    """The frames beyond these are still a secret."""
    guess: Guess | None = None
    revealed: bool = False
    motion: Motion = field(default_factory=AtFront)

    @property
    def covered(self) -> bool:
        """The app's own beliefs would give the answer away, so they wait for the room's guess."""
        return self.guess is None and not self.revealed


Activity = Live | MysteryRound
