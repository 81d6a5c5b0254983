"""Step two for a list: read every row strictly by a layout."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.coupling.checks import check_class_count
from hnbapp.errors import InputError
from hnbapp.limits import MAX_GAMES, require_within
from hnbapp.tables.matrix import words as known
from hnbapp.tables.matrix.list_layout import ListLayout, Names
from hnbapp.tables.matrix.words import amount, name_key, says_draw, says_no_result, value_key
from hnbapp.tables.reading.cells import category, counted, quoted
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
_NO_RESULT = "with no result"


@dataclass(frozen=True)
class Tally:
    names: list[str]
    """In the order in which they first appear."""
    results: Floats
    """``[first side, second side, 4]``: the sums of ``Result``'s fields, and the number of rows."""
    notes: list[str]


def read_list(records: Iterable[Record], titles: Names, layout: ListLayout, given: ListLayout) -> Tally:
    """``given`` is what the user said, on which a question's answers build."""
    judge = judge_by(layout, titles)
    first, second = map(titles.index, layout.sides)
    totals: dict[tuple[str, str], list[float]] = {}
    spellings: dict[str, str] = {}
    left_out: dict[str, list[int]] = defaultdict(list)
    for count, (line, cells) in enumerate(records):
        if count == MAX_GAMES:
            check_game_count(count + 1)
        pair = ours, theirs = name_key(cells[first]), name_key(cells[second])
        result = judge(cells)
        if not (ours and theirs) and not spellings.keys() & pair:
            left_out["with no two sides, such as a heading"].append(line)
        elif result is None or "bye" in pair:
            left_out[_NO_RESULT].append(line)
        elif not (ours and theirs):
            raise InputError(f"Row {line} does not name two different sides. Correct it or remove it.")
        elif ours == theirs:
            left_out["with the same name on both sides"].append(line)
        elif isinstance(result, Unreadable):
            raise _refusal(line, result, layout, given)
        else:
            if pair not in totals:
                totals[pair] = [0, 0, 0, 0]
                spellings.setdefault(ours, cells[first])
                spellings.setdefault(theirs, cells[second])
                check_class_count(len(spellings), counts=True)
            total = totals[pair]
            total[0] += result.won
            total[1] += result.drawn
            total[2] += result.lost
            total[3] += 1
    notes = [left_out_note(reason, lines) for reason, lines in left_out.items()]
    if _NO_RESULT in left_out and layout.holds in ("winner", "loser") and not layout.status:
        notes.append('If an empty cell means a draw, say so with --draw "(empty)".')
    if not totals:
        raise InputError(" ".join(["No game in this list has a result.", *notes]))
    place = {key: index for index, key in enumerate(spellings)}
    results = np.zeros((len(place), len(place), 4))
    for (ours, theirs), total in totals.items():
        results[place[ours], place[theirs]] = total
    return Tally([" ".join(category(name).split()) for name in spellings.values()], results, notes)


def check_game_count(rows: int) -> None:
    remedy = "Give each pair one row, with each side's wins."
    require_within(rows, MAX_GAMES, "rows in a list of games", remedy)


def left_out_note(reason: str, lines: list[int]) -> str:
    shown = ", ".join(map(str, lines[:5])) + (" and so on" if len(lines) > 5 else "")
    return f"Left out {counted(len(lines), 'row')} {reason} ({'row' if len(lines) == 1 else 'rows'} {shown})."


def judge_by(layout: ListLayout, titles: Names) -> Judge:
    first, second, outcome = map(titles.index, (*layout.sides, layout.outcome[0]))
    used = (*layout.outcome, *layout.count, *layout.draws, *layout.status)
    pick = itemgetter(*map(titles.index, used), outcome)  # The extra one makes it a tuple every time.
    by_name = layout.holds in ("winner", "loser")

    @lru_cache(1 << 16)
    def result(picked: Names, named: tuple[bool, bool]) -> Result | Unreadable | None:
        return _result(dict(zip(used, picked, strict=False)), named, layout)

    def judge(cells: list[str]) -> Result | Unreadable | None:
        if by_name and (key := name_key(cells[outcome])):
            return result(pick(cells), (key == name_key(cells[first]), key == name_key(cells[second])))
        return result(pick(cells), (False, False))

    return judge


def _result(row: dict[str, str], named: tuple[bool, bool], layout: ListLayout) -> Result | Unreadable | None:
    """``named`` says which sides the outcome's cell names."""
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
