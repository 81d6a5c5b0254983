import random

import numpy as np
import pytest
from openpyxl import Workbook

from hnbapp.coupling.logits import probabilities
from hnbapp.errors import InputError
from hnbapp.tables.matrix.reader import CountsFound, TableFound, parse_priors
from tests.coupling.reading import read

TREES = ("Ash", "Birch", "Cedar")
WINS = [[0, 2, 1], [1, 0, 1], [1, 1, 0]]
GAMES = [("Ash", "Birch"), ("Birch", "Cedar"), ("Cedar", "Ash"), ("Ash", "Birch"), ("Birch", "Ash"),
         ("Ash", "Cedar"), ("Cedar", "Birch")]  # fmt: skip


def games(header, form):
    return header + "".join(form.format(*game, n=n) for n, game in enumerate(GAMES))


SEASONS = [
    ",Ash,Birch,Cedar\nAsh,0,2,1\nBirch,1,0,1\nCedar,1,1,0\n",
    "       loser\nwinner Ash Birch Cedar\nAsh 0 2 1\nBirch 1 0 1\nCedar 1 1 0\n",
    games("winner,loser\n", "{0},{1}\n"),
    games("", "{0}\t{1}\n"),
    games("Spring term\n\nLoser;Winner\n", "{1}; {0}\n"),
    games("date,round,winner,loser,winner rank,score\n", "2026-01-01,{n},{0},{1},{n},3\n"),
    games(",winner,loser\n", "{n},{0},{1}\n"),
    games("white,black,result\n", "{0},{1},{0}\n"),
    games("HomeTeam,AwayTeam,home goals,away goals,crowd\n", "{0},{1},3,1,20{n}\n"),
    "winner,loser\nAsh,Birch\nBIRCH,Cedar\ncedar,Ash\nAsh,Birch\nBirch,Ash\nAsh,Cedar\nCedar,Birch\n",
    "a,b,wins a,wins b\nAsh,Birch,2,1\nAsh,Cedar,1,1\nBirch,Cedar,1,1\n",
    "player1,player2,win1,win2,draws\nAsh,Birch,2,1,0\nAsh,Cedar,0,0,2\nBirch,Cedar,1,1,0\n",
    games("home,away,away goals,home goals\n", "{0},{1},0,2\n") + "Ash,Cedar,,\n",
    games(
        "Div,HomeTeam,AwayTeam,FTHG,FTAG,HTHG,HTAG" + ",odds" * 99 + "\n",
        "E,{0},{1},2,1,0,1" + ",3.5" * 99 + "\n",
    ),
    "team,opponent,losses,wins\nAsh,Birch,1,2\nＡｓｈ,Cedar,1,1\nBirch.,Cedar,1,1\n",
    ",Ash,Birch,Cedar,Total\nAsh,0,2,1,3\nBirch,1,0,1,2\nCedar,1,1,0,2\nTotal,2,3,2,7\n",
    "winner,loser,count\nAsh,Birch,2\nBirch,Ash,1\nAsh,Cedar,1\nCedar,Ash,1\nBirch,Cedar,1\nCedar,Birch,1\n",
    "a,b,w\nAsh,Birch,2\nBirch,Ash,1\nAsh,Cedar,1\nCedar,Ash,1\nBirch,Cedar,1\nCedar,Birch,1\n",
]
PROBABILITIES = [
    "i,j,p\nAsh,Birch,0.4\nAsh,Cedar,0.2\nBirch,Cedar,0.9\n",
    "i,j,p\n1,2,0.4\n1,3,0.2\n2,3,0.9\n",
    "Ash Birch 40%\nCedar Ash 80%\nBirch Cedar 90%\nBirch Ash 60%\n",
    "first;second;r\nAsh;Birch;0,4\nAsh;Cedar;0,2\nBirch;Cedar;0,9\n",
    "     [,1] [,2] [,3]\n[1,]   NA  0.4  0.2\n[2,]  0.6   NA  0.9\n[3,]  0.8  0.1   NA\n",
    "> r\n     [,1] [,2]\n[1,] NA 0.4\n[2,] 0.6 NA\n[3,] 0.8 0.1\n     [,3]\n[1,] 0.2\n[2,] 0.9\n[3,] NA\n",
    "     Ash Birch Cedar\n[1,] NA 0.4 0.2\n[2,] 0.6 NA 0.9\n[3,] 0.8 0.1 NA\n",
    "    [,1] [,2] [,3]\nAsh NA 0.4 0.2\nBirch 0.6 NA 0.9\nCedar 0.8 0.1 NA\n",
    "[[nan 0.4 0.2]\n [0.6 nan 0.9]\n [0.8 0.1 nan]]",
    ">>> r\narray([[0. , 0.4, 0.2],\n       [0.6, 0. , 0.9],\n       [0.8, 0.1, 0. ]], dtype=float32)",
    "r = [[0.5, 0.4, 0.2], [0.6, 0.5, 0.9], [0.8, 0.1, 0.5]]",
    "Out[3]:\n       Ash  Birch  Cedar\nAsh  NaN  0.4  0.2\nBirch  0.6  NaN  0.9\nCedar  0.8  0.1  NaN",
    ">> r\n\nr =\n\n   0  0.4000  0.2000\n  0.6000   0  0.9000\n  0.8000  0.1000   0\n",
]


@pytest.mark.parametrize("text", SEASONS)
def test_every_layout_of_a_season_gives_the_same_wins(text):
    problem = read(text, counts=True)
    assert (problem.names, problem.counts.wins.tolist()) == (TREES, WINS)
    with pytest.raises(CountsFound):
        read(text)


