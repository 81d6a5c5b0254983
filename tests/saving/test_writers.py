"""Each way of saving, against a full disk, files that are in use, and files of other kinds."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from hnbapp import Speakers, saving
from hnbapp.errors import InputError, MachineError
from hnbapp.report.content import Report, Sheet
from hnbapp.report.files.page import write_html
from hnbapp.report.files.spreadsheet import write_csv
from hnbapp.speech.classes.class_file import ClassFile
from hnbapp.speech.classes.enrolment import EnrolmentOutcome
from hnbapp.speech.classes.rescue import rescue
from hnbapp.ui.speakers.state.saved_runs import SavedRun, write_run
from tests.full_disk import contents_of, file_size_limit

ROOT = Path(__file__).parents[2]
FORMAT_1 = ROOT / "tests" / "classes" / "format-1.hnb"
SHEET = Sheet("Numbers", ["x", "y"], [[row, row**2] for row in range(200)])
WRITERS = {
    "report.html": lambda path: write_html(Report("A report", [], [SHEET]), path),
    "numbers.csv": lambda path: write_csv(SHEET, path),
    "run.wav": lambda path: write_run(SavedRun(path, "paper", False), np.full(2000, 0.1)),
    "new.hnb": ClassFile.create,
    "copy.hnb": lambda path: ClassFile(FORMAT_1).save_as(path),
    "rescued.hnb": lambda path: rescue(FORMAT_1, path, EnrolmentOutcome()),
}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and permission bits")


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Outside the folder that the tests watch, as saving a run also writes to the app's record of voices."""
    monkeypatch.setenv("HNBAPP_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(params=WRITERS)
def name(request):
    return request.param


@pytest.mark.parametrize("exists", [True, False])
def test_a_write_that_fails_at_any_point_leaves_the_folder_as_it_was(tmp_path, name, exists):
    write, path = WRITERS[name], tmp_path / name
    write(path)
    size = path.stat().st_size
    if not exists:
        path.unlink()
    before = contents_of(tmp_path)
    for limit in (0, size // 2, size - 1):
        # With no room at all, the app's record of voices is the first to fail.
        named = name if limit or name != "run.wav" else "Cannot write"
        with pytest.raises(MachineError, match=named), file_size_limit(limit):
            write(path)
        assert contents_of(tmp_path) == before


def test_a_file_in_use_is_refused_by_any_of_its_names(tmp_path, name, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write, path = WRITERS[name], tmp_path / name
    write(path)
    (tmp_path / "sub").mkdir()
    with saving.protecting(lambda: [path]):
        for spelling in (path, Path(name), Path("sub", "..", name)):
            with pytest.raises(InputError, match="in use"):
                write(spelling)
    write(path)


def test_a_file_of_another_kind_is_refused_whatever_it_is_called(tmp_path, name):
    suffix = Path(name).suffix
    for other in WRITERS:
        if not other.endswith(suffix):
            WRITERS[other](tmp_path / other)
            shutil.copy(tmp_path / other, tmp_path / f"{other} in disguise{suffix}")
    (tmp_path / "essay.txt").write_text("My essay")
    (tmp_path / "folder").mkdir()
    before = contents_of(tmp_path)
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match=r"would overwrite|is a folder"):
            WRITERS[name](path)
    assert contents_of(tmp_path) == before


def test_an_empty_file_or_an_earlier_result_is_replaced_whatever_it_is_called(tmp_path, name):
    path = tmp_path / "result 2.1"
    path.touch()
    for _ in range(2):
        WRITERS[name](path)
    assert saving.kind_of(path).suffix == Path(name).suffix
    assert list(tmp_path.iterdir()) == [path]


@posix_only
def test_a_link_stays_a_link_and_a_private_file_stays_private(tmp_path, name):
    real, link = tmp_path / name, tmp_path / "link"
    real.touch(mode=0o600)
    link.symlink_to(real)
    WRITERS[name](link)
    assert link.is_symlink() and real.stat().st_size and real.stat().st_mode & 0o777 == 0o600


@posix_only
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    saving.write_file(pipe, b"a,b\n", saving.CSV)
    assert os.read(reader, 100) == b"a,b\n" and pipe.is_fifo()
    os.close(reader)


def test_a_killed_writer_leaves_the_earlier_file_and_a_later_one_clears_up(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("earlier")
    script = (
        "import os, sys, pathlib; from hnbapp import saving\n"
        "with saving.replacing(pathlib.Path(sys.argv[1]), saving.CSV) as draft:\n"
        "    draft.write_text('half'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", script, path], check=True, cwd=ROOT)
    (draft,) = saving.unfinished_drafts(path)
    assert (path.read_text(), draft.read_text()) == ("earlier", "half")
    os.utime(draft, (time.time() - 3600,) * 2)
    write_csv(SHEET, path)
    assert list(tmp_path.iterdir()) == [path]


def test_a_class_that_python_cannot_create_leaves_nothing(tmp_path):
    with pytest.raises(MachineError, match=r"class\.hnb"), file_size_limit(5000):
        Speakers(tmp_path / "class.hnb")
    assert contents_of(tmp_path) == {}


@pytest.fixture
def tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tabs").mkdir()
    rows = "".join(f"{row % 2 + row / 100},{'ab'[row % 2]}\n" for row in range(40))
    for name in ("x.csv", "y.csv", "tabs/a.csv"):
        Path(name).write_text("size,class\n" + rows)
    shutil.copy(ROOT / "docs" / "examples" / "matrix.csv", "matrix.csv")


@pytest.mark.parametrize(
    "words",
    [
        "evaluate tabs --report tabs/a.csv",
        "evaluate --report x.csv y.csv",
        "couple matrix.csv --report matrix.csv",
        "classify x.csv y.csv --output x.csv",
        "study --sample --report y.csv",
    ],
)
def test_a_slip_on_the_command_line_is_refused_before_any_work(cli, tables, tmp_path, words):
    before = contents_of(tmp_path)
    done = cli(*words.split())
    assert (done.status, done.out) == (2, "") and "would overwrite" in done.err
    assert contents_of(tmp_path) == before


@pytest.mark.parametrize(
    "words", ["couple matrix.csv --report r.html", "classify x.csv y.csv --output r.csv"]
)
def test_a_command_on_a_full_disk_keeps_its_earlier_result(cli, tables, tmp_path, words):
    Path(words.split()[-1]).write_text("an earlier result")
    before = contents_of(tmp_path)
    with file_size_limit(10):
        done = cli(*words.split())
    assert done.status == 1 and "Cannot write r." in done.err
    assert contents_of(tmp_path) == before
