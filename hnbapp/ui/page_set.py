"""The three tabs, each built on first use. The user has one such set, and a lecture has another."""

from collections.abc import Callable
from contextlib import ExitStack
from importlib import import_module
from typing import cast

from PySide6.QtCore import Signal

from hnbapp import saving
from hnbapp.ui.page import Context, Page
from hnbapp.ui.speakers.page import SpeakersPage
from hnbapp.ui.widgets.view_stack import ViewStack

TITLES = ("Speakers", "Pairwise", "Datasets")


class PageSet(ViewStack):
    built = Signal(Page)

    def __init__(self, context_for: Callable[[str], Context]) -> None:
        super().__init__()
        self.pages: dict[str, Page] = {}
        self._context_for = context_for
        self._is_presenting = False
        self._is_anonymous = False
        self._while_open = ExitStack()

    @property
    def front(self) -> Page:
        return cast(Page, self.currentWidget())

    @property
    def speakers(self) -> SpeakersPage:
        return cast(SpeakersPage, self.page_of("Speakers"))

    def page_of(self, title: str) -> Page:
        if title not in self.pages:
            page_class = getattr(import_module(f"hnbapp.ui.{title.lower()}.page"), f"{title}Page")
            page = self.pages[title] = page_class(self._context_for(title))
            self._while_open.enter_context(saving.protecting(page.files_in_use))
            self.addWidget(page)
            if self._is_presenting:
                page.set_presenting(True)
            if self._is_anonymous:
                page.set_anonymous(True)
            self.built.emit(page)
        return self.pages[title]

    def set_presenting(self, presenting: bool) -> None:
        if presenting != self._is_presenting:
            self._is_presenting = presenting
            for page in self.pages.values():
                page.set_presenting(presenting)
                page.commands.refresh()

    def set_anonymous(self, anonymous: bool) -> None:
        if anonymous != self._is_anonymous:
            self._is_anonymous = anonymous
            for page in self.pages.values():
                page.set_anonymous(anonymous)

    def may_close(self) -> bool:
        return all(page.may_close() for page in self.pages.values())

    def shut_down(self) -> None:
        for page in self.pages.values():
            page.shut_down()
        self.speakers.context.loop.shut_down()
        self._while_open.close()
