"""The system libraries that the wheels leave out. run.py uses this before installing anything."""

import ctypes
import os
import shutil
import sys
from pathlib import Path

WINDOW_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
}
"""Each with the Debian package that holds it."""
SOUND_LIBRARIES = {"libportaudio.so.2": "libportaudio2"}


def missing(libraries: dict[str, str]) -> dict[str, str]:
    if sys.platform != "linux":
        return {}
    return {name: package for name, package in libraries.items() if not _loads(name)}


def has_font() -> bool:
    return any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]"))


def is_debian() -> bool:
    """True of Ubuntu and the other derivatives too."""
    return Path("/etc/debian_version").exists() and shutil.which("apt-get") is not None


def install_advice(absent: dict[str, str]) -> str:
    return (
        f"On Debian and Ubuntu: sudo apt install {' '.join(absent.values())}. "
        f"Elsewhere, install the packages that provide {', '.join(absent)}."
    )


def load_windows_icu() -> None:
    """Qt 6.10 and later need Windows' own icuuc.dll. Loading it first keeps Anaconda's copy out."""
    if sys.platform == "win32":
        _loads(str(Path(os.environ["SYSTEMROOT"], "System32", "icuuc.dll")))


def _loads(name: str) -> bool:
    try:
        ctypes.CDLL(name)
    except OSError:
        return False
    return True
