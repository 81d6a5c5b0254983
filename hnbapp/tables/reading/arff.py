"""Weka's ARFF. scipy's reader cannot take string attributes, sparse rows or names outside ASCII."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from hnbapp.errors import InputError
from hnbapp.limits import MAX_TABLE_COLUMNS, require_within
from hnbapp.tables.reading.text import Record, Text, lines

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_VALUE = re.compile(rf"\s*+({_QUOTED}|[^,]*+)\s*+,")
_WEIGHT = re.compile(r",\s*\{[\d.]+\}$")


@dataclass(frozen=True)
class Attribute:
    name: str
    nominal: bool
    default: str
    """What a sparse row means by leaving it out."""


def is_arff(text: Text) -> bool:
    content = (line.strip().lower() for line in lines(text))
    first = next((line for line in content if line and not line.startswith("%")), "")
    return first.startswith(("@relation", "@attribute"))


def read_arff(text: Text) -> tuple[list[Attribute], Iterator[Record]]:
    stripped = enumerate(map(str.strip, lines(text)), start=1)
    content = ((number, line) for number, line in stripped if line and not line.startswith("%"))
    attributes: list[Attribute] = []
    for number, line in content:
        if line.lower().startswith("@data") and attributes:
            return attributes, ((row, _cells(row, data, attributes)) for row, data in content)
        if match := _ATTRIBUTE.match(line):
            if match[2].lower().startswith("relational"):
                raise InputError(
                    f"Row {number} declares a relational attribute, which holds a table inside each row. "
                    "Save one row for each instance instead, with the bag's name in a column to use as the "
                    "group. Weka's MultiInstanceToPropositional filter does that."
                )
            nominal = match[2].startswith("{")
            default = _values(match[2][1:].rpartition("}")[0])[0] if nominal else "0"
            attributes.append(Attribute(_unquote(match[1]), nominal, default))
            require_within(len(attributes), MAX_TABLE_COLUMNS, "columns in a table", "Keep fewer.")
        elif not line.lower().startswith("@relation"):
            raise InputError(f"Row {number} is not an ARFF declaration. Write '@attribute NAME TYPE' there.")
    raise InputError("This ARFF file has no @data line. Add one above the rows.")


def _cells(number: int, line: str, attributes: list[Attribute]) -> list[str]:
    if line.endswith("}"):
        line = _WEIGHT.sub("", line)
    if not line.startswith("{"):
        return _values(line) if "," in line or "'" in line or '"' in line else line.split()
    cells = [attribute.default for attribute in attributes]
    for index, value in re.findall(rf"[{{,]\s*+(\d{{1,9}})\s++({_QUOTED}|[^,}}]*)", line):
        if int(index) >= len(cells):
            raise InputError(f"Row {number} names attribute {index}, which is not declared. Correct it.")
        cells[int(index)] = _unquote(value)
    return cells


def _values(line: str) -> list[str]:
    if "'" not in line and '"' not in line:
        return [value.strip() for value in line.split(",")]
    return [_unquote(value) for value in _VALUE.findall(line + ",")]


def _unquote(value: str) -> str:
    value = value.strip()
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", value[1:-1])
    return value
