"""Step two for a list: read every row strictly by a layout."""

import gc
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import count
from operator import itemgetter
from typing import NamedTuple, cast

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.coupling.checks import check_class_count
from hnbapp.errors import InputError
from hnbapp.limits import MAX_GAMES, require_within
from hnbapp.plurals import counted
from hnbapp.tables.matrix import words as known
from hnbapp.tables.matrix.list_layout import ListLayout, Names
from hnbapp.tables.matrix.words import (
    amount,
    may_be_serial_date,
    name_key,
    says_draw,
    says_no_result,
    value_key,
)
from hnbapp.tables.reading.cells import category, quoted
from hnbapp.tables.reading.question import Question
from hnbapp.tables.reading.text import Record


class Result(NamedTuple):
    """What one row adds for its first side."""

    won: float
    drawn: float
    lost: float


class Unreadable(NamedTuple):
    """A cell that the layout does not explain."""

    title: str
    cell: str


Judge = Callable[[list[str]], Result | Unreadable | None]
"""From a row to its result, or to None if its game was not played."""

_WON, _DRAWN, _LOST = Result(1, 0, 0), Result(0, 1, 0), Result(0, 0, 1)
# Past this many different texts for each competitor allowed, a list is refused before it is all read.
_MOST_SPELLINGS = 20


@dataclass(frozen=True)
class Tally:
    names: list[str]
    """In the order in which they first appear."""
    results: Floats
    """``[first side, second side, 4]``: the sums of ``Result``'s fields, and the number of rows."""
    notes: list[str]


