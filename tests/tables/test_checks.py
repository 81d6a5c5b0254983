"""Warnings come where they are true, their remedies work, and ordinary tables get none."""

import shlex

import numpy as np
import pytest

from hnbapp.tables.checks.review import review
from hnbapp.tables.paper import recognise
from hnbapp.tables.preparing.grouping import name_part
from hnbapp.tables.preparing.preview import preview
from hnbapp.tables.preparing.samples import SAMPLES, open_table

PEOPLE = np.arange(32).repeat(6)


@pytest.fixture
def write(tmp_path):
    def write(values, labels, order=slice(None), **more):
        columns = more | {f"m{n}": each.round(4) for n, each in enumerate(values.T)} | {"class": labels}
        lines = np.array([",".join(map(str, line)) for line in zip(*columns.values(), strict=True)])
        (tmp_path / "t.csv").write_text("\n".join([",".join(columns), *lines[order]]))
        return str(tmp_path / "t.csv")

    return write


def warnings_on(source):
    return review(preview(*open_table(source)).data)


def voices(noise=0.3):
    """Six recordings of each person, which say nothing about the class."""
    rng = np.random.default_rng(0)
    return rng.normal(size=(32, 12))[PEOPLE] + noise * rng.normal(size=(192, 12)), PEOPLE % 2


@pytest.mark.parametrize(
    ("name", "parts", "expected"),
    [
        ("S01_3", 1, "S01"),
        ("phon_R01_S01_6", -1, "phon_R01_S01"),
        ("ann3", -1, "ann"),
        ("a-b.wav", -2, "a"),
        ("x", -1, "x"),
    ],
)
def test_a_names_parts(name, parts, expected):
    assert name_part(name, parts) == expected


ONE_ROW = "--sizes=1", "--methods=hnb", "--repeats=3", "--json"


@pytest.mark.parametrize(
    ("names", "shuffled"),
    [
        ([f"S{p:02}_{n % 6}" for n, p in enumerate(PEOPLE)], True),
        ([f"rec-S{p}-take{n % 6}.wav" for n, p in enumerate(PEOPLE)], True),
        ([f"person {p}" for p in PEOPLE], True),
        (100 + PEOPLE, False),
    ],
)
def test_a_column_of_groups_is_used_by_default_and_that_can_be_undone(cli, write, names, shuffled):
    order = np.random.default_rng(1).permutation(192) if shuffled else slice(None)
    path = write(*voices(0.15), order, who=names)
    whole, split = cli("evaluate", path, *ONE_ROW), cli("evaluate", path, *ONE_ROW, "--no-groups")
    assert split.records[0]["low"] > 0.6 and whole.records[0]["low"] < 0.5
    assert "32 groups" in whole.err and "--no-groups" in whole.err
    advice = shlex.split(split.err.partition("Keep each group together with ")[2].splitlines()[0])
    assert cli("evaluate", path, *ONE_ROW, *advice).records == whole.records


@pytest.mark.parametrize("shuffled", [False, True])
def test_near_copies_are_found_and_the_advice_removes_the_flattery(cli, write, shuffled):
    path = write(*voices(0.15), np.random.default_rng(1).permutation(192) if shuffled else slice(None))
    before, after = cli("evaluate", path, *ONE_ROW), cli("evaluate", path, *ONE_ROW, "--group-similar")
    assert before.records[0]["low"] > 0.6 and after.records[0]["low"] < 0.5
    assert "--group-similar" in before.err and "--group-similar" not in after.err


@pytest.mark.parametrize("seed", range(8))
def test_ids_and_dates_that_say_nothing_are_not_taken_for_groups(write, seed):
    rng = np.random.default_rng(seed)
    labels = rng.integers(2, size=40)
    ring = [f"R-{rng.integers(10, 20)}-{n}" for n in range(40)]
    seen = [f"2024-03-{rng.integers(10, 28)}" for _ in range(40)]
    path = write(rng.normal(size=(40, 3)) + 0.7 * labels[:, None], labels, ring=ring, seen=seen)
    assert preview(*open_table(path)).data.groups is None


