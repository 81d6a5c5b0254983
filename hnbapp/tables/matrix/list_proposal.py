"""Step one for a list: propose its layout, or ask where the file does not say."""

from dataclasses import replace
from typing import Any

from hnbapp.errors import InputError
from hnbapp.tables.matrix import words as known
from hnbapp.tables.matrix.list_layout import COLUMN_FIELDS, ListLayout, Names
from hnbapp.tables.matrix.list_outcomes import Candidate, Column, Sides, from_one_column, from_two_columns
from hnbapp.tables.matrix.list_reading import Result, judge_by
from hnbapp.tables.matrix.list_sides import MOST_ANSWERS, Sample
from hnbapp.tables.matrix.words import amount, says_draw, says_not_played
from hnbapp.tables.reading.cells import listed, quoted, shortened
from hnbapp.tables.reading.question import Answer, Question


def propose(sample: Sample, titles: Names, given: ListLayout) -> ListLayout:
    """``titles`` are those of the two sides."""
    columns_named: dict[str, Any] = {
        key: tuple(map(sample.find, getattr(given, key))) for key in COLUMN_FIELDS
    }
    given = replace(given, **columns_named)
    if len(set(titles)) != 2 or len(titles) != 2:
        raise InputError("A game has two sides. Name two different columns with --sides.")
    if len(given.outcome) > (2 if given.holds in ("", "score", "wins") else 1):
        raise InputError("Name one column with --outcome, or two that hold each side's score or wins.")
    in_order = bool(given.sides) or sample.titles.index(titles[0]) < sample.titles.index(titles[1])
    sides = Sides(sample, titles, in_order)
    taken = {*titles, *given.count, *given.draws, *given.ignore}
    columns = [sides.column(title, given) for title in sample.titles if title not in taken]
    layout = _choose_outcome(_candidates(columns, sides, given), sides, given)
    others = [column for column in columns if column.title not in layout.used]
    layout = replace(layout, draws=given.draws or _draws(others, layout))
    # Beside each side's wins, or beside a probability, a number of games repeats nothing.
    is_tally = layout.holds == "wins" and (
        len(layout.outcome) == 2 or max(sides.column(layout.outcome[0], given).amounts, default=0) <= 1
    )
    if not given.count and not is_tally:
        layout = replace(layout, count=_count(others, given))
    return layout if given.status else _with_status(others, layout, given, _results(sample, layout))


def _candidates(columns: list[Column], sides: Sides, given: ListLayout) -> list[Candidate]:
    """Those that fit what the user said, the likelier first."""
    if len(given.outcome) == 2:
        first, second = (sides.column(title, given) for title in given.outcome)
        is_reversed = not given.sides and (first.side, second.side) == (1, 0)
        holds = given.holds or ("wins" if first.words & (known.WIN | known.COUNT) else "score")
        return [Candidate(given.outcome[::-1] if is_reversed else given.outcome, holds, True)]
    if given.outcome and (given.holds not in ("", "winner") or given.outcome[0] in sides.titles):
        says_loser = sides.sample.words(given.outcome[0]) & known.WINNER_AND_LOSER[1]
        return [Candidate(given.outcome, given.holds or ("loser" if says_loser else "winner"), True)]
    columns = [column for column in columns if column.values and (column.chosen or not given.outcome)]
    columns = [column for column in columns if not (column.may_be_dates and column.words & known.DATE)]
    found = list(from_two_columns(columns, sides))
    paired = {title for each in found if each.sure for title in each.outcome}
    for column in columns:
        if column.title not in paired:
            found += from_one_column(column, sides, given)
    tallies = [each for each in found if each.holds == "wins" and len(each.outcome) == 1]
    tallied = {each.outcome[0] for each in tallies if each.sure}
    if any(each not in tallies and tallied.isdisjoint(each.outcome) for each in found):
        # Beside something that may be the result, a pair's one number may be a forecast.
        found = [replace(each, sure=False) if each in tallies else each for each in found]
    if not given.outcome:
        found = _with_listed_winner(found, sides, given)
    if given.holds:
        found = [each for each in found if each.holds == given.holds]
    if given.outcome and (not found or (given.holds and not any(each.sure or each.first for each in found))):
        return [Candidate(given.outcome, "winner", True)]
    titled = {column.title for column in columns if column.says(known.ABOUT_RESULTS)}
    return sorted(found, key=lambda each: (not titled.issuperset(each.outcome), each.blind))


def _with_listed_winner(found: list[Candidate], sides: Sides, given: ListLayout) -> list[Candidate]:
    """Add the chance that one of the two columns of names holds the winners."""
    first, second = (Candidate((title,), "winner", blind=True) for title in sides.titles)
    if sides.kind is known.WINNER_AND_LOSER:
        # Other numbers, such as ranking points, cannot overrule those titles. But a score can show a draw.
        def agrees(each: Candidate) -> bool:
            return not any(row and row.lost for row in _results(sides.sample, _layout(each, sides, given)))

        scores = [each for each in found if each.sure and each.holds == "score"]
        return [replace(first, sure=True), *filter(agrees, scores)]
    if not found and (given.sides or not sides.sample.extent.names):
        return [replace(first, sure=True)]
    return [*found, first, second] if sides.kind else [first, *found, second]


