"""Which lesson is open, at which step, and what its panel says."""

from functools import partial

from hnbapp.errors import HnbError
from hnbapp.ui.lessons.lesson import Lesson
from hnbapp.ui.lessons.priors_lesson import PRIORS
from hnbapp.ui.lessons.speech_lessons import AGAINST_A_GMM, FRAMES, ONE_AND_MANY, OVERCONFIDENCE
from hnbapp.ui.lessons.stage import Stage
from hnbapp.ui.lessons.voting_lesson import VOTING
from hnbapp.ui.state.commands import Command, Commands
from hnbapp.ui.state.events import Event, on_any
from hnbapp.ui.state.loop import Loop

LESSONS = (FRAMES, ONE_AND_MANY, VOTING, AGAINST_A_GMM, OVERCONFIDENCE, PRIORS)
_POLL_SECONDS = 0.04


class Course:
    def __init__(self, loop: Loop, stage: Stage) -> None:
        self.changed = Event[()]()
        self.stage = stage
        self.lesson: Lesson | None = None
        self.place = 0
        self.text = self.feedback = ""
        self.choices: tuple[str, ...] = ()
        self._predictions: dict[int, int] = {}
        self._is_set_up = False
        self._loop, self._poll = loop, loop.timer(_POLL_SECONDS, self._show_when_settled)
        speakers = stage.speakers
        stage.jobs.failed.connect(self._give_up)
        stage.jobs.cancelled.connect(
            lambda: self._give_up("The measuring was cancelled.") if self.waiting else None
        )
        on_any(self.close, speakers.files.leaving, speakers.forgetting.letting_go)
        on_any(stage.forget, speakers.forgetting.letting_go)
        on_any(self._close_if_replaced, speakers.session.began)
        on_any(self._follow_speakers, speakers.changed, speakers.cursor.moved)

    @property
    def waiting(self) -> bool:
        return self._poll.running

    @property
    def is_last_step(self) -> bool:
        return self.lesson is not None and self.place == len(self.lesson.steps) - 1

    def start(self, lesson: Lesson) -> None:
        self.close()
        self.lesson, self._predictions = lesson, {}
        self._enter(0)

    def close(self) -> None:
        """Go back to the list."""
        self._poll.stop()
        self.lesson, self.feedback, self.choices, self._is_set_up = None, "", (), False
        self.stage.leave()
        self.changed.emit()

    def predict(self, choice: int) -> None:
        self._predictions[self.place] = choice
        self._enter(self.place + 1)

    def go_on(self) -> None:
        if self.lesson and not self.is_last_step:
            self._predictions.pop(self.place, None)
            self._enter(self.place + 1)
        elif self.lesson is LESSONS[-1]:
            self.close()
        else:
            self.start(LESSONS[LESSONS.index(self.lesson) + 1 if self.lesson else 0])

    def go_back(self) -> None:
        if self.place:
            self._enter(self.place - 1)
        else:
            self.close()

    def pick(self, number: int) -> None:
        """A prediction or, in the list, a lesson."""
        if self.lesson:
            self.predict(number)
        else:
            self.start(LESSONS[number])

    def use_own_class(self, own: bool) -> None:
        self.stage.uses_own_class = own
        self.changed.emit()

    def commands(self) -> Commands:
        def can_pick(number: int) -> bool:
            # Outside presenter mode, digits belong to whatever the user is typing in.
            return self.stage.speakers.presenting and number < len(self.choices if self.lesson else LESSONS)

        return {
            **{
                f"pick.{n}": Command(
                    f"Choose {n + 1}",
                    partial(self.pick, n),
                    (str(n + 1),),
                    enabled=partial(can_pick, n),
                    hint="choose",
                )
                for n in range(len(LESSONS))
            },
            "back": Command(
                "Back", self.go_back, ("PgUp", "["), enabled=lambda: self.lesson is not None, hint="back"
            ),
            "next": Command("Next", self.go_on, ("PgDown", "]"), hint="next"),
        }

    def _enter(self, place: int) -> None:
        assert self.lesson
        self._poll.stop()
        self.stage.stop()
        self.place, self._is_set_up = place, False
        self.text, self.feedback, self.choices = "Setting up…", "", ()
        self.lesson.steps[place].set_up(self.stage)
        if self.lesson.needs_jobs:
            self._poll.start()
            self.changed.emit()
        else:
            self._show()

    def _show_when_settled(self) -> None:
        if not self._loop.busy and not self.stage.touch_up():
            self._show()

    def _show(self) -> None:
        assert self.lesson
        self._poll.stop()
        step = self.lesson.steps[self.place]
        try:
            self.text, answer = step.text(self.stage), step.answer(self.stage) if step.answer else None
        except HnbError as error:
            self._give_up(str(error))
            return
        if answer is not None and (said := self._predictions.get(self.place - 1)) is not None:
            options = self.lesson.steps[self.place - 1].choices
            verdict = "That is right." if answer == said else f"The answer is “{options[answer]}”."
            self.feedback = f"You said “{options[said]}”. {verdict}"
        self.choices, self._is_set_up = step.choices, True
        self.changed.emit()

    def _follow_speakers(self) -> None:
        """The user may step through the frames, and the text must go on describing what is drawn."""
        if self.lesson and self._is_set_up and self.stage.speakers.in_lesson:
            before, self.text = self.text, self.lesson.steps[self.place].text(self.stage)
            if self.text != before:
                self.changed.emit()

    def _close_if_replaced(self) -> None:
        if self._is_set_up and self.stage.has_borrowed and not self.stage.speakers.in_lesson:
            self.close()

    def _give_up(self, reason: str) -> None:
        self._poll.stop()
        self.stage.leave()
        self.text, self.choices, self._is_set_up = reason, (), False
        self.changed.emit()
