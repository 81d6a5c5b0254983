"""One table, written in many layouts, is read whole or gets a question whose advice reads it whole."""

import random
import re
import shlex

import pytest

from hnbapp.tables.preparing.preview import preview
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.reading.reader import read_table

TITLES = ["Birds of the marsh", "Ringing, spring 2024", "# made by hand", "Exported on 3 May"]
FOOTERS = ["Source: the ringing station", "Page 1 of 1", "Grand Total: 90", "# end", "Confidential"]
COLUMNS = {
    "wing": lambda rng, _: f"{rng.uniform(5, 20):.2f}",
    "mass": lambda rng, _: rng.choice([f"{rng.randrange(10, 99)}"] * 9 + ["NA"]),
    "bill": lambda rng, _: f"{rng.uniform(5, 20):.1f} mm",
    "ring": lambda _, number: f"R{number}",
    "site": lambda rng, _: rng.choice(["north bank", "south bank"]),
    "seen": lambda rng, _: f"2024-03-{rng.randrange(10, 30)}",
    "bird": lambda rng, _: rng.choice(["wren", "lark", "finch"]),
}


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "t.csv").write_text(text)
        return read_table(tmp_path / "t.csv")

    return read


@pytest.mark.parametrize("seed", range(40))
def test_the_data_are_found_and_every_other_row_is_counted(read, seed):
    rng = random.Random(seed)
    names = ["wing", "bird", *rng.sample(["mass", "bill", "ring", "site", "seen"], rng.randrange(1, 5))]
    rng.shuffle(names)
    data = [[COLUMNS[name](rng, n) for name in names] for n in range(rng.choice([20, 90, 400]))]
    separator, padded, has_header = rng.choice(",;\t|"), rng.random() < 0.5, rng.random() < 0.8

    def remarks(texts):
        chosen = [text for text in rng.sample(texts, rng.randrange(3)) if separator not in text or not padded]
        return [[text] + [""] * (len(names) - 1 if padded else 0) for text in chosen]

    rows = [*remarks(TITLES), *([names] if has_header else [])]
    if has_header and rng.random() < 0.3:
        rows.append(["(mm)" if name == "wing" else "" for name in names])
    rows += [
        *data[:15],
        *([names] if has_header and rng.random() < 0.3 else []),
        *data[15:],
        *remarks(FOOTERS),
    ]
    table = read(rng.choice(["\n", "\n\n"]).join(map(separator.join, rows)))

    assert [list(row) for row in zip(*(column.texts() for column in table.columns), strict=True)] == data
    assert table.layout.names == (names if has_header else None)
    left_out = sum(map(int, re.findall(r"Left out (\d+)", " ".join(table.notes))))
    assert len(data) + has_header + left_out == len(rows)


ROWS = "".join(f"{n * 37 % 60 / 7:.2f},{n % 2},{'abc'[n % 3]}\n" for n in range(30))


@pytest.mark.parametrize(
    "text",
    [
        "x,survived,class\n" + ROWS,
        "x,y,class\n" + ROWS + "17,8\n",
        "x,y,class\n1\n" + ROWS,
        "2020,region\n" + re.sub(",.,", ",", ROWS),
        "x,y,class\n" + ROWS.replace(",1,", ',"1,', 1),
    ],
)
def test_the_first_advice_of_a_question_reads_the_file(cli, tmp_path, text):
    (tmp_path / "t.csv").write_text(text)
    command = "evaluate", tmp_path / "t.csv", "--sizes=1", "--repeats=1", "--json"
    asked = cli(*command)
    assert asked.status == 2
    assert cli(*command, *shlex.split(re.search(r"\((--.*?)\)", asked.err)[1])).records[0]["sets"] == 30


def test_details_above_the_header_and_remarks_among_the_rows_are_no_classes(read):
    rows = "".join(f"{'abc'[n % 3]},{n / 7:.2f},{n % 4}\n" for n in range(30))
    text = f"Station,North,\nYear,2024,\nkind,x,y\n{rows}Second day,,\n{rows}Mean,2,1\nN,60,60\n"
    found = preview(read(text), {0: Role.LABEL})
    assert (found.data.classes, len(found.data.labels)) == (["a", "b", "c"], 60)
    assert re.findall(r"Left out (\d+)", " ".join(found.notes)) == ["2", "2", "1"]


def test_flags_pick_one_of_two_tables_in_a_file(cli, tmp_path):
    (tmp_path / "t.csv").write_text("a;b\n" + "1;2\n" * 300 + "x,y,class\n" + ROWS + "1;2\n")
    done = cli("evaluate", tmp_path / "t.csv", "--separator=commas", "--header=302", "--rows=-332")
    assert "30 rows. Label: 'class'. Features: 'x', 'y'." in done.out
    assert "The header is row 302, and the data are rows 303 to 332." in done.out
    assert "Left out 301 rows above" in done.err and "Left out 1 row below" in done.err


BIRDS = [f"R{n},{n * 7 % 11}.5,{'wren' if n < 6 else 'lark'}" for n in range(12)]


def with_row_in_the_middle(row):
    return "\n".join(["ring,wing,bird", *BIRDS[:6], row, *BIRDS[6:]])


@pytest.mark.parametrize("row", ["Subtotal", "Subtotal,,", "Sub-total: wrens,31.0,", ",SUBTOTAL,"])
def test_a_subtotal_among_the_data_is_left_out_and_counted(read, row):
    table = read(with_row_in_the_middle(row))
    assert (len(table), table.notes) == (12, ["Left out 1 row with a subtotal (row 8)."])


def test_a_full_row_that_says_subtotal_is_kept_and_a_lone_one_is_named(read):
    table = read(with_row_in_the_middle("Subtotal,31.0,wren"))
    assert len(table) == 13 and "Row 8 says “Subtotal”, but was read as data" in table.notes[0]
    operations = read(
        "operation,age,outcome\n" + "total,61,ill\nsubtotal,54,well\n" * 5 + "subtotal,,ill\n" * 2
    )
    assert (len(operations), operations.notes) == (12, [])


def test_durations_in_parts_are_counted_in_seconds(read):
    seconds = {
        "1m 30s": 90,
        "2m": 120,
        "3m": 180,
        "45s": 45,
        "1h 5m": 3900,
        "1 min 2.5 sec": 62.5,
        "1h2m3s": 3723,
    }
    table = read("time,class\n" + "".join(f"{cell},{'ab'[n % 2]}\n" for n, cell in enumerate(seconds)))
    assert table.columns[0].numbers.tolist() == list(seconds.values())
    assert any("1m 30s is 90" in note for note in preview(table, {}).data.notes)
