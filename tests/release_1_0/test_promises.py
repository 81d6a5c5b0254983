"""What release 1.0.0 documented, printed and stored still works. The files here were made by that release."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.sound_files import clip, write

HERE = Path(__file__).parent
PAGES = dict(
    re.findall(r"^## (\S+)\n(.*?)(?=^## |\Z)", (HERE / "examples.md").read_text("utf-8"), re.S | re.M)
)
RECORDED = [json.loads(line) for line in (HERE / "recorded.jsonl").read_text("utf-8").splitlines()]
# Intervals now count groups, and the speech models have improved, so there only the keys are promised.
MAY_CHANGE = {"evaluate": {"low", "high"}, "identify": {"speaker", "sure", "methods"}}


def numbers(text):
    return set(re.findall(r"\d+(?:\.\d+)?", text))


def assert_within(old, new, may_change=(), exact=True):
    if isinstance(old, dict):
        for key, value in old.items():
            assert_within(value, new[key], may_change, exact and key not in may_change)
    elif isinstance(old, list):
        assert_within(dict(enumerate(old)), new, may_change, exact)
    elif exact:
        assert new == (pytest.approx(old, abs=1e-5) if isinstance(old, float) else old)


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_of_its_manual_run_and_print_the_same_numbers(page, examples, cli):
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", PAGES[page], re.S | re.M):
        if language == "python":
            exec(compile(code, page, "exec"), {})
        for example in code.split("$ hnbapp ")[1:]:
            command, _, shown = example.partition("\n")
            done = cli(*shlex.split(command))
            assert done.status == 0 and done.out, f"{command}: {done.err}"
            assert numbers(shown) <= numbers(done.out + done.err)


@pytest.mark.parametrize("case", [c for c in RECORDED if "records" in c], ids=lambda case: case["command"])
def test_its_json_has_the_same_keys_and_values(case, examples, cli):
    shutil.copy(HERE.parent / "classes" / "format-1.hnb", "old.hnb")
    write(Path("john.flac"), clip("john", 3))
    before, words = Path("old.hnb").read_bytes(), case["command"].split()
    for old, new in zip(case["records"], cli(*words, "--json").records, strict=True):
        assert_within(old, new, MAY_CHANGE.get(words[0], ()))
    assert Path("old.hnb").read_bytes() == before


@pytest.mark.parametrize("case", [c for c in RECORDED if "flags" in c], ids=lambda case: case["command"])
def test_every_flag_is_still_there(case, cli, capsys):
    with pytest.raises(SystemExit):
        cli(case["command"], "--help")
    assert set(case["flags"]) <= set(re.findall(r"--[a-z-]+", capsys.readouterr().out))
