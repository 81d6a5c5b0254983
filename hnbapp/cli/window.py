"""hnbapp [FILE]: open the window."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hnbapp.errors import InputError, MachineError
from hnbapp.system_libraries import WINDOW_LIBRARIES, install_advice, load_windows_icu, missing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="a class file, a table, an audio file or a lecture to open",
    )


def run(args: argparse.Namespace) -> None:
    if args.file and not args.file.exists():
        raise InputError(f"{args.file} is neither a file nor a command. See 'hnbapp --help'.")
    if sys.platform == "linux" and "QT_QPA_PLATFORM" not in os.environ:
        # Qt would abort on either of these, with a misleading message.
        if not os.environ.get("DISPLAY") and not os.environ.get("WAYLAND_DISPLAY"):
            raise MachineError(
                "There is no display for the window. The commands in 'hnbapp --help' need none."
            )
        if not os.environ.get("WAYLAND_DISPLAY") and (absent := missing(WINDOW_LIBRARIES)):
            raise MachineError(f"The window needs system libraries. {install_advice(absent)}")
    with loading_qt():
        from hnbapp.ui import app

    app.run(args.file)


@contextmanager
def loading_qt() -> Iterator[None]:
    """Import the window's modules inside this."""
    # The live path's matrices are small; extra threads only spin, and take a core from drawing.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    load_windows_icu()
    try:
        yield
    except ImportError as error:
        raise MachineError(
            f"The window cannot open, because a library did not load ({error}). Install hnbapp again. "
            "If you use Anaconda, whose libraries can clash with Qt's, use Python from python.org instead."
        ) from error
