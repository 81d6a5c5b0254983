"""A table as it was read. A column keeps its text, so that it can serve as numbers or as categories."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, islice

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.errors import InputError
from hnbapp.tables.reading import cells
from hnbapp.tables.reading.layout import Layout, Reading
from hnbapp.tables.reading.text import Record
from hnbapp.tables.reading.units import measurement

_JOINT = "\0"
# Past this share of words, a column is text, however many numbers it holds.
_MOST_STRAY_WORDS = 0.2
FEW_VALUES = 10
UNTICKED = "(empty)"


def pack(texts: Sequence[str]) -> str:
    """A stretch of a column as one string, which takes a tenth of the memory of a list."""
    packed = _JOINT.join(texts)
    if packed.count(_JOINT) >= len(texts):
        return _JOINT.join(text.replace(_JOINT, "") for text in texts)
    return packed


def unpack(stretch: str) -> list[str]:
    return stretch.split(_JOINT)


@dataclass(frozen=True)
class Categories:
    names: list[str]
    codes: Ints
    """An index into ``names`` for each row, or -1 where the cell is missing."""

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes[self.codes >= 0], minlength=len(self.names))


class Column:
    def __init__(
        self, name: str, stretches: list[str], decimal: str, *, nominal: bool = False, unit: str = ""
    ) -> None:
        self.name = name
        self.unit = unit
        self.decimal = decimal
        self.nominal = nominal
        """The file itself declares the column to be categories."""
        self.stretches = stretches
        parsed = [_parse(stretch, decimal, unit) for stretch in stretches]
        self.numbers: Floats = np.concatenate(parsed)
        """NaN where a cell holds no number."""
        self.word_rows: Ints = np.flatnonzero(np.isinf(self.numbers)).astype(np.int32)
        self.numbers[self.word_rows] = np.nan
        present = self.numbers[~np.isnan(self.numbers)]
        self.number_count = len(present)
        self.whole = bool((present == np.floor(present)).all())
        distinct_numbers = len(np.unique(present))
        few_words = len(self.word_rows) <= _MOST_STRAY_WORDS * (len(present) + len(self.word_rows))
        measured = not self.whole or distinct_numbers > FEW_VALUES
        self.numeric = len(present) > 0 and (
            not len(self.word_rows)
            or (measured and (few_words or (distinct_numbers > 3 and self.has_one_word())))
        )
        if self.numeric and distinct_numbers <= min(FEW_VALUES, len(present) / 5) and self.has_codes:
            self.numeric = False
        self.distinct, self.missing = (
            (distinct_numbers, len(self.numbers) - len(present)) if self.numeric else _count_names(stretches)
        )
        self.ticked = self._holds_ticks()
        """The column holds one mark or nothing, so an empty cell is its second value."""
        if self.ticked:
            self.numeric, self.distinct, self.missing = False, 2, 0

    def has_one_word(self) -> bool:
        """One word that recurs among measurements, such as "undefined", stands for a missing value."""
        is_word = np.zeros(len(self.numbers), dtype=bool)
        is_word[self.word_rows] = True
        return len(set(map(cells.loosely, set(compress(self.texts(), is_word))))) == 1

    @cached_property
    def has_codes(self) -> bool:
        """Whether only zeros tell some cells apart, as in the codes 4.1 and 4.10, or 041 and 41."""
        texts: set[str] = set()
        for stretch in self.stretches:
            texts.update(unpack(stretch))
        names = {cells.category(text).replace(self.decimal, ".") for text in texts}
        codes = [float(name) for name in names if re.fullmatch(r"[0-9]+(\.[0-9]+)?", name)]
        return len(set(codes)) < len(codes)

    @cached_property
    def holds_dates(self) -> bool:
        sample = list(islice((text for text in islice(self.texts(), 200) if len(text.strip()) > 4), 20))
        return sum(map(cells.is_date, sample)) > 0.9 * len(sample)

    def _holds_ticks(self) -> bool:
        if self.distinct > 2 or not 0 < self.missing < len(self.numbers) - 1:
            return False
        marks = {cells.loosely(text) for text in set(self.texts())}
        if len(marks) != 2 or "" not in marks or any(map(cells.says_missing, marks)):
            return False
        return not self.numeric or (len(self.numbers) >= FEW_VALUES and bool(marks & {"1", "1.0"}))

    def in_unit(self, unit: str) -> "Column":
        return Column(self.name, self.stretches, self.decimal, nominal=self.nominal, unit=unit)

    def texts(self) -> Iterator[str]:
        for stretch in self.stretches:
            yield from unpack(stretch)

    def text(self, row: int) -> str:
        return next(islice(self.texts(), row, None))

    @cached_property
    def categories(self) -> Categories:
        """The column's names, in natural order. Among numbers, ``NA`` and its like are missing."""
        spellings: dict[str, int] = {}
        codes = np.fromiter((spellings.setdefault(text, len(spellings)) for text in self.texts()), np.int32)
        named = [cells.category(text) for text in spellings]
        if self.ticked:
            named = [max(named) if name else UNTICKED for name in named]
        names = sorted(filter(None, set(named)), key=_natural_order)
        index = {name: code for code, name in enumerate(names)}
        return Categories(names, np.array([index.get(name, -1) for name in named], dtype=np.int32)[codes])

    @cached_property
    def labels(self) -> Categories:
        """The categories, less the spellings of "no number" if all the others are numbers."""
        found = self.categories
        if not self.numeric:
            return found
        absent = np.isnan(self.numbers)
        absent[self.word_rows] = False
        used, codes = np.unique(np.append(np.where(absent, -1, found.codes), -1), return_inverse=True)
        return Categories([found.names[code] for code in used[1:]], codes[:-1] - 1)


