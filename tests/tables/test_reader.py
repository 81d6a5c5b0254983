import io
import zipfile

import numpy as np
import pytest
from openpyxl import Workbook

from hnbapp import limits
from hnbapp.errors import InputError
from hnbapp.tables.reading import workbook
from hnbapp.tables.reading.layout import Reading
from hnbapp.tables.reading.reader import read_table

CLEAN = "size,mass,kind\n1.5,1200,café\n?,900,thé\n2,1500,café\n3.25,800,thé\n"
BODY = CLEAN.partition("\n")[2]
CONTENT = {"size": [1.5, None, 2, 3.25], "mass": [1200, 900, 1500, 800], "kind": ["café", "thé"] * 2}


@pytest.fixture
def read(tmp_path):
    def read(text, **reading):
        path = tmp_path / "table.csv"
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return read_table(path, Reading(**reading))

    return read


def content(table):
    def cells(column):
        if column.numeric:
            return [None if np.isnan(value) else value for value in column.numbers]
        return [column.categories.names[code] if code >= 0 else None for code in column.categories.codes]

    return {column.name: cells(column) for column in table.columns}


SPELLINGS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   ").replace("\n", " \n  "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "thousands": CLEAN.replace("1200", '"1,200"'),
    "padded and quoted": CLEAN.replace(",café", ', "café"').replace(",thé", ", thé "),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
    "decomposed accent": CLEAN.replace("café", "cafe\u0301", 1),
    "title": "Drinks of 2024\n\n" + CLEAN,
    "padded title": "Drinks,,\n,,\n" + CLEAN,
    "title with a comma": "Drinks, hot\n" + CLEAN,
    "long title over spaces": "What we drank last year\n" + CLEAN.replace(",", " "),
    "details": "Exported,2024\nBy,me\n" + CLEAN,
    "comments": "# one, two, three\n" + CLEAN + "# end\n",
    "numpy header": "# " + CLEAN,
    "numpy header over spaces": "# " + CLEAN.replace(",", " "),
    "two-row header": "Measured,Measured,Known\n" + CLEAN,
    "units": "size,mass,kind\ncm,g,-\n" + BODY,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators in the data": "size,mass,kind\n" + BODY.replace("\n", ",\n"),
    "trailing separator in the header": "size,mass,kind,\n" + BODY,
    "total": CLEAN + "Total,4400,\n",
    "header again": CLEAN.replace("2,1500", "size,mass,kind\n2,1500"),
    "source": CLEAN + "\nSource: the canteen, 2024\n",
    "footer over spaces": CLEAN.replace(",", " ") + "Page 1 of\n",
    "padded footers": CLEAN + "Mean,1100,\nPrinted on Monday,,\n",
    "dashes for units": "size,mass,kind\n-,-,\n" + BODY,
    "page numbers": CLEAN.replace("2,1500", "Page 1 of 2\n2,1500"),
    "fenced": f"```csv\n{CLEAN}```\n",
    **{
        f"missing as {word}": CLEAN.replace("?", word)
        for word in ("", "NA", "n/a", "NaN", "inf", "#DIV/0!", "-")
    },
    "arff": "% note\n@RELATION r\n@attribute size real\n@attribute 'mass' numeric\n"
    "@attribute kind{café,'thé'}\n@data\n"
    "1.5, 1200, 'café'\n% note\n?,900,\"thé\"\n{0 2, 1 1500}\n3.25,800,thé,{2}\n",
    "loose arff": "@relation r\n@attribute size real % cm\n@attribute mass\n real\n"
    "@attribute kind {café,\nthé}\n"
    "@data % rows\n1.5,1200,café % it's hot\n?\t900\t'thé'\n2 1500 'café' {3}\n3.25,800,thé%\n",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_one_table_however_it_is_saved(read, spelling):
    assert content(read(SPELLINGS[spelling])) == CONTENT


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("t;c\n28,7;a\n30,1;b", {"t": [28.7, 30.1], "c": ["a", "b"]}),
        ("t\n28,7\n30,1", {"t": [28.7, 30.1]}),
        ("x\n1.5\n?\n2", {"x": [1.5, None, 2]}),
        ("region\nEU\nNA", {"region": ["EU", "NA"]}),
        ("city\nNew York\nLos Angeles\nParis", {"city": ["New York", "Los Angeles", "Paris"]}),
        ("v,x\ni,1\nI,2", {"v": ["i", "I"], "x": [1, 2]}),
        ("x,c\n,a\n2,b\n3,a", {"x": [None, 2, 3], "c": ["a", "b", "a"]}),
        ("x,y,c\n,,a\n2,1,b\n3,1,a", {"x": [None, 2, 3], "y": [None, 1, 1], "c": ["a", "b", "a"]}),
        ("1,a\n2,b", {"column 1": [1, 2], "column 2": ["a", "b"]}),
        ("?,a\n2,b\n3,a", {"column 1": [None, 2, 3], "column 2": ["a", "b", "a"]}),
        ("t,y\nf,n\nt,y\nf,n", {"column 1": ["t", "f"] * 2, "column 2": ["y", "n"] * 2}),
        ("400,410,class\n5,6,a\n7,8,b", {"400": [5, 7], "410": [6, 8], "class": ["a", "b"]}),
        ("n,2019,2020,k\n1,5,6,a\n2,7,8,b", {"n": [1, 2], "2019": [5, 7], "2020": [6, 8], "k": ["a", "b"]}),
        ("x,c\nlow,a\n2,b\n3,a", {"x": ["low", "2", "3"], "c": ["a", "b", "a"]}),
        ("x,sex\n,m\n2,f\n3,m", {"x": [None, 2, 3], "sex": ["m", "f", "m"]}),
        ("k,x\na\xa0b,1\na b,2", {"k": ["a b", "a b"], "x": [1, 2]}),
        (",x\n0,5\n1,6", {"column 1": [0, 1], "x": [5, 6]}),
        ('"x" "c"\n"1" 5 a\n"2" 6 b\n"3" 7 a', {"column 1": [1, 2, 3], "x": [5, 6, 7], "c": ["a", "b", "a"]}),
        ("x,x\n1,2", {"x": [1], "x (2)": [2]}),
        ("g,m\n1_2,1\n3_4,2", {"g": ["1_2", "3_4"], "m": [1, 2]}),
    ],
)
def test_small_tables(read, text, expected):
    assert content(read(text)) == expected


