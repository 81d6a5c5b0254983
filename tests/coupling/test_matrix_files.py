import random

import numpy as np
import pytest

from hnbapp.coupling.logits import mirrored, probabilities
from hnbapp.coupling.problem import Problem
from hnbapp.errors import InputError
from hnbapp.limits import MAX_TABLE_BYTES
from hnbapp.report.files.spreadsheet import write_csv
from hnbapp.report.pairwise.matrix import matrix_sheet
from hnbapp.tables.matrix.reader import parse_priors
from tests.coupling.reading import read

UPPER = [0.4, 0.2, 0.9]
UNNAMED = [
    "0.5,0.4,0.2\n0.6,0.5,0.9\n0.8,0.1,0.5\n",
    ",0.4,0.2\n0.6,,0.9\n0.8,0.1,\n",
    "7,0.4,0.2\r\n0.6,self,0.9\r\n0.8,0.1,1\r\n",
    ",0.4,0.2\n,,0.9\n,,\n",
    ",0.4,0.2\n,,0.9",
    "0.5,0.4,0.2\n,0.5,0.9\n,,0.5\n",
    "-,0.4,0.2\n,-,0.9\n,,-\n",
    "NA,0.4,0.2\nNA,NA,0.9\nNA,NA,NA\n",
    "NA,NA,NA\n0.6,NA,NA\n0.8,0.1,NA\n",
    ",0.4,0.2\n0.6,,nan\n0.8,0.1,",
    "0.4,0.2\n0.9\n",
    "0.4\t0.2\n\t0.9\n",
    "0.5 0.4 0.2\n0.5 0.9\n0.5\n",
    ",,\n0.6,,\n0.8,0.1,\n",
    "0.6\n0.8,0.1\n",
    "0,5;0,4;0,2\n0,6;0,5;0,9\n0,8;0,1;0,5\n",
    ";0,4;0,2\n;;0,9\n;;\n",
    "0,4;0,2\n0,9\n",
    '"0,5","0,4","0,2"\n"0,6","0,5","0,9"\n"0,8","0,1","0,5"\n',
    "50%,40%,20 %\n60%,50%,90%\n80%,10%,50%\n",
    "50,40,20\n60,50,90\n80,10,50\n",
    ",40,20\n,,90\n,,\n",
    "0 2/5 1/5\n3/5 0 9/10\n4/5 1/10 0\n",
    "My matrix, March\n\n0.5,0.4,0.2,\n0.6,0.5,0.9,\n\n0.8,0.1,0.5,\nMade up\n",
]
NAMED = [
    ",Ash,Birch,Cedar\nAsh,0.5,0.4,0.2\nBirch,0.6,0.5,0.9\nCedar,0.8,0.1,0.5\n",
    "Tree\tAsh\tBirch\tCedar\nash\t\t0.4\t0.2\nBIRCH\t\t\t0.9\nCedar\t\t\t\n",
    ",Ash,Birch,Cedar\nAsh,,0.4,0.2\nBirch,,,0.9\n",
    ",Ash,Birch,Cedar\nAsh,0.4,0.2\nBirch,0.9\nCedar\n",
    ",Ash,Birch,Cedar\nAsh\nBirch,0.6\nCedar,0.8,0.1\n",
    "Ash,Birch,Cedar\n0.5,0.4,0.2\n0.6,0.5,0.9\n0.8,0.1,0.5\n",
    "Ash,Birch,Cedar\n,0.4,0.2\n,,0.9\n,,\n",
    "Ash,0.5,0.4,0.2\nBirch,0.6,0.5,0.9\nCedar,0.8,0.1,0.5\n",
    "Ash,,0.4,0.2\nBirch,,,0.9\nCedar,,,\n",
    "Ash,,,\nBirch,0.6,,\nCedar,0.8,0.1,\n",
    "Ash Birch Cedar\nAsh 0 0.4 0.2\nBirch 0.6 0 0.9\nCedar 0.8 0.1 0\n",
    ",Ash,Birch,Cedar\nCedar,0.8,0.1,\nAsh,,0.4,0.2\nBirch,0.6,,0.9\n",
    ",Ash,Birch,Cedar\nA,,0.4,0.2\nB,0.6,,0.9\nC,0.8,0.1,\n",
    ",Ash,Birch,Cedar,Remarks\nAsh,,0.4,0.2,checked\nBirch,0.6,,0.9,\nCedar,0.8,0.1,,checked\n",
    ",Ash,Birch,Cedar\nAsh,,0.4,0.2\nBirch,0.6,,0.9\nCedar,0.8,0.1,\nTotal,1.4,0.5,1.1\n",
    ",Ash,Birch,Cedar,Mean\nAsh,,NaN,0.2,0.3\nBirch,0.6,,0.9,0.75\nCedar,0.8,0.1,,0.45\n",
    "Week 3;;;;\n;;;;\n;;Ash;Birch;Cedar\n;Ash;;0,4;0,2\n;Birch;0,6;;0,9\n;Cedar;0,8;0,1;\n",
    "| |Ash|Birch|Cedar|\n|---|---|---|---|\n|Ash|-|.4|.2|\n|Birch|.6|-|.9|\n|Cedar|.8|.1|-|\n",
]


