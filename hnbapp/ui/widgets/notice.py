"""A message in place, with an optional remedy one click away."""

from contextlib import AbstractContextManager

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from hnbapp.ui.state.messages import Kind, Messages, Remedy
from hnbapp.ui.widgets.basics import button, label, row
from hnbapp.ui.wording import menu_text, tooltip

_MOST_LINES = 4
_MOST_CHARACTERS = 600


class Notice(QFrame):
    """Hidden until it has something to say."""

    def __init__(self, messages: Messages | None = None) -> None:
        super().__init__()
        self.messages = messages or Messages()
        self.messages.changed.connect(self._refresh)
        self._label = label(wrap=True)
        self._label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._label.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.remedy_buttons = [button("", lambda: self._act(0)), button("", lambda: self._act(1))]
        self._dismiss = dismiss = button("✕", self.clear, "quiet", tip="Dismiss")
        dismiss.setAccessibleName("Dismiss the message")
        layout = row((self._label, 1), *self.remedy_buttons, dismiss)
        layout.setContentsMargins(10, 4, 4, 4)
        self.setLayout(layout)
        self.hide()

    @property
    def text(self) -> str:
        """The whole message, or "" while hidden."""
        return self.messages.current.text

    def say(self, text: str, kind: Kind = "info", *remedies: Remedy) -> None:
        """Show ``text``, with up to two ``(button title, action)`` remedies."""
        self.messages.say(text, kind, *remedies)

    def error(self, text: str) -> None:
        self.messages.error(text)

    def clear(self) -> None:
        self.messages.clear()

    def catching(self) -> AbstractContextManager[None]:
        return self.messages.catching()

    def _refresh(self) -> None:
        text, kind, remedies = self.text, self.messages.current.kind, self.messages.current.remedies
        lines = text.splitlines()
        shown = "\n".join(lines[:_MOST_LINES])[:_MOST_CHARACTERS]
        cut = shown != "\n".join(lines)
        self._label.setText(shown + (" … (point here for the rest)" if cut else ""))
        self._label.setToolTip(tooltip(text) if cut else "")
        for index, each in enumerate(self.remedy_buttons):
            each.setVisible(index < len(remedies))
            each.setText(menu_text(remedies[index][0]) if index < len(remedies) else "")
        self._dismiss.setText("Not now" if remedies else "✕")
        self.setAccessibleName(text)
        self.setProperty("role", kind)
        self.style().polish(self)
        self.setVisible(bool(text))

    def _act(self, index: int) -> None:
        action = self.messages.current.remedies[index][1]
        self.clear()
        action()