def test_a_doubtful_decimal_mark_is_noted_and_can_be_set(read):
    text = "x;c\n1,234;a\n987;b"
    assert "'1,234' was read as 1.234" in read(text).notes[0]
    assert content(read(text, decimal="."))["x"] == [1234, 987]


def test_the_user_can_overrule_the_header(read):
    assert content(read("1,2\n3,4", header=True)) == {"1": [3], "2": [4]}
    assert len(read("a,b\nc,d", header=False)) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("x,y,c\n", "no rows"),
        (CLEAN.replace("2,1500,", "2,"), "Row 4 has 2 cells, but the header names 3"),
        (CLEAN.replace("1.5,", "1,5,"), "Row 2 has 4 cells, but the header names 3"),
        (CLEAN.replace("1.5,1200,", ""), "Row 2 has 1 cell, but the header names 3"),
        ("x,y,c\n1,2,a\n3,b\n", "Row 3 has 2 cells"),
        ("x,c\n1,a\n2,b,c\n", "Row 3 has 3 cells"),
        ("t,c\n28,7,a\n30,1,b\n35,2,a", "Row 2 has 3 cells"),
        ("1,2,a\n3,b\n4,5,a\n6,7,b", "Row 2 has 2 cells, but the other rows have 3"),
        ("3,b\n1,2,a\n4,5,a\n6,7,b", "Row 1 has 2 cells"),
        ("a,b,c\nx,y\nx,y,z\nu,v,w", "Row 2 has 2 cells"),
        (CLEAN.replace(",thé", ',"thé', 1), "Row 3 has a quotation mark"),
        ('x,k,c\n1,oak,a\n2,",b\n3,",a\n', "row 3 and another in row 4"),
        ("@relation r\n@attribute x real\n", "no @data"),
        ("@relation r\n@attribute x real\n@data\n1,{-2}", "weight of row 4"),
        (b"\xd0\xcf\x11\xe0rest", "Save it as xlsx or CSV"),
        (b"PK\x03\x04rest", "not a readable xlsx"),
        (bytes(range(256)) * 4, "not text"),
    ],
)
def test_a_fault_is_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_very_long_cell_is_read(read):
    assert len(read(CLEAN.replace(",thé", f',"{"thé " * 50_000}"', 1))) == 4


@pytest.fixture
def book(tmp_path):
    made = Workbook()
    made.active.append(["About this file"])
    sheet = made.create_sheet("Data")
    rows = [list(CONTENT), *zip(*CONTENT.values(), strict=True)]
    for row in [["Drinks"], [], *([None, *row] for row in rows)]:
        sheet.append(row)
    made.create_sheet("Other").append(["x"])
    made["Other"].append(["2,5"])
    made.save(tmp_path / "book.xlsx")
    return tmp_path / "book.xlsx"


def test_a_workbook_gives_its_first_sheet_with_a_table_or_the_named_one(book):
    table = read_table(book)
    assert content(table) == CONTENT
    assert "'Data' was read" in table.notes[0]
    assert content(read_table(book, Reading(sheet="other"))) == {"x": [2.5]}
    with pytest.raises(InputError, match="'Sheet', 'Data', 'Other'"):
        read_table(book, Reading(sheet="none"))


def test_a_strict_workbook_is_named(read):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("_rels/.rels", '<Relationship Type="http://purl.oclc.org/ooxml/officeDocument"/>')
    with pytest.raises(InputError, match="Strict Open XML"):
        read(packed.getvalue())


def test_a_workbook_is_refused_by_its_unpacked_size(book, monkeypatch):
    with zipfile.ZipFile(book, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", " " * 2_000_000)
    monkeypatch.setattr(workbook, "MAX_XLSX_UNPACKED_BYTES", 1_000_000)
    assert book.stat().st_size < 20_000
    with pytest.raises(InputError, match="unpacked bytes"):
        read_table(book)


@pytest.mark.parametrize(
    ("limit", "amount"), [("ROWS", 4), ("COLUMNS", 3), ("CELLS", 12), ("BYTES", len(CLEAN.encode()))]
)
def test_a_limit_can_be_reached_but_not_passed(read, monkeypatch, limit, amount):
    monkeypatch.setattr(limits, f"MAX_TABLE_{limit}", amount)
    assert len(read(CLEAN)) == 4
    monkeypatch.setattr(limits, f"MAX_TABLE_{limit}", amount - 1)
    with pytest.raises(InputError, match=f"at most {amount - 1} {limit.lower()}"):
        read(CLEAN)
