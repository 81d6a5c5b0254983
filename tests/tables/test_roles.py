import numpy as np
import pytest

from hnbapp.tables.preparing.preview import preview
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.preparing.samples import SAMPLES, open_table
from hnbapp.tables.reading.reader import read_table

ROWS = range(60)
KIND = ["oak", "elm"] * 30
SIZE = [n * 37 % 60 / 7 for n in ROWS]


@pytest.fixture
def look(tmp_path):
    def look(chosen=None, **columns):
        lines = [columns, *zip(*columns.values(), strict=True)]
        (tmp_path / "t.csv").write_text("\n".join(",".join(map(str, line)) for line in lines), "utf-8")
        return preview(read_table(tmp_path / "t.csv"), chosen or {})

    return look


@pytest.mark.parametrize(
    ("name", "values", "role", "note"),
    [
        ("n", list(ROWS), "ignored", "numbers the rows"),
        ("SampleID", [n * 37 % 61 for n in ROWS], "ignored", "looks like an id"),
        ("tag", [f"T{n}" for n in ROWS], "ignored", "few of its values repeat"),
        ("speaker", [n // 4 for n in ROWS], "ignored", "several rows share"),
        ("site", ["A"] * 60, "ignored", "the same value"),
        ("blank", [""] * 60, "ignored", "empty"),
        ("income", [20000 + n * 37 % 61 * 100 for n in ROWS], "continuous", ""),
        ("order", [n * 37 % 61 for n in ROWS], "ignored", "numbers the rows"),
        ("humid", [n * n % 61 for n in ROWS], "continuous", ""),
        ("seen", [f"2024-03-{1 + n % 25:02}" for n in ROWS], "ignored", "holds dates"),
        ("seen", [f"{1 + n % 25}.3.2024" for n in ROWS], "ignored", "holds dates"),
        ("seen", [f"{1 + n % 25} March 2024" for n in ROWS], "ignored", "holds dates"),
        ("seen", [20240301 + n % 25 for n in ROWS], "ignored", "holds dates"),
        ("maker", ["Marker 12", "Decoy 30", "Junior 14"] * 20, "discrete", ""),
        ("price", [f"{'$€'[n % 2]}{n % 25}" for n in ROWS], "ignored", "cannot be converted"),
        ("section", ["041", "41", "42"] * 20, "discrete", "several ways"),
        ("grade", [n % 3 for n in ROWS], "discrete", ""),
        ("doors", [2, 4, "more"] * 20, "discrete", "'more'"),
        ("depth", ["about 3", *SIZE[1:]], "continuous", "In row 2, 'depth' holds 'about 3'"),
    ],
)
def test_a_columns_role(look, name, values, role, note):
    found = look(**{name: values}, size=SIZE, species=KIND)
    assert found.roles == [role, "continuous", "label"]
    assert note in found.notes[0] if note else not found.notes


def test_the_label_goes_by_name_then_by_place_and_a_guess_is_noted(look):
    colour = ["red", "red", "blue"] * 20
    assert look(Class=KIND, size=SIZE, colour=colour).roles[0] == "label"
    assert look(tree=KIND, size=SIZE).roles[0] == "label"
    found = look(tree=KIND, size=SIZE, colour=colour, remark=["ok"] * 60)
    assert found.roles[2] == "label"
    assert "'colour' was taken as the label" in found.notes[0]


def test_columns_that_could_equally_be_the_label_get_a_question(look):
    colour = ["red", "red", "blue"] * 20
    for found in (
        look(survived=colour, size=SIZE, Class=KIND),
        look(tree=KIND, size=SIZE, colour=colour, mass=SIZE),
    ):
        assert (found.data, sorted(found.rivals)) == (None, [0, 2]) and "Which column" in found.problem
    assert look(target=[0, 1] * 30, size=SIZE, species=KIND).roles[0] == "label"
    assert look(target=SIZE, size=SIZE, species=KIND).roles[2] == "label"


def test_a_column_that_is_mostly_one_word_can_be_made_continuous(look):
    found = look({0: Role.CONTINUOUS}, depth=[1, 2, *["undefined"] * 8] * 6, species=KIND)
    assert np.isnan(found.data.values).sum() == 48


@pytest.mark.parametrize(
    ("labels", "note"),
    [
        (["Oak", *KIND[1:]], "kept apart: 'Oak' and 'oak'"),
        ([" oak", *KIND[1:]], "count as one class"),
        (["red oak", "red  oak"] * 30, "kept apart"),
        (["yew", *KIND[1:]], "Class 'yew' has a single row"),
        (["", "?", *KIND[2:]], "Row 2 and 1 more have no label. Left out 2 rows"),
        (["NA", *[1, 2] * 29, 1], "Row 2 has no label"),
    ],
)
def test_doubtful_labels_get_a_note(look, labels, note):
    found = look(size=SIZE, label=labels)
    assert found.data is not None
    assert note in " ".join(found.notes)


def test_unusable_roles_name_the_column_and_the_remedy(look):
    assert "'kind' has only one class, 'oak'. Choose" in look(size=SIZE, kind=["oak"] * 60).problem
    assert "'mass' holds measurements" in look(size=SIZE, mass=SIZE[::-1]).problem
    assert "'size' holds measurements" in look({0: Role.LABEL}, size=SIZE, kind=KIND).problem
    assert "'a' holds 'oak'" in look({0: Role.CONTINUOUS}, a=KIND, b=KIND).problem
    assert "no feature to learn from" in look({0: Role.IGNORED}, size=SIZE, kind=KIND).problem
    assert "at most 200 classes" in look(x=SIZE * 10, label=[f"c{n // 2}" for n in range(600)]).problem


@pytest.mark.parametrize(
    ("key", "shape"),
    {"iris": (4, 150, 3), "wine": (13, 178, 3), "breast_cancer": (30, 569, 2), "waveform": (21, 5000, 3),
     "vowels": (4, 1520, 10)}.items(),
)  # fmt: skip
def test_a_sample_is_ready_to_run(key, shape):
    found = preview(*open_table(f"sample:{key}"))
    assert (*found.data.values.shape, len(found.data.classes)) == shape
    assert SAMPLES[key].summary.startswith(f"{shape[1]:,} ")
    assert not found.notes


@pytest.mark.parametrize(
    ("name", "label", "shape"),
    [("australian.dat", 14, (14, 690)), ("credit.a.arff", 15, (15, 690)), ("crx.data", 15, (15, 690)),
     ("german.data-numeric", 24, (24, 1000)), ("glass.data", 10, (9, 214)), ("hepatitis.arff", 19, (19, 155)),
     ("hepatitis.data", 0, (19, 155)), ("iris.arff", 4, (4, 150)), ("wdbc.data", 1, (30, 569))],
)  # fmt: skip
def test_files_as_they_are_distributed(corpora, name, label, shape):
    found = preview(read_table(corpora / "tables" / "as_distributed" / name), {})
    assert (found.roles.index("label"), found.data.values.shape) == (label, shape)
