"""The side panel that lists the lessons and walks through one."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QStackedWidget

from hnbapp.ui import theme
from hnbapp.ui.actions import Actions
from hnbapp.ui.lessons.course import LESSONS, Course
from hnbapp.ui.widgets.basics import button, card, check_box, column, label, panel, row, scrolled
from hnbapp.ui.widgets.job_bar import JobBar
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.wording import menu_text

_WIDTH = 300
_MOST_CHOICES = 3


class LessonPanel(Observer):
    close_requested = Signal()

    def __init__(self, course: Course) -> None:
        speakers = course.stage.speakers
        super().__init__(course.changed, speakers.changed)
        self.course, self.commands = course, Actions(self)
        self.commands.declare(course.commands(), course.changed, speakers.changed)
        self.starters = [
            _option(f"{n})  {each.title}", partial(course.start, each)) for n, each in enumerate(LESSONS, 1)
        ]
        self._questions = [label(lesson.question, "muted", wrap=True) for lesson in LESSONS]
        entries = [column(*pair, gap=2) for pair in zip(self.starters, self._questions, strict=True)]
        self.own_class = check_box(
            "Use the open class", course.use_own_class, tip="In place of the sample voices"
        )
        self._introduction = label(
            "Each lesson asks you to predict, and then shows you. None needs a microphone.", wrap=True
        )
        self.title, self.position = label(role="heading", wrap=True), label(role="muted")
        self.feedback, self.text = label(wrap=True), label(wrap=True)
        theme.set_font(self.text, 1.1)
        theme.set_font(self.feedback, 1, bold=True)
        self.choices = [_option("", partial(course.predict, index)) for index in range(_MOST_CHOICES)]
        self.back, self.onward = self.commands.button("back"), self.commands.button("next")
        self._stack = QStackedWidget()
        self._stack.addWidget(
            scrolled(panel(column(self._introduction, *entries, self.own_class, None, gap=10)))
        )
        body = scrolled(panel(column(self.feedback, self.text, None)))
        self._stack.addWidget(
            panel(
                column(
                    (body, 1),
                    *self.choices,
                    JobBar(course.stage.jobs),
                    row(self.back, None, self.position, None, self.onward),
                    gap=5,
                )
            )
        )
        self._all = button("All", course.close, "quiet", tip="Go back to the list of lessons")
        self._close = button("✕", self.close_requested.emit, "quiet", tip="Close the lessons")
        self._close.setAccessibleName("Close the lessons")
        layout = column(card(row((self.title, 1), self._all, self._close, gap=0), (self._stack, 1)))
        layout.setContentsMargins(0, 4, theme.GAP, theme.GAP)
        self.setLayout(layout)

    def refresh(self) -> None:
        course, lesson, speakers = self.course, self.course.lesson, self.course.stage.speakers
        self.setFixedWidth(theme.pixels(_WIDTH))
        self._stack.setCurrentIndex(lesson is not None)
        self.title.setText(lesson.title if lesson else "Lessons")
        self._all.setVisible(lesson is not None and not speakers.presenting)
        for widget in (*self._questions, self._introduction, self._close):
            widget.setVisible(not speakers.presenting)
        self.own_class.setVisible(speakers.editor.path is not None)
        self.own_class.setChecked(course.stage.uses_own_class)
        if lesson is None:
            return
        self.position.setText(f"{course.place + 1} of {len(lesson.steps)}")
        self.text.setText(course.text.replace(" %", "\N{NO-BREAK SPACE}%"))
        self.feedback.setText(course.feedback)
        self.feedback.setVisible(bool(course.feedback))
        for number, (choice, text) in enumerate(zip(self.choices, course.choices, strict=False), 1):
            choice.setText(menu_text(f"{number})  " * speakers.presenting + text))
        for place, choice in enumerate(self.choices):
            choice.setVisible(place < len(course.choices))
        last = "Finish" if lesson is LESSONS[-1] else "Next lesson"
        self.onward.setText(last if course.is_last_step else "Skip" if course.choices else "Next")


def _option(text: str, on_click: partial[None]) -> QPushButton:
    return button(text, on_click, "option")
