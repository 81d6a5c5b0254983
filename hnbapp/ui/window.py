"""The main window: three tabs, or those of a lecture while one is given."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QScreen
from PySide6.QtWidgets import QApplication, QMainWindow, QTabBar, QWidget

from hnbapp import saving
from hnbapp.audio import portaudio
from hnbapp.report.files.page import write_html
from hnbapp.ui import theme
from hnbapp.ui.actions import Actions
from hnbapp.ui.appearance import Appearance
from hnbapp.ui.help import show_about, show_keys
from hnbapp.ui.lectures.commands import lecture_commands
from hnbapp.ui.manual import Manual
from hnbapp.ui.menus import Menus
from hnbapp.ui.page import Context, Page
from hnbapp.ui.page_set import TITLES, PageSet
from hnbapp.ui.recent import remember_file
from hnbapp.ui.routing import LECTURE, page_for
from hnbapp.ui.settings import Settings
from hnbapp.ui.speakers.page import SpeakersPage
from hnbapp.ui.state.commands import Command, Commands
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.state.undo import UndoStack
from hnbapp.ui.widgets.basics import column, label, panel, row
from hnbapp.ui.widgets.files import ask_open, ask_save
from hnbapp.ui.widgets.job_bar import JobBar
from hnbapp.ui.widgets.notice import Notice

if TYPE_CHECKING:
    from hnbapp.ui.lectures.desk import Desk

_TITLE_BAR = 40


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.settings = Settings()
        self.appearance = Appearance(self.settings, self)
        self.presenting = False
        self.anonymous = False
        self.desk: Desk | None = None
        """Everything about lectures. It is made on first use."""
        self.manual: Manual | None = None
        self.context = Context(
            self.settings, send_table=lambda data: self.show_page("Pairwise").open_table(data)
        )
        self.own_pages = PageSet(lambda _: self.context)
        self.pages = self.own_pages
        """The tabs that are showing: the user's own, or a lecture's."""
        self._reporter = Jobs(self.context.loop)
        self._usual_state = Qt.WindowState.WindowNoState
        self._usual_geometry = self.geometry()
        self.tabs = QTabBar(expanding=False)
        self.notice = Notice()
        self.key_line = label(role="keys", wrap=True)
        self.commands = Actions(self)
        self.context.heard = self.speakers.state.heard
        self.commands.declare(
            {**self._command_table(), **lecture_commands(self.open_desk, lambda: self.desk)}
        )
        self.menus = Menus(self.menuBar(), self.commands, self.settings, self._reopen)
        self._build()
        self._follow(self.own_pages)
        self.show_page("Speakers")
        self.setWindowTitle("hnbapp")
        self.setAcceptDrops(True)
        # An explicit minimum also keeps a passing layout from pushing the window off a small screen.
        self.setMinimumSize(980, 600)
        self.resize(1280, 720)

    def show_within(self, room: QSize) -> None:
        """Maximised, where the usual size and a title bar would run off a screen with this much room."""
        too_large = self.width() > room.width() or self.height() + _TITLE_BAR > room.height()
        if too_large and self.minimumWidth() <= room.width():
            self.resize(self.size().boundedTo(room))
            self.showMaximized()
        else:
            self.show()

    def _command_table(self) -> Commands:
        def on_speakers(key: str) -> None:
            self.show_page("Speakers").commands.run(key)

        tabs = {
            f"view.{title}": Command(title, partial(self.show_page, title), (f"Ctrl+{number}",), "tabs")
            for number, title in enumerate(TITLES, 1)
        }
        return {
            "file.new": Command("New class…", partial(on_speakers, "new"), ("Ctrl+N",), "open"),
            "file.open": Command("Open…", self._ask_to_open, ("Ctrl+O",), "open"),
            "file.save": Command("Save as…", lambda: self.page.save_as(), ("Ctrl+S",), "open"),
            "file.merge": Command("Merge class files…", partial(on_speakers, "merge"), group="class"),
            "file.forget": Command("Forget everyone…", partial(on_speakers, "forget"), group="class"),
            "file.report": Command("HTML report…", self._ask_to_report, ("Ctrl+E",), "export"),
            "file.quit": Command("Quit", self.close, ("Ctrl+Q",), "quit"),
            "edit.undo": Command(
                "Undo", lambda: self.undo.undo(), ("Ctrl+Z",), "undo",
                lambda: bool(self.undo.undo_text)
            ),
            "edit.redo": Command(
                "Redo", lambda: self.undo.redo(), ("Ctrl+Shift+Z", "Ctrl+Y"), "undo",
                lambda: bool(self.undo.redo_text),
            ),
            "edit.copy": Command("Copy", lambda: self.page.copy(), ("Ctrl+C",), "clipboard"),
            "edit.paste": Command("Paste", lambda: self.page.paste(), ("Ctrl+V",), "clipboard"),
            **tabs,
            "view.present": Command(
                "Presenter mode", lambda: self.set_presenting(not self.presenting), ("F5", "Ctrl+P"), "show",
                tip="Full screen, in large type, worked by keys",
            ),
            "view.letters": Command(
                "Letters for names", lambda: self.set_anonymous(not self.anonymous), ("Ctrl+L",), "show",
                checked=lambda: self.anonymous,
            ),
            **self.appearance.commands(),
            "help.manual": Command("Manual", lambda: self.open_manual(self.page.title.lower()), (), "read"),
            "help.tutorial": Command("Tutorial", partial(self.open_manual, "tutorial"), (), "read"),
            "help.glossary": Command("Glossary", partial(self.open_manual, "glossary"), (), "read"),
            "help.keys": Command("Keyboard shortcuts", self._show_keys, ("Ctrl+/",), "about"),
            "help.about": Command("About hnbapp", partial(show_about, self), group="about"),
            "leave": Command(
                "Leave presenter mode, or else the lecture", self._leave, ("Esc",),
                enabled=lambda: self.presenting or self.pages is not self.own_pages, hint="leave",
            ),
        }  # fmt: skip

    def _build(self) -> None:
        self.tabs.setObjectName("pages")
        self.tabs.setAccessibleName("Tabs")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for title in TITLES:
            self.tabs.addTab(title)
        self.tabs.currentChanged.connect(lambda index: self.show_page(TITLES[index]))
        self._reporter.failed.connect(self.notice.error)
        present = self.commands.button("view.present", text="Present")
        header = row(self.tabs, (self.notice, 20), None, JobBar(self._reporter), present)
        header.setContentsMargins(theme.GAP, 2, theme.GAP, 0)
        self._header, self._body = panel(header), row((self.own_pages, 1), gap=0)
        self.key_line.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self.key_line.hide()
        self.setCentralWidget(panel(column(self._header, (self._body, 1), self.key_line, gap=0)))

    @property
    def page(self) -> Page:
        return self.pages.front

    @property
    def speakers(self) -> SpeakersPage:
        return self.pages.speakers

    @property
    def undo(self) -> UndoStack:
        of_lecture = self.desk.undo if self.desk else None
        return self.page.undo if of_lecture is None else of_lecture

    def show_page(self, title: str) -> Page:
        page = self.pages.page_of(title)
        self.pages.setCurrentWidget(page)
        self._follow_front()
        return page

    def open_paths(self, paths: Sequence[Path]) -> None:
        self._reopen(page_for(paths[0], self.page.title), *paths)

    def open_manual(self, page: str) -> None:
        self.manual = self.manual or Manual(self)
        self.manual.open_at(page)

    def open_desk(self) -> "Desk":
        if self.desk is None:
            from hnbapp.ui.lectures.desk import Desk

            self.desk = Desk(self)
            for widget, stretch in ((self.desk.stage, 1), (self.desk.panel, 0)):
                widget.hide()
                self._body.addWidget(widget, stretch)
            self._follow(self.desk.stage.pages)
            app = QApplication.instance()
            assert isinstance(app, QApplication)
            app.focusChanged.connect(self.refresh)
        return self.desk

    def use_pages(self, pages: PageSet) -> None:
        """Show the user's own tabs, or the lecture's."""
        assert self.desk
        self.pages = pages
        pages.set_presenting(self.presenting)
        pages.set_anonymous(self.anonymous)
        self.own_pages.setVisible(pages is self.own_pages)
        self.desk.stage.setVisible(pages is not self.own_pages)
        self.desk.arrange()
        self._follow_front()

    def set_presenting(self, presenting: bool) -> None:
        if presenting == self.presenting:
            return
        self.presenting = presenting
        chrome: tuple[QWidget, ...] = (self.menuBar(), self._header)
        for widget in chrome:
            widget.setVisible(not presenting)
        self.pages.set_presenting(presenting)
        if presenting:
            self._usual_state = self.windowState()
            self._usual_geometry = self.normalGeometry()
            self.fill_screen(self.screen())
        else:
            self.appearance.present_on(None)
            self.setWindowState(Qt.WindowState.WindowNoState)
            self.setGeometry(self._usual_geometry)
            self.setWindowState(self._usual_state)
        if self.desk:
            self.desk.arrange()
        self.page.setFocus()
        self.refresh()

    def fill_screen(self, screen: QScreen) -> None:
        self.appearance.present_on(screen.size())
        if screen is not self.screen():
            self.setWindowState(Qt.WindowState.WindowNoState)
            self.setScreen(screen)
            self.move(screen.geometry().topLeft())
        self.setWindowState(Qt.WindowState.WindowFullScreen)

    def set_anonymous(self, anonymous: bool) -> None:
        self.anonymous = anonymous
        self.pages.set_anonymous(anonymous)
        self.refresh()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]:
            self.open_paths(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        desk = self.desk
        if not self.own_pages.may_close() or (
            desk and not (desk.stage.pages.may_close() and desk.may_drop_lecture())
        ):
            event.ignore()
            return
        if desk:
            desk.shut_down()
        self.own_pages.shut_down()
        self.settings.flush()
        portaudio.settle()

    def refresh(self) -> None:
        self.commands.refresh()
        usable = (
            each for key, each in self.commands.table.items() if key.startswith("lecture.") and each.enabled()
        )
        self.page.commands.reserve(key for command in usable for key in command.keys)
        self.commands["edit.undo"].setText(f"Undo {self.undo.undo_text}".strip())
        self.commands["edit.redo"].setText(f"Redo {self.undo.redo_text}".strip())
        self._list_keys()

    def _follow(self, pages: PageSet) -> None:
        pages.currentChanged.connect(self._follow_front)
        pages.built.connect(self._follow_page)
        for page in pages.pages.values():
            self._follow_page(page)

    def _follow_page(self, page: Page) -> None:
        page.file_used.connect(lambda path: remember_file(self.settings, page.title, path))
        page.undo.changed.connect(self.refresh)
        page.commands.refreshed.connect(self._list_keys)

    def _follow_front(self) -> None:
        page = self.page
        self.tabs.setCurrentIndex(TITLES.index(page.title))
        if page is not self.menus.page:
            self.menus.show_for(page)
            is_elsewhere = self.tabs.hasFocus() or (self.desk and self.desk.undo is not None)
            if not is_elsewhere:
                page.setFocus()
        self.refresh()

    def _leave(self) -> None:
        if self.presenting:
            self.set_presenting(False)
        elif self.desk:
            self.desk.leave()

    def _list_keys(self) -> None:
        # A lecture needs only Page Down, and its caption needs the room.
        lists_keys = self.presenting and self.pages is self.own_pages
        self.key_line.setVisible(lists_keys)
        if lists_keys:
            hints = [*self.page.commands.hints(), *self.commands.hints()]
            self.key_line.setText("      ".join(each.replace(" ", "\N{NO-BREAK SPACE}") for each in hints))
            # Two lines at all times, so that the picture does not jump as the keys change.
            self.key_line.setFixedHeight(theme.pixels(28))

    def _show_keys(self) -> None:
        pages = [self.pages.page_of(title) for title in TITLES]
        by_tab = {page.title: [*page.commands.shortcuts(), *page.shortcuts] for page in pages}
        show_keys(self, {"Everywhere": self.commands.shortcuts(), **by_tab})

    def _reopen(self, title: str, *paths: Path) -> None:
        if title not in TITLES:
            title = page_for(paths[0], "")
        if title == LECTURE:
            self.open_desk().open(str(paths[0]))
        else:
            self.show_page(title).open_paths(paths)

    def _ask_to_open(self) -> None:
        if path := ask_open(self, self.page.open_caption, self.page.open_filter):
            self.open_paths([path])

    def _ask_to_report(self) -> None:
        self.notice.clear()
        with self.notice.catching():
            build = self.page.report_builder()
            if path := ask_save(self, "Save the report", f"{self.page.title} report", ".html"):
                done = f"The report is in {path.name}."
                saving.check_target(path, saving.HTML)
                self.page.note_export(path)
                self._reporter.submit(
                    Job(
                        "Writing the report",
                        lambda _: write_html(build(), path),
                        lambda _: self.notice.say(done),
                        writes=True,
                    )
                )
