import html
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

import hnbapp
from hnbapp.coupling.ranking import rank_games
from hnbapp.limits import MAX_GAMES
from hnbapp.report.pairwise.ranking import ranking_verdict
from hnbapp.tables.matrix.reader import PairFile
from hnbapp.tables.reading.question import Question
from tests.coupling.reading import read
from tests.coupling.seasons import simulated

GAMES = Path(__file__).parent / "games"
CEDAR, CLOVE = ("Cedar", 0.484), ("Clove", 0.429)
BEST = {
    "both_bad": ("Briar", 0.300),
    "chess_with_ratings": CEDAR,
    "choice_flag_and_sitting": CLOVE,
    "draw_flag": CEDAR,
    "first_sides_points": CEDAR,
    "games_counted": ("Alder", 0.675),
    "german_goals": CEDAR,
    "home_draw_away": CEDAR,
    "loser_named": CLOVE,
    "match_and_round_numbers": ("Cedar", 0.492),
    "numbered_no_header": ("2", 0.429),
    "one_baseline": ("Dill", 0.656),
    "postponed": CLOVE,
    "repeated_header": ("Ash", 0.639),
    "score_in_one_cell": CEDAR,
    "two_winner_columns": ("Cedar", 0.538),
    "winner_names_a_column": CEDAR,
    "wins_total_column": ("Birch", 0.597),
}


def record(text, **flags):
    """Each competitor's games won, drawn and lost."""
    ranking = rank_games(read(text, counts=True, **flags))
    return {each.name: (each.won, each.drawn, each.lost) for each in ranking.standings}


@pytest.mark.parametrize("name", BEST)
def test_files_as_people_keep_them_need_no_flags(name):
    best = hnbapp.rank(GAMES / f"{name}.csv")[0]
    assert (best["name"], round(best["strength"], 3)) == BEST[name]


@pytest.mark.parametrize(
    "text",
    [
        "winner,loser,winning margin\nAsh,Elm,7\nElm,Ash,3\nAsh,Elm,2",
        "winner,loser,wind,county\nAsh,Elm,7,2\nElm,Ash,3,2\nAsh,Elm,2,5",
        "home,away,visitor score,home score\nAsh,Elm,0,1\nAsh,Elm,2,1\nElm,Ash,3,0",
        "home,away,winner\nAsh,Elm,Ash\nAsh,Elm,Elm\nElm,Ash,Ash\nElm,Ash,\nTBD,TBD",
        "Visitor/Neutral,PTS,Home/Neutral,PTS\nAsh,99,Elm,90\nAsh,88,Elm,90\nElm,101,Ash,110",
        "Home,xG,Score,xG,Away\nAsh,0.1,(4) 2–1 (3),2.5,Elm\nAsh,2.2,0–1,0.3,Elm\nElm,1.1,1–3,1,Ash",
        "home,away,hg,ag,played\nAsh,Elm,1,0,yes\nAsh,Elm,0,1,yes\nElm,Ash,0,2,yes\nElm,Ash,0,0,no",
        "home,away,score,remark\nAsh,Elm,1-0,\nAsh,Elm,0-1,rain\nElm,Ash,0-2,\nElm,Ash,0-0,Cancelled",
        "Winner,Loser,WPts,LPts\nAsh,Elm,100,900\nElm,Ash,900,100\nAsh,Elm,120,880\nAsh,BYE,,",
        "Spring, 2026\nhome,away,score\nAsh,Elm,1-0\nRound 2\nAsh,Elm,0-1\nElm,Ash,0-2\nSource: the club",
        "team,opponent,result\nAsh,Elm,W 3-1\nAsh,Elm,L 2-0\nElm,Ash,L 0-1",
        "a,b,wins a,n\nAsh,Elm,2,3",
        "a,b,winner\nAsh,Elm,a\nAsh,Ash,b\nAsh,Elm,b\nElm,Ash,b",
        '"winner" "loser"\n"1" "Ash" "Elm"\n"2" "Elm" "Ash"\n"3" "Ash" "Elm"',
        "winner_id,winner_name,loser_id,loser_name\n1,Ash,2,Elm\n2,Elm,1,Ash\n1,Ash,2,Elm",
    ],
)
def test_other_columns_and_rows_do_not_mislead(text):
    assert record(text) == {"Ash": (2, 0, 1), "Elm": (1, 0, 2)}


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("Ash,2,Elm,0\nElm,1,Ash,0", '--outcome "column 2,column 4" --holds wins'),
        ("winner,loser,games\nAsh,Elm,2\nElm,Ash,1", "--count games"),
        ("home,away,week\nAsh,Elm,1\nElm,Ash,4", "--outcome home"),
        ("away,home,score\nAsh,Elm,2-1\nElm,Ash,0-1", "--sides away,home --outcome score"),
        ("home,away,score,winner\nAsh,Elm,1-1,Ash\nElm,Ash,0-1,Ash", "--outcome winner"),
        ("home,away,score,status\nAsh,Elm,1-0,ok\nElm,Ash,0-0,verlegt", "--status status --unplayed verlegt"),
        ("home,away,result\nAsh,Elm,H\nElm,Ash,A\nAsh,Elm,N", "--draw N"),
        ("Ash,Elm,Oak\n1,2,3\n1,3,2\n2,1,3", "--holds wins"),
    ],
)
def test_a_file_that_could_mean_two_things_gets_a_question_whose_flags_read_it(cli, tmp_path, text, flags):
    (tmp_path / "games.csv").write_text(text)
    asked = cli("couple", tmp_path / "games.csv", "--counts")
    assert (asked.status, asked.out) == (2, "") and flags in asked.err
    assert "Ranking" in cli("couple", tmp_path / "games.csv", "--counts", *shlex.split(flags)).out


