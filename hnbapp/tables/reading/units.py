"""Numbers that are more than digits: ``$1,062.00``, ``5.2 cm``, the duration ``2:12`` or the bound ``<3``."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from math import isnan

from hnbapp.tables.reading.cells import number

CLOCK = "m:ss"
"""The unit of a duration that is written with colons. Its number counts its last part."""
DURATION = "h m s"
"""The unit of a duration that is written in parts, as in ``1m 30s``. Its number counts seconds."""

# Letters in front make a name, as in "S01", unless they belong to a currency.
_WITH_UNIT = re.compile(
    r"(?P<sign>[-−(]?)(?P<before>[A-Z]{0,2}[$¢-¥₠-₿]|(?:EUR|USD|GBP|CHF) ?)?\s*"
    r"(?P<amount>[-−+]?[.,]?\d(?:[\d.,'’\s]*\d)?)\s*(?P<after>(?:[^\W\d_]|[$¢-¥₠-₿°℃‰/\"])[^\d()]{0,11})?\)?"
)
_WITH_COLONS = re.compile(r"(?:(\d{1,4}):)?(\d{1,4}):([0-5]\d)([.,]\d+)?")
_IN_PARTS = re.compile(
    r"(?:(\d{1,4}) ?(?:h|hrs?|hours?),? ?)?(?:(\d{1,4}) ?(?:m|mins?|minutes?),? ?)?"
    r"(?:(\d{1,4})([.,]\d+)? ?(?:s|secs?|seconds?))?",
    re.IGNORECASE,
)
# Only among durations does "m" mean minutes, and not metres.
_SECONDS_IN = {
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
}
_SCALES: tuple[dict[str, float], ...] = (
    {
        "nm": 1e-9,
        "µm": 1e-6,
        "μm": 1e-6,
        "mm": 1e-3,
        "cm": 0.01,
        "m": 1,
        "km": 1e3,
        "in": 0.0254,
        "ft": 0.3048,
    },
    {
        "µg": 1e-6,
        "μg": 1e-6,
        "mg": 1e-3,
        "g": 1,
        "kg": 1e3,
        "oz": 28.349523125,
        "lb": 453.59237,
        "lbs": 453.59237,
    },
    {"ms": 1e-3, "s": 1, "min": 60, "h": 3600, DURATION: 1},
    {"ml": 1e-3, "mL": 1e-3, "cl": 0.01, "dl": 0.1, "l": 1, "L": 1},
    {"Hz": 1, "kHz": 1e3, "MHz": 1e6},
)


def split_unit(cell: str) -> tuple[str, str]:
    """The number's text and its unit, which is "" if it has none. A bound, such as <3, gives its limit."""
    cell = cell.strip().lstrip("<>≤≥= ")
    if clock := _WITH_COLONS.fullmatch(cell):
        return _in_seconds(clock), CLOCK
    match = _WITH_UNIT.fullmatch(cell)
    if not match and cell and (parts := _IN_PARTS.fullmatch(cell)):
        return _in_seconds(parts), DURATION
    if not match or not (unit := (match["before"] or "") + (match["after"] or "")):
        return cell, ""
    return ("-" if match["sign"] else "") + match["amount"], unit.strip()


def _in_seconds(duration: re.Match[str]) -> str:
    hours, minutes, seconds, fraction = duration.groups("")
    return f"{3600 * int(hours or 0) + 60 * int(minutes or 0) + int(seconds or 0)}{fraction}"


def conversion(unit: str, wanted: str) -> float | None:
    """What turns an amount in ``unit`` into one in ``wanted``, if anything does."""
    if unit in ("", wanted):
        return 1
    if wanted == DURATION and unit.lower() in _SECONDS_IN:
        return _SECONDS_IN[unit.lower()]
    return next((scale[unit] / scale[wanted] for scale in _SCALES if unit in scale and wanted in scale), None)


def measurement(cell: str, unit: str, decimal: str = ".") -> float | None:
    """The cell's number in ``unit``; NaN if it says that there is none; None if it is a word."""
    value = number(cell, decimal)
    if value is not None or (cell[:1].isalpha() and not unit):
        return value
    amount, its_unit = split_unit(cell)
    value, factor = number(amount, decimal), conversion(its_unit, unit)
    if value is None or factor is None or isnan(value):
        return None
    if value > 0 and cell.lstrip().startswith(("<", "≤")):
        factor /= 2  # The usual stand-in for an amount too small to detect.
    return float(f"{value * factor:.14g}")  # 104 mm must equal 10.4 cm exactly.


def units_in(column: Iterable[str]) -> list[str]:
    """The units of a column's first values, the commonest first, if most of those carry one."""
    present = [
        cell for cell in islice(column, 200) if (value := number(cell, ".")) is None or not isnan(value)
    ]
    units = Counter(split_unit(cell)[1] for cell in present)
    return [unit for unit, _ in units.most_common() if unit] if 2 * units[""] < len(present) else []


def shared_unit(sample: Iterable[str]) -> str:
    """The commonest unit, or ``DURATION`` if it occurs. It is "" unless the others convert to it."""
    units = units_in(sample)
    if not units:
        return ""
    wanted = DURATION if DURATION in units else units[0]
    return wanted if all(conversion(unit, wanted) for unit in units) else ""
