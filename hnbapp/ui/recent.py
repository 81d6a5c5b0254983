"""Recently used files, each with the tab that opened it."""

from collections.abc import Collection
from pathlib import Path

from hnbapp.ui.state.shared import Store

_KEY = "recent"
_MOST = 10


def recent_files(settings: Store) -> list[tuple[str, Path]]:
    pairs = (entry for entry in settings.get(_KEY, []) if isinstance(entry, list) and len(entry) == 2)
    return [(str(page), Path(str(path))) for page, path in pairs]


def remember_file(settings: Store, page: str, path: Path) -> None:
    entries = dict.fromkeys([(page, path.absolute()), *recent_files(settings)])
    settings.put(_KEY, [[title, str(each)] for title, each in entries][:_MOST])


def forget_files(settings: Store) -> None:
    settings.put(_KEY, [])


def drop_recent(settings: Store, paths: Collection[Path]) -> None:
    settings.put(_KEY, [[title, str(path)] for title, path in recent_files(settings) if path not in paths])
