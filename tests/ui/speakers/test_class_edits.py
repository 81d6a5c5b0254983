"""Any order of edits on two class files, against a plain model of what each file should hold."""

import copy
import os
import shutil
import tempfile
from pathlib import Path
from unittest.mock import patch

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from hnbapp.speech.classes.class_file import ClassFile, encode
from hnbapp.ui.speakers.state.editor import own_class_path
from tests.ui.driver import enrolment
from tests.ui.speakers.bare_tab import BareTab

NAMES, FILES = st.sampled_from(["Ada", "Ben", "Chen"]), st.sampled_from("ab")


def held_in(path):
    """Each take has a length of its own, so lengths stand for recordings."""
    file = ClassFile.open(path)
    return {s.name: {len(file.samples(each)) for each in s.recordings} for s in file.speakers()}


def speech(length):
    return enrolment("carlo")[8000 : 8000 + length]


class ClassEdits(RuleBasedStateMachine):
    @initialize()
    def start(self):
        self.tab = BareTab(opens=False)
        self.tab.state.trainer.jobs.shut_down()  # No edit depends on the models, which are slow to train.
        folder = Path(self.tab.enter_context(tempfile.TemporaryDirectory()))
        self.tab.enter_context(patch.dict(os.environ, HNBAPP_HOME=str(folder / "home")))
        self.state, self.paths = self.tab.state, {key: folder / f"{key}.hnb" for key in "ab"}
        for path in self.paths.values():
            ClassFile.create(path)
        self.model, self.length = {"a": {}, "b": {}}, 24_000
        self.open("a")

    def teardown(self):
        if hasattr(self, "tab"):
            self.tab.close()

    @property
    def here(self):
        return self.model[self.key]

    def changing(self):
        self.past.append(copy.deepcopy(self.here))
        self.future = []

    def arrive(self, key):
        self.tab.loop.settle()
        self.key, self.past, self.future, self.take = key, [], [], None

    def speaker(self, name):
        return next(each for each in self.state.editor.speakers if each.name == name)

    def speak(self, name):
        self.length += 160
        self.tab.say_at_once(speech(self.length))
        self.tab.run("record")
        self.changing()
        self.here.setdefault(name, set()).add(self.length)
        self.take = self.length

    @rule(key=FILES)
    def open(self, key):
        self.state.files.open(self.paths[key])
        self.arrive(key)

    @rule(name=NAMES)
    def enrol(self, name):
        self.state.begin_enrolment(name)
        self.tab.run("record")
        self.speak(name)

    @precondition(lambda self: self.state.take.name)
    @rule()
    def record_again(self):
        """Even when the button is off, as after another class was opened, this must harm nobody."""
        name = next((name for name, takes in self.here.items() if self.take in takes), self.state.take.name)
        if self.take in self.here.get(name, ()):
            self.changing()
            self.here[name].remove(self.take)
        self.state.show("enrol")
        self.state.take.record_again()
        self.tab.loop.settle()
        self.speak(name)
        self.past[-1] = {name: takes for name, takes in self.past[-1].items() if takes}

    @rule(old=NAMES, new=NAMES)
    def rename(self, old, new):
        if old in self.here and new not in self.here:
            self.state.editor.rename(self.speaker(old), new)
            self.changing()
            self.here[new] = self.here.pop(old)

    @rule(name=NAMES, cancel=st.booleans())
    def remove(self, name, cancel):
        if name in self.here:
            self.state.editor.remove("remove speaker", self.speaker(name).recordings)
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

    @rule()
    def save_as(self):
        self.state.files.save_as(self.paths[self.other])
        self.model[self.other] = copy.deepcopy(self.here)
        self.arrive(self.other)

    @rule()
    def move_the_other_class_over_this_one(self):
        path = self.paths[self.key]
        shutil.copy(self.paths[self.other], path.with_suffix(".new")).replace(path)
        self.tab.undo.redo()
        self.tab.loop.settle()
        self.tab.loop.advance(1)
        take, self.model[self.key] = self.take, copy.deepcopy(self.model[self.other])
        self.arrive(self.key)
        self.take = take if self.state.take.saved else None

    @rule(name=NAMES, cancel=st.booleans())
    def merge(self, name, cancel):
        """A hand-in from a speaker who is not in the class. Cancel may come too late, but never by half."""
        if name not in self.here:
            self.length += 160
            path = self.paths["a"].with_name(f"{self.length}.hnb")
            ClassFile.create(path).add(name, "home", encode(speech(self.length)))
            self.state.files.merge([path])
            if cancel:
                self.state.editor.jobs.cancel()
            self.tab.loop.settle()
            if not cancel or name in held_in(self.paths[self.key]):
                self.changing()
                self.here[name] = {self.length}

    @rule(cancel=st.booleans())
    def forget(self, cancel):
        self.state.files.ask_to_forget()
        self.state.messages.accept()
        if cancel:
            self.state.editor.jobs.cancel()
        self.model[self.key] = {}
        self.arrive(self.key)

    @property
    def other(self):
        return "b" if self.key == "a" else "a"

    @invariant()
    def the_files_and_the_list_agree_with_the_model(self):
        self.tab.loop.settle()
        assert {key: held_in(path) for key, path in self.paths.items()} == self.model
        assert {each.name for each in self.state.editor.speakers} == set(self.here)
        assert not own_class_path().exists()
        if not any(self.take in takes for takes in self.here.values()):
            self.take = None


ClassEdits.TestCase.settings = settings(
    max_examples=int(os.environ.get("HNBAPP_EXAMPLES", 25)),
    stateful_step_count=25,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
TestClassEdits = ClassEdits.TestCase