def _layout(candidate: Candidate, sides: Sides, given: ListLayout) -> ListLayout:
    return replace(
        given,
        sides=sides.titles[::-1] if candidate.reversed_sides else sides.titles,
        outcome=candidate.outcome,
        holds=candidate.holds,
        first=candidate.first or given.first,
        second=candidate.second or given.second,
        draw=candidate.draw or given.draw,
    )


def _choose_outcome(candidates: list[Candidate], sides: Sides, given: ListLayout) -> ListLayout:
    """The sure one. If there are several, they must agree on every game for which they have a result."""
    sure = [_layout(each, sides, given) for each in candidates if each.sure]
    results = {layout: _results(sides.sample, layout) for layout in sure}
    if sure and all(len(set(filter(None, row))) <= 1 for row in zip(*results.values(), strict=True)):
        return max(sure, key=lambda layout: sum(map(bool, results[layout])))
    layouts = dict.fromkeys(sure or [_layout(each, sides, given) for each in candidates])
    answers = [_answer(layout, sides, given) for layout in layouts][:MOST_ANSWERS]
    answers.append(Answer("Another column", "--outcome COL"))
    problem = "Some columns disagree on who won" if sure else "The titles do not say who won each game"
    raise Question(f"{problem}. Which of these decides?", answers)


def _results(sample: Sample, layout: ListLayout) -> list[Result | None]:
    found = map(judge_by(layout, sample.titles), sample.rows)
    return [result if isinstance(result, Result) else None for result in found]


def _answer(layout: ListLayout, sides: Sides, given: ListLayout) -> Answer:
    changes = {key: getattr(layout, key) for key in ("outcome", "holds", "first", "second", "draw")}
    title = layout.describe_outcome()
    if layout.first:
        changes["holds"] = ""
    if layout.holds in ("score", "margin", "wins") and len(layout.outcome) == 1:
        title += f", from the view of {shortened(layout.sides[0])}"
    if layout.sides != sides.titles or not sides.in_order or len(layout.outcome) == 2:
        changes["sides"] = layout.sides
    return given.answer(title, **changes)


def _draws(columns: list[Column], layout: ListLayout) -> Names:
    """A column that counts a pair's draws, or that marks a drawn game. Scores show their own."""
    for column in columns:
        is_titled = bool(column.words & known.DRAW) and column.says(known.DRAW | known.WIN)
        if layout.holds == "wins" and is_titled and column.counts:
            return (column.title,)
        is_mark = is_titled and all(amount(cell) in (0, 1) or says_draw(cell) for cell in column.values)
        # Beside a winner and a loser, only another column can say that a game was drawn.
        has_word = any(len(cell) > 2 and cell.casefold() in known.DRAW for cell in column.values)
        if layout.holds in ("winner", "loser") and (
            is_mark or (has_word and layout.outcome[0] in layout.sides)
        ):
            return (column.title,)
    return ()


def _count(columns: list[Column], given: ListLayout) -> Names:
    """A column of whole numbers may repeat each row, unless it merely numbers the rows."""
    for column in columns:
        if column.side is not None or not column.counts or not column.says(known.COUNT | known.PERHAPS_COUNT):
            continue
        numbers = [amount(cell) or 0 for cell in column.cells]
        is_index = len(numbers) > 2 and numbers == [numbers[0] + step for step in range(len(numbers))]
        if column.words & known.COUNT and (not is_index or "count" in column.words):
            return (column.title,)
        yes = given.answer("Yes", count=(column.title,))
        no = given.answer("No", ignore=(*given.ignore, column.title))
        raise Question(f"Does {quoted(column.title)} say how many games each row stands for?", [yes, no])
    return ()


def _with_status(
    columns: list[Column], layout: ListLayout, given: ListLayout, results: list[Result | None]
) -> ListLayout:
    """A column that says which games were not played, whatever their scores."""
    marked = [column for column in columns if any(map(says_not_played, set(column.cells)))]
    for column in [*marked, *columns]:
        status = (column.title,)
        if column.amounts <= {0, 1} and (column.says(known.PLAYED) or says_not_played(column.title)):
            unplayed = [cell for cell in column.values if amount(cell) == says_not_played(column.title)]
            return replace(layout, status=status, unplayed=(*given.unplayed, *unplayed))
        if column.says(known.STATUS) and not given.unplayed:
            _ask_about_unknown_states(column, given, results)
        is_told = not set(given.unplayed).isdisjoint(column.values) and not given.outcome
        if column in marked or column.says(known.STATUS) or is_told:
            return replace(layout, status=status)
    return layout


def _ask_about_unknown_states(column: Column, given: ListLayout, results: list[Result | None]) -> None:
    states = list(dict.fromkeys(cell for cell, result in zip(column.cells, results, strict=True) if result))
    unknown = [cell for cell in states if not known.says_played(cell) and not says_not_played(cell)]
    if unknown and len(states) > 1:
        answers = [given.answer("None of these", status=(column.title,))]
        for cell in unknown[:MOST_ANSWERS]:
            answers.append(
                given.answer(f"Those with {quoted(cell)}", status=(column.title,), unplayed=(cell,))
            )
        raise Question(
            f"{quoted(column.title)} holds {listed(unknown)}. Which games were not played?", answers
        )
