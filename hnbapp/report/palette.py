"""One colour and one marker for each speaker or class, the same in the window and in exported figures."""

# Okabe and Ito's colour-blind-safe set, then Tol's; each has a shade for light and for dark backgrounds.
_LIGHT = ("#0072b2", "#d55e00", "#009e73", "#c4679c", "#c98a00", "#5b44a8", "#3a9fdb", "#882255", "#7f7f1f",
          "#5c6670")  # fmt: skip
_DARK = ("#4aa3e8", "#f5823a", "#2cc497", "#e592c0", "#f0c03c", "#a592f0", "#96dbf5", "#e0607e", "#bcc455",
         "#a9b3bd")  # fmt: skip
# Seven markers against ten colours: a pairing comes round again only after seventy.
_MARKERS = ("circle", "square", "triangle", "diamond", "triangle_down", "cross", "star")


def colour(index: int, *, dark: bool = False) -> str:
    return (_DARK if dark else _LIGHT)[index % len(_LIGHT)]


def marker(index: int) -> str:
    """The shape that goes with a colour, so that colour is never the only cue."""
    return _MARKERS[index % len(_MARKERS)]
