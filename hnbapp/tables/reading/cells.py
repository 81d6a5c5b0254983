"""What one cell of a table means."""

import re
import unicodedata

from hnbapp.tables.reading.text import parse_number

LARGEST = 1e100
"""Squares of larger numbers come near to overflowing, so those count as missing."""

_NO_NUMBER = re.compile(
    r"n/?a|n\.a\.|<na>|null|none|nil|missing|\\n|[-–—.]+|[+-]?(nan|inf|infinity|∞)|#[a-z/0]+[!?]?",
    re.IGNORECASE,
)
_CODE_WITH_POINT = re.compile(r"([+-]?\d+)[.,]0{1,2}")
_MONTHS = "january february march april may june july august september sept october november december"
_MONTH = rf"({'|'.join(f'{name}|{name[:3]}' for name in _MONTHS.split())})\.?"
_DATES = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?\d\d(\d\d)?",
    r"(19|20)\d\d(-[01]\d|(0[1-9]|1[0-2])[0-3]\d)",
    rf"(\d\d?[a-z.]{{0,2}}[- ]?)?{_MONTH}[- ]?(\d\d?[a-z]{{0,2}},? )?\d{{2,4}}",
)
_DATE = re.compile(rf"([a-z]+,? )?({'|'.join(_DATES)})(,?[ T]\d\d?:\d\d.*)?", re.IGNORECASE)


def category(cell: str) -> str:
    """The name that a cell gives, or "" if it is missing. ``NA`` is a name: it may be North America."""
    name = unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip()
    if whole := _CODE_WITH_POINT.fullmatch(name):
        return whole[1]
    return "" if name == "?" else name


def number(cell: str, decimal: str) -> float | None:
    """The cell's number; NaN if it says that there is none; None if it is a word."""
    value = None if cell[:1].isalpha() else parse_number(cell, decimal)
    if value is not None:
        return value if abs(value) <= LARGEST else float("nan")
    name = category(cell)
    return float("nan") if not name or says_missing(name) else None


def says_missing(name: str) -> bool:
    """Whether a word is one of those that programs write for a missing value, such as ``NA``."""
    return _NO_NUMBER.fullmatch(name) is not None


def is_date(cell: str) -> bool:
    return _DATE.fullmatch(cell.strip()) is not None


def loosely(name: str) -> str:
    """A name without the differences that typing makes: case, spaces, letter width, a full stop."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split()).rstrip(".")


def shortened(name: str, most: int = 40) -> str:
    """A user's text, short and on one line."""
    plain = "".join(letter if letter.isprintable() else " " for letter in name[: most + 1])
    return plain if len(plain) <= most else plain[: most - 1] + "…"


def quoted(name: str) -> str:
    return f"'{shortened(name)}'"


def listed(names: list[str], most: int = 6) -> str:
    shown = ", ".join(map(quoted, names[:most]))
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown
