"""What every command does when its output cannot, or must not, be written."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hnbapp.errors import OUT_OF_MEMORY
from hnbapp.report.content import Report
from hnbapp.report.files.page import write_html
from hnbapp.report.files.spreadsheet import as_text
from tests.sound_files import speech, write


@pytest.mark.parametrize(
    "words",
    [
        "classify t.csv q.csv --output q.csv",
        "classify t.csv q.csv --output sub/../t.csv",
        "evaluate sample:iris --report class.hnb",
        "evaluate sample:iris --report class.backup",
        "study sub --report sub/Ada/a.wav",
    ],
)
def test_an_output_never_replaces_an_input_a_class_or_a_recording(cli, tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    for name in ("class.hnb", "class.backup"):
        shutil.copy(Path(__file__).parents[1] / "classes" / "format-1.hnb", name)
    for name in ("t.csv", "q.csv"):
        Path(name).write_text("x,class\n1,a\n2,b\n")
    write(Path("sub/Ada/a.wav"), speech("june", 1))
    before = (target := Path(words.split()[-1])).read_bytes()
    done = cli(*words.split())
    assert (done.status, target.read_bytes()) == (2, before) and "would overwrite" in done.err


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_gives_one_line():
    with Path("/dev/full").open("w") as full:
        command = [
            sys.executable,
            "-m",
            "hnbapp",
            "couple",
            Path(__file__).parents[2] / "docs/examples/matrix.csv",
        ]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, done.stderr) == (
        1,
        "hnbapp: Cannot write the output: No space left on device.\n",
    )


def test_the_report_is_written_although_nobody_reads_the_output(tmp_path):
    for voice in ("june", "carlo"):
        write(tmp_path / voice / "a.flac", speech(voice, 5))
    reader, writer = os.pipe()
    os.close(reader)
    words = ["study", tmp_path, "--preset", "paper", "--json", "--report", tmp_path / "r.html"]
    subprocess.run([sys.executable, "-m", "hnbapp", *words], stdout=writer, check=True)
    os.close(writer)
    assert "Measured with the Paper preset" in (tmp_path / "r.html").read_text("utf-8")


def test_a_file_name_that_is_not_utf_8_goes_into_a_report(tmp_path):
    write_html(Report("caf\udce9.csv", [], []), tmp_path / "r.html")
    assert "caf?.csv" in (tmp_path / "r.html").read_text("utf-8")


def test_a_signed_number_stays_a_number_and_a_formula_stays_text():
    assert [as_text(cell) for cell in ("-1", "+1", "-2.5e3", "-1+2", "=1")] == [
        "-1",
        "+1",
        "-2.5e3",
        "'-1+2",
        "'=1",
    ]


def test_columns_line_up_under_wide_letters_and_separate_accents(cli, tmp_path):
    games = tmp_path / "games.csv"
    games.write_text("winner,loser\n学生学生,Ame\u0301lie\nAme\u0301lie,学生学生\n", encoding="utf-8")
    rule, wide, accented = cli("couple", "--counts", games).out.splitlines()[4:7]
    assert len(rule.split()[0]) == 8
    assert wide.removeprefix("学生学生") == accented.removeprefix(accented.split()[0] + "  ")


def test_running_out_of_memory_gives_one_line(cli, monkeypatch):
    monkeypatch.setattr("hnbapp.cli.doctor.run", lambda args: bytearray(2**60))
    done = cli("doctor")
    assert (done.status, done.err) == (1, f"hnbapp: {OUT_OF_MEMORY}\n")
