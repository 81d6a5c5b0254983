"""The recipes in docs/architecture.md, followed word for word on a copy of the code."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
TRY_THEM = """
import hnbapp
from hnbapp.cli import main
from tests.sound_files import enrolment_path
from hnbapp.ui.widgets.chart_view import ChartView


def test_them(sound, start_app, capsys, tmp_path):
    path = tmp_path / "pair.hnb"
    speakers = hnbapp.Speakers(path)
    for name in ("carlo", "june"):
        speakers.enroll(name, enrolment_path(name))
    assert main(["names", str(path)]) == 0 and capsys.readouterr().out.split() == ["carlo", "june"]
    app = start_app(path)
    app.press("Shift+U")
    (chart,) = [each for each in app.page.findChildren(ChartView) if each.isVisible()]
    assert type(chart.parent()).__name__ == "SpectraView"
    assert [line.name for line in app.state.spectra.lines] == ["carlo", "june"]
"""


def follow(page, checkout):
    for kind, name, text in re.findall(r"^```(py|diff)\n# (\S+)\n(.*?)^```", page, re.S | re.M):
        path, lines = checkout / name, text.splitlines(keepends=True)
        if kind == "diff":
            old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
            source = path.read_text("utf-8")
            assert source.count(old) == 1, f"{name} no longer has the lines that the recipe shows:\n{old}"
            text = source.replace(old, new)
        path.write_text(text, "utf-8")


def test_the_recipes_give_what_they_promise(tmp_path):
    for folder in ("hnbapp", "assets", "docs", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    follow((ROOT / "docs" / "architecture.md").read_text("utf-8"), tmp_path)
    (tmp_path / "tests" / "ui" / "test_them.py").write_text(TRY_THEM)
    command = [sys.executable, "-m", "pytest", "-q", "tests/ui/test_them.py"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
