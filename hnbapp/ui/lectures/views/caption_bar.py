"""A scene's title, caption and question."""

from functools import partial

from PySide6.QtCore import QTimer

from hnbapp.ui import theme
from hnbapp.ui.lectures.state.conductor import Conductor
from hnbapp.ui.lectures.state.lecture import MOST_CHOICES
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.widgets.basics import ElidedLabel, button, column, label, panel, row
from hnbapp.ui.widgets.job_bar import JobBar
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.wording import menu_text

# Figures that change faster than this cannot be read.
_REFRESH_MS = 200


class CaptionBar(Observer):
    def __init__(self, conductor: Conductor, speakers: SpeakersState, *, is_still: bool) -> None:
        super().__init__(conductor.changed)
        self._conductor = conductor
        self._speakers = speakers
        self._is_still = is_still
        self.title = ElidedLabel()
        self.position = label(role="muted")
        self.reveal = label(role="reveal", wrap=True)
        self.text = label(wrap=True)
        self.question = label(wrap=True)
        self.problem = label(role="caution", wrap=True)
        theme.set_font(self.title, 1.3, bold=True)
        theme.set_font(self.text, 1.05)
        theme.set_font(self.reveal, 1.05, bold=True)
        theme.set_font(self.question, 1.05, bold=True)
        self.choices = [
            button("", partial(conductor.predict, place), "option") for place in range(MOST_CHOICES)
        ]
        self._asking = panel(row((self.question, 1), *self.choices, gap=6))
        self.controls = panel(row(gap=4))
        """Whoever gives the lecture puts buttons here."""
        heading = row((self.title, 3), (JobBar(*speakers.runners), 2), self.position, self.controls)
        layout = column(heading, self.reveal, self.text, self._asking, self.problem, gap=2)
        layout.setContentsMargins(theme.MARGIN + theme.GAP, 6, theme.MARGIN + theme.GAP, 2)
        self.setLayout(layout)
        self._soon = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._soon.timeout.connect(self.refresh_if_shown)
        speakers.changed.connect(self.refresh_soon)
        speakers.cursor.moved.connect(self.refresh_soon)

    def refresh_soon(self) -> None:
        if self.isVisible() and not self._soon.isActive():
            self._soon.start()

    def refresh(self) -> None:
        conductor = self._conductor
        caption = conductor.caption
        self.title.setText(caption.title)
        self.position.setText("  ·  ".join(filter(None, self._status())))
        texts = (caption.reveal, caption.text, caption.question, conductor.problem)
        for widget, text in zip((self.reveal, self.text, self.question, self.problem), texts, strict=True):
            widget.setText(text.strip().replace(" %", "\N{NO-BREAK SPACE}%"))
            widget.setVisible(bool(text))
        self._asking.setVisible(bool(caption.question or caption.choices))
        for place, choice in enumerate(self.choices):
            choice.setVisible(place < len(caption.choices))
        for number, (choice, text) in enumerate(zip(self.choices, caption.choices, strict=False), 1):
            choice.setText(menu_text(f"{number})  {text}"))

    def _status(self) -> list[str]:
        conductor = self._conductor
        if conductor.place is None:
            return []
        position = f"{conductor.place + 1} of {len(conductor.lecture.slides)}"
        if self._is_still:
            return [position]
        is_listening = self._speakers.session.feed.listening or self._speakers.take.recording
        return ["Listening" if is_listening else "", conductor.score, position]
