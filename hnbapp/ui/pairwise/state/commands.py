"""What a presenter can ask of the Pairwise tab."""

from functools import partial

from hnbapp.ui.pairwise.state.tab import PairwiseState
from hnbapp.ui.state.commands import Command, Commands

_PRIOR_STEP = 2


def commands_of(state: PairwiseState) -> Commands:
    def nudge(steps: int) -> None:
        state.shown_matrix.nudge_prior(steps)

    def choose(step: int) -> None:
        state.shown_matrix.set_focus(state.shown_matrix.focus + step)

    key = partial(Command, enabled=lambda: state.presenting)
    beside_matrix = partial(Command, enabled=lambda: state.presenting and state.has_matrix)
    return {
        "lower": beside_matrix("Lower the prior", partial(nudge, -_PRIOR_STEP), ("Left",), hint="prior"),
        "raise": beside_matrix("Raise the prior", partial(nudge, _PRIOR_STEP), ("Right",), hint="prior"),
        "up": beside_matrix("Choose the previous class", partial(choose, -1), ("Up",), hint="class"),
        "down": beside_matrix("Choose the next class", partial(choose, 1), ("Down",), hint="class"),
        # A clicker sends Page Down and Page Up.
        "next": key("Next example, step or row", partial(state.advance, 1), ("Space", "PgDown"), hint="next"),
        "back": key("Previous example, step or row", partial(state.advance, -1), ("Backspace", "PgUp")),
        "picture": beside_matrix("Next picture of this view", state.next_picture, ("T",), hint="picture"),
        "view": key("Next view", state.next_view, ("V",), hint="view"),
    }
