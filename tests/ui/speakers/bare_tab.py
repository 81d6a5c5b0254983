"""The Speakers tab's state with no Qt: a clock turned by hand, and a microphone that the test fills."""

from contextlib import ExitStack
from types import SimpleNamespace
from unittest.mock import Mock, patch

import numpy as np

from hnbapp.audio import RATE
from hnbapp.audio.microphone import Microphone
from hnbapp.speech.models.presets import PAPER
from hnbapp.ui.speakers.state import cursor
from hnbapp.ui.speakers.state.commands import command_table
from hnbapp.ui.speakers.state.feed import TICK_SECONDS
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.state.undo import UndoStack
from tests.hand_loop import HandLoop, MemoryStore
from tests.sound_files import clip_path


class BareTab(ExitStack):
    def __init__(self, preset=PAPER, *, opens=True, store=None):
        super().__init__()
        self.loop, self.undo, self.dialogs = HandLoop(), UndoStack(), Mock()
        self.store = MemoryStore() if store is None else store
        self.state = state = SpeakersState(self.loop, self.store, self.undo, self.dialogs)
        self.commands, self._waiting = command_table(state), np.zeros(0, np.float32)
        self.loudspeaker = self.enter_context(patch.object(cursor, "Loudspeaker"))
        self.callback(self.loop.shut_down)
        state.devices.open = self._microphone
        state.trainer.set_preset(preset)
        if opens:
            state.editor.open_sample()
            self.loop.settle()

    def run(self, *keys):
        for key in keys:
            assert self.commands[key].enabled(), key
            self.commands[key].run()
            self.loop.settle()

    def hear(self, key):
        """Weigh a whole sample clip at once."""
        self.state.session.play_file(clip_path(key), key, aloud=False)
        self.loop.settle()

    def say(self, samples):
        """At the pace of real speech. Returns the cursor's frame and the run's count at each tick."""
        seen = []
        for block in np.array_split(samples, round(len(samples) / RATE / TICK_SECONDS)):
            self.say_at_once(block)
            seen.append((self.state.cursor.frame, self.state.cursor.end))
        return np.array(seen)

    def say_at_once(self, samples):
        self._waiting = samples
        self.loop.advance(TICK_SECONDS * 1.0001)

    def enrol(self, name, samples):
        self.state.begin_enrolment(name)
        self.loop.settle()
        self.run("record")
        self.say_at_once(samples)
        self.run("record")

    def forget(self, *, everything=False):
        """Answer Forget everyone's question with its own ticks, or with all of them."""
        forgetting = self.state.forgetting
        forgetting.ask()
        self.loop.settle()
        if forgetting.question and everything:
            forgetting.tick(forgetting.question.holders)
        forgetting.erase_ticked()
        self.loop.settle()

    @property
    def message(self):
        return self.state.messages.current.text

    def _microphone(self):
        def read():
            samples, self._waiting = self._waiting, self._waiting[:0]
            return samples

        level = SimpleNamespace(warning="", decibels=-20)
        microphone = Mock(spec=Microphone, read=read, level=level, finished=False, fallback="", overflows=0)
        microphone.name = "Built-in microphone"
        return microphone
