"""Any order of edits, saves and failures in two windows, against a plain model of what each file holds."""

import copy
import errno
import os
import shutil
import tempfile
from contextlib import contextmanager, nullcontext
from pathlib import Path
from unittest.mock import patch

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from hnbapp.errors import MachineError
from hnbapp.speech.classes import class_file
from hnbapp.speech.classes.class_file import ClassFile, encode
from hnbapp.ui.speakers.state.editor import own_class_path
from tests.ui.driver import enrolment
from tests.ui.speakers.bare_tab import BareTab

# Long enough not to turn up by chance in sound.
ALL_NAMES = ["Adalberta", "Benedikt", "Chenguang"]
NAMES, FILES = st.sampled_from(ALL_NAMES), st.sampled_from("ab")
RUNS = st.sampled_from(["first.wav", "second.wav"])
FAILS = st.sampled_from([False, False, True])


def held_in(path):
    """Each take has a length of its own, so lengths stand for recordings."""
    file = ClassFile.open(path)
    return {s.name: {len(file.samples(each)) for each in s.recordings} for s in file.speakers()}


def speech(length):
    return enrolment("carlo")[8000 : 8000 + length]


def fingerprints(content):
    """Several, as a class file breaks its sound at the end of each page."""
    return {content[start : start + 24] for start in (20_000, 20_100, 20_200)}


@contextmanager
def full_disk():
    real = class_file.transaction

    def transaction(path, *, write=False):
        if write:
            raise MachineError(f"{path.name} cannot grow, as the disk is full.")
        return real(path)

    no_space = OSError(errno.ENOSPC, "No space left on device")
    with patch.object(class_file, "transaction", transaction), patch("os.fsync", side_effect=no_space):
        yield


