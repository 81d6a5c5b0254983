"""The microphones that there are, and the one that is chosen."""

from PySide6.QtCore import QObject, Signal

from hnbapp.audio import portaudio
from hnbapp.audio.microphone import Microphone
from hnbapp.ui.settings import Settings
from hnbapp.ui.tasks import Worker

_SETTING = "speakers/microphone"


class Devices(QObject):
    changed = Signal()
    scanning = Signal()
    """A scan is about to stop every open stream."""

    def __init__(self, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self.names: list[str] = []
        self.problem = ""
        """Why the app cannot listen, if it cannot."""
        self.worker = Worker(self)
        self._settings = settings
        self.worker.failed.connect(lambda problem: self._found([], problem))

    @property
    def chosen(self) -> str:
        """The default is "", which also stands in for a microphone that is gone."""
        name: str = self._settings.get(_SETTING, "")
        return name if name in self.names else ""

    def choose(self, name: str) -> None:
        self._settings.put(_SETTING, name)
        self.changed.emit()

    def scan(self) -> None:
        self.scanning.emit()
        self.worker.start(
            "Looking for microphones", lambda _: [d.name for d in portaudio.scan()], self._found
        )

    def open(self) -> Microphone:
        return Microphone(self.chosen)

    def _found(self, names: list[str], problem: str = portaudio.NO_MICROPHONE) -> None:
        self.names, self.problem = names, "" if names else problem
        self.changed.emit()
