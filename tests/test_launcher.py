"""run.py, with pip, apt and sudo replaced by stand-ins that only record their calls."""

import ast
import importlib.util
import os
import shutil
import subprocess
import sys
import venv  # noqa: F401 (imported before a test pretends to be on a Mac)
from pathlib import Path
from types import SimpleNamespace

import pytest

from hnbapp import system_libraries

ROOT = Path(__file__).parent.parent
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs system packages")


@pytest.fixture
def launcher(tmp_path):
    """A copy of run.py in a checkout of its own."""
    checkout = tmp_path.resolve() / "José's checkout"
    checkout.mkdir()
    shutil.copy(ROOT / "run.py", checkout)
    (checkout / "pyproject.toml").write_text("first")
    spec = importlib.util.spec_from_file_location("launcher", checkout / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def installs(launcher):
    launcher.install = (requirements := []).append
    return requirements


@pytest.fixture
def bare_debian(monkeypatch, tmp_path):
    """No PortAudio, and a sudo that refuses and writes what it was asked into the file returned."""
    asked, sudo = tmp_path / "asked", tmp_path / "sudo"
    sudo.write_text(f'#!/bin/sh\necho "$@" >>"{asked}"\necho refused >&2\nexit 1\n')
    sudo.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(system_libraries, "is_debian", lambda: True)
    monkeypatch.setattr(system_libraries, "has_font", lambda: True)
    monkeypatch.setattr(system_libraries, "_loads", lambda name: "portaudio" not in name)
    return asked


def test_installs_only_when_something_changed(launcher, installs):
    for testing in (False, False, True, True, False):
        launcher.prepare_environment(testing)
    assert installs == [".", ".[test]"]
    (launcher.ROOT / "pyproject.toml").write_text("second")
    launcher.prepare_environment(False)
    assert installs == [".", ".[test]", "."]


def test_an_interrupted_install_is_done_again(launcher, installs):
    launcher.install = sys.exit
    with pytest.raises(SystemExit):
        launcher.prepare_environment(False)
    launcher.install = installs.append
    launcher.prepare_environment(False)
    assert installs == ["."]


def test_an_environment_whose_python_is_gone_is_made_again(launcher, installs):
    launcher.prepare_environment(False)
    launcher.PYTHON.unlink()
    launcher.prepare_environment(False)
    assert installs == [".", "."]
    assert launcher.environment_version()


def test_the_checkout_is_found_whatever_the_locale(launcher):
    launcher.create_environment()
    pointer = next(launcher.ENVIRONMENT.rglob("site-packages")) / "_editable_impl_hnbapp.pth"
    launcher.run_step = lambda *_: pointer.write_text(str(launcher.ROOT), encoding="utf-8")
    launcher.install(".")
    assert pointer.read_bytes().isascii()
    find = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('run'))"
    assert subprocess.run([launcher.PYTHON, "-I", "-c", find]).returncode == 0


def test_on_a_mac_the_environment_is_in_a_folder_that_icloud_neither_hides_nor_uploads(request, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    launcher = request.getfixturevalue("launcher")
    assert not any(part.startswith(".") for part in launcher.PYTHON.relative_to(launcher.ROOT).parts)
    assert launcher.ENVIRONMENT.suffix == ".nosync"
    assert f"{launcher.ENVIRONMENT.name}/" in (ROOT / ".gitignore").read_text().split()


@pytest.mark.parametrize(
    ("words", "program", "passed"),
    [
        ([], "hnbapp", []),
        (["couple", "test"], "hnbapp", ["couple", "test"]),
        (["test", "-x"], "pytest", ["-x"]),
    ],
)
def test_arguments_pass_through(launcher, installs, monkeypatch, tmp_path, words, program, passed):
    monkeypatch.chdir(tmp_path)
    launcher.install_system_packages = lambda: None
    launcher.hand_over = (command := []).extend
    launcher.main(words)
    assert command[0] == program
    assert command[len(command) - len(passed) :] == passed
    assert Path.cwd().samefile(launcher.ROOT if program == "pytest" else tmp_path)


@pytest.mark.parametrize(
    ("python", "macos", "glibc", "remedy"),
    [
        ("win-arm64", "", "", r"soxr.*Windows installer \(64-bit\).*delete"),
        ("macosx-10.9-universal2", "11.7.10", "", "macOS 12 or newer"),
        ("linux-x86_64", "", "2.27", "glibc 2.28 or newer"),
        ("win-amd64", "", "", "Check the network"),
        ("macosx-10.9-universal2", "12.0", "", "Check the network"),
        ("linux-x86_64", "", "2.28", "Check the network"),
    ],
)
def test_a_failed_install_names_a_system_that_is_the_cause(
    launcher, monkeypatch, python, macos, glibc, remedy
):
    launcher.sysconfig = SimpleNamespace(get_platform=lambda: python)
    launcher.platform = SimpleNamespace(mac_ver=lambda: (macos,), libc_ver=lambda: ("glibc", glibc))
    monkeypatch.setattr(subprocess, "run", lambda words, **_: SimpleNamespace(returncode="install" in words))
    with pytest.raises(SystemExit, match=remedy):
        launcher.install(".")


def test_an_old_python_is_told_so():
    source = (ROOT / "run.py").read_text(encoding="utf-8")
    ast.parse(source, feature_version=(3, 7))
    pretend = "import runpy, sys; sys.version_info = (3, 10); runpy.run_path('run.py')"
    result = subprocess.run([sys.executable, "-c", pretend], cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.startswith("hnbapp needs Python 3.11 or newer")


def test_the_launcher_needs_only_the_standard_library():
    assert subprocess.run([sys.executable, "-S", "-c", "import run"], cwd=ROOT).returncode == 0


@linux_only
def test_says_what_it_installs_and_goes_on_if_sudo_refuses(launcher, bare_debian, capfd):
    launcher.install_system_packages()
    (request,) = bare_debian.read_text().splitlines()
    assert "libportaudio2" in request
    assert "libgl1" not in request
    out, err = capfd.readouterr()
    announced, refused, advice = err.splitlines()
    assert (out, refused) == ("", "refused")
    assert "libportaudio2" in announced
    assert "sudo apt install libportaudio2" in advice


@linux_only
def test_another_linux_is_told_what_it_lacks(launcher, bare_debian, monkeypatch, capfd):
    monkeypatch.setattr(system_libraries, "is_debian", lambda: False)
    monkeypatch.setattr(system_libraries, "has_font", lambda: False)
    launcher.install_system_packages()
    assert not bare_debian.exists()
    assert "provide libportaudio.so.2, a font" in capfd.readouterr().err
