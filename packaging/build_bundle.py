"""Build, in dist/, an hnbapp for this system that needs no Python. Needs the "packaging" extra.

The licences of its parts are in THIRD-PARTY-NOTICES.txt. A Linux bundle uses the system's own ALSA, X11 and
font libraries.
"""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from slim import slim

from hnbapp import __version__
from hnbapp.system_libraries import SOUND_LIBRARIES, WINDOW_LIBRARIES, install_advice, missing

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILD, DIST = ROOT / "build", ROOT / "dist"
_ICON_PIXELS = 1024


def draw_icon(target: Path) -> None:
    """PyInstaller makes Windows' and macOS's formats from this."""
    image = QImage(_ICON_PIXELS, _ICON_PIXELS, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "assets" / "icon.svg")).render(painter)
    image.save(str(target))


def archive() -> Path:
    name = f"hnbapp-{__version__}-{platform.system()}-{platform.machine()}".lower().replace("darwin", "macos")
    if sys.platform == "darwin":
        # ditto keeps the links and attributes that the signature covers.
        target = DIST / f"{name}.zip"
        subprocess.run(["ditto", "-c", "-k", "--keepParent", DIST / "hnbapp.app", target], check=True)
        return target
    return Path(shutil.make_archive(str(DIST / name), "zip" if os.name == "nt" else "gztar", DIST, "hnbapp"))


def main() -> None:
    if absent := missing(WINDOW_LIBRARIES | SOUND_LIBRARIES):
        sys.exit(f"The bundle takes libraries from this machine. {install_advice(absent)}")
    BUILD.mkdir(exist_ok=True)
    draw_icon(BUILD / "hnbapp.png")
    options = ["--noconfirm", "--clean", "--log-level=WARN"]
    subprocess.run(
        [sys.executable, "-m", "PyInstaller", *options, HERE / "hnbapp.spec"], cwd=ROOT, check=True
    )
    beside = [ROOT / "LICENSE", BUILD / "THIRD-PARTY-NOTICES.txt"]
    if sys.platform == "linux":
        slim(DIST / "hnbapp" / "_internal")
        beside += [BUILD / "hnbapp.png", HERE / "hnbapp.desktop", HERE / "add-to-menu"]
    for path in beside:
        shutil.copy(path, DIST / "hnbapp")
    print(archive())


if __name__ == "__main__":
    main()