def read_list(batches: Iterable[list[Record]], titles: Names, layout: ListLayout, given: ListLayout) -> Tally:
    """``given`` is what the user said, on which a question's answers build."""
    lines, cells, texts, picks, picked = _as_codes(batches, titles, layout)
    codes = {"": 0, "bye": 1}
    keys = np.array([codes.setdefault(name_key(text), len(codes)) for text in texts], dtype=int)[cells]
    sides, outcome = keys[:2], keys[2]
    named = (outcome > 0) & (outcome == sides)
    # Each distinct row is judged only once.
    kinds, kind_of_row = np.unique(4 * picks + 2 * named[0] + named[1], return_inverse=True)
    results = [
        _result(picked[kind // 4], (bool(kind & 2), bool(kind & 1)), layout) for kind in kinds.tolist()
    ]
    has_result = np.array([each is not None for each in results], dtype=bool)[kind_of_row]
    is_whole = (sides > 0).all(axis=0)
    is_played = has_result & (sides != codes["bye"]).all(axis=0)
    is_heading = ~is_whole & ~np.isin(sides, sides[:, is_whole]).any(axis=0)
    is_game = is_played & is_whole & (sides[0] != sides[1])
    for line in lines[is_played & ~is_whole & ~is_heading]:
        raise InputError(f"Row {line} does not name two different sides. Correct it or remove it.")
    for row in np.flatnonzero(
        is_game & np.array([isinstance(each, Unreadable) for each in results], dtype=bool)[kind_of_row]
    ):
        raise _refusal(lines[row], cast(Unreadable, results[kind_of_row[row]]), layout, given)
    left_out = {
        "with no two sides, such as a heading": is_heading,
        "with no result": ~is_played & ~is_heading,
        "with the same name on both sides": is_played & is_whole & ~is_game,
    }
    notes = [_left_out_note(reason, lines[rows]) for reason, rows in left_out.items() if rows.any()]
    if (~has_result & is_whole).any() and layout.holds in ("winner", "loser") and not layout.status:
        notes.append('If an empty cell means a draw, say so with --draw "(empty)".')
    if not is_game.any():
        raise InputError(" ".join(["No game in this list has a result.", *notes]))
    sums = np.array([(*each, 1) if isinstance(each, Result) else (0, 0, 0, 0) for each in results])
    return _tally(sides[:, is_game], cells[:2, is_game], texts, sums[kind_of_row[is_game]], notes)


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Rows hold no cycles, but so many new lists would make Python search all its objects again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_without_garbage_collection()
def _as_codes(
    batches: Iterable[list[Record]], titles: Names, layout: ListLayout
) -> tuple[Ints, Ints, list[str], Ints, list[Names]]:
    """Numbers in place of cells, as a million rows hold few distinct ones.

    Returns each row's line; its sides and named winner ``[3, row]``, with the texts that those numbers stand
    for; and its result's cells as one number, with the cells that those stand for.
    """
    texts: defaultdict[str, int] = defaultdict(count().__next__)
    picked: defaultdict[Names, int] = defaultdict(count().__next__)
    places = [titles.index(title) for title in (*layout.sides, layout.outcome[0])]
    lines, picks, cells = array("q"), array("q"), [array("q") for _ in places]
    for batch in batches:
        its_lines, rows = zip(*batch, strict=True)
        lines.extend(its_lines)
        picks.extend(map(picked.__getitem__, map(_picker(layout, titles), rows)))
        for column, place in zip(cells, places, strict=True):
            is_name = place in places[:2] or layout.holds in ("winner", "loser")
            column.extend(
                map(texts.__getitem__, map(itemgetter(place), rows) if is_name else [""] * len(rows))
            )
        check_game_count(len(lines))
        check_class_count(max(2, len(texts) // _MOST_SPELLINGS), counts=True)
    return np.array(lines), np.array(cells), list(texts), np.array(picks), list(picked)


def _tally(sides: Ints, cells: Ints, texts: list[str], sums: Floats, notes: list[str]) -> Tally:
    _, firsts, competitors = np.unique(sides.T.ravel(), return_index=True, return_inverse=True)
    size = len(firsts)
    check_class_count(size, counts=True)
    first, second = firsts.argsort().argsort()[competitors].reshape(-1, 2).T
    results = np.stack([np.bincount(first * size + second, each, size**2) for each in sums.T], axis=-1)
    names = [" ".join(category(texts[code]).split()) for code in cells.T.ravel()[np.sort(firsts)]]
    return Tally(names, results.reshape(size, size, 4).astype(float), notes)


def check_game_count(rows: int) -> None:
    remedy = "Give each pair one row, with each side's wins."
    require_within(rows, MAX_GAMES, "rows in a list of games", remedy)


def _left_out_note(reason: str, lines: Ints) -> str:
    shown = ", ".join(map(str, lines[:5])) + (" and so on" if len(lines) > 5 else "")
    return f"Left out {counted(len(lines), 'row')} {reason} ({'row' if len(lines) == 1 else 'rows'} {shown})."


def judge_by(layout: ListLayout, titles: Names) -> Judge:
    """For a sample of the rows."""
    first, second, outcome = map(titles.index, (*layout.sides, layout.outcome[0]))
    pick, result = _picker(layout, titles), cache(_result)

    def judge(cells: list[str]) -> Result | Unreadable | None:
        key = name_key(cells[outcome]) if layout.holds in ("winner", "loser") else ""
        named = bool(key) and key == name_key(cells[first]), bool(key) and key == name_key(cells[second])
        return result(pick(cells), named, layout)

    return judge


def _picker(layout: ListLayout, titles: Names) -> Callable[[list[str]], Names]:
    """From a row to the cells that bear on its result. The first comes twice, so that they are a tuple."""
    return itemgetter(*map(titles.index, (*layout.used[2:], layout.outcome[0])))


def _result(picked: Names, named: tuple[bool, bool], layout: ListLayout) -> Result | Unreadable | None:
    """``named`` says which sides the outcome's cell names."""
    row = dict(zip(layout.used[2:], picked, strict=False))
    title = layout.outcome[0]
    states = [row[each] for each in layout.status]
    if not layout.status or amount(row[title]) is None:  # A status's 0 is not a score's 0.
        states += [row[each] for each in layout.outcome]
    if any(known.says_not_played(cell) or _is_among(cell, layout.unplayed) for cell in states):
        return None
    if layout.holds != "wins" and (game := _plain_result(row, named, layout)):
        times = amount(row[layout.count[0]]) if layout.count else 1
        if times is None or times < 0:
            return Unreadable(layout.count[0], row[layout.count[0]])
        return Result(*(times * each for each in game))
    if all(says_no_result(row[each]) for each in layout.outcome):
        return None
    if layout.holds != "wins":
        title = next((each for each in layout.outcome if amount(row[each]) is None), title)
        return Unreadable(title, row[title])
    numbers = []
    for each in (*layout.outcome, *layout.count, *layout.draws):
        if (value := 0 if says_no_result(row[each]) else amount(row[each])) is None or value < 0:
            return Unreadable(each, row[each])
        numbers.append(value)
    won, drawn = numbers[0], numbers.pop() if layout.draws else 0
    lost = numbers[-1] - won - drawn if layout.count else sum(numbers[1:])
    if lost < 0:
        return Unreadable(title, row[title])
    return Result(won, drawn, lost) if won or drawn or lost or len(layout.outcome) == 1 else None


def _plain_result(row: dict[str, str], named: tuple[bool, bool], layout: ListLayout) -> Result | None:
    """The result of one game, if the row has one."""
    cell = row[layout.outcome[0]]
    if any(amount(row[each]) == 1 or says_draw(row[each]) for each in layout.draws):
        return _DRAWN
    for result, values in ((_WON, layout.first), (_DRAWN, layout.draw), (_LOST, layout.second)):
        if _is_among(cell, values):
            return result
    if any(named):
        return _WON if named[0] == (layout.holds == "winner") else _LOST
    points: tuple[float | None, ...] | None = None
    if layout.holds == "margin":
        points = amount(cell), 0
    elif layout.holds == "score":
        points = (
            known.score(cell) if len(layout.outcome) == 1 else (amount(cell), amount(row[layout.outcome[1]]))
        )
    if points and points[0] is not None and points[1] is not None:
        return _WON if points[0] > points[1] else _LOST if points[0] < points[1] else _DRAWN
    return _DRAWN if says_draw(cell) and len(layout.outcome) == 1 else None


def _is_among(cell: str, values: Names) -> bool:
    return value_key(cell) in map(value_key, values)


def _refusal(line: int, found: Unreadable, layout: ListLayout, given: ListLayout) -> InputError:
    where = f"In row {line}, {quoted(found.title)} holds {quoted(found.cell)}"
    if found.title not in layout.outcome or layout.holds == "wins" or not found.cell.strip():
        return InputError(f"{where}, which is not a number that fits there. Correct it or remove the row.")
    if layout.holds == "score" and may_be_serial_date(amount(found.cell) or 0):
        return InputError(
            f"{where}. A spreadsheet may have turned a score such as 2-1 into a date. Format that column as "
            "text, and enter its scores again."
        )
    meanings = {
        "first": f"A win for {layout.sides[0]}",
        "second": f"A win for {layout.sides[1]}",
        "draw": "A draw",
        "unplayed": "The game was not played",
    }
    answers = [
        given.answer(text, outcome=layout.outcome, **{key: (*getattr(given, key), found.cell.strip())})
        for key, text in meanings.items()
    ]
    return Question(f"{where}, which is not a known result. Correct the row, or say what it means.", answers)
