"""Text files as people save them: encodings, separators and the spellings of numbers."""

import csv
import io
import logging
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from bs4.dammit import UnicodeDammit

from hnbapp.errors import InputError
from hnbapp.tables.reading.question import Answer, Question

Record = tuple[int, list[str]]
"""The number of a row in its file, from 1, and its cells."""

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
"""In order of preference: a comma or a space is the likeliest to be part of a cell."""

_LONGEST_LINE = 1_000_000
_SAMPLE_LINES = 200
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_WRAPPING = ("```", "sep=", "SEP=", "Sep=")
_PLAIN_QUOTES = Answer("Read quotation marks as ordinary text", "--quotes no", {"quotes": False})
_SPELLINGS = {
    mark: re.compile(
        rf"[+-]?(?:[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+|\d+|(?=[{mark}]\d))"
        rf"(?:[{mark}]\d*)?(?:[eE][+-]?\d+)?"
    )
    for mark, thousands in (".,", ",.")
}

# It would log a failure that ``decode`` reports in its own words.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())
csv.field_size_limit(_LONGEST_LINE)


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, with ``\\n`` for every line end, and the name of its encoding."""
    if encoding is None:
        found = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
        text, encoding = found.unicode_markup or "", found.original_encoding or "utf-8"
        guessed = encoding not in ("utf-8", "cp1252", found.detector.sniffed_encoding)
        if guessed or text.count("\0", 0, 100) > 1 or (text and found.contains_replacement_characters):
            raise InputError("This is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV in UTF-8.")
    else:
        try:
            text = data.decode(encoding)
        except (LookupError, ValueError) as error:
            raise InputError(f"Cannot read this as {encoding}: {error}. Name another encoding.") from error
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip("\ufeff"), encoding.replace("_", "-")


def lines(text: str) -> Iterator[str]:
    """The lines with their ends, cut a stretch at a time so that a large text is not copied whole."""
    start = 0
    while start < len(text):
        end = start + _LONGEST_LINE
        if end < len(text):
            end = text.rfind("\n", start, end) + 1
            if not end:
                raise InputError(f"A line is over {_LONGEST_LINE:,} characters long. Save one row to a line.")
        yield from io.StringIO(text[start:end])
        start = end


def records(text: str, separator: str, quotes: bool | None = None, start: int = 1) -> Iterator[Record]:
    """The rows that hold something. A separator of ``" "`` stands for any run of spaces and tabs.

    ``quotes`` says whether quotation marks enclose cells. With None they do, unless that is in doubt.
    """
    if quotes is False or '"' not in text:
        # A row is then a line, and splitting it is several times quicker than the csv module.
        cut = None if separator == " " else separator
        rows: Iterator[Record] = enumerate((line.rstrip("\n").split(cut) for line in lines(text)), start)
    else:
        rows = _quoted_records(text, separator, quotes is None, start)
    for number, cells in rows:
        # A Markdown code fence is no row, and nor is the line that tells Excel the separator.
        if cells and (cells[0].strip() or any(map(str.strip, cells))) and not cells[0].startswith(_WRAPPING):
            yield number, cells


def _quoted_records(text: str, separator: str, wary: bool, start: int) -> Iterator[Record]:
    source = lines(text)
    if separator == " ":
        source = (line.replace("\t", " ").strip() + "\n" for line in source)
    padded = separator == " " or f'{separator} "' in text
    reader = csv.reader(source, delimiter=separator, skipinitialspace=padded, strict=True)
    number = start
    try:
        for cells in reader:
            last = start + reader.line_num - 1
            if wary and last > number and _joins_whole_rows(cells, separator):
                raise Question(
                    f'A quotation mark (") in row {number} and another in row {last} make one cell of all '
                    "that lies between them, which looks like rows of the table. Is that meant? If they are "
                    "ditto marks, write the values out.",
                    [_PLAIN_QUOTES, Answer("Read it as one cell", "--quotes yes", {"quotes": True})],
                )
            yield number, cells
            number = last + 1
    except csv.Error as error:
        raise Question(
            f'Row {number} has a quotation mark (") that does not enclose a whole cell. Close or remove it.',
            [_PLAIN_QUOTES],
        ) from error


def _joins_whole_rows(cells: list[str], separator: str) -> bool:
    """Whether the first and last lines of a row each have the separators of a whole row."""
    spanned = separator.join(cells).split("\n")
    return spanned[0].count(separator) == spanned[-1].count(separator) >= max(1, len(cells) - 1)


def find_separator(text: str) -> str:
    """The separator that cuts the most lines into the same number of cells."""
    # csv.Sniffer and CleverCSV take a decimal comma for the separator, and can be misled by a title.
    sample = list(islice((line.strip(" \n") for line in lines(text) if line.strip()), _SAMPLE_LINES))
    if sample and (hint := _EXCEL_HINT.fullmatch(sample[0])) and hint[1] in SEPARATORS:
        return hint[1]
    sample = [re.sub(r'"[^"]*"', "q", line) for line in sample if not line.startswith("```")]
    sample = [line for line in sample if not line.startswith(("# ", "% "))] or sample
    one_name = len(sample) > 1 and not re.search("[\t;|,]", sample[0])
    if one_name and all(" " not in line and parse_number(line) is not None for line in sample[1:]):
        return ";"  # One column of numbers, whose commas are decimal marks.
    agreement = {separator: _agreeing_lines(sample, separator) for separator in SEPARATORS}
    best = max(agreement, key=agreement.__getitem__)
    return best if agreement[best] else ","


def _agreeing_lines(sample: list[str], separator: str) -> float:
    rows = [line.split(None if separator == " " else separator) for line in sample]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if 2 * widths.total() < len(rows) or not widths:
        return 0
    agreeing = max(widths.values())
    if separator != " ":
        return agreeing
    if len(rows[0]) == 1 and agreeing < len(rows) - 1 and not re.search(r"\d", "".join(sample)):
        return 0  # One column of names, some of two words.
    marked = [word for row in rows[len(rows) // 2 :] for word in row if re.search("[,;|]", word)]
    if any(word.endswith(",") or parse_number(word) is None for word in marked):
        return 0
    # Every comma lies inside a number, so spaces win a tie with commas.
    return agreeing + (0.5 if marked and "\t" not in sample[-1] else 0)


def parse_number(cell: str, decimal: str = ".") -> float | None:
    """The number that a cell spells, or None. ``decimal`` settles only ``1.234`` and ``1,234``."""
    for mark in (decimal, "," if decimal == "." else "."):
        if (value := _spelt_with(cell, mark)) is not None:
            return value
    return None


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that most cells show beyond doubt, or None if no cell shows one."""
    votes: Counter[str] = Counter()
    for cell in cells:
        marks = [mark for mark in ".," if _spelt_with(cell, mark) is not None]
        if len(marks) == 1:
            votes[marks[0]] += 1
    return votes.most_common(1)[0][0] if votes else None


def _spelt_with(cell: str, mark: str) -> float | None:
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-")
    cell = cell.strip()
    scale = 100 if cell.endswith("%") else 1
    cell = cell.removesuffix("%").rstrip()
    if not _SPELLINGS[mark].fullmatch(cell):
        return None
    value = float(re.sub(rf"[^\deE+\-{mark}]", "", cell).replace(",", ".")) / scale
    return value if math.isfinite(value) else None