def test_groups_that_hold_several_classes_are_found_too(write):
    rng = np.random.default_rng(0)
    labels = np.where(rng.random(192) < 0.1, 1 - PEOPLE % 2, PEOPLE % 2)
    assert preview(*open_table(write(voices(0.15)[0], labels, patient=PEOPLE))).data.group_count == 32


def test_a_feature_of_few_categories_stays_a_feature_though_it_names_the_class(write):
    smell = np.arange(240) % 8
    path = write(np.random.default_rng(0).normal(size=(240, 2)), smell % 2, smell=[f"s{n}" for n in smell])
    assert preview(*open_table(path)).data.groups is None


@pytest.mark.parametrize("again", [lambda mass: 2.2 * mass, np.exp])
@pytest.mark.parametrize("seed", range(3))
def test_one_measure_given_twice_makes_no_near_copies(write, seed, again):
    labels = np.arange(90) % 3
    length, mass = np.random.default_rng(seed).normal(size=(2, 90))
    assert warnings_on(write(np.array([length + 2 * labels, mass, again(mass)]).T, labels)) == []


@pytest.mark.parametrize("seed", range(12))
def test_independent_rows_get_no_warning(write, seed):
    rng = np.random.default_rng(seed)
    count, width = rng.choice([40, 150, 500]), rng.choice([1, 2, 4, 15])
    labels = np.sort(rng.integers(rng.integers(2, 5), size=count))
    values = rng.normal(size=(count, width)) @ rng.normal(size=(width, width)) + 0.3 * labels[:, None]
    assert (
        warnings_on(
            write(
                values,
                labels,
                id=[f"r_{n}" for n in range(count)],
                site=rng.choice(list("abcdefghij"), count),
            )
        )
        == []
    )


def test_a_clock_gives_the_label_of_a_sorted_table_away(write):
    rng = np.random.default_rng(0)
    [finding] = warnings_on(
        write(rng.normal(size=(90, 2)), np.arange(90) // 30, time=rng.random(90).cumsum())
    )
    assert "'time' gives the label away" in finding.text


def test_a_far_value_that_is_ordinary_elsewhere_is_missing_only_in_its_own_column(write):
    rng = np.random.default_rng(0)
    weight = np.where(np.arange(200) % 10, rng.normal(3, 0.5, 200).round(2), 99)
    [finding] = warnings_on(
        write(rng.integers(80, 120, size=(200, 1)), rng.integers(2, size=200), weight=weight)
    )
    assert finding.remedy.missing == ("weight=99",) and not finding.matters("frequency")


@pytest.mark.parametrize("key", SAMPLES)
def test_the_samples_get_no_warning_and_four_are_the_papers(key):
    data = preview(*open_table(f"sample:{key}")).data
    assert review(data) == []
    assert (recognise(data) and recognise(data).name) == {"vowels": None, "breast_cancer": "breast"}.get(
        key, key
    )


def test_a_table_of_the_same_shape_is_not_taken_for_the_papers(write):
    path = write(np.random.default_rng(0).normal(4, size=(150, 4)), np.arange(150) // 50)
    assert recognise(preview(*open_table(path)).data) is None


def test_the_fifteen_are_recognised_and_only_their_true_far_values_are_warned_of(cli, corpora):
    done = cli("evaluate", corpora / "tables" / "uci", "--methods=hnb", "--sizes=2", "--repeats=1", "--json")
    assert np.mean([record["published"] for record in done.records]) == pytest.approx(0.892, abs=0.0005)
    warned = [line.split()[1] for line in done.err.splitlines() if " rows. Label: " not in line]
    assert warned == ["australian.csv:", "crx.csv:"] and done.err.count("far values") == 2


def test_one_bad_table_stops_no_other(cli, tmp_path):
    (tmp_path / "empty.csv").write_text("")
    done = cli("evaluate", "sample:wine", tmp_path, "--report", tmp_path / "r.html")
    assert done.status == 2 and "No result for empty.csv" in done.err
    assert "Table III" in done.out and "(98.8)" in (tmp_path / "r.html").read_text("utf-8")
