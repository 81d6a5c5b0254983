"""What a presenter can ask of the Pairwise tab."""

from functools import partial

from hnbapp.ui.pairwise.state.plane import ARROWS
from hnbapp.ui.pairwise.state.tab import PairwiseState
from hnbapp.ui.state.commands import Command, Commands

_PRIOR_STEP = 2


def commands_of(state: PairwiseState) -> Commands:
    def nudge(steps: int) -> None:
        state.shown_matrix.nudge_prior(steps)

    def choose(step: int) -> None:
        state.shown_matrix.set_focus(state.shown_matrix.focus + step)

    def shows_matrix() -> bool:
        return state.presenting and state.has_matrix

    key = partial(Command, enabled=lambda: state.presenting)
    with_matrix = partial(Command, enabled=shows_matrix)
    # On the plane the arrows move the point, so the priors have other keys there.
    beside_matrix = partial(Command, enabled=lambda: shows_matrix() and state.view != "plane")
    on_plane = partial(Command, enabled=lambda: shows_matrix() and state.view == "plane")
    return {
        **{
            f"point_{way.lower()}": on_plane(
                f"Move the point {way.lower()}",
                partial(state.plane.step, *step),
                (way,),
                hint="point",
                listed=False,
            )
            for way, step in ARROWS.items()
        },
        "plane_lower": on_plane(
            "Lower the prior, on the vowel plane", partial(nudge, -_PRIOR_STEP), ("-",), hint="prior"
        ),
        "plane_raise": on_plane(
            "Raise the prior, on the vowel plane", partial(nudge, _PRIOR_STEP), ("+", "="), hint="prior"
        ),
        "plane_class": on_plane("Choose the next vowel's prior", partial(choose, 1), ("C",), hint="class"),
        "lower": beside_matrix("Lower the prior", partial(nudge, -_PRIOR_STEP), ("Left",), hint="prior"),
        "raise": beside_matrix("Raise the prior", partial(nudge, _PRIOR_STEP), ("Right",), hint="prior"),
        "up": beside_matrix("Choose the previous class", partial(choose, -1), ("Up",), hint="class"),
        "down": beside_matrix("Choose the next class", partial(choose, 1), ("Down",), hint="class"),
        # A clicker sends Page Down and Page Up.
        "next": key("Next example, step or row", partial(state.advance, 1), ("Space", "PgDown"), hint="next"),
        "back": key("Previous example, step or row", partial(state.advance, -1), ("Backspace", "PgUp")),
        "picture": with_matrix("Next picture of this view", state.next_picture, ("T",), hint="picture"),
        "view": key("Next view", state.next_view, ("V",), hint="view"),
    }
