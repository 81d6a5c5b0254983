"""The theme and the size of text, as the user chose them and as presenting enlarges them."""

from functools import partial

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QGuiApplication

from hnbapp.ui import theme
from hnbapp.ui.settings import Settings
from hnbapp.ui.state.commands import Command, Commands

_THEMES = {"system": "As the system", "light": "Light", "dark": "Dark"}
_TEXT_PERCENTS = (90, 100, 115, 130, 150)
# Presenting, a screen is filled as a window of this size would be, which a back row can read.
_SLIDE = QSize(853, 480)


def presenting_scale(screen: QSize) -> float:
    return max(1.2, min(screen.width() / _SLIDE.width(), screen.height() / _SLIDE.height()))


class Appearance(QObject):
    def __init__(self, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self._settings, self._least_scale = settings, 0.0
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    @property
    def theme_key(self) -> str:
        return str(self._settings.get("theme", "system"))

    @property
    def text_percent(self) -> int:
        stored: int = self._settings.get("text size", 100)
        return stored if stored in _TEXT_PERCENTS else 100

    def present_on(self, screen: QSize | None) -> None:
        """Enlarge everything to suit this screen; None goes back to the chosen size."""
        self._least_scale = presenting_scale(screen) if screen else 0
        self._apply()

    def commands(self) -> Commands:
        def choice(title: str, group: str, setting: str, value: object, chosen: str) -> Command:
            choose = partial(self._choose, setting, value)
            return Command(title, choose, group=group, checked=lambda: getattr(self, chosen) == value)

        sizes = "Text size/"
        return {
            **{f"view.{k}": choice(title, "Theme/", "theme", k, "theme_key") for k, title in _THEMES.items()},
            **{f"view.{n}": choice(f"{n} %", sizes, "text size", n, "text_percent") for n in _TEXT_PERCENTS},
            "view.larger": Command("Larger text", partial(self._step, 1), ("Ctrl++", "Ctrl+="), sizes),
            "view.smaller": Command("Smaller text", partial(self._step, -1), ("Ctrl+-",), sizes),
        }

    def _step(self, by: int) -> None:
        place = _TEXT_PERCENTS.index(self.text_percent) + by
        self._choose("text size", _TEXT_PERCENTS[max(0, min(place, len(_TEXT_PERCENTS) - 1))])

    def _choose(self, setting: str, value: object) -> None:
        self._settings.put(setting, value)
        self._apply()

    def _apply(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = {"light": False, "dark": True}.get(self.theme_key, system_is_dark)
        theme.apply(theme.DARK if dark else theme.LIGHT, max(self.text_percent / 100, self._least_scale))
