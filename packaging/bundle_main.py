"""Where the bundle starts."""

import ctypes.util
import sys

from hnbapp.cli import main


def offer_own_portaudio() -> None:
    """sounddevice asks only the system's list of libraries, where the bundle's copy is not."""
    find = ctypes.util.find_library
    ctypes.util.find_library = lambda name: "libportaudio.so.2" if name == "portaudio" else find(name)


if __name__ == "__main__":
    if sys.platform == "linux":
        offer_own_portaudio()
    if sys.argv[1:] == ["--self-check"]:
        from self_check import check

        sys.exit(check())
    sys.exit(main())
