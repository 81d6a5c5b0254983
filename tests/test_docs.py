"""The manual's examples run, its links lead somewhere, and its flags and names are those of the code."""

import argparse
import re
import shlex
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import hnbapp
from hnbapp.cli import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def anchor_of(heading):
    return re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pages_with("console")
def test_commands_succeed_and_print_what_the_page_shows(page, examples, cli):
    for example in "".join(blocks(page, "console")).split("$ hnbapp ")[1:]:
        command, *shown = example.splitlines()
        done = cli(*shlex.split(command))
        assert done.status == 0 and done.out, f"{command}: {done.err}"
        assert [line for line in shown if line not in done.out + done.err] == []


@pages_with("python")
def test_python_examples_pass_their_own_assertions(page, examples, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    for code in blocks(page, "python"):
        exec(compile(code, str(page), "exec"), {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in map(anchor_of, headings)


def test_every_script_and_benchmark_that_is_named_exists():
    sources = [
        path for folder in ("hnbapp", "scripts", "benchmarks") for path in (ROOT / folder).rglob("*.py")
    ]
    text = "\n".join(path.read_text("utf-8") for path in PAGES + sources)
    named = set(re.findall(r"\b(scripts|benchmarks)[./]([a-z_]+)", text))
    assert ("scripts", "fit_speech") in named
    assert [each for each in named if not ROOT.joinpath(*each).with_suffix(".py").exists()] == []


def section(place):
    """The text under a heading, named as a link names it."""
    name, anchor = place.split("#")
    parts = re.split(r"^#+ (.*)", (ROOT / "docs" / name).read_text("utf-8"), flags=re.MULTILINE)
    return dict(zip(map(anchor_of, parts[1::2]), parts[2::2], strict=True))[anchor]


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


def flags_of(command):
    parser = argparse.ArgumentParser()
    import_module(f"hnbapp.cli.{command}").add_arguments(parser)
    return flags_in(parser.format_usage())


READING, MODEL = "table-files.md#flags", "datasets-reference.md#flags-of-the-model"
SECTIONS = {
    "couple": ["pairwise-reference.md#hnbapp-couple", "pairwise-reference.md#a-list", READING],
    "evaluate": ["datasets-reference.md#hnbapp-evaluate", MODEL, READING],
    "classify": ["datasets-reference.md#hnbapp-classify", MODEL, READING],
}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_has_exactly_the_flags_that_the_manual_gives_it(command):
    places = SECTIONS.get(command, [f"command-line.md#{command}"])
    assert flags_in("".join(map(section, places))) - {"--help"} == flags_of(command)


def test_every_public_name_is_in_the_manual():
    listed = set(re.findall(r"`(\w+)", section("python.md#the-interface")))
    assert set(hnbapp.__all__) <= listed


def column(place, title):
    """The last number in each cell of a table's column."""
    header, _, *rows = (line.split("|") for line in section(place).splitlines() if line.startswith("|"))
    return [float(row[header.index(f" {title} ")].split()[-1]) for row in rows]


def test_the_worked_example_of_a_set():
    place = "methods-sets.md#a-worked-example"
    leaves, species = [], []
    for name, medium, long in zip((0, 1), column(place, "Medium"), column(place, "Long"), strict=True):
        lengths = ["medium"] * round(10 * medium) + ["long"] * round(10 * long)
        leaves += lengths + ["short"] * (10 - len(lengths))
        species += [name] * 10
    X, tree = [[length] for length in leaves], [["medium"], ["medium"], ["long"]]
    model = hnbapp.HomologousNB(smoothing=0).fit(X, species)
    posterior = model.predict_proba(tree, groups=[1, 1, 1])[0]
    assert posterior == pytest.approx(column(place, "Posterior"), abs=0.005)
    assert list(model.predict(tree)) == [1, 1, 0]


def test_the_worked_example_of_a_matrix():
    place = "methods-coupling.md#a-worked-example"
    r = np.array([[0.5, 0.4, 0.2], [0.6, 0.5, 0.9], [0.8, 0.1, 0.5]])
    answer = hnbapp.couple(r, priors=column(place, "New prior"))
    assert np.cbrt((r / r.T).prod(axis=1)) == pytest.approx(column(place, "Cube root"), abs=0.0005)
    assert answer.plain == pytest.approx(column(place, "Posterior"), abs=0.0005)
    assert answer.before == pytest.approx(column(place, "New posterior"), abs=0.0005)


def test_the_worked_example_of_frames():
    place = "methods-speech.md#a-worked-example"
    odds = (300 / 150) ** np.array(column(place, "Frames heard in that bin"))
    assert odds / (1 + odds) == pytest.approx(column(place, "Belief in Ada"), abs=0.0005)
