"""Recently used files, each with the tab that opened it."""

from pathlib import Path

from hnbapp.ui.settings import Settings

_KEY = "recent"
_MOST = 10


def recent_files(settings: Settings) -> list[tuple[str, Path]]:
    pairs = (entry for entry in settings.get(_KEY, []) if isinstance(entry, list) and len(entry) == 2)
    return [(str(page), Path(str(path))) for page, path in pairs]


def remember_file(settings: Settings, page: str, path: Path) -> None:
    entries = dict.fromkeys([(page, path.absolute()), *recent_files(settings)])
    settings.put(_KEY, [[title, str(each)] for title, each in entries][:_MOST])


def forget_files(settings: Settings) -> None:
    settings.put(_KEY, [])
