"""The main window: three tabs, built on first use, and the lessons beside them."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QTabBar, QWidget

from hnbapp import saving
from hnbapp.audio import portaudio
from hnbapp.report.page import write_html
from hnbapp.ui import theme
from hnbapp.ui.actions import Actions
from hnbapp.ui.appearance import Appearance
from hnbapp.ui.help import show_about, show_keys
from hnbapp.ui.manual import Manual
from hnbapp.ui.menus import Menus
from hnbapp.ui.page import Context, Page
from hnbapp.ui.recent import remember_file
from hnbapp.ui.routing import page_for
from hnbapp.ui.settings import Settings
from hnbapp.ui.speakers.page import SpeakersPage
from hnbapp.ui.state.commands import Command, Commands
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.widgets.basics import column, label, panel, row
from hnbapp.ui.widgets.files import ask_open, ask_save
from hnbapp.ui.widgets.job_bar import JobBar
from hnbapp.ui.widgets.notice import Notice
from hnbapp.ui.widgets.view_stack import ViewStack

if TYPE_CHECKING:
    from hnbapp.ui.lessons.panel import LessonPanel

_TITLE_BAR = 40


class Window(QMainWindow):
    titles = ("Speakers", "Pairwise", "Datasets")

    def __init__(self) -> None:
        super().__init__()
        self.settings = Settings()
        self.appearance = Appearance(self.settings, self)
        self.presenting = self.anonymous = False
        self.lessons: LessonPanel | None = None
        self.manual: Manual | None = None
        self.context = Context(
            self.settings, send_table=lambda data: self.show_page("Pairwise").open_table(data)
        )
        self._pages: dict[str, Page] = {}
        self._while_open = ExitStack()
        self._reporter = Jobs(self.context.loop)
        self._usual_state = Qt.WindowState.WindowNoState
        self.tabs, self._stack, self.notice = QTabBar(expanding=False), ViewStack(), Notice()
        self.key_line = label(role="keys", wrap=True)
        self.commands = Actions(self)
        self.speakers = cast(SpeakersPage, self.page_of("Speakers"))
        self.context.heard = self.speakers.state.heard
        self.commands.declare(self._command_table())
        self.menus = Menus(self.menuBar(), self.commands, self.settings, self._reopen)
        self._build()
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
            for number, title in enumerate(self.titles, 1)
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
                "Undo", lambda: self.page.undo.undo(), ("Ctrl+Z",), "undo",
                lambda: bool(self.page.undo.undo_text)
            ),
            "edit.redo": Command(
                "Redo", lambda: self.page.undo.redo(), ("Ctrl+Shift+Z", "Ctrl+Y"), "undo",
                lambda: bool(self.page.undo.redo_text),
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
            "help.lessons": Command(
                "Lessons", self.toggle_lessons, ("F1", "Ctrl+G"), "read",
                checked=lambda: bool(self.lessons and not self.lessons.isHidden()),
                tip="Short guided lessons, which need no microphone", hint="lessons",
            ),
            "help.keys": Command("Keyboard shortcuts", self._show_keys, ("Ctrl+/",), "about"),
            "help.about": Command("About hnbapp", partial(show_about, self), group="about"),
            "leave": Command(
                "Leave presenter mode", partial(self.set_presenting, False), ("Esc",),
                enabled=lambda: self.presenting, hint="leave",
            ),
        }  # fmt: skip

    def _build(self) -> None:
        self.tabs.setObjectName("pages")
        self.tabs.setAccessibleName("Tabs")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for title in self.titles:
            self.tabs.addTab(title)
        self.tabs.currentChanged.connect(lambda index: self.show_page(self.titles[index]))
        self._reporter.failed.connect(self.notice.error)
        buttons = self.commands.button("help.lessons"), self.commands.button("view.present", text="Present")
        header = row(self.tabs, (self.notice, 20), None, JobBar(self._reporter), *buttons)
        header.setContentsMargins(theme.GAP, 2, theme.GAP, 0)
        self._header, self._body = panel(header), row((self._stack, 1), gap=0)
        self.key_line.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self.key_line.hide()
        self.setCentralWidget(panel(column(self._header, (self._body, 1), self.key_line, gap=0)))

    @property
    def page(self) -> Page:
        return self._pages[self.titles[max(0, self.tabs.currentIndex())]]

    def page_of(self, title: str) -> Page:
        if title not in self._pages:
            page_class = getattr(import_module(f"hnbapp.ui.{title.lower()}.page"), f"{title}Page")
            page = self._pages[title] = page_class(self.context)
            self._while_open.enter_context(saving.protecting(page.files_in_use))
            page.file_used.connect(lambda path: remember_file(self.settings, title, path))
            page.undo.changed.connect(self._refresh)
            page.commands.refreshed.connect(self._list_keys)
            self._stack.addWidget(page)
            if self.presenting:
                page.set_presenting(True)
            if self.anonymous:
                page.set_anonymous(True)
        return self._pages[title]

    def show_page(self, title: str) -> Page:
        page = self.page_of(title)
        self.tabs.setCurrentIndex(self.titles.index(title))
        if page is not self._stack.currentWidget() or not self.isVisible():
            keep_focus = self.tabs.hasFocus()
            self._stack.setCurrentWidget(page)
            self.menus.show_for(page)
            (self.tabs if keep_focus else page).setFocus()
        self._refresh()
        return page

    def open_paths(self, paths: Sequence[Path]) -> None:
        self.show_page(page_for(paths[0], self.page.title)).open_paths(paths)

    def open_manual(self, page: str) -> None:
        self.manual = self.manual or Manual(self)
        self.manual.open_at(page)

    def toggle_lessons(self) -> None:
        if self.lessons is None:
            from hnbapp.ui.lessons.course import Course
            from hnbapp.ui.lessons.panel import LessonPanel
            from hnbapp.ui.lessons.stage import Stage

            stage = Stage(
                self.context.loop, self.speakers.state, lambda title: cast(Any, self.show_page(title)).state
            )
            self.lessons = LessonPanel(Course(self.context.loop, stage))
            self.lessons.commands.refreshed.connect(self._list_keys)
            self.lessons.close_requested.connect(self.toggle_lessons)
            self.lessons.hide()
            self._body.addWidget(self.lessons)
        showing = self.lessons.isHidden()
        if not showing:
            self.lessons.course.close()
            self.page.setFocus()
        self.speakers.set_narrow(showing)
        self.lessons.setVisible(showing)
        self._refresh()

    def set_presenting(self, presenting: bool) -> None:
        if presenting == self.presenting:
            return
        self.presenting = presenting
        chrome: tuple[QWidget, ...] = (self.menuBar(), self._header)
        for widget in chrome:
            widget.setVisible(not presenting)
        self.key_line.setVisible(presenting)
        self.appearance.present_on(self.screen().size() if presenting else None)
        for page in self._pages.values():
            page.set_presenting(presenting)
            page.commands.refresh()
        if presenting:
            self._usual_state = self.windowState()
        self.setWindowState(Qt.WindowState.WindowFullScreen if presenting else self._usual_state)
        self.page.setFocus()
        self._refresh()

    def set_anonymous(self, anonymous: bool) -> None:
        self.anonymous = anonymous
        for page in self._pages.values():
            page.set_anonymous(anonymous)
        self._refresh()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]:
            self.open_paths(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not all(page.may_close() for page in self._pages.values()):
            event.ignore()
            return
        if self.lessons:
            self.lessons.course.close()
        for page in self._pages.values():
            page.shut_down()
        self.context.loop.shut_down()
        self._while_open.close()
        self.settings.flush()
        portaudio.settle()

    def _refresh(self) -> None:
        self.commands.refresh()
        taken = [key for command in self._lesson_commands() for key in command.keys]
        self.page.commands.reserve(taken)
        self.commands["edit.undo"].setText(f"Undo {self.page.undo.undo_text}".strip())
        self.commands["edit.redo"].setText(f"Redo {self.page.undo.redo_text}".strip())
        self._list_keys()

    def _lesson_commands(self) -> list[Command]:
        return (
            list(self.lessons.commands.table.values()) if self.lessons and not self.lessons.isHidden() else []
        )

    def _list_keys(self) -> None:
        if self.presenting:
            of_lessons = self.lessons.commands.hints() if self.lessons and self._lesson_commands() else []
            hints = [*of_lessons, *self.page.commands.hints(), *self.commands.hints()]
            self.key_line.setText("      ".join(each.replace(" ", "\N{NO-BREAK SPACE}") for each in hints))
            # Two lines at all times, so that the picture does not jump as the keys change.
            self.key_line.setFixedHeight(theme.pixels(28))

    def _show_keys(self) -> None:
        pages = [self.page_of(title) for title in self.titles]
        by_tab = {page.title: [*page.commands.shortcuts(), *page.shortcuts] for page in pages}
        show_keys(self, {"Everywhere": self.commands.shortcuts(), **by_tab})

    def _reopen(self, title: str, path: Path) -> None:
        self.show_page(title if title in self.titles else page_for(path, "")).open_paths([path])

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
