"""The tab's state: its parts wired together, which view is in front, and how the evidence is displayed."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from hnbapp.audio.files import SUFFIXES
from hnbapp.report.content import LineChart
from hnbapp.speech.classes.class_store import is_class_file
from hnbapp.speech.classes.sample_class import CLIPS, clip_path
from hnbapp.speech.models.presets import PRESETS, Preset
from hnbapp.ui.speakers.state.activity import Lesson
from hnbapp.ui.speakers.state.checks import Checks
from hnbapp.ui.speakers.state.class_files import AUDIO_FILTER, ClassFiles
from hnbapp.ui.speakers.state.correction import Corrections
from hnbapp.ui.speakers.state.cursor import Cursor
from hnbapp.ui.speakers.state.devices import Devices
from hnbapp.ui.speakers.state.display import MOST_ORDER, Display
from hnbapp.ui.speakers.state.editor import ClassEditor
from hnbapp.ui.speakers.state.forgetting import Forgetting
from hnbapp.ui.speakers.state.mystery import Mystery
from hnbapp.ui.speakers.state.saved_runs import SavedRuns
from hnbapp.ui.speakers.state.session import Session
from hnbapp.ui.speakers.state.study import StudyState
from hnbapp.ui.speakers.state.take import Take
from hnbapp.ui.speakers.state.traces import plotted_steps, trace_of, with_ghost
from hnbapp.ui.speakers.state.trainer import Trainer
from hnbapp.ui.speakers.state.verdict_text import VerdictText, mystery_text, verdict_text
from hnbapp.ui.speakers.state.voices import Voices
from hnbapp.ui.state.announced import Announced
from hnbapp.ui.state.events import Event, on_any
from hnbapp.ui.state.histograms import HistogramChart
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.messages import Messages
from hnbapp.ui.state.shared import Dialogs, Heard, Store
from hnbapp.ui.state.traces import Trace
from hnbapp.ui.state.undo import UndoStack

VIEWS = {"evidence": "Evidence", "voices": "Voices", "frame": "One frame", "study": "Study"}
"""Those that have a tab. The others are "enrol", "check" and, in a lesson, "picture"."""
LIVE_VIEWS = ("evidence", "voices", "frame")
SAMPLE_ORDER = tuple(CLIPS)


class SpeakersState:
    display = Announced(Display())
    picture = Announced[LineChart | HistogramChart | None](None)
    """What a lesson shows in the "picture" view."""

    def __init__(self, loop: Loop, store: Store, undo: UndoStack, dialogs: Dialogs) -> None:
        self.changed = Event[()]()
        """Anything has changed, but for the cursor's frame and the sound heard."""
        self.messages = messages = Messages()
        self.editor = ClassEditor(loop, undo, messages)
        self.trainer = Trainer(loop, self.editor, messages)
        self.session = Session(loop, self.editor, self.trainer, messages)
        self.cursor, self.devices = Cursor(loop, store, self.session), Devices(loop, store, messages)
        self.take = Take(loop, self.editor, self.trainer, self.devices, messages)
        self.files = ClassFiles(self.editor, self.take, store, dialogs, messages)
        self.forgetting = Forgetting(loop, self.editor, self.take, store, messages)
        self.mystery = Mystery(loop, self.editor, self.trainer, self.session, self.cursor, messages)
        self.corrections = Corrections(loop, self.editor, self.session, self.cursor, messages)
        self.voices, self.study = Voices(self.session, self.cursor), StudyState(loop, self.trainer, messages)
        self.checks = Checks(loop, self.editor, self.session, messages, lambda: self.view == "check")
        self.saved_runs = SavedRuns(self.editor.jobs, dialogs, messages)
        self.view = "evidence"
        self.presenting = False
        self.dialogs, self._next_sample = dialogs, 0
        self.played_file: Path | None = None
        self.runners = (
            self.editor.jobs,
            self.trainer.jobs,
            self.session.loader,
            self.session.jobs,
            self.mystery.jobs,
            self.study.jobs,
            self.checks.jobs,
            self.corrections.jobs,
        )
        parts = (
            self.editor,
            self.trainer,
            self.session,
            self.cursor,
            self.mystery,
            self.corrections,
            self.voices,
        )
        on_any(self.changed.emit, *(each.changed for each in (*parts, *self.runners, self.study, messages)))
        self.take.feed.changed.connect(self.changed.emit)
        on_any(self.stop_sound, self.devices.scanning, self.files.leaving)
        self.editor.changed.connect(self.checks.jobs.update)
        on_any(self._let_go, self.forgetting.letting_go)
        for feed in (self.session.feed, self.take.feed):
            feed.failed.connect(self._microphone_failed)

    def open(self, paths: Sequence[Path]) -> None:
        """A class opens, several are merged, a folder is imported, and audio is identified or enrolled."""
        classes = [path for path in paths if is_class_file(path)]
        self.messages.clear()
        if len(classes) > 1:
            self.files.merge(classes)
        elif classes:
            self.files.open(classes[0])
        elif paths[0].is_dir():
            self.files.import_folder(paths[0])
        elif self.view == "enrol" and all(path.suffix.lower() in SUFFIXES for path in paths):
            self.files.import_files(self.take.name, paths)
        else:
            self.play(paths[0])

    def show(self, view: str) -> None:
        if view != self.view:
            if self.view == "enrol" and not self.take.unsaved:
                self.messages.clear()
            self.take.stop()
            if view not in LIVE_VIEWS:
                self.stop_sound()
            elif view == "frame" and self.cursor.end and not self.cursor.slowed:
                self.cursor.go_to(max(1, self.cursor.frame))
            self.view = view
            self.checks.jobs.retry()
            self.changed.emit()

    def show_next_view(self, step: int = 1) -> None:
        keys = list(VIEWS)
        self.show(keys[(keys.index(self.view) + step) % len(keys)] if self.view in keys else keys[0])

    @property
    def in_lesson(self) -> bool:
        return isinstance(self.session.activity, Lesson)

    @property
    def covered(self) -> bool:
        return self.session.round is not None and self.session.round.covered

    def set_order(self, order: int) -> None:
        self.display = replace(self.display, order=min(max(order, 1), MOST_ORDER))

    def toggle_breaking(self) -> None:
        self.display = replace(self.display, breaking=not self.display.breaking)

    def change_order(self, by: int) -> None:
        if run := self.session.run:
            order = self.display.order or run.models.preset.features.order
            self.set_order(order + by)

    def set_presenting(self, presenting: bool) -> None:
        self.presenting = presenting
        self.messages.resolve("device", "")
        self.changed.emit()

    def begin_enrolment(self, name: str = "") -> None:
        self.mystery.end()
        if self.editor.path is None or not self.editor.speakers:
            # What another class heard would greet the first volunteer as someone new.
            self.session.discard()
        if self.editor.path is None:
            self.editor.open_own()
        self.take.clear()
        self.take.set_name(name)
        self.show("enrol")
        self.take.began.emit()
        if self.devices.problem:
            self.devices.complain(self.devices.problem)

    def toggle_listening(self) -> None:
        if self.session.feed.source:
            self.session.stop()
        elif self.devices.problem:
            self.devices.complain(self.devices.problem)
        elif self._ready_to_identify():
            self.session.listen(self.devices.open())
            self.played_file = None

    def choose_microphone(self, name: str) -> None:
        self.devices.choose(name)
        if self.session.feed.listening:
            self.session.feed.start(self.devices.open())

    def play(self, path: Path, title: str = "") -> None:
        """A saved run brings back the preset that it was made under."""
        if self._ready_to_identify():
            if saved := self.saved_runs.at(path):
                self.trainer.set_preset(PRESETS.get(saved.preset, self.trainer.preset))
                self.session.set_options(follow=saved.follow)
            self.played_file = path
            self.session.play(path, title or path.name)

    def ask_to_play(self) -> None:
        if paths := self.dialogs.open_files("Audio, or a saved run", AUDIO_FILTER):
            self.play(paths[0])

    def play_sample(self, key: str | None = None) -> None:
        """With no key, each sample in turn."""
        keys = SAMPLE_ORDER
        key = key or keys[self._next_sample]
        self._next_sample = (keys.index(key) + 1) % len(keys)
        if not self.editor.speakers and not self.editor.jobs.busy:
            self.editor.open_sample()
        self.play(clip_path(key), f"the sample “{CLIPS[key]}”")

    def ask_to_save_run(self) -> None:
        if run := self.session.run:
            self.session.stop()
            self.saved_runs.ask_to_save(run.samples.kept(), run.models.preset.key, run.options.follow)

    def ask_for_study_folder(self) -> None:
        if folder := self.dialogs.folder("A folder with a subfolder for each speaker"):
            self.study.run(folder)

    def begin_mystery(self) -> None:
        if self._ready_to_identify():
            self.mystery.begin()

    def name_speaker(self, place: int) -> None:
        """The room's guess in a mystery round; otherwise, a correction of the verdict."""
        (self.mystery.guess if self.session.round else self.corrections.that_was)(place)

    @property
    def can_name_speaker(self) -> bool:
        is_own_run = bool(self.cursor.end) and not self.session.borrowed
        return self.view in LIVE_VIEWS and (self.covered or is_own_run)

    @property
    def verdict_text(self) -> VerdictText:
        if self.session.round:
            return mystery_text(self.session, self.mystery, self.session.round, self.cursor.end)
        return verdict_text(
            self.session, self.cursor.frame, self.corrections.speaker, presenting=self.presenting
        )

    @property
    def aside(self) -> str:
        """What stands beside the headline: that the views are slowed, or else what they show."""
        cursor, session = self.cursor, self.session
        if cursor.slowed and cursor.end and not self.session.round:
            return f"Slowed down: frame {cursor.frame:,} of {cursor.end:,}"
        if ghost := session.ghost:
            return f"Faint curves and marks: {ghost.title}"
        if len(session.names) == 1:
            return "Enrol a second speaker for a contest"
        if 0 < cursor.frame < cursor.end:
            return f"Frame {cursor.frame:,} of {cursor.end:,}"
        return f"From {session.hearing.title}" if session.hearing.title and not session.anonymous else ""

    @property
    def status(self) -> str:
        """For the presenter: whether the app is listening, and the preset."""
        feed = self.session.feed
        doing = "Listening" if feed.listening else "Playing" if feed.source else "Not listening"
        preset = f"  ·  {self.preset_shown.title} preset" * (self.view != "picture")
        return ("Recording" if self.take.recording else doing) + preset

    @property
    def preset_shown(self) -> Preset:
        """That of the results on the screen, which a newly chosen preset replaces only once it is trained."""
        if self.view == "study":
            return self.trainer.preset
        return self.session.run.models.preset if self.session.run else self.trainer.preset

    @property
    def front(self) -> str:
        """The view, or the reason why it has nothing to show."""
        if self.covered and self.view in LIVE_VIEWS:
            return "evidence"
        if self.session.run or self.view not in (*LIVE_VIEWS, "check"):
            return self.view
        if self.editor.jobs.busy or self.trainer.jobs.busy or not (self.editor.path or self.editor.speakers):
            return "waiting"
        return "untrained" if self.editor.speakers else "empty"

    @property
    def weighed(self) -> int:
        """How many frames the bars and curves may show."""
        return 0 if self.covered else self.cursor.frame

    @property
    def has_sound(self) -> bool:
        session = self.session
        return bool(session.feed.source or self.session.round or (session.run and session.run.samples.end))

    @property
    def methods(self) -> list[str]:
        """Those that have bars."""
        if (run := self.session.run) is None:
            return []
        extra = {model.key for model in run.models.preset.models} - {
            model.key for model in PRESETS["paper"].models
        }
        return [method for method in run.methods if not (self.display.hides_extra and method in extra)]

    @property
    def focus(self) -> str:
        """The method whose curves are large, unless they all stand side by side."""
        run, methods = self.session.run, self.methods
        wanted = (self.display.focus, run.models.judge if run else "", *methods)
        return next((method for method in wanted if method in methods), "")

    def focus_on_next_method(self) -> None:
        if methods := self.methods:
            self.display = replace(
                self.display,
                focus=methods[(methods.index(self.focus) + 1) % len(methods)],
                side_by_side=False,
            )

    def traces(self, span: int | None = None) -> list[Trace]:
        """Up to the cursor, with any ghost up to ``span``. With no span: every frame, for exporting."""
        if (run := self.session.run) is None:
            return []
        last = 0 if self.covered else self.cursor.end
        steps = plotted_steps(run, self.weighed) if span else np.arange(min(run.first, last), last + 1)
        raw, training = self.display.raw, self.trainer.jobs.busy or self.session.jobs.busy
        traces = {method: trace_of(run, method, steps, raw=raw, training=training) for method in self.methods}
        if span and (ghost := self.session.ghost):
            return [
                with_ghost(trace, ghost.run, method, raw=raw, span=span) for method, trace in traces.items()
            ]
        return list(traces.values())

    def heard(self) -> Heard | None:
        run, speakers = self.session.run, self.session.hearing.speakers
        if not run or not run.count:
            return None
        enrolment = [voice.rows for voice in run.models.voices]
        return Heard(
            [speaker.name for speaker in speakers],
            enrolment,
            run.features.kept(),
            tuple(self.session.colours),
        )

    def stop_sound(self) -> None:
        self.session.stop()
        self.take.stop()
        self.corrections.stop_playing()
        if self.cursor.moving:
            self.cursor.release()

    def _let_go(self) -> None:
        self.mystery.end()
        self.session.discard()
        self.study.clear()

    def _ready_to_identify(self) -> bool:
        if not self.editor.speakers and not self.editor.jobs.busy:
            self.messages.say("Nobody is in this class yet. Enrol a speaker first.")
            return False
        if not self.take.unsaved:
            self.messages.resolve("", "device", "run")
        self.show(self.view if self.view in LIVE_VIEWS else "evidence")
        return True

    def _microphone_failed(self, problem: str) -> None:
        kept = self.take.has_sound if self.view == "enrol" else self.cursor.end
        self.devices.complain(problem + " What was heard is kept." * bool(kept))
