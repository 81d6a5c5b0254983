import html
import json
import re
import shlex
from pathlib import Path

import choix
import numpy as np
import pytest

from hnbapp.coupling.methods import METHODS

CASES = json.loads((Path(__file__).parent / "cases.json").read_text())["cases"]


@pytest.fixture
def matrix(tmp_path):
    path = tmp_path / "matrix.csv"
    path.write_text(
        ",<b>Zoë</b>,=1+1,李\n<b>Zoë</b>,,0.4,0.2\n=1+1,0.6,,0.9\n李,0.8,0.1,\n", encoding="utf-8"
    )
    return path


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_json_matches_the_reference_cases(cli, tmp_path, case):
    (tmp_path / "m.csv").write_text("\n".join(",".join(map(repr, row)) for row in case["matrix"]))
    (record,) = cli("couple", tmp_path / "m.csv", "--priors", ",".join(map(str, case["q"])), "--json").records
    assert set(record["methods"]) == {*case["expected"], "covariant_robust"}
    assert len(record["classes"]) == len(record["residuals"]) == len(case["q"])
    for method, expected in case["expected"].items():
        for key, value in expected.items():
            np.testing.assert_allclose(record["methods"][method][key], value, rtol=0, atol=1e-9)


def test_people_get_a_table_and_a_sentence(cli, matrix):
    out = cli("couple", matrix, "--priors", "1,2,7").out
    assert re.search(r"Bradley-Terry, priors after +0.051 +0.389 +0.559 +0.180", out)
    assert "winner flips: =1+1 with priors before, 李 with priors after" in out
    assert "multiply to 24, not 1" in out


def test_priors_equal_to_the_trained_ones_change_nothing(cli, matrix):
    (record,) = cli("couple", matrix, "--priors", "1,2,7", "--trained-priors", "10,20,70", "--json").records
    answer = record["methods"]["bradley_terry"]
    assert answer["before"] == pytest.approx(answer["plain"])


def test_a_certainty_needs_clip(cli, tmp_path):
    (tmp_path / "m.csv").write_text(",1\n0,")
    assert "--clip 0.001" in cli("couple", tmp_path / "m.csv").err
    (record,) = cli("couple", tmp_path / "m.csv", "--clip", "0.01", "--json").records
    assert record["methods"]["covariant"]["plain"] == pytest.approx([0.99, 0.01])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--priors 1,0,1", "prior of =1+1 is 0"),
        ("--priors=-1,1,1", "is -1"),
        ("--priors 1,2", "one for each"),
        ("--trained-priors 1,x,1", "Trained prior 2 is “x”"),
        ("--clip nan", "Cannot clip"),
        ("--trials 5", "goes with --simulate"),
        ("--vowels lda", "Give one of"),
        ("--label class", "goes with --table"),
    ],
)
def test_mistakes_give_one_line_and_status_2(cli, matrix, words, message):
    result = cli("couple", matrix, *words.split())
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert message in result.err


@pytest.mark.parametrize(
    "words",
    [
        "MATRIX --priors 1,2,7 --clip 0.15",
        "--simulate close --classes 4 --trials 50 --noise logit --seed 3",
        "--vowels lda --priors 1,2,3,4,5,6,7,8,9,10 --clip 0.001",
        "--table sample:iris --priors virginica=1,setosa=2,versicolor=7 --clip 0 --seed 4 --repeats 2",
    ],
)
def test_a_reports_command_repeats_its_result(cli, matrix, tmp_path, words):
    words = [matrix if word == "MATRIX" else word for word in words.split()]
    first = cli("couple", *words, "--report", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "<b>Zoë" not in page
    assert ("&lt;b&gt;Zoë" in page) == (matrix in words)
    command = shlex.split(html.unescape(re.search("<pre>(.*)</pre>", page)[1]))
    assert cli(*command[1:]).out == first.out != ""


def test_counts_need_their_flag_and_agree_with_choix(cli, tmp_path):
    wins = np.array([[0, 7, 3, 0], [5, 0, 9, 2], [8, 2, 0, 3], [0, 4, 0, 0]])
    games = [f"team {i},team {j}" for (i, j), count in np.ndenumerate(wins) for _ in range(count)]
    (tmp_path / "games.csv").write_text("\n".join(["winner,loser", *games]))
    assert "Add --counts" in cli("couple", tmp_path / "games.csv").err
    done = cli("couple", tmp_path / "games.csv", "--counts", "--json")
    theirs = np.exp(choix.ilsr_pairwise_dense(wins.astype(float), tol=1e-12))
    assert done.records[0]["methods"]["bradley_terry"]["plain"] == pytest.approx(theirs / theirs.sum())
    assert "team 2 won every game against team 3" in done.err
    assert "team 0 and team 3 never met" in done.err


def test_a_table_gives_the_objects_of_the_vowels(cli, tmp_path):
    leaves = Path(__file__).parents[2] / "docs" / "examples" / "leaves.csv"
    assert "put --table before it" in cli("couple", leaves).err
    records = cli("couple", "--table", leaves, "--json").records
    assert [record["method"] for record in records] == list(METHODS)
    assert records[0].keys() == {"method", "accuracy", "interval", "log_loss", "changed"}
    assert records[0]["accuracy"]["before"] == records[0]["accuracy"]["plain"] > 0.6
    assert records[-1]["log_loss"] == {"plain": None, "before": None, "after": None}


def test_simulation_and_vowels_as_json(cli):
    records = cli("couple", "--simulate", "leaders", "--trials", "20", "--json").records
    assert (len(records), records[0]["accuracy"]["mean"]) == (64, 1)
    covariant = cli("couple", "--vowels", "lda", "--priors", "9,1,9,1,9,1,9,1,9,1", "--json").records[0]
    assert covariant["changed"]["order"] == 0 < covariant["changed"]["priors"]