def test_a_value_far_down_a_long_list_is_asked_about_too():
    text = "home,away,result\n" + "Ash,Elm,H\nAsh,Elm,A\n" * 3000 + "Ash,Elm,void?"
    with pytest.raises(Question, match="row 6002"):
        record(text)
    assert record(text, unplayed="void?")["Ash"] == (3000, 0, 3000)


def test_games_listed_once_for_each_side_count_once():
    rows = [("Ash", "Elm", "W", "L"), ("Elm", "Oak", "D", "D"), ("Oak", "Ash", "W", "L")]
    text = "team,opponent,result\n" + "".join(
        f"{a},{b},{ours}\n{b},{a},{theirs}\n" for a, b, ours, theirs in rows
    )
    assert record(text)["Elm"] == (0, 1, 1)
    assert "listed twice" in PairFile(text).read(counts=True).notes[0]


def test_the_command_states_the_layout_and_sorts_the_table(cli):
    done = cli("couple", GAMES / "match_and_round_numbers.csv", "--counts")
    assert done.out.startswith(
        "12 games. Sides: Home and Away. Score: Result. Not used: Match Number, Round.\n"
    )
    rows = re.findall(r"^(\w+) +(\d) +\d+ +\d+ +\d+ +(0\.\d+)", done.out, re.M)
    assert rows[0] == ("Cedar", "1", "0.492") and [rank for _, rank, _ in rows] == sorted(
        rank for _, rank, _ in rows
    )
    assert "Left out 6 rows" in cli("couple", GAMES / "postponed.csv", "--counts").err


def test_rank_gives_what_the_command_prints_from_a_path_or_a_frame(cli):
    path = GAMES / "home_draw_away.csv"
    (printed,) = cli("couple", path, "--counts", "--json").records
    frame = pd.read_csv(path)
    assert hnbapp.rank(path) == hnbapp.rank(frame) == hnbapp.rank(frame.to_dict("list")) == printed["ranking"]
    table = pd.DataFrame(hnbapp.rank(path))
    assert list(table) == ["name", "rank", "won", "drawn", "lost", "strength", "low", "high"]
    plain = dict(zip(printed["classes"], printed["methods"]["bradley_terry"]["plain"], strict=True))
    assert table.strength.tolist() == pytest.approx(table.name.map(plain).tolist())
    assert (table.won.sum(), table.drawn.sum()) == (
        (frame.result != "D").sum(),
        2 * (frame.result == "D").sum(),
    )
    assert printed["layout"] == hnbapp.rank(path).layout


