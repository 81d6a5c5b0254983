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
from pathlib import Path

from bs4.dammit import UnicodeDammit

from hnbapp.errors import InputError, file_errors

Record = tuple[int, list[str]]
"""The number of a row in its file, from 1, and its cells."""

Text = str | list[str]
"""A large file comes in pieces that end at line ends, as one step on all of it would stall the window."""

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
"""In order of preference: a comma or a space is the likeliest to be part of a cell."""

_LONGEST_LINE = 1_000_000
_SAMPLE_LINES = 200
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_SPELLINGS = {
    mark: re.compile(
        rf"[+-]?(?:[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+|\d+|(?=[{mark}]\d))"
        rf"(?:[{mark}]\d*)?(?:[eE][+-]?\d+)?"
    )
    for mark, thousands in (".,", ",.")
}

# It would log a failure that ``decode`` reports in its own words.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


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


def read_text(path: Path, encoding: str | None = None) -> str:
    with file_errors(path, "read"):
        data = path.read_bytes()
    return decode(data, encoding)[0]


def _pieces(text: Text) -> list[str]:
    return [text] if isinstance(text, str) else text


def lines(text: Text) -> Iterator[str]:
    """The lines with their ends, cut a stretch at a time so that a large text is not copied whole."""
    for piece in _pieces(text):
        start = 0
        while start < len(piece):
            end = start + _LONGEST_LINE
            if end < len(piece):
                end = piece.rfind("\n", start, end) + 1
                if not end:
                    raise InputError(
                        f"A line is over {_LONGEST_LINE:,} characters long. Save one row to a line."
                    )
            yield from io.StringIO(piece[start:end])
            start = end


def records(text: Text, separator: str) -> Iterator[Record]:
    """The rows that hold something. A separator of ``" "`` stands for any run of spaces and tabs."""
    source = lines(text)
    if separator == " ":
        source = (line.replace("\t", " ").strip() + "\n" for line in source)
    quoted = [piece for piece in _pieces(text) if '"' in piece]
    padded = separator == " " or any(f'{separator} "' in piece for piece in quoted)
    if not padded and not quoted:
        # With no quotes, a row is a line, and splitting it is several times quicker than the csv module.
        for number, line in enumerate(source, start=1):
            cells = line.removesuffix("\n").split(separator)
            if (cells[0].strip() or any(map(str.strip, cells))) and not _is_wrapping(cells, number):
                yield number, cells
        return
    reader = csv.reader(source, delimiter=separator, skipinitialspace=padded, strict=True)
    number = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)) and not _is_wrapping(cells, number):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f'Row {number} has a quotation mark (") that does not enclose a whole cell. Close or remove it.'
        ) from error


def _is_wrapping(cells: list[str], number: int) -> bool:
    """A Markdown code fence, or the first line that tells Excel the separator."""
    return cells[0].startswith("```") or (number == 1 and cells[0].lower().startswith("sep="))


def find_separator(text: Text) -> str:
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
