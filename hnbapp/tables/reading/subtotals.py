"""Rows among the data that add up other rows."""

import re
from statistics import median

from hnbapp.tables.reading.text import Record

_SUBTOTAL = re.compile(r"\s*sub[- ]?totals?\b", re.IGNORECASE)


class Subtotals:
    """A subtotal begins with that word, and leaves more cells empty than the other rows do."""

    def __init__(self, opening_rows: list[list[str]]) -> None:
        self._usually_filled = median([_filled_cells(row) for row in opening_rows] or [0])
        # If a full row has the word, it may be a category: an operation is total or subtotal.
        self._may_be_category = any(_has_the_word(row) and self._is_full(row) for row in opening_rows)
        self._kept: list[int] = []

    def leaves_out(self, record: Record) -> bool:
        number, row = record
        if not _has_the_word(row):
            return False
        if self._may_be_category or self._is_full(row):
            self._kept.append(number)
            return False
        return True

    def notes(self) -> list[str]:
        """A word that only one row has is hardly a category."""
        if len(self._kept) != 1:
            return []
        return [
            f"Row {self._kept[0]} says “Subtotal”, but was read as data. If it adds up others, delete it."
        ]

    def _is_full(self, row: list[str]) -> bool:
        return _filled_cells(row) >= self._usually_filled


def _has_the_word(row: list[str]) -> bool:
    return _SUBTOTAL.match(row[0] or " ".join(row)) is not None


def _filled_cells(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)
