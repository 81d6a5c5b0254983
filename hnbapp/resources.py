"""Where the shipped samples and the user's own data live."""

import os
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).parent
# A wheel carries these inside the package; a checkout keeps them alongside.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"
DOCS = ASSETS.with_name("docs")


def user_folder() -> Path:
    """The folder for settings, the log and the user's own class; ``HNBAPP_HOME`` moves it."""
    return Path(os.environ.get("HNBAPP_HOME") or user_data_path("hnbapp", appauthor=False))


def real_place(path: Path) -> str:
    """Where the user will find a path. Python from the Microsoft Store keeps the user folder elsewhere."""
    return os.path.realpath(path)


def error_log() -> Path:
    return user_folder() / "errors.log"
