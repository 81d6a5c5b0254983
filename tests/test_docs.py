"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from hnbapp.ui.speakers.state.commands import command_table
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.state.undo import UndoStack
from tests.hand_loop import HandLoop, MemoryStore

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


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
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_every_script_and_benchmark_that_is_named_exists():
    sources = [
        path for folder in ("hnbapp", "scripts", "benchmarks") for path in (ROOT / folder).rglob("*.py")
    ]
    text = "\n".join(path.read_text("utf-8") for path in PAGES + sources)
    named = set(re.findall(r"\b(scripts|benchmarks)[./]([a-z_]+)", text))
    assert ("scripts", "fit_speech") in named
    assert [each for each in named if not ROOT.joinpath(*each).with_suffix(".py").exists()] == []


def test_the_speakers_keys_in_the_manual_are_those_of_the_commands():
    state = SpeakersState(HandLoop(), MemoryStore(), UndoStack(), None)
    keys = {key for command in command_table(state).values() if command.listed for key in command.keys}
    listed = set(re.findall(r"`(.+?)`", (ROOT / "docs" / "speakers-reference.md").read_text("utf-8")))
    # The page declares A itself, = is + without Shift, and Page Down is Space for a clicker.
    assert listed == keys - {"=", "PgDown"} | {"A"}
