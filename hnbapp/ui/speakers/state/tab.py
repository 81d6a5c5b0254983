"""The tab's state: its parts wired together, which view is in front, and how the evidence is displayed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from hnbapp.audio.files import SUFFIXES
from hnbapp.speech.classes.class_store import is_class_file
from hnbapp.speech.models.presets import DISCOUNTED, PRESETS, Preset
from hnbapp.ui.speakers.state.activity import Live
from hnbapp.ui.speakers.state.checks import Checks
from hnbapp.ui.speakers.state.class_files import AUDIO_FILTER, ClassFiles
from hnbapp.ui.speakers.state.correction import Corrections
from hnbapp.ui.speakers.state.cursor import Cursor
from hnbapp.ui.speakers.state.devices import Devices
from hnbapp.ui.speakers.state.display import MOST_ORDER, Display
from hnbapp.ui.speakers.state.editor import ClassEditor
from hnbapp.ui.speakers.state.forgetting import Forgetting
from hnbapp.ui.speakers.state.ladder import step_of
from hnbapp.ui.speakers.state.mystery import Mystery
from hnbapp.ui.speakers.state.samples import Sample, Samples
from hnbapp.ui.speakers.state.saved_runs import SavedRuns
from hnbapp.ui.speakers.state.session import Session
from hnbapp.ui.speakers.state.shown import Shown
from hnbapp.ui.speakers.state.study import StudyState
from hnbapp.ui.speakers.state.take import Take
from hnbapp.ui.speakers.state.trainer import Trainer
from hnbapp.ui.speakers.state.verdict_text import VerdictText, mystery_text, verdict_text
from hnbapp.ui.speakers.state.voices import Voices
from hnbapp.ui.state.announced import Announced
from hnbapp.ui.state.events import Event, on_any
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.messages import Messages
from hnbapp.ui.state.shared import Dialogs, Heard, Store
from hnbapp.ui.state.undo import UndoStack

VIEWS = {"evidence": "Evidence", "bayes": "Bayes' rule", "frame": "One frame", "voices": "Voices"}
"""Those that have a tab. The others are "study", "enrol" and "check"."""
LIVE_VIEWS = ("evidence", "bayes", "frame", "voices")
STEP = "speakers/step"


class SpeakersState:
    display = Announced(Display())

    def __init__(self, loop: Loop, store: Store, undo: UndoStack, dialogs: Dialogs) -> None:
        self.changed = Event[()]()
        """Anything has changed, but for the cursor's frame and the sound heard."""
        self.view = "evidence"
        self.presenting = False
        self.rows: list[int] = []
        """The speaker in each row of the bars. Those are the rows that the number keys name."""
        self.dialogs = dialogs
        self._store = store
        self.messages = messages = Messages()
        self.editor = ClassEditor(loop, undo, messages)
        self.trainer = Trainer(loop, self.editor, messages, PRESETS.get(store.get(STEP, ""), DISCOUNTED))
        self.session = Session(loop, self.editor, self.trainer, messages)
        self.cursor = Cursor(loop, store, self.session)
        self.shown = Shown(self.session, self.cursor, self.trainer, lambda: self.display)
        self.devices = Devices(loop, store, messages)
        self.take = Take(loop, self.editor, self.trainer, self.devices, messages)
        self.files = ClassFiles(self.editor, self.take, store, dialogs, messages)
        self.forgetting = Forgetting(loop, self.editor, self.take, store, messages)
        self.samples = Samples(self.editor, self.trainer, self.session)
        self.mystery = Mystery(self.editor, self.samples, self.session, self.cursor, messages)
        self.corrections = Corrections(loop, self.editor, self.session, self.cursor, messages)
        self.voices = Voices(self.session, self.cursor)
        self.study = StudyState(loop, self.editor, self.trainer, messages)
        self.checks = Checks(loop, self.editor, self.session, messages, lambda: self.view == "check")
        self.saved_runs = SavedRuns(self.editor.jobs, dialogs, messages)
        self.runners = (
            self.editor.jobs,
            self.trainer.jobs,
            self.session.loader,
            self.session.jobs,
            self.study.jobs,
            self.checks.jobs,
            self.corrections.jobs,
        )
        self._connect_parts()

    def _connect_parts(self) -> None:
        parts = (self.editor, self.trainer, self.session, self.cursor, self.mystery, self.corrections)
        others = (self.voices, self.study, self.messages, self.take.feed)
        on_any(self.changed.emit, *(each.changed for each in (*parts, *self.runners, *others)))
        on_any(self.stop_sound, self.devices.scanning, self.files.leaving)
        self.editor.changed.connect(self.checks.jobs.update)
        self.trainer.changed.connect(self._remember_step)
        self.forgetting.letting_go.connect(self._let_go)
        for feed in (self.session.feed, self.take.feed):
            feed.opened.connect(self.devices.note_in_use)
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
                self.session.drop_held_out()
            elif view == "frame" and self.cursor.end and not self.cursor.slowed:
                self.cursor.go_to(max(1, self.cursor.frame))
            self.view = view
            self.checks.jobs.retry()
            self.changed.emit()

    def show_next_view(self, step: int = 1) -> None:
        keys = list(VIEWS)
        self.show(keys[(keys.index(self.view) + step) % len(keys)] if self.view in keys else keys[0])

    @property
    def is_live(self) -> bool:
        return isinstance(self.session.activity, Live)

    @property
    def weighable_features(self) -> tuple[str, ...]:
        """Those that the chosen model can weigh alone."""
        preset = self.trainer.preset
        return () if preset.calibrated else preset.features.names

    @property
    def only_feature(self) -> str | None:
        feature = self.session.options.feature
        return feature if feature in self.weighable_features else None

    def weigh_only(self, feature: str | None) -> None:
        """None weighs them all. The discount goes back to its default, since one feature needs less."""
        self.session.options = replace(self.session.options, feature=feature, discount=None)

    def for_speaker(self, place: int, act: Callable[[int], object]) -> Callable[[], None]:
        """What a menu's entry does. Training may end while the menu is open, and change everyone's place."""
        listed = self.session.hearing.speakers[place]

        def find_and_act() -> None:
            for new_place, speaker in enumerate(self.session.hearing.speakers):
                if speaker.id == listed.id and speaker.digests & listed.digests:
                    act(new_place)

        return find_and_act

    def select_speaker(self, place: int) -> None:
        self.display = replace(self.display, speaker=place)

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

    def set_anonymous(self, anonymous: bool) -> None:
        self.messages.resolve("", "run")
        self.session.set_anonymous(anonymous)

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

    def choose_microphone(self, name: str) -> None:
        self.devices.choose(name)
        if self.session.feed.listening:
            self.session.feed.start(self.devices.open())

    def play(self, path: Path) -> None:
        """A saved run brings back the step that it was made on."""
        if self._ready_to_identify():
            if saved := self.saved_runs.at(path):
                self.trainer.set_preset(PRESETS.get(saved.preset, self.trainer.preset))
                self.session.options = replace(self.session.options, follow=saved.follow)
            self.session.play_file(path, path.name)

    def ask_to_play(self) -> None:
        if paths := self.dialogs.open_files("Audio, or a saved run", AUDIO_FILTER):
            self.play(paths[0])

    def play_sample(self, sample: Sample | None = None) -> None:
        """With no sample, each in turn."""
        if not self.editor.speakers and not self.editor.jobs.busy:
            self.editor.open_sample()
        if self._ready_to_identify():
            self.samples.play(sample)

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
        if self.session.round:
            self.mystery.guess(place)
        else:
            self.corrections.that_was(place)

    @property
    def can_name_speaker(self) -> bool:
        # Held-out speech is in its speaker's enrolment already.
        is_new_speech = (
            self.is_live and self.cursor.end > 0 and self.session.hearing.source.held_out_from is None
        )
        return self.view in LIVE_VIEWS and (self.shown.covered or is_new_speech)

    @property
    def verdict_text(self) -> VerdictText:
        if self.session.round:
            return mystery_text(self.session, self.session.round, self.mystery.guesses, self.cursor.end)
        return verdict_text(
            self.session, self.cursor.frame, self.corrections.speaker, presenting=self.presenting
        )

    @property
    def status(self) -> str:
        """For the presenter: whether the app is listening, and the model."""
        if self.take.recording:
            return "Recording"
        if self.session.feed.listening:
            doing = "Listening"
        else:
            doing = "Playing" if self.session.feed.source else "Not listening"
        return f"{doing}  ·  {self.model_title}"

    @property
    def model_title(self) -> str:
        title = f"Model: {step_of(self.preset_shown).title}"
        run = self.session.run
        if run and run.options.feature and self.view != "study":
            title += f", {run.options.feature} only"
        return title

    @property
    def preset_shown(self) -> Preset:
        """That of the results on the screen, which a newly chosen preset replaces only once it is trained."""
        if self.view == "study":
            return self.trainer.preset
        return self.session.run.models.preset if self.session.run else self.trainer.preset

    @property
    def front(self) -> str:
        """The view, or the reason why it has nothing to show."""
        run = self.session.run
        if self.shown.covered and self.view in LIVE_VIEWS:
            return "evidence"
        if run and self.view == "bayes" and run.models.preset.calibrated:
            return "no_single_steps"
        if run or self.view not in (*LIVE_VIEWS, "check"):
            return self.view
        if self.editor.jobs.busy or self.trainer.jobs.busy or not (self.editor.path or self.editor.speakers):
            return "waiting"
        return "untrained" if self.editor.speakers else "empty"

    @property
    def has_sound(self) -> bool:
        session = self.session
        return bool(session.feed.source or session.round or (session.run and session.run.samples.end))

    def focus_on(self, method: str) -> None:
        self.display = replace(self.display, focus=method, side_by_side=False)

    def focus_on_next_method(self) -> None:
        if methods := self.shown.methods:
            self.focus_on(methods[(methods.index(self.shown.focus) + 1) % len(methods)])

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

    def _remember_step(self) -> None:
        if self.trainer.preset.key != self._store.get(STEP, DISCOUNTED.key):
            self._store.put(STEP, self.trainer.preset.key)
            # The curves go back to the model that gives the verdict.
            self.display = replace(self.display, focus="")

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
        self.devices.complain(f"{problem} What was heard is kept." if kept else problem)
