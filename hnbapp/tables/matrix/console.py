"""Taking off what R, NumPy or MATLAB prints around a matrix."""

import re

_PROMPT = re.compile(r"^(?:>{1,3} .*|In \[\d+\]:.*)$|^Out\[\d+\]:|^##(?= )", re.MULTILINE)
_R_COLUMNS = re.compile(r"^(?: *\[,\d+\])+ *$", re.MULTILINE)
_R_ROW = re.compile(r"^ *\[(\d+),\](.*)$", re.MULTILINE)
_NESTED_LISTS = re.compile(r"\s*(?:[\w.]+\s*=\s*)?(?:[\w.]+\()?\[\s*\[")
_INNER_LIST = re.compile(r"\[([^\[\]]*)\]")


def without_console_marks(text: str) -> str:
    """The cells alone, one row to a line. Any other text comes back as it is."""
    text = _R_COLUMNS.sub("", _PROMPT.sub("", text))
    if _NESTED_LISTS.match(text):
        return "\n".join(" ".join(row.replace(",", " ").split()) for row in _INNER_LIST.findall(text))
    if not (numbered := _R_ROW.findall(text)):
        return text
    # R prints a wide matrix in several blocks, each with all the rows.
    rows: dict[str, str] = {}
    for number, cells in numbered:
        rows[number] = rows.get(number, "") + cells
    return "\n".join([*filter(str.strip, _R_ROW.sub("", text).splitlines()), *rows.values()])
