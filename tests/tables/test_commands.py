import base64
import csv
import html
import re
import shlex

import pytest

TRAIN = "x,region,class\n0,EU,a\n1,EU,a\n2,NA,a\n8,NA,b\n10,NA,b\n"
ODD = "<b>Zoë</b>", "=1+1", "话者"


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def odd(write):
    rows = [f"{n // 3},{n % 7 + n // 3 % 3},{n % 2},{n},{ODD[n // 3 % 3]}" for n in range(90)]
    return write("odd names.csv", "\n".join(['plant,"x, cm",-y,n,<i>kind</i>', *rows]))


def test_evaluate_prints_one_record_for_each_size_and_method(cli):
    done = cli("evaluate", "sample:iris", "--sizes", "1-2,50", "--json")
    methods = ["hnb", "voting", "avg", "local_avg", "max", "local_max"]
    assert [(r["size"], r["method"]) for r in done.records] == [(n, m) for n in (1, 2) for m in methods]
    assert list(done.records[6])[:8] == [
        "size",
        "method",
        "accuracy",
        "std",
        "low",
        "high",
        "sets",
        "classes",
    ]
    assert done.records[6]["sets"] == 750
    assert "Sets of 50 cannot be filled" in done.err
    assert f"{100 * done.records[6]['accuracy']:.1f} ±" in cli("evaluate", "sample:iris").out


def test_a_group_is_a_set(cli, odd, write):
    records = cli("evaluate", odd, "--group", "PLANT", "--model", "aode", "--repeats=1", "--json").records
    assert {r["size"]: r["sets"] for r in records} == {1: 90, 2: 30, 3: 30}
    uneven = write("uneven.csv", odd.read_text(encoding="utf-8").rpartition("\n")[0])
    last = cli("evaluate", uneven, "--group", "plant", "--repeats=1", "--json").records[-1]
    assert (last["size"], last["sets"]) == (None, 30)


def test_a_class_of_one_row_does_not_stop_the_run(cli, write):
    done = cli("evaluate", write("t.csv", TRAIN + "5,EU,c\n"), "--json")
    assert done.records[0]["sets"] == 60
    assert "Class 'c' has a single row" in done.err


def test_discrete_names_all_the_discrete_columns(cli, odd, tmp_path):
    for names, expected in (("", "none"), ('"X, CM",5', "'x, cm'")):
        cli("evaluate", odd, "--discrete", names, "--report", tmp_path / "r.html")
        found = re.search(
            "<td>Discrete features</td><td>(.*?)</td>", (tmp_path / "r.html").read_text(encoding="utf-8")
        )
        assert (found and html.unescape(found[1])) == expected


def test_the_report_keeps_names_as_text_and_its_command_repeats_it(cli, odd, tmp_path):
    options = (
        "--continuous n --group plant --binning frequency --bins 4 --seed 5 --repeats 2 --wrong-share 0.1"
    )
    first = cli("evaluate", odd, *options.split(), "--json", "--report", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    pictures = [base64.b64decode(data).decode() for data in re.findall('base64,([^"]+)', page)]
    assert len(pictures) == 3
    for text in (page, pictures[1]):
        assert "&lt;b&gt;Zoë&lt;/b&gt;" in text
        assert "<b>" not in text and "<i>" not in text
    command = shlex.split(html.unescape(re.search("<pre>(.*)</pre>", page)[1]))
    assert cli(*command[1:], "--json").records == first.records


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--label nothing", "no column 'nothing'"),
        ("--sizes 0", "not a size"),
        ("--sizes 1-99999999", "at most 200"),
        ("--sizes group", "need a group column"),
        ("--label 1", "measurements"),
        ("--wrong-share 20", "0.2 for 20 %"),
        ("--label class --group class", "both label and group"),
        ("--model aode --methods local_max", "hnb, voting"),
        ("--smoothing nan", "Smoothing must be"),
        ("--report no/such/folder/r.html", "Cannot write"),
    ],
)
def test_a_mistake_gives_one_line_and_status_2(cli, options, message):
    done = cli("evaluate", "sample:iris", *options.split())
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert message in done.err


def test_classify_equals_the_sum_worked_by_hand(cli, write):
    query = write("q.csv", "Region ;pot;X\nNA;p2;-50\nASIA;p1;?\n;p2;1\nEU;;99\n")
    done = cli("classify", write("t.csv", TRAIN), query, "--group", "pot", "--bins", "2", "--json")
    assert [(r["group"], r["rows"]) for r in done.records] == [("p2", 2), ("p1", 1), ("(row 5)", 1)]
    a, b = 3 / 5 * (4 / 5) ** 2 * 2 / 5, 2 / 5 * (1 / 4) ** 2 * 3 / 4
    assert done.records[0]["posterior"] == pytest.approx({"a": a / (a + b), "b": b / (a + b)})
    assert done.records[0]["label"] == "a"
    assert done.records[1]["posterior"] == pytest.approx({"a": 0.6, "b": 0.4})
    assert "holds 'ASIA', which the training table never does" in done.err


def test_with_no_group_the_file_is_one_set(cli, write):
    done = cli("classify", write("t.csv", TRAIN), write("q.csv", "region\nNA\nNA\nNA\n"), "--json")
    assert [(r["group"], r["rows"], r["label"]) for r in done.records] == [(None, 3, "b")]
    assert "lacks 'x'" in done.err and "pooled into one set" in done.err


def test_files_with_no_header_match_by_order(cli, write):
    train = write("t.data", TRAIN.partition("\n")[2])
    assert cli("classify", train, write("q.data", "9,NA\n8,NA\n"), "--json").records[0]["label"] == "b"
    assert "Give both files a header" in cli("classify", train, write("q.data", "1,2,3,4\n")).err
    assert "none of the training" in cli("classify", write("t.csv", TRAIN), write("q.csv", "z\n1\n")).err


def test_the_exported_result_holds_no_formula(cli, odd, tmp_path):
    assert cli("classify", odd, odd, "--group", "plant", "--output", tmp_path / "out.csv").status == 0
    rows = list(csv.reader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert len(rows) == 31
    assert {row[2] for row in rows[1:]} == {"<b>Zoë</b>", "'=1+1", "话者"}


def test_figures_side_by_side_cover_the_same_classes_and_one_repeat(cli, write):
    rows = [f"{n % 2},{'ab'[n % 2]}" for n in range(60)] + ["0,c"] * 5
    done = cli("evaluate", write("t.csv", "\n".join(["x,class", *rows])), "--sizes=1,3", "--methods=hnb")
    assert "Sets of 3, in 2 of the 3 classes: HNB 100.0 %, one row 100.0 %, baseline 50.0 %" in done.out
    assert re.search(r"Tested per repeat\n.*\na +100.0 +10\n", done.out)


def test_a_query_is_grouped_as_the_training_rows_were_found_to_be(cli, examples):
    files = "leaves.csv", "leaves_query.csv"
    found = cli("classify", *files, "--json")
    assert found.records == cli("classify", *files, "--group=tree", "--json").records
    assert "grouped by 'tree'" in found.err and len(found.records) == 3
