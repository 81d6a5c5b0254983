"""Finding the names, the square of cells and the priors among the rows of a matrix file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from hnbapp.coupling.checks import check_class_count
from hnbapp.coupling.problem import PRIOR_TITLES, PriorKind
from hnbapp.errors import InputError
from hnbapp.plurals import counted
from hnbapp.tables.matrix.words import TOTALS, number, says_nothing
from hnbapp.tables.reading.cells import loosely, shortened

Rows = list[list[str]]

_TABLE_RULE = re.compile(r":?-{3,}:?")


@dataclass(frozen=True)
class SquareLayout:
    cells: Rows
    """Square; ``""`` where the file has nothing."""
    names: list[str] | None
    names_from: str
    priors: dict[PriorKind, list[str]]
    unused: list[str]
    """The titles of the rows and columns beside the square."""

    def sentence(self) -> str:
        size = counted(len(self.cells), "class")
        text = f"A square of {size}, each row against each column. Names: {self.names_from}."
        return f"{text} Not used: {', '.join(map(shortened, self.unused))}." if self.unused else text


def propose_square(rows: Rows, ignored: Sequence[str] = ()) -> SquareLayout:
    rows = [row for row in rows if not all(_TABLE_RULE.fullmatch(cell) for cell in row if cell)]
    if not any(map(_has_number, rows)):
        raise InputError(
            "There are no numbers here. Give a square table of pairwise probabilities, "
            "or a list of games with the columns “winner” and “loser”."
        )
    # A title may stand to the left of the table.
    margin = _margin([row for row in rows if _has_number(row) or sum(map(bool, row)) > 1])
    rows = [row[margin:] for row in rows if any(row[margin:])]
    rows, unused = _without_margins(rows, set(map(loosely, ignored)))
    priors = _take_priors(rows)
    header, body, labelled = _split_header(rows)
    labels = [row[0] for row in body] if labelled else None
    body = [row[1:] for row in body] if labelled else body
    if labels and header and len(header) == len(labels):
        body = [body[index] for index in _row_order(header, labels)]
    names = header or labels
    indented = bool(margin) and not names
    names_from = "the header" if header else "the first column" if labels else "none, so letters stand in"
    return SquareLayout(
        _square(body, len(names) if names else None, indented), names, names_from, priors, unused
    )


def _without_margins(rows: Rows, ignored: set[str]) -> tuple[Rows, list[str]]:
    """Take off the totals and remarks around a square that has the same names across and down."""
    labels = {loosely(row[0]) for row in rows}
    tops = [
        at
        for at, row in enumerate(rows)
        if len(labels.intersection(map(loosely, row[1:])) - {""}) > 1 and not _has_number(row)
    ]
    if not tops:
        return rows, []
    header, body = rows[tops[0]], rows[tops[0] + 1 :]
    labels = {loosely(row[0]) for row in body}
    if loosely(header[0]) in labels - {""} and len(header) < max(map(len, body)):
        header = ["", *header]  # Text with spaces between its cells has no empty corner.
    across = [loosely(title) for title in header]

    def is_margin(title: str) -> bool:
        """A class may be called "All", but then it does not beat itself."""
        if title in labels and title in across[1:] and title not in ignored:
            corner = [
                _padded(row, len(header))[across.index(title, 1)] for row in body if loosely(row[0]) == title
            ]
            return title in TOTALS and ("total" in title or (number(corner[0]) or 0) > 1)
        return title in TOTALS | ignored

    columns = [
        at
        for at, title in enumerate(across)
        if at
        and title
        and (
            is_margin(title)
            or (title not in labels and not _has_number([_padded(row, at + 1)[at] for row in body]))
        )
    ]
    margins = [row for row in body if is_margin(loosely(row[0]))]
    kept = [
        [cell for at, cell in enumerate(row) if at not in columns]
        for row in [header, *body]
        if row not in margins
    ]
    return rows[: tops[0]] + kept, list(
        dict.fromkeys([*(header[at] for at in columns), *(row[0] for row in margins)])
    )


def _row_order(header: list[str], labels: list[str]) -> list[int]:
    across, down = _folded(header), _folded(labels)
    if across != down and sorted(across) == sorted(down):
        return [down.index(name) for name in across]
    for index, name in enumerate(down):
        # One name may be short for the other, but a name in another's place is a mistake.
        if name != across[index] and name in across:
            raise InputError(
                f"Row {index + 1} is {labels[index]}, but column {index + 1} is {header[index]}. "
                "Give the rows and the columns the same names."
            )
    return list(range(len(labels)))


def _take_priors(rows: Rows) -> dict[PriorKind, list[str]]:
    """Remove the rows of priors from the end."""
    kinds = {label + plural: kind for kind, label in PRIOR_TITLES.items() for plural in ("", "s")}
    priors = {}
    while len(rows) > 1 and (label := rows[-1][0].casefold()) in kinds:
        is_a_class = any(label in _folded(row[1:]) for row in rows)
        if is_a_class and [row[0].casefold() for row in rows].count(label) == 1:
            break
        priors[kinds[label]] = _trimmed(rows.pop()[1:])
    return priors


def _split_header(rows: Rows) -> tuple[list[str] | None, Rows, bool]:
    """The column names, the matrix's rows without titles and notes, and whether they start with a name."""
    for index, row in enumerate(rows):
        for header in (_trimmed(row), _trimmed(row[1:])):
            body = rows[index + 1 : index + 1 + len(header)]
            if _repeats(header, [each[0] for each in body]):
                return header, body + list(filter(_has_number, rows[index + 1 + len(header) :])), True
    numbered = [index for index, row in enumerate(rows) if _has_number(row)]
    if not numbered:
        raise InputError("There are priors here, but no matrix. Put the matrix above them.")
    first, last = numbered[0], numbered[-1] + 1
    counting = _trimmed(rows[first])
    if 2 <= len(counting) == last - first - 1 and counting in (
        [str(start + n) for n in range(len(counting))] for start in (0, 1)
    ):
        return counting, rows[first + 1 : last], False
    labelled = 2 * sum(_is_name(row[0]) for row in rows[first:last]) > last - first
    width = max(len(_trimmed(row)) for row in rows[first:last]) - labelled
    # A triangle has one row with no numbers, which may still bear a name or a mark on the diagonal.
    starts_blank = number(_padded(rows[last - 1][labelled:], 1)[0]) is None
    if first and not starts_blank and _is_bare(rows[first - 1], rows[first], labelled):
        first -= 1
    elif last < len(rows) and _is_bare(rows[last], rows[last - 1], labelled):
        last += 1
    above = _trimmed(rows[first - 1]) if first else []
    if above and (not above[0] or (labelled and len(above) > width)):
        above = above[1:]
    return (above if len(above) >= max(2, width) else None), rows[first:last], labelled


