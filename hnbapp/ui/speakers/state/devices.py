"""The microphones that there are, and the one that is chosen."""

from hnbapp.audio import portaudio
from hnbapp.audio.microphone import Microphone
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.messages import Kind, Messages
from hnbapp.ui.state.shared import Store

_SETTING = "speakers/microphone"


class Devices:
    def __init__(self, loop: Loop, store: Store, messages: Messages) -> None:
        self.scanning = Event[()]()
        """A scan is about to stop every open stream."""
        self.names: list[str] = []
        self.problem = ""
        """Why the app cannot listen, if it cannot."""
        self.in_use = ""
        """The microphone that was last heard, or else the one that is expected."""
        self._store, self._messages, self._jobs = store, messages, Jobs(loop)
        self._jobs.failed.connect(lambda problem: self._found([], problem))

    @property
    def chosen(self) -> str:
        """The default is "", which also stands in for a microphone that is gone."""
        name: str = self._store.get(_SETTING, "")
        return name if name in self.names else ""

    def choose(self, name: str) -> None:
        self._store.put(_SETTING, name)
        # A change that the user asks for needs no message.
        self.in_use = name

    def scan(self) -> None:
        self.scanning.emit()
        self._jobs.submit(
            Job(
                "Looking for microphones",
                lambda progress: [d.name for d in portaudio.scan(progress)],
                self._found,
            )
        )

    def open(self) -> Microphone:
        return Microphone(self.chosen)

    def note_in_use(self, microphone: Microphone) -> None:
        """A voice sounds different through another microphone, so a change is never silent."""
        if microphone.name not in self.names:
            self.names.append(microphone.name)
        if self.in_use and microphone.name != self.in_use:
            self._messages.say(
                f"hnbapp is now listening to {microphone.name}, and no longer to {self.in_use}. "
                "You can choose under Options > Microphone."
            )
        self.in_use = microphone.name

    def complain(self, problem: str, kind: Kind = "warning") -> None:
        self._messages.say(problem, kind, ("Rescan", self.scan), cause="device")

    def _found(self, names: list[str], problem: str = portaudio.NO_MICROPHONE) -> None:
        self.names, self.problem = names, "" if names else problem
        if names and not self.in_use:
            self.in_use = self.chosen or names[0]
        self._messages.resolve("device")
        if self.problem and not self._messages.current.text:
            self.complain(self.problem, "info")
