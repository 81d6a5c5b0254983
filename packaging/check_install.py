"""Install hnbapp in a new environment outside the checkout, and check that it works there.

It tries the commands, tabs, reports and lectures, and under tests/virtual-mic it also listens.
Needs the "packaging" extra, and a display or QT_QPA_PLATFORM=offscreen.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
_UV = [sys.executable, "-m", "uv", "--quiet"]


def run(*command: str | Path, folder: Path) -> None:
    if subprocess.run(command, cwd=folder).returncode:
        sys.exit(f"Failed: {' '.join(map(str, command))}")


def requirement(source: str, extras: str, folder: Path) -> str:
    if source == "git":
        return f"hnbapp{extras} @ git+{ROOT.as_uri()}"
    # The wheel is made from the source archive, which checks that too.
    run(*_UV, "build", "--out-dir", folder, folder=ROOT)
    return f"hnbapp{extras} @ {next(folder.glob('*.whl')).as_uri()}"


def check_files(install: Path) -> None:
    """Every sample, lecture, fitted constant and page of the manual must have come along."""
    package = next(install.rglob("hnbapp/assets")).parent
    shipped = [path.relative_to(ROOT) for name in ("assets", "docs") for path in (ROOT / name).rglob("*")]
    if absent := [str(path) for path in shipped if not (package / path).exists()]:
        sys.exit(f"The install lacks {', '.join(absent)}.")
    print("ok: all of assets and docs is installed")


def check_commands(hnbapp: Path, folder: Path) -> None:
    voices = ROOT / "assets" / "voices"
    for name in ("cleo", "dan"):
        run(hnbapp, "enroll", "class.hnb", name, voices / f"{name}-enrol.flac", folder=folder)
    identify: list[str | Path] = [hnbapp, "identify", "class.hnb", voices / "cleo-clip.flac", "--json"]
    named = json.loads(subprocess.check_output(identify, cwd=folder))["speaker"]
    if named != "cleo":
        sys.exit(f"hnbapp identify took cleo for {named}.")
    print("ok: hnbapp enroll and identify name cleo")
    doctor = subprocess.check_output([hnbapp, "doctor"], cwd=folder)
    if b"is missing" in doctor:
        sys.exit(doctor.decode(errors="replace"))
    print("ok: hnbapp doctor finds every package", flush=True)


def check_package(args: argparse.Namespace, folder: Path) -> None:
    programs = folder / "environment" / ("Scripts" if os.name == "nt" else "bin")
    python = programs / ("python.exe" if os.name == "nt" else "python")
    run(*_UV, "venv", "--python", args.python, programs.parent, folder=folder)
    install: list[str | Path] = [*_UV, "pip", "install", "--python", python]
    if args.lowest:
        lowest = ["--resolution=lowest-direct", "--only-binary=:all:", "--extra=test"]
        run(*install, *lowest, "--requirement", ROOT / "pyproject.toml", folder=folder)
    extras = "[test]" if args.tests else ""
    run(*install, requirement(args.source, extras, folder), folder=folder)
    check_files(programs.parent)
    check_commands(programs / "hnbapp", folder)
    run(python, "-I", ROOT / "packaging" / "self_check.py", folder=folder)
    if args.tests:
        run(programs / "hnbapp", "doctor", folder=folder)
        run(python, "-m", "pytest", "--quiet", "-n", "logical", "--maxprocesses=4", folder=ROOT)


def check_bundle(folder: Path) -> None:
    inside = "hnbapp.app/Contents/MacOS" if sys.platform == "darwin" else "hnbapp"
    hnbapp = ROOT / "dist" / inside / "hnbapp"
    check_files(ROOT / "dist" / Path(inside).parts[0])
    check_commands(hnbapp, folder)
    run(hnbapp, "--self-check", folder=folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "source",
        choices=("wheel", "git", "bundle"),
        help="a wheel built now, the last commit by its git URL, or the bundle that is in dist/",
    )
    parser.add_argument("--python", default=sys.executable, help="the Python to install under")
    parser.add_argument("--lowest", action="store_true", help="take the lowest versions that are declared")
    parser.add_argument("--tests", action="store_true", help="run the whole test suite there too")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="hnbapp-") as name:
        if args.source == "bundle":
            check_bundle(Path(name))
        else:
            check_package(args, Path(name))


if __name__ == "__main__":
    main()
