"""A lecture's three tabs with no Qt, no microphone and a clock turned by hand."""

from contextlib import ExitStack
from pathlib import Path
from unittest.mock import Mock, patch

from hnbapp.ui.datasets.state.tab import DatasetsState
from hnbapp.ui.lectures.state.conductor import Conductor
from hnbapp.ui.lectures.state.lecture import parse_lecture, path_of, read_text
from hnbapp.ui.pairwise.state.tab import PairwiseState
from hnbapp.ui.speakers.state import cursor
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.state.undo import UndoStack
from tests.hand_loop import HandLoop, MemoryStore


class BareStage(ExitStack):
    def __init__(self, *, is_still=False):
        super().__init__()
        self.loop = HandLoop()
        self.speakers = SpeakersState(self.loop, MemoryStore(), UndoStack(), Mock())
        self.speakers.devices.problem = "No microphone."
        self.pairwise = PairwiseState(self.loop, UndoStack(), self.speakers.heard)
        self.datasets = DatasetsState(self.loop, MemoryStore(), UndoStack())
        self.conductor = Conductor(self.loop, self, is_still=is_still)
        self.front = ""
        self.enter_context(patch.object(cursor, "Loudspeaker"))
        self.callback(self.loop.shut_down)

    def state_of(self, tab):
        return getattr(self, tab)

    def bring_to_front(self, tab):
        self.front = tab

    def open(self, source):
        path = path_of(source)
        self.read(read_text(path), path.parent)

    def read(self, text, folder=Path()):
        self.conductor.take_lecture(parse_lecture(text, folder))

    def show(self, place):
        """A scene's place, or its title."""
        if isinstance(place, str):
            place = [slide.words.title for slide in self.conductor.lecture.slides].index(place)
        self.conductor.show(place)
        return self.settle()

    def settle(self):
        self.loop.settle()
        assert self.conductor.is_ready and not self.conductor.problem, self.conductor.problem
        return self.conductor.caption