def upper(problem):
    return probabilities(problem.logits)[np.triu_indices(len(problem), 1)]


@pytest.mark.parametrize("text", UNNAMED + NAMED)
def test_ordinary_spellings_give_one_matrix(text):
    problem = read(text)
    assert problem.names == (("Ash", "Birch", "Cedar") if text in NAMED else ("A", "B", "C"))
    np.testing.assert_allclose(upper(problem), UPPER)


@pytest.mark.parametrize(
    ("text", "names", "expected"),
    [
        (",0,1\n0,0.5,0.8\n1,0.2,0.5", "01", [0.8]),
        ("1,2\n0.5,0.8\n0.2,0.5", "12", [0.8]),
        (",x,y\nx,,0.8\ny,,", "xy", [0.8]),
        (",a,A\na,,0.8\nA,0.2,", "aA", [0.8]),
        (",0.8\n,", "AB", [0.8]),
        (",\n0.2,", "AB", [0.8]),
        ("50,40,60\n60,50,40\n40,60,50", "ABC", [0.4, 0.6, 0.4]),
        (",0.5,0.7\n,,0.5\n,,", "ABC", [0.5, 0.7, 0.5]),
        ("0,0.6667\n0.33,0", "AB", [0.6667]),
        ("0,0.996\n0.00,0", "AB", [0.996]),
        ("0,0.13\n0.88,0", "AB", [0.13 / 1.01]),
    ],
)
def test_awkward_but_clear_files(text, names, expected):
    problem = read(text)
    assert problem.names == tuple(names)
    np.testing.assert_allclose(upper(problem), expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            ",Ash,Elm\nAsh,,1\nElm,0,",
            r"Row 1, column 2 \(Ash against Elm\) is 1, .* clip the matrix .* or remove",
        ),
        (",0.4,0.2\n,,0\n,,", "Row 2, column 3 .* is 0, a certainty"),
        (",1.2\n-0.2,", "Row 1, column 2 .* is 1.2. Give a probability between 0 and 1"),
        (",0.4,75\n,,0.9", "Row 1, column 3 .* is 75"),
        (",0.4,0.2\n0.6,,high\n0.8,0.1,", "Row 2, column 3 .* “high”, which is not a number"),
        (",abc\n0.4,", "Row 1, column 2 .* “abc”"),
        (",0.4,0.2\nabc,,0.9\n0.8,0.1,", "Row 2, column 1 .* “abc”"),
        (",0.7\n0.4,", "Row 1, column 2 .* sum to 1.1, not 1. Correct one"),
        (",40,20\n60,,90\n80,30,", "Row 2, column 3 .* sum to 1.2"),
        (",0.4,\n0.6,,0.9\n,0.1,0", "Row 1, column 3 .* A and C were never compared"),
        ("0.5,0.4,0.2\n0.6,0.5,0.9", "not square: it has 2 rows and 3 columns"),
        ("0.5,0.4\n0.6,0.5\n0.8,0.1", "not square: it has 3 rows and 2 columns"),
        (",A,B,C\nA,0.5,0.4,0.2\nB,0.6,0.5,0.9", "not square"),
        (",A,B,C\nA,0.5,0.4\nB,0.6,0.5\nC,0.8,0.1", "not square"),
        (",A,B\nA,0.5,0.4\nB,0.6,0.5\nC,0.8,0.1", "not square"),
        (",A,A\nA,,0.4\nA,0.6,", "Two classes are called A"),
        (",A,B,C\nB,,.4,.2\nD,.6,,.9\nC,.8,.1,", "Row 1 is B, but column 1 is A"),
        (",A,B\nA,,0.4\nB,0.6,\nprior,0,1", "prior of A is 0"),
        ("0.5", "at least two classes"),
        ("", "no numbers"),
        ("\n".join([",".join(["0.5"] * 31)] * 31), "at most 30 classes"),
        ("0.5,0.5\n" * 100_000, "a table of data"),
        ("0.5," * 100_000, "at most 30 classes"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_input_names_the_cell_and_the_remedy(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    (tmp_path / "m.csv").write_text(";Zoë;René\nZoë;;0,8\nRené;0,2;\n", encoding=encoding)
    assert read(tmp_path / "m.csv").names == ("Zoë", "René")


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "m.csv").open("wb") as file:
        file.truncate(MAX_TABLE_BYTES + 1)
    with pytest.raises(InputError, match=f"at most {MAX_TABLE_BYTES:,} bytes"):
        read(tmp_path / "m.csv")


@pytest.mark.parametrize(
    "names",
    [("<b>Zoë</b>", "=1+1", "李 小龙", 'a;"b", c'), ("0.5", "7", "-", "NA"), ("a", "b", "c", "prior")],
)
@pytest.mark.parametrize("priors", [None, [1, 2, 3, 4]])
def test_a_saved_matrix_reads_back(tmp_path, names, priors):
    logits = mirrored(np.random.default_rng(0).normal(size=(4, 4)) * [1, 1, 10, 200])
    problem = Problem.of(names, logits, priors, priors and priors[::-1])
    write_csv(matrix_sheet(problem, with_priors=True), tmp_path / "m.csv")
    assert "\n=1+1" not in (tmp_path / "m.csv").read_text(encoding="utf-8")
    again = read(tmp_path / "m.csv")
    assert again.names == names
    for key in ("logits", "priors", "trained"):
        np.testing.assert_allclose(getattr(again, key), getattr(problem, key), atol=1e-9)


@pytest.mark.parametrize("text", ["0.2,0.8", "20%, 80 %", "0,2;0,8", "1/5 4/5"])
def test_priors_as_typed(text):
    assert parse_priors(text) == pytest.approx([0.2, 0.8])


def test_fuzzed_files_raise_only_the_apps_errors(tmp_path):
    chance = random.Random(0)
    pieces = [
        *',;\t |"\n\r%-/\x00',
        "1e999",
        "1e-999",
        "9e307/1e-9",
        "0",
        "1",
        "nan",
        "prior",
        "Ash",
        "é",
        "sep=;\n",
        "---",
    ]
    readable = 0
    for _ in range(3000):
        text = chance.choice(UNNAMED + NAMED)
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(text) + 1)
            text = (
                text[:at]
                + chance.choice(pieces) * chance.randint(0, 2)
                + text[at + chance.choice([0, 1, 3, 20]) :]
            )
        try:
            if chance.random() < 0.05:
                (tmp_path / "m.csv").write_bytes(text.encode() + chance.randbytes(3))
                problem = read(tmp_path / "m.csv")
            else:
                problem = read(text, clip=chance.choice([None, 0.01]))
        except InputError:
            continue
        assert problem.compare("covariant").gap < 1e-9
        readable += 1
    assert readable > 100