def test_rank_takes_the_flags_as_keywords_and_asks_in_keywords():
    frame = pd.DataFrame(
        {"x": ["Ash", "Elm", "Ash", "Ash"], "y": ["Elm", "Ash", "Elm", "Elm"], "label": [0, 1, 1, None]}
    )
    with pytest.raises(hnbapp.HnbError, match=re.escape("outcome='label', first='0.0', second='1.0'")):
        hnbapp.rank(frame)
    ranking = hnbapp.rank(frame, sides=["x", "y"], outcome="label", first=0, second=1)
    assert [(row["name"], row["won"]) for row in ranking] == [("Ash", 2), ("Elm", 1)]
    assert "Left out 1 row" in repr(ranking)
    square = pd.DataFrame([[0, 1], [3, 0]], index=["Ash", "Elm"], columns=["Ash", "Elm"])
    assert hnbapp.rank(square)[0]["strength"] == pytest.approx(0.75)
    with pytest.raises(hnbapp.HnbError, match="a data frame"):
        hnbapp.rank(7)


def test_two_competitors_get_the_textbook_interval_for_a_share():
    best = rank_games(read("a,b,wins a,wins b\nAsh,Elm,7000,3000", counts=True)).standings[0]
    reach = 1.96 * np.sqrt(1 / 7000 + 1 / 3000)
    assert (best.low, best.high) == pytest.approx(expit(logit(0.7) + np.array([-reach, reach])), abs=1e-4)


@pytest.mark.parametrize(("teams", "meetings", "draws"), [(4, 10, 0), (12, 2, 0.28), (16, 1, 0)])
def test_the_intervals_cover_the_true_strengths(teams, meetings, draws):
    random, covered = np.random.default_rng(1), []
    while len(covered) < 600:
        truth, problem = simulated(random, teams, meetings, spread=0.8, draws=draws)
        covered += [each.low <= truth[each.name] <= each.high for each in rank_games(problem).standings]
    assert 0.90 <= np.mean(covered) <= 0.98


@pytest.mark.parametrize(
    ("wins", "headline"),
    [((6, 4), "lead over Elm could be chance"), ((70, 30), "clearly ahead"), ((5, 5), "share first place")],
)
def test_the_headline_says_whether_the_lead_could_be_chance(wins, headline):
    ranking = rank_games(read("a,b,wins a,wins b\nAsh,Elm,{},{}".format(*wins), counts=True))
    assert headline in ranking_verdict(ranking)[0]


def test_more_competitors_than_a_matrix_holds_are_ranked_and_reported(cli, tmp_path):
    rows = [
        f"<t{n}>,<t{(n + step) % 59}>,{result}"
        for n in range(59)
        for step, result in ((1, "up"), (7, "down"))
    ]
    (tmp_path / "games.csv").write_text("\n".join(["x,y,end", *rows, "<t5>,<t6>,up"]))
    flags = ["--sides", "x,y", "--outcome", "end", "--first", "up", "--second", "down"]
    done = cli("couple", tmp_path / "games.csv", *flags, "--report", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert done.out.count("<t") > 59 and "<t5>" not in page and "<img" in page
    assert cli(*shlex.split(html.unescape(re.search("<pre>(.*)</pre>", page)[1]))[1:]).out == done.out


@pytest.mark.parametrize("rows", [MAX_GAMES + 20_000, 3 * MAX_GAMES])
def test_too_many_games_are_refused_by_their_own_limit(cli, tmp_path, rows):
    (tmp_path / "games.csv").write_text("winner,loser\n" + "A,B\nB,A\n" * (rows // 2))
    assert (
        "at most 1,000,000 rows in a list of games" in cli("couple", tmp_path / "games.csv", "--counts").err
    )
