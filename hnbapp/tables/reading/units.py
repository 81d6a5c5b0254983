"""Numbers that carry a currency sign or a unit, such as ``$1,062.00`` or ``5.2 cm``."""

import re
from collections import Counter
from collections.abc import Iterable
from math import isnan

from hnbapp.tables.reading.cells import number

# Letters in front make a name, as in "S01", unless they belong to a currency.
_WITH_UNIT = re.compile(
    r"(?P<sign>[-−(]?)(?P<before>[A-Z]{0,2}[$¢-¥₠-₿]|(?:EUR|USD|GBP|CHF) ?)?\s*"
    r"(?P<amount>[-−+]?[.,]?\d(?:[\d.,'’\s]*\d)?)\s*(?P<after>(?:[^\W\d_]|[$¢-¥₠-₿°℃‰/\"])[^\d()]{0,11})?\)?"
)


def split_unit(cell: str) -> tuple[str, str]:
    """The number's text and its unit; the cell itself and "" if it has none."""
    match = _WITH_UNIT.fullmatch(cell.strip())
    if not match or not (unit := (match["before"] or "") + (match["after"] or "")):
        return cell, ""
    return "-" * bool(match["sign"]) + match["amount"], unit.strip()


def without_unit(cell: str, unit: str) -> str:
    amount, its = split_unit(cell) if unit else (cell, "")
    return amount if its == unit else cell


def shared_unit(sample: Iterable[str]) -> str:
    """The unit that most of a column's values carry, if none carries another, or ""."""
    words = [cell for cell in sample if (value := number(cell, ".")) is None or not isnan(value)]
    units = Counter(split_unit(cell)[1] for cell in words)
    unit, count = units.most_common(1)[0] if units else ("", 0)
    one_kind = len(units.keys() - {""}) == 1
    return unit if one_kind and 2 * count > len(words) else ""