class ClassEdits(RuleBasedStateMachine):
    @initialize()
    def start(self):
        self.scratch = tempfile.TemporaryDirectory()
        self.folder, self.hand_ins = Path(self.scratch.name, "app"), Path(self.scratch.name, "hand-ins")
        self.folder.mkdir()
        self.hand_ins.mkdir()
        self.environment = patch.dict(os.environ, HNBAPP_HOME=str(self.folder / "home"))
        self.environment.start()
        self.training = False
        self.tab, self.second = self.window(), self.window()
        self.state, self.paths = self.tab.state, {key: self.folder / f"{key}.hnb" for key in "ab"}
        for path in self.paths.values():
            ClassFile.create(path)
        self.model, self.length, self.sounds, self.key = {"a": {}, "b": {}}, 24_000, set(), None
        self.open("a")

    def window(self):
        """Only a correction needs the models, which are slow to train."""
        tab = BareTab(opens=False)
        jobs = tab.state.trainer.jobs
        wanted = jobs._wanted
        jobs._wanted = lambda: wanted() if self.training else ()
        return tab

    def teardown(self):
        if hasattr(self, "tab"):
            try:
                self.forget(self.tab, everything=True)
            finally:
                self.tab.close()
                self.second.close()
                self.environment.stop()
                self.scratch.cleanup()

    @property
    def here(self):
        return self.model[self.key]

    @property
    def other(self):
        return "b" if self.key == "a" else "a"

    def changing(self):
        self.past.append(copy.deepcopy(self.here))
        self.future = []

    def lose_history(self):
        self.past, self.future = [], []

    def speaker(self, name):
        return next(each for each in self.state.editor.speakers if each.name == name)

    def new_speech(self):
        self.length += 160
        self.sounds |= fingerprints(encode(speech(self.length)))
        return speech(self.length)

    def speak(self, name, fails, replaced=None):
        self.tab.say_at_once(self.new_speech())
        with full_disk() if fails else nullcontext():
            self.tab.run("record")
        if fails:
            assert held_in(self.paths[self.key]) == self.here
            assert self.state.take.at_risk
            self.state.messages.accept()
            self.tab.loop.settle()
        self.changing()
        self.here[name] = self.here.get(name, set()) - {replaced} | {self.length}
        self.take = None if fails else self.length

    @rule(key=FILES)
    def open(self, key):
        self.state.files.open(self.paths[key])
        self.tab.loop.settle()
        if key != self.key:
            self.lose_history()
        self.key, self.take = key, None

    @rule(name=NAMES, fails=FAILS)
    def enrol(self, name, fails):
        self.state.begin_enrolment(name)
        self.tab.run("record")
        self.speak(name, fails)

    @precondition(lambda self: self.state.take.name)
    @rule(fails=FAILS, unplugged=FAILS)
    def record_again(self, fails, unplugged):
        """Even when the button is off, as after another class was opened, this must harm nobody."""
        name = next((name for name, takes in self.here.items() if self.take in takes), self.state.take.name)
        self.state.show("enrol")
        self.state.take.record_again()
        self.tab.loop.settle()
        assert held_in(self.paths[self.key]) == self.here
        if unplugged:
            self.state.take.feed.stop()
            self.state.take.record_again()
        self.speak(name, fails, replaced=self.take)
        if fails:
            self.state.take.clear()

    @rule(name=NAMES, fails=FAILS)
    def correct(self, name, fails):
        if name not in self.here:
            return
        self.state.show("evidence")
        self.training = True
        self.state.trainer.jobs.update()
        self.tab.loop.settle()
        self.training = False
        self.state.session.reset()
        self.state.session.hear(enrolment("carlo")[self.length : self.length + 48_000])
        self.length += 160
        self.state.corrections.that_was(self.state.session.names.index(name))
        self.tab.loop.settle()
        offer = self.state.corrections.offer
        # The turn may be too short, or one that an earlier correction added.
        if offer is None or len(offer.samples) in self.here[name]:
            return
        with full_disk() if fails else nullcontext():
            self.state.messages.accept()
            self.tab.loop.settle()
        self.sounds |= fingerprints(encode(offer.samples))
        if not fails:
            self.changing()
            self.here[name].add(len(offer.samples))

    @rule(old=NAMES, new=NAMES)
    def rename(self, old, new):
        if old in self.here and new not in self.here:
            self.state.editor.rename(self.speaker(old), new)
            self.changing()
            self.here[new] = self.here.pop(old)

    @rule(name=NAMES, cancel=st.booleans())
    def remove(self, name, cancel):
        if name in self.here:
            self.state.editor.remove(self.speaker(name))
            if cancel:
                self.state.editor.jobs.cancel()
            self.changing()
            del self.here[name]

    @rule()
    def undo(self):
        self.tab.undo.undo()
        if self.past:
            self.future.append(self.here)
            self.model[self.key] = self.past.pop()

    @rule()
    def redo(self):
        self.tab.undo.redo()
        if self.future:
            self.past.append(self.here)
            self.model[self.key] = self.future.pop()

    @rule(fails=FAILS)
    def save_as(self, fails):
        with full_disk() if fails else nullcontext():
            self.state.files.save_as(self.paths[self.other])
            self.tab.loop.settle()
        if not fails:
            self.model[self.other] = copy.deepcopy(self.here)
            self.key, self.take = self.other, None

    @rule()
    def move_the_other_class_over_this_one(self):
        path = self.paths[self.key]
        shutil.copy(self.paths[self.other], path.with_suffix(".new")).replace(path)
        self.tab.undo.redo()
        self.tab.loop.settle()
        self.tab.loop.advance(1)
        self.tab.loop.settle()
        self.model[self.key] = copy.deepcopy(self.model[self.other])
        self.lose_history()
        self.take = self.take if self.state.take.saved else None

    @rule(name=NAMES, cancel=st.booleans())
    def merge(self, name, cancel):
        """A hand-in from a speaker who is not in the class. Cancel may come too late, but never by half."""
        if name not in self.here:
            pcm = encode(self.new_speech())
            path = self.hand_ins / f"{self.length}.hnb"
            ClassFile.create(path).add(name, "home", pcm)
            self.state.files.merge([path])
            if cancel:
                self.state.editor.jobs.cancel()
            self.tab.loop.settle()
            if not cancel or name in held_in(self.paths[self.key]):
                self.changing()
                self.here[name] = {self.length}

    @rule(
        name=RUNS, in_second=st.booleans(), fails=FAILS, then=st.sampled_from(["", "rename", "tag", "move"])
    )
    def save_a_run(self, name, in_second, fails, then):
        tab, path = self.second if in_second else self.tab, self.folder / name
        earlier = path.read_bytes() if path.exists() else None
        tab.dialogs.save_file.return_value = path
        with full_disk() if fails else nullcontext():
            tab.state.saved_runs.ask_to_save(self.new_speech(), "paper", follow=False)
            tab.loop.settle()
        if fails:
            assert (path.read_bytes() if path.exists() else None) == earlier
            return
        self.sounds |= fingerprints(path.read_bytes())
        if then == "rename":
            path.rename(self.folder / f"renamed {self.length}.wav")
        elif then == "tag":
            path.write_bytes(path.read_bytes() + b"id3 \0\0\0\0")
        elif then == "move":
            path.rename(self.hand_ins / f"{self.length}.wav")

    @rule(key=FILES, name=NAMES)
    def enrol_in_the_second_window(self, key, name):
        self.second.state.files.open(self.paths[key])
        self.second.loop.settle()
        self.second.enrol(name, self.new_speech())
        self.model[key].setdefault(name, set()).add(self.length)
        self.tab.loop.advance(1)
        if key == self.key:
            self.lose_history()

    @rule(in_second=st.booleans(), everything=st.booleans(), fails=FAILS, cancel=st.booleans())
    def forget_everyone(self, in_second, everything, fails, cancel):
        self.forget(self.second if in_second else self.tab, everything=everything, fails=fails, cancel=cancel)

    def forget(self, tab, *, everything, fails=False, cancel=False):
        forgetting = tab.state.forgetting
        for window in (self.tab, self.second):
            window.state.session.hear(speech(1600))
        with full_disk() if fails else nullcontext():
            forgetting.ask()
            tab.loop.settle()
            if forgetting.question and everything:
                forgetting.tick(forgetting.question.holders)
            ticked = {holder.path for holder in forgetting.ticked}
            forgetting.erase_ticked()
            if cancel:
                tab.state.editor.jobs.cancel()
            tab.loop.settle()
        admitted = [line for line in tab.message.splitlines() if not line.startswith("Erased")]
        self.nothing_is_left_but(" ".join(admitted))
        if everything and not fails:
            self.nothing_is_left_but("")
        for window in (self.tab, self.second):
            window.loop.advance(1)
            window.loop.settle()
            window.loop.advance(1)
            window.loop.settle()
            assert fails or not window.state.session.hearing.audio.end
        for key, path in self.paths.items():
            if path in ticked and not fails:
                self.model[key] = {}
        if fails:
            assert "another window" not in tab.message
        is_told = tab is self.tab or not fails
        if (is_told and not self.here) or (tab is self.tab and self.paths[self.key] in ticked):
            self.lose_history()
            self.take = None

    def nothing_is_left_but(self, admitted):
        wanted = self.sounds | {name.encode() for name in ALL_NAMES}
        for path in self.folder.rglob("*"):
            if path.is_file() and path.name not in admitted:
                content = path.read_bytes()
                assert not any(each in content for each in wanted), path
        assert not any(name in str([self.tab.store, self.second.store]) for name in ALL_NAMES)

    @invariant()
    def the_files_and_the_list_agree_with_the_model(self):
        self.tab.loop.settle()
        assert {key: held_in(path) for key, path in self.paths.items()} == self.model
        assert {each.name for each in self.state.editor.speakers} == set(self.here)
        assert not own_class_path().exists()
        if not any(self.take in takes for takes in self.here.values()):
            self.take = None


ClassEdits.TestCase.settings = settings(
    max_examples=int(os.environ.get("HNBAPP_EXAMPLES", 12)),
    stateful_step_count=25,
    deadline=None,
    derandomize=True,
    phases=[Phase.generate],  # Shrinking a failure takes many minutes.
    database=None,
    suppress_health_check=list(HealthCheck),
)
TestClassEdits = ClassEdits.TestCase
