"""The bundle's third-party notices, gathered from what goes into it."""

import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from collections.abc import Iterator, Sequence
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice)[^/]*(?<!\.py)(?<!\.pyc)$", re.IGNORECASE)

Section = tuple[str, str]
Entry = tuple[str, str, str]
"""A file as PyInstaller lists it: its place in the bundle, its source and its kind."""


def compose(binaries: Sequence[Path]) -> str:
    sections = [
        ("Third-party notices", _read(HERE / "notices-preface.txt")),
        ("hnbapp", _read(ROOT / "LICENSE")),
        *((f"Sample {path.parent.name}", _read(path)) for path in sorted(ROOT.glob("assets/*/CREDITS.md"))),
        _ffmpeg(binaries),
        _python(),
        *map(_package, dependencies()),
        *_system_packages(binaries),
        *((path.stem, _read(path)) for path in sorted(HERE.glob("licences/*.txt"))),
    ]
    return "\n\n".join(f"{'=' * 80}\n{title}\n{'=' * 80}\n\n{text.strip()}\n" for title, text in sections)


def without_asio(entries: Sequence[Entry]) -> list[Entry]:
    """sounddevice's builds of PortAudio with ASIO are under Steinberg's licence, and hnbapp loads none."""
    return [entry for entry in entries if not entry[0].lower().endswith("-asio.dll")]


def dependencies() -> list[Distribution]:
    """All that hnbapp requires on this system, directly or not."""
    waiting = tomllib.loads(_read(ROOT / "pyproject.toml"))["project"]["dependencies"]
    found: dict[str, Distribution] = {}
    while waiting:
        wanted = Requirement(waiting.pop())
        if wanted.marker is None or wanted.marker.evaluate({"extra": ""}):
            package = distribution(wanted.name)
            if package.name not in found:
                found[package.name] = package
                waiting += package.requires or []
    return [found[name] for name in sorted(found, key=str.lower)]


def _package(package: Distribution) -> Section:
    stated = package.metadata.get_all("License-Expression") or package.metadata.get_all("License") or []
    texts = [_read(Path(file.locate())) for file in package.files or [] if _LICENCE_FILE.match(file.name)]
    if not stated and not texts:
        sys.exit(f"{package.name} states no licence, so it cannot go into the bundle.")
    return f"{package.name} {package.version}", "\n\n".join(dict.fromkeys(texts or stated))


def _ffmpeg(binaries: Sequence[Path]) -> Section:
    carried = {path.name for path in binaries if {"av.libs", "av"} & set(path.parts[-3:-1])}
    libraries = sorted(name for name in carried if name.startswith("lib") or name.endswith(".dll"))
    return "The libraries that PyAV carries", "\n".join(libraries)


def _python() -> Section:
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    texts = [_read(place / "LICENSE.txt") for place in places if (place / "LICENSE.txt").exists()]
    return f"Python {sys.version.split()[0]}", texts[0] if texts else "https://docs.python.org/3/license.html"


def _system_packages(binaries: Sequence[Path]) -> Iterator[Section]:
    """Those of the building machine's libraries, PortAudio among them, that PyInstaller takes along."""
    taken = [path.resolve() for path in binaries if path.parts[1] in ("lib", "lib64", "usr")]
    if sys.platform != "linux" or not taken:
        return
    if not shutil.which("dpkg-query"):
        sys.exit("Build the Linux bundle on Debian or Ubuntu, whose packages give their libraries' licences.")
    # dpkg knows a file by one of its names, and /lib is /usr/lib.
    patterns = [f"*/{path.parent.name}/{path.name}" for path in taken]
    owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
    for name in sorted({line.split(":")[0] for line in owners.splitlines()}):
        if (terms := Path("/usr/share/doc", name, "copyright")).exists():
            yield f"The system package {name}", _read(terms)
        else:
            sys.exit(f"{terms} is missing, and the bundle needs it. Reinstall {name} with its documentation.")
    # Those files refer to these by name.
    for name in ("Apache-2.0", "GPL-2", "LGPL-2", "LGPL-2.1"):
        yield name, _read(Path("/usr/share/common-licenses", name))


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