@pytest.mark.parametrize("text", PROBABILITIES)
def test_lists_and_printed_matrices_give_the_same_probabilities(text):
    assert probabilities(read(text).logits)[np.triu_indices(3, 1)] == pytest.approx([0.4, 0.2, 0.9])


def test_a_draw_is_half_a_win_and_a_dash_is_none():
    drawn = read("home,away,winner\nAsh,Elm,Elm\nElm,Ash,Draw\nAsh,Elm,Elm", counts=True)
    assert drawn.counts.wins.tolist() == [[0, 0.5], [2.5, 0]]
    assert read("-,3,-\n2,-,4\n-,-,-", counts=True).counts.wins.tolist()[2] == [0, 0, 0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",A,B,Dog\nA,,0.4,NA\nB,0.6,,0.7\nDog,NA,0.3,", "A and Dog were never compared"),
        ("i,j,p\nAsh,Birch,0.4\nBirch,Cedar,0.9", "Ash and Cedar were never compared"),
        ("i,j,p\nAsh,Birch,0.4\nAsh,Birch,0.5", "Ash against Birch is given twice"),
        (
            "i,j,p\nAsh,Birch,0.4\nAsh,Elm,high\nElm,Birch,0.5",
            "In row 3, 'p' holds 'high', which is not a number",
        ),
        ("winner,loser\nAsh,Birch\nAsh,", "Row 3 does not name two different"),
        (games("home,away\n", "{0},{1}\n"), "do not say who won"),
        ("home,away,won\nAsh,Elm,Elm\nElm,Ash,Ash\nAsh,Elm,Oak", "In row 4, 'won' holds 'Oak'"),
        ("winner,loser\n" + "".join(f"t{n},t{n + 1}\n" for n in range(300)), "at most 300 competitors"),
    ],
    ids=lambda text: text[:30],
)
def test_a_faulty_list_names_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text, counts=None)


@pytest.mark.parametrize(
    "text",
    [
        "x,y,class\n" + "0.1,0.7,a\n0.4,0.2,b\n" * 6,
        "windy,humid,play\n" + "yes,no,yes\nno,no,no\nno,yes,yes\n" * 40,
        "@relation r\n@attribute x real\n@attribute class {a,b}\n@data\n1,a\n2,b\n",
        ("1," * 200 + "a\n") * 20,
    ],
    ids=["short", "words", "arff", "wide"],
)
def test_a_table_of_data_is_told_from_a_matrix(text):
    with pytest.raises(TableFound):
        read(text)


@pytest.mark.parametrize(("text", "counts"), [(SEASONS[0], True), (SEASONS[2], True), (",0.4\n0.6,", False)])
def test_a_workbook_reads_as_its_text_does(tmp_path, text, counts):
    book = Workbook()
    for line in text.splitlines():
        book.active.append([float(cell) if cell[:1].isdigit() else cell or None for cell in line.split(",")])
    book.save(tmp_path / "m.xlsx")
    found = read(tmp_path / "m.xlsx", counts=counts)
    assert found.record() == read(text, counts=counts).record()


def test_priors_by_name_may_come_in_any_order():
    usual = {"Ash": 0.1, "Birch": 0.3, "Cedar": 0.6}
    assert parse_priors("Cedar=7, Ash=1,Birch=2", usual=usual) == [1, 2, 7]
    assert parse_priors("Cedar=20%", usual=usual) == pytest.approx([0.2, 0.6, 0.2])
    for text, message in (("Oak=0.5", "classes are Ash, Birch, Cedar"), ("Ash=2", "leave nothing")):
        with pytest.raises(InputError, match=message):
            parse_priors(text, usual=usual)


def test_fuzzed_lists_raise_only_the_apps_errors():
    chance, readable = random.Random(0), 0
    pieces = [*',;\t "\n-[]', "1e999", "1e300", "0", "1", "nan", "draw", "Ash", "winner", "[2,]", "# "]
    for _ in range(2000):
        text = chance.choice(SEASONS + PROBABILITIES)
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(text) + 1)
            text = text[:at] + chance.choice(pieces) + text[at + chance.choice([0, 1, 3, 20]) :]
        try:
            problem = read(text, counts=chance.random() < 0.6)
        except InputError:
            continue
        assert problem.compare("bradley_terry").before.sum() == pytest.approx(1)
        readable += 1
    assert readable > 100


def test_a_spreadsheets_dates_are_not_taken_for_wins():
    once_each = "Ash,Birch,45000\nBirch,Cedar,45007\nCedar,Ash,45014\n"
    with pytest.raises(InputError, match="decides\\? Winner: always the side under column 1"):
        read(once_each, counts=True)
    assert read(once_each, counts=True, outcome="1", holds="winner").counts.wins.sum() == 3
    assert read(once_each, counts=True, outcome="3", holds="wins").counts.wins[0, 1] == 45000
    assert read("a,b,votes\n" + once_each, counts=True).counts.wins[0, 1] == 45000
    with pytest.raises(InputError, match="decides") as question:
        read("a,b,Date\n" + once_each, counts=True)
    assert "Date" not in str(question.value)
    assert read(games("date,winner,loser\n", "4500{n},{0},{1}\n"), counts=True).counts.wins.tolist() == WINS


def test_a_score_that_a_spreadsheet_turned_into_a_date_is_named_as_that():
    with pytest.raises(InputError, match=r"row 9.* into a date"):
        read(games("home,away,score\n", "{0},{1},{n}-0\n") + "Ash,Birch,45323\n", counts=True)
