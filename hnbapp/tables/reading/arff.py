"""Weka's ARFF. scipy's reader cannot take string attributes, sparse rows or names outside ASCII."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from hnbapp.errors import InputError
from hnbapp.limits import MAX_TABLE_COLUMNS, require_within
from hnbapp.tables.reading.text import Record, lines, parse_number

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*+")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_VALUE = re.compile(rf"{_QUOTED}|[^\s,{{}}]+")
_WEIGHT = re.compile(r"(?<=\S)[,\s]*\{\s*([^\s{},]+)\s*\}$")


@dataclass(frozen=True)
class Attribute:
    name: str
    declared: list[str]
    """The values of a nominal attribute, and none for any other."""


def is_arff(text: str) -> bool:
    return next(_content(text), (0, ""))[1].lower().startswith(("@relation", "@attribute"))


def read_arff(text: str, weights: dict[int, float]) -> tuple[list[Attribute], Iterator[Record]]:
    """As the rows are read, those that have a weight enter it in ``weights``, by their numbers."""
    content = _content(text)
    declarations: list[tuple[int, str]] = []
    for number, line in content:
        if line.lower().startswith("@data"):
            attributes = [_attribute(*each) for each in declarations if each[1][:9].lower() != "@relation"]
            return attributes, ((row, _cells(row, data, attributes, weights)) for row, data in content)
        if not line.startswith("@"):  # A declaration may go on over several lines.
            number, start = declarations.pop()
            line = f"{start} {line}"
        declarations.append((number, line))
        require_within(len(declarations) - 1, MAX_TABLE_COLUMNS, "columns in a table", "Keep fewer.")
        require_within(len(line), 1_000_000, "characters in a declaration", "Is the @data line missing?")
    raise InputError("This ARFF file has no @data line. Add one above the rows.")


def _content(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines(text), start=1):
        if "%" in line and (kept := _BEFORE_COMMENT.match(line)):
            line = kept[0]
        if line := line.strip():
            yield number, line


def _attribute(number: int, line: str) -> Attribute:
    match = _ATTRIBUTE.match(line)
    if not match or not match[2]:
        raise InputError(f"Row {number} is not an ARFF declaration. Write '@attribute NAME TYPE' there.")
    if match[2].lower().startswith("relational"):
        raise InputError(
            f"Row {number} declares a relational attribute, which holds a table inside each row. "
            "Save one row for each instance instead, with the bag's name in a column to use as the "
            "group. Weka's MultiInstanceToPropositional filter does that."
        )
    return Attribute(_unquote(match[1]), _values(match[2]) if match[2].startswith("{") else [])


def _cells(number: int, line: str, attributes: list[Attribute], weights: dict[int, float]) -> list[str]:
    if line.endswith("}") and (stated := _WEIGHT.search(line, max(0, len(line) - 100))):
        weight = parse_number(stated[1])
        if weight is None or not 0 < weight < 1e12:
            raise InputError(f"The weight of row {number} is not a number above 0. Correct or remove it.")
        weights[number] = weight
        line = line[: stated.start()]
    if line.startswith("{"):
        cells = [attribute.declared[0] if attribute.declared else "0" for attribute in attributes]
        pairs = _values(line)
        for index, value in zip(pairs[::2], [*pairs[1::2], "?"], strict=False):
            if not index.isdecimal() or len(index) > 9 or int(index) >= len(cells):
                raise InputError(f"Row {number} names an attribute that is not declared. Correct it.")
            cells[int(index)] = value
        return cells
    cells = line.split(",")
    if len(cells) == len(attributes) and "'" not in line and '"' not in line:
        return [cell.strip() for cell in cells]
    return _values(line) or [""]


def _values(line: str) -> list[str]:
    """Commas, spaces and tabs all separate values."""
    return [_unquote(value) for value in _VALUE.findall(line)]


def _unquote(value: str) -> str:
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", value[1:-1])
    return value
