"""A lesson's handle on the real tabs. Whatever it borrows of the Speakers tab, it gives back."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from hnbapp.report.content import LineChart
from hnbapp.speech.classes.sample_class import SampleClass
from hnbapp.speech.models.presets import PAPER, TUNED, Preset
from hnbapp.speech.study.lesson_figures import ClassTrial
from hnbapp.ui.speakers.state.activity import Lesson
from hnbapp.ui.speakers.state.display import Display
from hnbapp.ui.speakers.state.hearing import Hearing
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.speakers.state.voices import MapChoices
from hnbapp.ui.state.histograms import HistogramChart
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.state.loop import Loop

if TYPE_CHECKING:
    from hnbapp.ui.datasets.state.tab import DatasetsState
    from hnbapp.ui.pairwise.state.tab import PairwiseState

SIZES = {PAPER: (1, 2, 5, 10, 20, 50, 100), TUNED: (20,)}


class Stage:
    def __init__(self, loop: Loop, speakers: SpeakersState, show_tab: Callable[[str], object]) -> None:
        """``show_tab`` brings the tab of that title to the front, and returns its state."""
        self.speakers, self.jobs = speakers, Jobs(loop)
        self.uses_own_class = False
        self._show_tab = show_tab
        self._trials: dict[Preset, ClassTrial] = {}
        self._tried: tuple[object, ...] = ()
        self._last_touch: Callable[[], object] | None = None
        self._give_back: Callable[[], None] | None = None

    def datasets(self) -> "DatasetsState":
        return cast("DatasetsState", self._show_tab("Datasets"))

    def pairwise(self) -> "PairwiseState":
        return cast("PairwiseState", self._show_tab("Pairwise"))

    @property
    def has_borrowed(self) -> bool:
        return self._give_back is not None

    def when_settled(self, last_touch: Callable[[], object]) -> None:
        """Do this once the tabs' jobs have ended. It may start more, and may ask again."""
        self._last_touch = last_touch

    def touch_up(self) -> bool:
        """Returns whether there was anything to do."""
        last_touch, self._last_touch = self._last_touch, None
        if last_touch:
            last_touch()
        return last_touch is not None

    def trial(self, preset: Preset = PAPER) -> ClassTrial:
        """It is there once ``prepare`` has called back."""
        return self._trials[preset]

    def prepare(self, then: Callable[[], object], *more: Preset) -> None:
        """Measure the class under the Paper preset and any others, and show its example run."""
        self._show_tab("Speakers")
        self._borrow()
        editor = self.speakers.editor
        roster = editor.roster if self.uses_own_class else SampleClass()
        if (tried := (editor.path, editor.speakers) if self.uses_own_class else ()) != self._tried:
            self._trials, self._tried = {}, tried
        for preset in {PAPER, *more} - self._trials.keys():
            work = partial(ClassTrial.of, roster, preset, SIZES[preset])
            self.jobs.submit(Job("Measuring the class", work, partial(self._trials.__setitem__, preset)))

        def show() -> None:
            session = self.speakers.session
            session.activity.hearing = Hearing(run=self.trial().example, speakers=self.trial().speakers)
            session.take_up(session.activity)
            then()

        self.when_settled(show)

    def show_run(self, view: str, frame: int, choices: MapChoices | None = None, **display: Any) -> None:
        state = self.speakers
        state.display = replace(Display(), **display)
        state.voices.choose(**vars(choices or MapChoices()))
        state.show(view)
        state.cursor.go_to(frame)

    def show_picture(self, picture: LineChart | HistogramChart) -> None:
        self.speakers.picture = picture
        self.speakers.show("picture")

    def stop(self) -> None:
        while self.jobs.busy:
            self.jobs.cancel()
        self._last_touch = None

    def leave(self) -> None:
        self.stop()
        give_back, self._give_back = self._give_back, None
        if give_back:
            give_back()

    def forget(self) -> None:
        self._trials = {}

    def _borrow(self) -> None:
        state = self.speakers
        if self._give_back:
            return
        state.mystery.end()
        state.stop_sound()
        view, display, choices = state.view, state.display, state.voices.choices

        def give_back() -> None:
            state.picture = None
            if isinstance(state.session.activity, Lesson):
                state.session.take_up(state.session.activity.put_aside)
            state.voices.choose(**vars(choices))
            state.display = display
            state.show("evidence" if view == "enrol" else view)

        self._give_back = give_back
        state.session.take_up(Lesson(put_aside=state.session.activity))
        state.messages.resolve("", "device", "run")
