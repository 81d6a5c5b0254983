"""Where the bundle starts."""

import ctypes.util
import io
import sys

from hnbapp.cli import main

_ERROR_ICON = 0x10


def offer_own_portaudio() -> None:
    """sounddevice asks only the system's list of libraries, where the bundle's copy is not."""
    find = ctypes.util.find_library
    ctypes.util.find_library = lambda name: "libportaudio.so.2" if name == "portaudio" else find(name)


def main_without_console() -> int:
    """hnbapp-window.exe has nowhere to print, so a failure to start goes into a message box."""
    sys.stdout = sys.stderr = said = io.StringIO()
    if (status := main()) and sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, said.getvalue(), "hnbapp", _ERROR_ICON)
    return status


if __name__ == "__main__":
    if sys.platform == "linux":
        offer_own_portaudio()
    if sys.argv[1:] == ["--self-check"]:
        from self_check import check

        sys.exit(check())
    sys.exit(main() if sys.stderr else main_without_console())
