#!/usr/bin/env python3
"""Open hnbapp, or test it, with nothing installed but Python.

    python run.py [ARGUMENT...]         the app; the arguments are hnbapp's
    python run.py test [ARGUMENT...]    the tests; the arguments are pytest's

Both keep a private environment in .venv (on a Mac, venv.nosync).
All of this file must parse on an old Python 3.
"""

import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"hnbapp needs Python 3.11 or newer, not {sys.version.split()[0]}. See python.org/downloads.")

import hashlib
import importlib.util
import os
import platform
import subprocess
import sysconfig
import venv
from contextlib import suppress
from pathlib import Path

from hnbapp import system_libraries

ROOT = Path(__file__).resolve().parent
# iCloud hides every file inside a dot-folder, and Python and Qt skip hidden files. It leaves *.nosync alone.
ENVIRONMENT = ROOT / ("venv.nosync" if sys.platform == "darwin" else ".venv")
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def main(words: list[str]) -> None:
    testing = words[:1] == ["test"]
    install_system_packages()
    prepare_environment(testing)
    if testing:
        os.chdir(ROOT)
        hand_over(["pytest", "-n", "logical", "--maxprocesses=4", "--dist=worksteal", *words[1:]])
    else:
        hand_over(["hnbapp", *words])


def say(message: str) -> None:
    # Standard output is left to the app, whose --json may be piped.
    print(f"run.py: {message}", file=sys.stderr, flush=True)


def wanted_system_packages() -> dict[str, str]:
    """What this Linux lacks, each with the Debian package that holds it."""
    if sys.platform != "linux":
        return {}
    wanted = system_libraries.missing(system_libraries.WINDOW_LIBRARIES | system_libraries.SOUND_LIBRARIES)
    if not system_libraries.has_font():
        wanted["a font"] = "fonts-dejavu-core"
    if not importlib.util.find_spec("ensurepip"):
        wanted["Python's venv module"] = f"python3.{sys.version_info.minor}-venv"
    return wanted


def install_system_packages() -> None:
    """Never fatal: the app does without sound, and the command line without a window."""
    wanted = wanted_system_packages()
    if wanted and system_libraries.is_debian():
        as_root = [] if sys.platform != "linux" or os.geteuid() == 0 else ["sudo"]
        packages = " ".join(wanted.values())
        say(f"Installing system packages with {' '.join([*as_root, 'apt-get'])}: {packages}")
        # One shell, so that a refused password is asked for once.
        script = (
            "apt-get -qq update; DEBIAN_FRONTEND=noninteractive "
            f"apt-get -qq -o DPkg::Lock::Timeout=60 install --no-install-recommends {packages} >/dev/null"
        )
        with suppress(OSError, KeyboardInterrupt):
            subprocess.run([*as_root, "sh", "-c", script], stdout=sys.stderr)
        importlib.invalidate_caches()
        wanted = wanted_system_packages()
    if wanted:
        say(f"Going on without some system packages. {system_libraries.install_advice(wanted)}")


def prepare_environment(testing: bool) -> None:
    version = environment_version()
    if not version:
        create_environment()
        version = environment_version()
    stamp = ENVIRONMENT / "installed.txt"
    app = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + version + bytes(ROOT)).hexdigest()
    tests = f"{app} with tests"
    installed = stamp.read_text(encoding="ascii", errors="replace") if stamp.exists() else ""
    wanted = tests if testing else app
    if installed not in (wanted, tests):
        stamp.unlink(missing_ok=True)
        install(".[test]" if testing else ".")
        stamp.write_text(wanted, encoding="ascii")


def environment_version() -> bytes:
    """Empty if there is no environment, or its Python is too old or no longer starts."""
    probe = "import sys; assert sys.version_info >= (3, 11); print(sys.version)"
    try:
        return subprocess.run([PYTHON, "-I", "-c", probe], capture_output=True).stdout
    except OSError:
        return b""


def create_environment() -> None:
    say(f"Making a private environment in {ENVIRONMENT}")
    venv.create(ENVIRONMENT, clear=True, symlinks=os.name != "nt")


def install(requirement: str) -> None:
    say("Installing hnbapp's libraries there. The first time, this takes a minute or two.")
    # An environment that uv made has no pip either.
    if subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode:
        run_step(["ensurepip", "--default-pip"], "This Python cannot install pip. Install its venv package.")
    # Someone on a slow network wants to see the downloads move; a log does not.
    quiet = [] if sys.stderr.isatty() else ["--quiet"]
    run_step(
        ["pip", "install", *quiet, "--disable-pip-version-check", "--prefer-binary", "-e", requirement],
        f"The libraries did not install; pip says why above. {install_remedy()}",
    )
    # Python 3.11 reads this pointer in the locale's encoding, which on Windows garbles C:\Users\José.
    for pointer in ENVIRONMENT.glob("[Ll]ib/**/site-packages/*_hnbapp.pth"):
        pointer.write_text(os.path.relpath(ROOT, pointer.parent.resolve()), encoding="utf-8")


def install_remedy() -> str:
    """Some systems lack a ready-made build of a library, and there pip's own message is of no help."""
    if sysconfig.get_platform() == "win-arm64":
        return (
            "One of them, soxr, is not made for Python on ARM. Windows 11 also runs the usual Python, so "
            'uninstall this one and take "Windows installer (64-bit)" from python.org. '
            f"Then delete {ENVIRONMENT} and try again."
        )
    if is_older(platform.mac_ver()[0], (12,)):
        return "They need macOS 12 or newer."
    library, version = platform.libc_ver()
    if library == "glibc" and is_older(version, (2, 28)):
        return "They need a Linux with glibc 2.28 or newer."
    return "Check the network and the disk, and try again."


def is_older(version: str, least: tuple[int, ...]) -> bool:
    """False if the version is empty, as another system's is."""
    return bool(version) and tuple(map(int, version.split("."))) < least


def run_step(module: list[str], remedy: str) -> None:
    if subprocess.run([PYTHON, "-m", *module], cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit(f"run.py: {remedy}")


def hand_over(module: list[str]) -> None:
    # -P keeps a user's own random.py or select.py, in the current folder, from being imported.
    command = [str(PYTHON), "-P", "-m", *module]
    if os.name == "nt":
        # There, exec returns to the shell at once and loses the exit status.
        sys.exit(subprocess.run(command).returncode)
    os.execv(PYTHON, command)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"run.py: {error}. Check that {ROOT} can be written to and has 1 GB free.")
