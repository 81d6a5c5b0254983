"""Pairwise probabilities or counts of wins, from a file or from pasted text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.coupling.checks import cell_name, check_class_count, check_names, checked_probabilities, letters
from hnbapp.coupling.counts import WinCounts
from hnbapp.coupling.problem import PRIOR_TITLES, Problem
from hnbapp.errors import InputError
from hnbapp.limits import MAX_COMPETITORS, MAX_GAMES, MAX_TABLE_COLUMNS, MAX_TABLE_ROWS, PastLimit
from hnbapp.plurals import counted
from hnbapp.progress import Progress, silent
from hnbapp.tables.matrix.console import without_console_marks
from hnbapp.tables.matrix.list_layout import ListLayout
from hnbapp.tables.matrix.list_proposal import propose
from hnbapp.tables.matrix.list_reading import check_game_count, read_list
from hnbapp.tables.matrix.list_sides import Sample, propose_sides, take_sample
from hnbapp.tables.matrix.square import Rows, propose_square
from hnbapp.tables.matrix.words import TEAM_AND_OPPONENT, number, says_nothing
from hnbapp.tables.reading.grid import Grid, open_grid, text_grid
from hnbapp.tables.reading.layout import Reading, is_comment
from hnbapp.tables.reading.question import Question
from hnbapp.tables.reading.reader import data_rows
from hnbapp.tables.reading.text import Record, decode

Source = Path | str | Grid
"""A file, pasted text, or rows that are already cut into cells."""

_SAMPLE_ROWS, _SAMPLE_CELLS = 5000, 200_000
# Room for titles, notes and priors around a matrix.
_SPARE_ROWS = 4
_MOST_QUOTED = 30
_MOST_PRINTED_BYTES = 50_000
_FORMULA_GUARD = re.compile(r"^'(?=[=+\-@])")


class CountsFound(InputError):
    """The numbers are counts of wins, where probabilities were expected."""

    def __init__(self) -> None:
        super().__init__("This holds counts of wins, not probabilities.")


class TableFound(InputError):
    """The rows make neither a square nor a list of pairs, so they may be examples to learn from."""

    def __init__(self) -> None:
        super().__init__("This looks like a table of data, as no two columns name the sides of games.")


@dataclass(frozen=True, eq=False)
class Pairs:
    """A problem, and how it was read."""

    problem: Problem
    sentence: str
    notes: list[str] = field(default_factory=list)


class PairFile:
    """A square or a list, and the preview of its rows."""

    def __init__(self, source: Source, reading: Reading | None = None, progress: Progress = silent) -> None:
        self._source = source
        self._reading = reading or Reading()
        self._progress = progress
        self.sample: Sample | None = None
        """The opening rows under their titles, once ``read`` has looked at them."""
        self.layout = ListLayout()
        """As far as ``read`` could settle it."""

    def read(
        self, given: ListLayout | None = None, *, counts: bool | None = False, clip: float | None = None
    ) -> Pairs:
        """``counts`` says whether the numbers are wins. None leaves that to their values."""
        given, reading = given or ListLayout(), self._reading
        try:
            grid = _grid(self._source, reading)
        except PastLimit as error:
            # What is too large for a table is too large here, where the limits are lower.
            if error.limit == MAX_TABLE_ROWS:
                check_game_count(error.limit)
            if error.limit == MAX_TABLE_COLUMNS:
                check_class_count(error.limit, counts=counts is not False)
            raise
        if grid.attributes:
            raise TableFound
        width = max((len(cells) for _, cells in grid.head), default=1)
        head = list(islice(grid.records, min(_SAMPLE_ROWS, max(2 * MAX_COMPETITORS, _SAMPLE_CELLS // width))))
        grid.records = chain(head, grid.records)
        with suppress(InputError):  # A small triangle can look like a header with no rows.
            self.sample = take_sample(head, grid, reading, given)
        if self.sample and (sides := propose_sides(self.sample, given)):
            self.layout = replace(given, sides=sides)
            self.layout = propose(self.sample, sides, given)
            return self._read_list(grid, self.sample, given, counts, clip)
        first, last = reading.header_row or reading.first_row or 0, reading.last_row or np.inf
        rows = [[" ".join(cell.split()) for cell in cells] for line, cells in head if first <= line <= last]
        return _read_square(rows, given, counts, clip)

    def _read_list(
        self,
        grid: Grid,
        sample: Sample,
        given: ListLayout,
        counts: bool | None,
        clip: float | None,
    ) -> Pairs:
        layout = self.layout
        tally = read_list(self._data_rows(grid, sample), sample.titles, layout, given)
        won, drawn, lost, rows = np.moveaxis(tally.results, -1, 0)
        names = [_FORMULA_GUARD.sub("", name) for name in tally.names]
        sentence, notes = layout.sentence(sample.titles), [*grid.notes, *tally.notes]
        if not counts and layout.holds == "wins" and len(layout.used) == 3:
            has_signs = "%" in "".join(sample.columns[layout.outcome[0]])
            shares = _as_probabilities(won / np.where(rows, rows, np.nan), has_signs)
            if shares is not None:
                for i, j in np.argwhere(rows > 1).tolist():
                    raise InputError(f"{names[i]} against {names[j]} is given twice. Give each pair once.")
                sentence = (
                    f"{counted(int(rows.sum()), 'pair')}. {sentence.replace('. Wins:', '. Probability:')}"
                )
                return Pairs(
                    Problem.of(names, checked_probabilities(shares, names, clip=clip)),
                    sentence,
                    notes,
                )
        if counts is False:
            raise CountsFound
        is_mirrored = len(names) > 2 and np.array_equal(won, lost.T) and np.array_equal(drawn, drawn.T)
        if is_mirrored and sample.words(layout.sides[1]) & TEAM_AND_OPPONENT[1]:
            won, drawn, lost = won / 2, drawn / 2, lost / 2
            notes.append("Every game is listed twice, once for each side, and was counted once.")
        wins = WinCounts.of(won + lost.T + (drawn + drawn.T) / 2, names, clip, drawn + drawn.T)
        return Pairs(Problem.of(names, wins), f"{_games(wins)}. {sentence}", notes)

    def _data_rows(self, grid: Grid, sample: Sample) -> Iterator[list[Record]]:
        width = sample.extent.width
        # Counting the lines refuses a long list at once. Some lines may be empty, or lie inside a cell.
        if grid.length > 1.01 * MAX_GAMES and sample.head[-1][0] < 1.005 * len(sample.head):
            check_game_count(grid.length)
        # A game that is still to be played often has no cells for its result.
        grid.records = (
            record
            if len(record[1]) >= width or is_comment(record[1], width)
            else (record[0], (record[1] + [""] * width)[:width])
            for record in grid.records
        )
        for batch in data_rows(grid, sample.extent):
            self._progress(min(1.0, batch[0][0] / max(1, grid.length)))
            yield batch


def _grid(source: Source, reading: Reading) -> Grid:
    if isinstance(source, str):
        return text_grid(without_console_marks(source.replace("\r\n", "\n").replace("\r", "\n")), reading)
    if isinstance(source, Grid):
        return source
    grid = open_grid(source, reading)
    if grid.separator and source.is_file() and source.stat().st_size < _MOST_PRINTED_BYTES:
        text = decode(source.read_bytes(), reading.encoding)[0]
        return grid if without_console_marks(text) == text else _grid(text, reading)
    return grid


def _read_square(rows: Rows, given: ListLayout, counts: bool | None, clip: float | None) -> Pairs:
    lengths = [max(place + 1 for place, cell in enumerate(row) if cell) for row in rows if any(row)]
    height, width = sum(length > 1 for length in lengths), max(lengths, default=0)
    # Rows that make no square, and far outnumber the columns or the reverse, are data.
    is_oblong = height > _SPARE_ROWS and abs(height - width) > _SPARE_ROWS
    if max(height, width) > MAX_COMPETITORS + _SPARE_ROWS:
        if height > _SPARE_ROWS and (height > 2 * width or (width > 2 * height and height < MAX_COMPETITORS)):
            raise TableFound
        check_class_count(max(height, width), counts=counts is not False)
    try:
        layout = propose_square(rows, given.ignore)
    except InputError as error:
        if is_oblong or (height > 1 and not any(number(cell) is not None for row in rows for cell in row)):
            raise TableFound from error
        raise
    names = [_FORMULA_GUARD.sub("", name) for name in layout.names or letters(len(layout.cells))]
    check_names(names, counts=True)
    values = _values(layout.cells, names)
    priors = {kind: _numbers(cells, PRIOR_TITLES[kind]) for kind, cells in layout.priors.items()}
    shares = _as_probabilities(values, any("%" in cell for row in layout.cells for cell in row))
    if not counts and shares is not None:
        return Pairs(
            Problem.of(names, checked_probabilities(shares, names, clip=clip), **priors),
            f"Probabilities. {layout.sentence()}",
        )
    if counts is False:
        raise CountsFound
    if _are_places(layout.cells) and given.holds != "wins":
        raise Question(
            f"Each row holds the places 1 to {len(names)}, like one judge's ranking. If so, list each pair "
            "that a judge ranked, under the titles “winner” and “loser”. Otherwise:",
            [given.answer("The cells are wins", holds="wins")],
        )
    wins = WinCounts.of(values, names, clip)
    return Pairs(Problem.of(names, wins, **priors), f"{_games(wins)}. {layout.sentence()}")


def _values(cells: Rows, names: Sequence[str]) -> Floats:
    """NaN on the diagonal, and where a cell is blank or holds a mark for that."""
    values = np.array([[number(cell) for cell in row] for row in cells], dtype=float)
    for row, column in np.argwhere(np.isnan(values)).tolist():
        if row != column and not says_nothing(cells[row][column]):
            raise _not_a_number(cell_name(names, row, column), cells[row][column])
    np.fill_diagonal(values, np.nan)
    return values


def _as_probabilities(values: Floats, has_signs: bool) -> Floats | None:
    """None if they are counts. ``has_signs`` says that per cent signs were read already."""
    if not has_signs and _are_percentages(values):
        return values / 100
    return None if _are_counts(values) else values


def _are_places(cells: Rows) -> bool:
    """Whether each row, or each column, adds up as the places 1, 2, 3, ... do. Ties keep that sum."""
    values = np.array([[number(cell) for cell in row] for row in cells], dtype=float)
    total = len(values) * (len(values) + 1) / 2
    return bool((values >= 1).all() and any((values.sum(axis) == total).all() for axis in (0, 1)))


def _games(wins: WinCounts) -> str:
    return counted(round(wins.wins.sum()), "game")


def parse_priors(text: str, what: str = "prior", usual: Mapping[str, float] | None = None) -> list[float]:
    """``0.2,0.8``; with decimal commas, ``0,2;0,8``; or by name, as ``Elm=0.8``.

    Classes that are not named share what is left, in the proportions of their ``usual`` priors.
    """
    if usual is None or "=" not in text:
        cells = text.split(";") if ";" in text else re.split(r"\s*,\s*|\s+(?!%)", text.strip())
        return _numbers(cells, what)
    given: dict[str, float] = {}
    for name, _, value in (each.strip().rpartition("=") for each in text.split(";" if ";" in text else ",")):
        if (name := name.strip()) not in usual or name in given:
            raise InputError(f"Name each class at most once. The classes are {', '.join(usual)}.")
        given[name] = parse_typed(value, f"The {what} of {name}")
    left, others = 1 - sum(given.values()), sum(p for name, p in usual.items() if name not in given)
    if others and left <= 0:
        raise InputError(f"These {what}s leave nothing for the other classes. Name them all, or give less.")
    return [given[name] if name in given else left * p / others for name, p in usual.items()]


def parse_typed(text: str, where: str) -> float:
    """One probability as it is typed into a cell."""
    if (value := number(text.strip())) is None:
        raise _not_a_number(where, text)
    return value


def _are_counts(values: Floats) -> bool:
    """Whole numbers, or halves for draws, that cannot all be probabilities."""
    given = values[np.isfinite(values)]
    return bool(len(given) and given.min() >= 0 and given.max() > 1 and not (given % 0.5).any())


def _are_percentages(values: Floats) -> bool:
    """Whether bare numbers are plainly out of 100: pairs sum to that, or a triangle lies wholly above 1."""
    sums, given = (each[~np.isnan(each)] for each in (values + values.T, values))
    if len(sums):
        return bool(np.mean(np.abs(sums - 100) <= 1.5) >= 0.5)
    return bool(len(given) and given.min() >= 1 and given.max() > 10)


def _numbers(cells: Sequence[str], what: str) -> list[float]:
    return [parse_typed(cell, f"{what.capitalize()} {index + 1}") for index, cell in enumerate(cells)]


def _not_a_number(where: str, cell: str) -> InputError:
    shown = cell if len(cell) <= _MOST_QUOTED else cell[:_MOST_QUOTED] + "…"
    return InputError(f"{where} is “{shown}”, which is not a number. Give one such as 0.75, 75% or 3/4.")