def _is_bare(row: list[str], neighbour: list[str], labelled: bool) -> bool:
    """Whether a row with no numbers belongs to the matrix, and is no title, header or note."""
    if labelled:
        tapers = sum(number(cell) is not None for cell in neighbour) == 1
        return tapers and all(map(says_nothing, row[1:]))
    return all(map(says_nothing, row)) or (not row[0] and sum(map(_is_name, row)) == 1)


def _repeats(header: list[str], labels: list[str]) -> bool:
    """Whether a row lists the names that start the rows below it."""
    across, down = _folded(header), _folded(labels)
    if len(across) < 2 or "" in across or len(set(across)) < 2:
        return False
    return across == down or (all(map(_is_name, header)) and sorted(across) == sorted(down))


def _square(body: Rows, known: int | None, indented: bool) -> Rows:
    """Place the cells in a square, whether they are all of it or one triangle."""
    lengths = [len(_trimmed(row)) for row in body]
    width = max(lengths)
    is_one_cell = not (known or indented) and list(map(len, body)) == [1]
    check_class_count(1 if is_one_cell else 2)
    tapers = lengths == list(range(width, width - len(body), -1)) and lengths[-1] <= 1
    if tapers and (width > 1 or known) and all(all(_trimmed(row)) for row in body):
        body = [[""] * index + _trimmed(row) for index, row in enumerate(body)]  # a triangle typed flush left
    filled = [row for row in body if any(row)]
    if not filled:
        raise InputError("There are names here, but no numbers. Fill in the matrix.")
    margin = _margin(filled)
    size = max(len(_trimmed(row)) for row in filled) - margin
    box = [_padded(row[margin:], size) for row in filled]
    if size == len(box):
        upper = not any(cell for index, row in enumerate(box) for cell in row[:index])
        lower = not any(cell for index, row in enumerate(box) for cell in row[index + 1 :])
        if known is None:
            diagonal = {number(row[index]) for index, row in enumerate(box)}
            has_diagonal = size > 1 and len(diagonal) == 1 and diagonal <= {None, 0, 0.5, 1, 50, 100}
            known = size + (
                (upper or lower) and (not has_diagonal or (upper and indented and diagonal != {None}))
            )
        if size == 1:  # only the blanks around a lone cell tell which of the pair it is
            upper = bool(margin or indented) or (body == box)
        if known == size + 1 and (upper or lower):
            blank = [""] * known
            return [*(["", *row] for row in box), blank] if upper else [blank, *([*row, ""] for row in box)]
    count = known or len(body)
    has_blank_columns = known and width < count <= min(map(len, body))
    if len(body) != count or (width != count and not has_blank_columns):
        named = f"{known} classes are named, and " if known and known != len(body) else ""
        raise InputError(
            f"The matrix is not square: {named}it has {len(body)} rows and {width} columns of numbers. "
            "Give each class one row and one column, or leave a column out with --ignore."
        )
    return [_padded(row, count) for row in body]


def _has_number(row: list[str]) -> bool:
    return any(number(cell) is not None for cell in row)


def _is_name(cell: str) -> bool:
    return cell.casefold() == "x" or (number(cell) is None and not says_nothing(cell))


def _margin(rows: Rows) -> int:
    """The number of blank columns on the left."""
    return min(next(index for index, cell in enumerate(row) if cell) for row in rows)


def _trimmed(row: list[str]) -> list[str]:
    return row[: max((index + 1 for index, cell in enumerate(row) if cell), default=0)]


def _padded(row: list[str], width: int) -> list[str]:
    return (row + [""] * width)[:width]


def _folded(cells: list[str]) -> list[str]:
    return [cell.casefold() for cell in cells]
