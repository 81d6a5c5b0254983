"""The side panel that lists the lessons and walks through one."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from hnbapp.errors import HnbError
from hnbapp.ui import theme
from hnbapp.ui.lessons.lesson import Lesson
from hnbapp.ui.lessons.priors_lesson import PRIORS
from hnbapp.ui.lessons.speech_lessons import AGAINST_A_GMM, ONE_AND_MANY, OVERCONFIDENCE
from hnbapp.ui.lessons.stage import Stage
from hnbapp.ui.lessons.voting_lesson import VOTING
from hnbapp.ui.widgets.basics import button, card, column, label, panel, row, scrolled

LESSONS = (ONE_AND_MANY, VOTING, AGAINST_A_GMM, OVERCONFIDENCE, PRIORS)
_WIDTH = 300
_MOST_CHOICES = 3
_POLL_MS = 40


class LessonPanel(QWidget):
    close_requested = Signal()

    def __init__(self, stage: Stage) -> None:
        super().__init__()
        self.stage = stage
        self.lesson: Lesson | None = None
        self.place = 0
        self._predicted = 0
        self.starters = [button("Start", partial(self.start, lesson)) for lesson in LESSONS]
        entries = []
        for number, (lesson, starter) in enumerate(zip(LESSONS, self.starters, strict=True), 1):
            starter.setAccessibleName(f"Start: {lesson.title}")
            question = label(lesson.question, "muted", wrap=True)
            entries.append(
                column(
                    label(f"{number}. {lesson.title}", "heading", wrap=True),
                    row((question, 1), starter),
                    gap=2,
                )
            )
        introduction = label(
            "Each sets up the tabs and asks you to predict. None needs a microphone.", "muted", wrap=True
        )
        self.title, self.position = label(role="heading", wrap=True), label(role="muted")
        self.feedback, self.text = label(role="heading", wrap=True), label(wrap=True)
        self.text.setFont(theme.font(1.08))
        self.choices = [button("", partial(self._predict, index)) for index in range(_MOST_CHOICES)]
        self.onward = button("Next lesson", self._next_lesson, "primary")
        self.back = button("All lessons", self.show_list)
        body = scrolled(panel(column(self.feedback, self.text, *self.choices, None)))
        self._stack = QStackedWidget()
        self._stack.addWidget(scrolled(panel(column(introduction, *entries, None, gap=18))))
        self._stack.addWidget(
            panel(column(self.title, self.position, (body, 1), row(self.back, None, self.onward)))
        )
        close = button("✕", self.close_requested.emit, "quiet", tip="Close the lessons")
        close.setAccessibleName("Close the lessons")
        layout = column(card(row(label("Lessons", "title"), None, close), (self._stack, 1)))
        layout.setContentsMargins(0, theme.GAP, theme.GAP, theme.GAP)
        self.setLayout(layout)
        self.setFixedWidth(_WIDTH)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._show_when_settled)

    @property
    def waiting(self) -> bool:
        return self._poll.isActive()

    def start(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.title.setText(lesson.title)
        self._stack.setCurrentIndex(1)
        self._enter(0)

    def show_list(self) -> None:
        self._poll.stop()
        self.lesson = None
        self._stack.setCurrentIndex(0)
        self.stage.leave()

    def _enter(self, place: int) -> None:
        if self.lesson is None:
            return
        self.place = place
        self.position.setText(f"Step {place + 1} of {len(self.lesson.steps)}")
        self.text.setText("Setting up…")
        # Otherwise the focus would wander to another button as these are hidden.
        self.setFocus(Qt.FocusReason.OtherFocusReason)
        for widget in (self.feedback, self.onward, *self.choices):
            widget.hide()
        self.lesson.steps[place].set_up(self.stage)
        self._poll.start()

    def _show_when_settled(self) -> None:
        if self.lesson is None or not self.stage.settled():
            return
        self._poll.stop()
        step = self.lesson.steps[self.place]
        try:
            self.text.setText(step.text(self.stage).replace(" %", "\N{NO-BREAK SPACE}%"))
            answer = step.answer(self.stage) if step.answer else None
        except HnbError as error:
            self.text.setText(str(error))
            return
        if answer is not None:
            said = self.lesson.steps[self.place - 1].choices[self._predicted]
            self.feedback.setText(
                f"You said “{said}”. " + ("Right." if answer == self._predicted else "Not so.")
            )
            self.feedback.show()
        for choice, text in zip(self.choices, step.choices, strict=False):
            choice.setText(text)
            choice.show()
        self.onward.setVisible(not step.choices and self.lesson is not LESSONS[-1])

    def _predict(self, choice: int) -> None:
        self._predicted = choice
        self._enter(self.place + 1)

    def _next_lesson(self) -> None:
        if self.lesson:
            self.start(LESSONS[(LESSONS.index(self.lesson) + 1) % len(LESSONS)])
