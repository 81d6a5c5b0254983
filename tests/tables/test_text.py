import pytest

from hnbapp.errors import InputError
from hnbapp.tables.reading.text import decimal_mark, decode, find_separator, parse_number, records


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_usual_encodings_need_no_naming(encoding):
    assert decode("größe;art\r\n1;café\r2;thé\n".encode(encoding))[0] == "größe;art\n1;café\n2;thé\n"


@pytest.mark.parametrize(
    "data", ["1,あ\n2,い、\n".encode("shift-jis"), "a,b".encode("utf-16-le"), b"\x81\x8d"]
)
def test_any_other_is_refused_and_never_guessed(data):
    with pytest.raises(InputError, match="Save it as CSV in UTF-8"):
        decode(data)


def test_another_encoding_can_be_named():
    assert decode("вид".encode("cp1251"), "cp1251") == ("вид", "cp1251")
    for wrong in ("utf-8", "no such thing", "base64"):
        with pytest.raises(InputError, match="another encoding"):
            decode("вид".encode("cp1251"), wrong)


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("28,7;a\n30,1;b", ";"),
        ("1,5 2,5 a\n1,5 3,5 b", " "),
        ("My title\nx, c\n1, a\n2, b", ","),
        ("x,tags\n1,a;b\n2,c;d", ","),
        ("a b\tc\n1\tx y\n2\tz", "\t"),
        ("1\t\t2\ta\n1\t2\tb\n3\t4\tb", " "),
        ('"a,b";c\n"1,2";x', ";"),
        ("sep=|\na,b|c\n1,2|3", "|"),
    ],
)
def test_the_separator(text, separator):
    assert find_separator(text) == separator


def test_records_keep_the_row_numbers_of_the_file():
    assert list(records('a,b\n\n"x\ny",1\n,\nz,2', ",")) == [
        (1, ["a", "b"]),
        (3, ["x\ny", "1"]),
        (6, ["z", "2"]),
    ]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("28,7", 28.7),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1\xa0234,5", 1234.5),
        ("−3", -3),
        ("１２", 12),
        ("0,123", 0.123),
        (".5", 0.5),
        ("2.4E+03", 2400),
        ("5 %", 0.05),
        ("1_0", None),
        ("1.2.3", None),
        ("-", None),
    ],
)
def test_spellings_of_numbers(cell, value):
    assert parse_number(cell) == value


def test_only_other_cells_can_settle_a_doubtful_mark():
    assert (parse_number("1,234", "."), parse_number("1,234", ",")) == (1234, 1.234)
    assert decimal_mark(["1,234", "7"]) is None
    assert decimal_mark(["1.234", "2,5"]) == ","
