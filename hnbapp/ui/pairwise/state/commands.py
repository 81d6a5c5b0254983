"""All that a user can ask of the Pairwise tab."""

from functools import partial

from hnbapp.ui.pairwise.state.tab import PairwiseState
from hnbapp.ui.state.commands import Command, Commands

_PRIOR_STEP = 2


def commands_of(state: PairwiseState) -> Commands:
    matrix, key = state.matrix, partial(Command, enabled=lambda: state.presenting)
    return {
        "lower": key("Lower the prior", lambda: matrix.nudge_prior(-_PRIOR_STEP), ("Left",), hint="prior"),
        "raise": key("Raise the prior", lambda: matrix.nudge_prior(_PRIOR_STEP), ("Right",), hint="prior"),
        "up": key("Previous class", lambda: matrix.set_focus(matrix.focus - 1), ("Up",), hint="class"),
        "down": key("Next class", lambda: matrix.set_focus(matrix.focus + 1), ("Down",), hint="class"),
        # A clicker sends Page Down and Page Up.
        "next": key("Next", lambda: state.advance(1), ("Space", "PgDown"), hint="next"),
        "back": key("Back", lambda: state.advance(-1), ("Backspace", "PgUp")),
        "picture": key(
            "Triangle or sweep", lambda: state.set_sweeping(not state.sweeping), ("T",), hint="picture"
        ),
        "view": key("Next view", state.next_view, ("V",), hint="view"),
    }
