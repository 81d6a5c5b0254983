"""A ranking as a picture, a table, sentences and a report."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hnbapp.coupling.problem import Problem
from hnbapp.coupling.ranking import Ranking
from hnbapp.report.content import Cell, Report, Sheet
from hnbapp.report.marks import Size
from hnbapp.report.names import short
from hnbapp.report.pairwise.matrix import Parts
from hnbapp.report.pairwise.ranking_picture import ranking_plot, strength_format
from hnbapp.report.pairwise.words import counts_notes
from hnbapp.tables.matrix.list_layout import ListLayout
from hnbapp.tables.matrix.list_reading import Result, Unreadable, judge_by
from hnbapp.tables.matrix.list_sides import Sample
from hnbapp.tables.reading.cells import shortened

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 100, 40
_ABOUT_STRENGTH = (
    "The strengths add up to 1. A side that is twice as strong as another is expected to win two of their "
    "games for each one that it loses. A draw is half a win."
)


def ranking_sheet(ranking: Ranking) -> Sheet:
    rows: list[list[Cell]] = [
        [
            each.name,
            each.rank,
            each.won,
            each.drawn,
            each.lost,
            each.strength,
            each.low,
            each.high,
            each.covariant,
        ]
        for each in ranking.standings
    ]
    columns = ["Name", "Rank", "Won", "Drawn", "Lost", "Strength", "Low", "High", "Covariant"]
    note = f"Strength is Bradley-Terry's, and Low to High is its 95 % interval. {_ABOUT_STRENGTH}"
    return Sheet("Ranking", columns, rows, strength_format(ranking), note)


def ranking_verdict(ranking: Ranking) -> tuple[str, str]:
    """Who leads and whether that could be chance, and what the covariant method makes of it."""
    leader, second, *_ = ranking.standings
    name, level = short(leader.name), [short(each) for each in ranking.level_with_leader]
    if second.rank == 1:
        tied = [short(each.name) for each in ranking.standings if each.rank == 1]
        headline = (
            f"{' and '.join(tied) if len(tied) == 2 else f'{len(tied)} competitors'} share first place."
        )
    elif not level:
        headline = f"{name} is the strongest, and is clearly ahead of all the others."
    else:
        rivals = " and ".join(level) if len(level) <= 2 else f"{len(level)} others"
        headline = f"{name} comes first, but its lead over {rivals} could be chance."
    best = max(ranking.standings, key=lambda each: round(each.covariant, 12))
    if best is leader:
        return headline, f"The covariant method also puts {name} first."
    return headline, f"The covariant method puts {short(best.name)} first."


def ranking_report(
    problem: Problem, ranking: Ranking, reading: Sequence[str], command: Sequence[str]
) -> Report:
    """``reading`` says how the file was read. With no ``command``, the report holds the games themselves."""
    parts: Parts = [
        " ".join(ranking_verdict(ranking)),
        ranking_plot(ranking, Size(700, 26 * len(ranking.standings))),
        ranking_sheet(ranking),
        *reading,
        *counts_notes(problem),
    ]
    if not command:
        parts.append(
            replace(_games_sheet(problem), note="To repeat this report, save this table as games.csv.")
        )
    settings: dict[str, Cell] = {"Competitors": len(problem), "Seed": "none, as nothing here is random"}
    return Report("A ranking from games", command or ["couple", "games.csv", "--counts"], parts, settings)


def preview_sheet(sample: Sample, layout: ListLayout) -> Sheet:
    """A list's first rows, each with what the layout makes of it. The columns that are used come first."""
    used = [title for title in layout.used if title in sample.titles]
    titles = list(dict.fromkeys([*used, *sample.titles]))[:_PREVIEW_COLUMNS]
    places = [sample.titles.index(title) for title in titles]
    rows = [[shortened(cells[place]) for place in places] for cells in sample.rows[:_PREVIEW_ROWS]]
    if not (layout.holds and layout.outcome and len(used) == len(layout.used)):
        return Sheet("The first rows", titles, rows)
    results = map(judge_by(layout, sample.titles), sample.rows)
    read = [[_in_words(result, row[0], row[1]), *row] for row, result in zip(rows, results, strict=False)]
    return Sheet("The first rows", ["Read as", *titles], read)


def _in_words(result: Result | Unreadable | None, first: str, second: str) -> str:
    if not isinstance(result, Result):
        return "Left out" if result is None else "Not understood"
    single = {
        (1.0, 0.0, 0.0): f"{short(first, 16)} won",
        (0.0, 1.0, 0.0): "A draw",
        (0.0, 0.0, 1.0): f"{short(second, 16)} won",
    }
    return single.get(result, "{:g} won, {:g} drawn, {:g} lost".format(*result))


def _games_sheet(problem: Problem) -> Sheet:
    counts, names = problem.counts, problem.names
    assert counts
    won = (counts.wins - counts.drawn / 2).tolist()
    pairs = np.argwhere(np.triu(counts.games)).tolist()
    rows: list[list[Cell]] = [
        [names[i], names[j], won[i][j], won[j][i], float(counts.drawn[i, j])] for i, j in pairs
    ]
    return Sheet("Games", ["a", "b", "wins a", "wins b", "draws"], rows, ".12g")
