"""Giving a lecture: which scene is showing, when it is ready, what its caption says, and the room's score."""

from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from hnbapp.arrays import Floats
from hnbapp.errors import HnbError
from hnbapp.ui.lectures.state.captions import NOT_SHOWN, filled, right_choice
from hnbapp.ui.lectures.state.lecture import Lecture, Slide
from hnbapp.ui.lectures.state.tabs import TABS
from hnbapp.ui.speakers.state.scene import speech_just_heard
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.scenes import Occasion, Volunteers, Waits


class Tabs(Protocol):
    """The lecture's own tabs. The user's are put aside while it is given, and so come back untouched."""

    def state_of(self, tab: str) -> Any: ...

    def bring_to_front(self, tab: str) -> object: ...


@dataclass(frozen=True)
class Caption:
    """All the words that the room sees. The lecturer's notes are not among them."""

    title: str = ""
    text: str = ""
    question: str = ""
    choices: tuple[str, ...] = ()
    reveal: str = ""
    """The answer to the question of the scene before."""


@dataclass
class Day:
    """What happened while a lecture was given. It lives in memory only."""

    choices: dict[int, tuple[str, ...]] = field(default_factory=dict)
    """By the scene's place, its choices as they were shown."""
    predictions: dict[int, int] = field(default_factory=dict)
    was_right: dict[int, bool] = field(default_factory=dict)
    runs: dict[int, tuple[Any, Floats]] = field(default_factory=dict)
    """For a scene in which someone spoke: the scene as it was left, and the speech."""


class Conductor:
    def __init__(self, loop: Loop, tabs: Tabs, *, is_still: bool = False) -> None:
        self.changed = Event[()]()
        self.ready = Event[()]()
        """The scene has been set up, and its jobs have ended."""
        self.lecture = Lecture("", ())
        self.place: int | None = None
        self.day = Day()
        self.volunteers = Volunteers()
        self.hides_volunteers = False
        """Whether letters stand for their names. The sample voices keep their nicknames."""
        self.problem = ""
        """Why the scene could not be set up."""
        self._loop = loop
        self._tabs = tabs
        self._is_still = is_still
        self._setting_up: Waits | None = None
        self._answer = ""
        self._speakers: SpeakersState = tabs.state_of("speakers")
        self._speakers.editor.changed.connect(self._follow_class)
        self._speakers.forgetting.letting_go.connect(self.forget_day)
        loop.jobs_changed.connect(lambda: loop.post(self._go_on_setting_up))

    @property
    def slide(self) -> Slide | None:
        return None if self.place is None else self.lecture.slides[self.place]

    @property
    def is_ready(self) -> bool:
        return self._setting_up is None

    @property
    def caption(self) -> Caption:
        if self.slide is None:
            return Caption()
        words = self.slide.words
        choices = tuple(map(self.fill, words.choices))
        return Caption(
            self.fill(words.title), self.fill(words.text), self.fill(words.question), choices, self._answer
        )

    @property
    def score(self) -> str:
        results = self.day.was_right.values()
        return f"The room has {sum(results)} of {len(results)} right" if results else ""

    def fill(self, text: str) -> str:
        """With the present scene's measures, as its tab shows them now."""
        if self.slide is None:
            return text
        measures = TABS[self.slide.words.tab].measures
        state = self._tabs.state_of(self.slide.words.tab)
        return filled(
            text, lambda name: measures[name].read(state) if self.is_ready and name in measures else None
        )

    def take_lecture(self, lecture: Lecture) -> None:
        """An edit of the words keeps the day's answers and runs. Any other change drops them."""
        if [slide.scene for slide in lecture.slides] != [slide.scene for slide in self.lecture.slides]:
            self.stop()
            self.day = Day()
        self.lecture = lecture
        self.changed.emit()

    def show(self, place: int) -> None:
        self._note_what_happened()
        self.place = place
        self.problem = self._answer = ""
        self._setting_up = self._set_up(place)
        self.changed.emit()
        self._go_on_setting_up()

    def go_on(self) -> None:
        if self.place is None or self.slide is None:
            return
        tab = self.slide.words.tab
        if self.is_ready and TABS[tab].step_on(self._tabs.state_of(tab)):
            return
        if self.place + 1 < len(self.lecture.slides):
            self.show(self.place + 1)

    def go_back(self) -> None:
        if self.place:
            self.show(self.place - 1)

    def predict(self, choice: int) -> None:
        """Take the room's answer, and go on to the scene that reveals the right one."""
        if self.place is not None:
            self.day.predictions[self.place] = choice
            self.go_on()

    def stop(self) -> None:
        self._note_what_happened()
        self.place = self._setting_up = None
        self._speakers.stop_sound()
        self.changed.emit()

    def forget_day(self) -> None:
        self.day = Day()
        self._answer = ""
        self.changed.emit()

    def _set_up(self, place: int) -> Waits:
        slide = self.lecture.slides[place]
        tab = TABS[slide.words.tab]
        scene = slide.scene
        occasion = Occasion(self.volunteers, self._is_still)
        if self._is_still and place in self.day.runs:
            scene, heard = self.day.runs[place]
            occasion = replace(occasion, heard=heard)
        if voices := tab.speakers_needed(scene):
            yield from TABS["speakers"].take(self._speakers, voices, occasion)
        self._tabs.bring_to_front(slide.words.tab)
        state = self._tabs.state_of(slide.words.tab)
        yield from tab.take(state, scene, occasion)
        if self.hides_volunteers:
            uses_voices = slide.words.tab == "speakers" or voices is not None
            state.set_anonymous(uses_voices and self._speakers.editor.path is not None)
        yield

    def _go_on_setting_up(self) -> None:
        while self._setting_up and not self._loop.busy:
            try:
                next(self._setting_up)
                continue
            except StopIteration:
                pass
            except HnbError as error:
                self.problem = str(error)
            self._setting_up = None
            self._answer = self._reveal()
            self.changed.emit()
            self.ready.emit()

    def _reveal(self) -> str:
        """The answer is read once, so that it stays whatever is then done in the scene."""
        if not self.place or (answer := self.lecture.slides[self.place - 1].words.answer) is None:
            return ""
        asked = self.place - 1
        choices = self.day.choices.get(asked) or tuple(
            map(self.fill, self.lecture.slides[asked].words.choices)
        )
        if isinstance(answer, int):
            right: int | None = answer - 1
        else:
            answer = self.fill(answer)
            if NOT_SHOWN in answer:
                return ""
            right = right_choice(choices, answer)
        sentence = f"The answer is “{answer if right is None else choices[right]}”."
        if (said := self.day.predictions.get(asked)) is None or said >= len(choices):
            return sentence
        self.day.was_right[asked] = said == right
        if said == right:
            return f"The room said “{choices[said]}”, which is right."
        return f"The room said “{choices[said]}”. {sentence}"

    def _note_what_happened(self) -> None:
        if self.place is None or self.slide is None or not self.is_ready:
            return
        self.day.choices[self.place] = self.caption.choices
        if self.slide.words.tab == "speakers" and (speech := speech_just_heard(self._speakers)) is not None:
            self.day.runs[self.place] = TABS["speakers"].give(self._speakers), speech

    def _follow_class(self) -> None:
        editor = self._speakers.editor
        if editor.path:
            self.volunteers.path = editor.path
            self.volunteers.count = len(editor.speakers)