def _parse(stretch: str, decimal: str, unit: str) -> Floats:
    """Numbers, with infinity standing for a word."""
    texts = unpack(stretch)
    # Python would read "1_2" as twelve.
    if "_" not in stretch and (decimal == "." or "." not in stretch):
        plain = unpack(stretch.replace(",", ".")) if decimal == "," else texts
        if "" in plain or "?" in stretch or "NA" in stretch:
            plain = ["nan" if text in ("", "?", "NA") else text for text in plain]
        with suppress(ValueError):
            values = np.fromiter(map(float, plain), np.float64, len(plain))
            return np.where(np.abs(values) <= cells.LARGEST, values, np.nan)
    found = {text: measurement(text, unit, decimal) for text in set(texts)}
    return np.array([np.inf if (value := found[text]) is None else value for text in texts])


def _count_names(stretches: list[str]) -> tuple[int, int]:
    """Distinct names and missing cells. Only hashes are kept, since ids have a name for each row."""
    hashes, missing = [], 0
    for stretch in stretches:
        named = [(cells.category(text), count) for text, count in Counter(unpack(stretch)).items()]
        hashes.append(np.array([hash(name) for name, _ in named if name], dtype=np.int64))
        missing += sum(count for name, count in named if not name)
    return len(np.unique(np.concatenate(hashes))), missing


def _natural_order(name: str) -> tuple[list[str], str]:
    pieces = re.split(r"(\d+)", name.casefold())
    return [piece.zfill(20) if piece.isdigit() else piece for piece in pieces], name


@dataclass(frozen=True)
class Table:
    source: str
    """What names the table on the command line: a path, or ``sample:KEY``."""
    title: str
    columns: list[Column]
    row_numbers: Ints
    """Where each row stands in the file, for messages."""
    layout: Layout | None = None
    """None for a table that comes from no file."""
    form: str = ""
    """How the file was read, in a sentence."""
    notes: list[str] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    """The titles of a workbook's sheets."""
    reading: Reading = field(default_factory=Reading)
    weights: Floats | None = None
    """How many cases each row stands for, if the file says so."""
    excerpt: list[Record] = field(default_factory=list)
    """The file's first and last rows as they stand, to show beside the layout."""
    places: list[int] = field(default_factory=list)
    """Where each column stands in those rows."""

    @property
    def has_header(self) -> bool:
        return self.layout is None or self.layout.names is not None

    def __len__(self) -> int:
        return len(self.row_numbers)

    def find(self, name: str) -> int | None:
        """The column with this name, exactly or else but for case and spaces."""
        exact, loose = self._places
        return exact.get(name, loose.get(cells.loosely(name)))

    @cached_property
    def _places(self) -> tuple[dict[str, int], dict[str, int | None]]:
        loose: dict[str, int | None] = {}
        for index, name in enumerate(cells.loosely(column.name) for column in self.columns):
            loose[name] = None if name in loose else index
        return {column.name: index for index, column in enumerate(self.columns)}, loose

    def index(self, name: str) -> int:
        """The column with this name, or else with this number, counting from 1."""
        found = self.find(name)
        if found is not None:
            return found
        if re.fullmatch(r"\s*\d{1,6}\s*", name) and 1 <= int(name) <= len(self.columns):
            return int(name) - 1
        names = cells.listed([column.name for column in self.columns], most=12)
        raise InputError(f"{self.title} has no column {cells.quoted(name)}. Name one of {names}.")
