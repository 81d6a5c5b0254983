"""What each earlier release documented and printed still holds. A folder's files were made by its release.

A line of recorded.jsonl holds a command, with its ``flags`` or with the ``records`` that ``--json`` printed.
``input`` is the text of input.csv. ``upgrade`` holds the flags that CHANGELOG.md gives to get the old result.
"""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.sound_files import clip, speech, write

HERE = Path(__file__).parent
RELEASES = ("1.0.0", "1.2.0")
UPGRADED_EXAMPLES = {"evaluate sample:iris sample:wine --methods hnb,voting --sizes 1,2": "--repeats 1"}
# Only these keys are promised, and not their values: CHANGELOG.md says why, and times always vary.
MAY_CHANGE = {
    ("1.0.0", "evaluate"): {"low", "high"},
    ("1.0.0", "identify"): {"speaker", "sure", "methods"},
    ("1.2.0", "identify class.hnb run.wav"): {"someone_new", "methods"},
    ("1.2.0", "study"): {"seconds"},
}


def pages():
    for release in RELEASES:
        text = (HERE / release / "examples.md").read_text("utf-8")
        for name, page in re.findall(r"^## (\S+)\n(.*?)(?=^## |\Z)", text, re.S | re.M):
            yield pytest.param(page, id=f"{release} {name}")


def recorded(key):
    for release in RELEASES:
        for line in (HERE / release / "recorded.jsonl").read_text("utf-8").splitlines():
            case = json.loads(line)
            if key in case:
                yield pytest.param(release, case, id=f"{release} {case['command']}")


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


@pytest.mark.parametrize("page", list(pages()))
def test_the_examples_of_its_manual_run_and_print_the_same_numbers(page, examples, cli, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    if "samples.hnb" in page:
        # The lab sheet has the student make these two files first.
        write(Path("john.wav"), clip("john", 3))
        cli("enroll", "samples.hnb", "John (synthetic)", write(Path("enrol.wav"), speech("john", 4)))
        cli("enroll", "samples.hnb", "June", "june.flac")
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", page, re.S | re.M):
        if language == "python":
            exec(compile(code, "example", "exec"), {})
        for example in code.split("$ hnbapp ")[1:]:
            command, _, shown = example.partition("\n")
            done = cli(*shlex.split(command), *UPGRADED_EXAMPLES.get(command, "").split())
            assert done.status == 0 and done.out, f"{command}: {done.err}"
            assert numbers(shown) <= numbers(done.out + done.err)


@pytest.mark.parametrize(("release", "case"), list(recorded("records")))
def test_its_json_has_the_same_keys_and_values(release, case, cli, tmp_path, monkeypatch, request):
    words = shlex.split(f"{case['command']} {case.get('upgrade', '')}")
    if words[0] in ("identify", "study"):
        request.getfixturevalue("examples")
        write(Path("john.flac"), clip("john", 3))
    else:
        # The recordings take longer to write than most of these commands take to run.
        shutil.copytree(HERE.parents[1] / "docs" / "examples", tmp_path, dirs_exist_ok=True)
        monkeypatch.chdir(tmp_path)
    classes = {"old.hnb": HERE.parent / "classes" / "format-1.hnb", "class.hnb": HERE / "1.2.0" / "class.hnb"}
    for name, original in classes.items():
        shutil.copy(original, name)
    shutil.copy(HERE / "1.2.0" / "run.wav", tmp_path)
    Path("input.csv").write_text(case.get("input", ""), "utf-8")

    may_change = MAY_CHANGE.get((release, words[0])) or MAY_CHANGE.get((release, case["command"]), ())
    for old, new in zip(case["records"], cli(*words, "--json").records, strict=True):
        assert_within(old, new, may_change)
    assert all(Path(name).read_bytes() == original.read_bytes() for name, original in classes.items())


@pytest.mark.parametrize(("release", "case"), list(recorded("flags")))
def test_every_flag_is_still_there(release, case, cli, capsys):
    with pytest.raises(SystemExit):
        cli(case["command"], "--help")
    assert set(case["flags"]) <= set(re.findall(r"--[a-z-]+", capsys.readouterr().out))
