"""What the window remembers between starts: an INI file whose values are JSON."""

import json
from typing import Any

from PySide6.QtCore import QSettings

from hnbapp.resources import user_folder

FORMAT_VERSION = 1


class Settings:
    def __init__(self) -> None:
        self._store = QSettings(str(user_folder() / "settings.ini"), QSettings.Format.IniFormat)
        if not self._store.contains("format"):
            self.put("format", FORMAT_VERSION)

    def get(self, key: str, default: Any) -> Any:
        """The stored value, or ``default`` where there is none of its type."""
        try:
            value = json.loads(str(self._store.value(key, "")))
        except ValueError:
            return default
        return value if isinstance(value, type(default)) else default

    def put(self, key: str, value: object) -> None:
        self._store.setValue(key, json.dumps(value))

    def flush(self) -> None:
        self._store.sync()
