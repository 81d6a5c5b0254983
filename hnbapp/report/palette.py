"""The themes' colours, and a colour and a marker for each class or method, in the window and in reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Theme:
    dark: bool
    window: str
    card: str
    well: str
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    selected: str
    good: str
    warning: str
    warning_well: str
    danger: str
    danger_well: str
    gold: str = "#dba111"
    """Marks where the pairs contradict each other."""


LIGHT = Theme(
    dark=False, window="#eef1f5", card="#ffffff", well="#eef1f5", line="#d3d9e2", text="#18212e",
    muted="#566274", accent="#1f5fd1", on_accent="#ffffff", selected="#e0eafc", good="#0b7a55",
    warning="#8f5600", warning_well="#fff3d6", danger="#b3261e", danger_well="#fde7e5",
)  # fmt: skip
DARK = Theme(
    dark=True, window="#12161d", card="#1c222c", well="#272f3c", line="#394455", text="#e9edf3",
    muted="#9eabbd", accent="#6ea8ff", on_accent="#0d1626", selected="#263a5c", good="#4fd1a1",
    warning="#f2c14e", warning_well="#3a3015", danger="#ff8f87", danger_well="#45201f",
)  # fmt: skip

# Based on Okabe and Ito's colour-blind-safe set, and on Tol's; each has a shade for light and for dark.
_LIGHT = ("#0072b2", "#d55e00", "#009e73", "#c4679c", "#5b44a8", "#8f8a00", "#3a9fdb", "#882255", "#2d5a27",
          "#5c6670")  # fmt: skip
_DARK = ("#4aa3e8", "#f5823a", "#2cc497", "#e592c0", "#a592f0", "#e3dc4a", "#96dbf5", "#e0607e", "#b5e3a0",
         "#a9b3bd")  # fmt: skip
# Seven markers against ten colours: a pairing comes round again only after seventy.
_MARKERS = ("circle", "square", "triangle", "diamond", "triangle_down", "cross", "star")
# Methods have colours and shapes of their own. The first is the grey of a line that is only for reference.
_METHOD_LIGHT = (
    "#8a94a3",
    "#1b2a49",
    "#e0301e",
    "#8e24d9",
    "#00838f",
    "#8d5524",
    "#5f9e00",
    "#e6007e",
    "#2f4bff",
)
_METHOD_DARK = (
    "#7d8898",
    "#f4f7fb",
    "#ff5a4d",
    "#d17bff",
    "#19e0e8",
    "#d2a679",
    "#9df03c",
    "#ff5cb8",
    "#7c8cff",
)
_METHOD_MARKERS = ("none", "hexagon", "x", "triangle_right", "pentagon", "triangle_left")
GLYPHS = {"circle": "●", "square": "■", "triangle": "▲", "diamond": "◆", "triangle_down": "▼",
          "cross": "✚", "star": "★", "hexagon": "⬢", "x": "✖", "triangle_right": "▶", "pentagon": "⬟",
          "triangle_left": "◀", "none": "━", "ring": "○", "open_diamond": "◇", "dashes": "╍╍"}  # fmt: skip
REFERENCE = -1
"""The index of a baseline or a diagonal."""
UNKNOWN = -2
"""The index of "none of these classes". It has the reference's grey."""


def method(place: int) -> int:
    """The index for the method or rule at this place in its list."""
    return UNKNOWN - 1 - place


def colour(index: int, *, dark: bool = False) -> str:
    if index < 0:
        return _of_method(_METHOD_DARK if dark else _METHOD_LIGHT, index)
    return (_DARK if dark else _LIGHT)[index % len(_LIGHT)]


def marker(index: int) -> str:
    """The shape that goes with a colour, so that colour is never the only cue."""
    return _of_method(_METHOD_MARKERS, index) if index < 0 else _MARKERS[index % len(_MARKERS)]


def glyph(index: int) -> str:
    """Its marker as a character."""
    return GLYPHS["ring" if index == UNKNOWN else marker(index)]


def _of_method(choices: tuple[str, ...], index: int) -> str:
    return choices[0] if index >= UNKNOWN else choices[1 + (method(0) - index) % (len(choices) - 1)]
