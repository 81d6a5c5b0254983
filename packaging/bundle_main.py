"""Where the bundle starts."""

import ctypes.util
import io
import os
import sys

from hnbapp.cli import main

_ERROR_ICON = 0x10


def offer_own_portaudio() -> None:
    """sounddevice asks only the system's list of libraries, where the bundle's copy is not."""
    find = ctypes.util.find_library
    ctypes.util.find_library = lambda name: "libportaudio.so.2" if name == "portaudio" else find(name)


def restore_library_path() -> None:
    """The bundle's libraries would break a program that it starts, such as the browser for a link.

    This process read the path when it started, and so keeps finding them.
    """
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.get("LD_LIBRARY_PATH_ORIG"):
        os.environ["LD_LIBRARY_PATH"] = original


def main_without_console() -> int:
    """hnbapp-window.exe has nowhere to print, so a failure to start goes into a message box."""
    sys.stdout = sys.stderr = said = io.StringIO()
    if (status := main()) and sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, said.getvalue(), "hnbapp", _ERROR_ICON)
    return status


if __name__ == "__main__":
    if sys.platform == "linux":
        offer_own_portaudio()
        restore_library_path()
    if sys.argv[1:] == ["--self-check"]:
        from self_check import check

        sys.exit(check())
    sys.exit(main() if sys.stderr else main_without_console())
