"""What the room sees of a lecture: a caption over tabs that are the lecture's own."""

from dataclasses import replace
from typing import Any, cast

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from hnbapp.ui.lectures.state.conductor import Conductor
from hnbapp.ui.lectures.state.lecture import Lecture
from hnbapp.ui.lectures.views.caption_bar import CaptionBar
from hnbapp.ui.page import Context, Page
from hnbapp.ui.page_set import PageSet
from hnbapp.ui.speakers.state.class_files import LAST_CLASS
from hnbapp.ui.speakers.state.tab import STEP
from hnbapp.ui.state.shared import Store
from hnbapp.ui.widgets.basics import column

# The old scene stays on the screen while the new one is set up, unless that takes longer than this.
_MOST_FROZEN_MS = 700


class _Scratch:
    """Settings that are forgotten with the lecture. Keys that are not ``private`` go to the user's own."""

    def __init__(self, shared: Store | None = None, private: tuple[str, ...] = ()) -> None:
        self._shared = shared
        self._private = private
        self._values: dict[str, object] = {}

    def get(self, key: str, default: Any) -> Any:
        if self._shared and key not in self._private:
            return self._shared.get(key, default)
        return self._values.get(key, default)

    def put(self, key: str, value: object) -> None:
        if self._shared and key not in self._private:
            self._shared.put(key, value)
        else:
            self._values[key] = value


class Stage(QWidget):
    def __init__(self, settings: Store | None, *, is_still: bool = False) -> None:
        """The Speakers tab shares the user's ``settings``, such as the choice of microphone."""
        super().__init__()
        self.context = Context(
            _Scratch(), send_table=lambda data: self.bring_to_front("pairwise").open_table(data)
        )
        self._for_speakers = replace(self.context, settings=_Scratch(settings, (LAST_CLASS, STEP)))
        self.pages = PageSet(lambda title: self._for_speakers if title == "Speakers" else self.context)
        speakers = self.pages.speakers
        speakers.set_in_lecture()
        self.context.heard = speakers.state.heard
        self.conductor = Conductor(self.context.loop, self, is_still=is_still)
        self.caption = CaptionBar(self.conductor, speakers.state, is_still=is_still)
        self.setLayout(column(self.caption, (self.pages, 1), gap=0))
        self._thaw = QTimer(self, singleShot=True, interval=_MOST_FROZEN_MS)
        self._thaw.timeout.connect(lambda: self.setUpdatesEnabled(True))
        self.conductor.changed.connect(self._freeze_until_ready)
        self.pages.built.connect(self._follow)

    def state_of(self, tab: str) -> Any:
        return cast(Any, self.pages.page_of(tab.title())).state

    def bring_to_front(self, tab: str) -> Page:
        page = self.pages.page_of(tab.title())
        self.pages.setCurrentWidget(page)
        return page

    def take_lecture(self, lecture: Lecture) -> None:
        """Its tabs are built now, so that no scene has to wait for that."""
        for slide in lecture.slides:
            self.state_of(slide.words.tab)
        self.conductor.take_lecture(lecture)

    def shut_down(self) -> None:
        self._thaw.stop()
        self.conductor.stop()
        self.pages.shut_down()

    def _follow(self, page: Page) -> None:
        cast(Any, page).state.changed.connect(self.caption.refresh_soon)

    def _freeze_until_ready(self) -> None:
        if self.conductor.is_ready:
            self._thaw.stop()
            self.setUpdatesEnabled(True)
        elif not self._thaw.isActive():
            self._thaw.start()
            self.setUpdatesEnabled(False)
