"""The main window: three tabs, built on first use, and the lessons beside them."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QShortcut, QUndoGroup
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QTabBar, QWidget

from hnbapp.audio import portaudio
from hnbapp.report.page import write_html
from hnbapp.ui import theme
from hnbapp.ui.menus import Menus
from hnbapp.ui.page import Context, Page
from hnbapp.ui.recent import remember_file
from hnbapp.ui.routing import page_for
from hnbapp.ui.settings import Settings
from hnbapp.ui.speakers.page import SpeakersPage
from hnbapp.ui.tasks import Worker
from hnbapp.ui.widgets.basics import button, column, panel, row
from hnbapp.ui.widgets.files import ask_open, ask_save
from hnbapp.ui.widgets.notice import Notice
from hnbapp.ui.widgets.task_bar import TaskBar

if TYPE_CHECKING:
    from hnbapp.ui.lessons.panel import LessonPanel

_TITLE_BAR = 40


class Window(QMainWindow):
    titles = ("Speakers", "Pairwise", "Datasets")

    def __init__(self) -> None:
        super().__init__()
        self.settings, self.undo_group = Settings(), QUndoGroup(self)
        self.presenting = self.anonymous = False
        self.theme_key: str = self.settings.get("theme", "system")
        self.lessons: LessonPanel | None = None
        self._apply_theme()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self._context, self._pages = Context(self.settings), dict[str, Page]()
        self._reporter = Worker(self)
        self._usual_state = Qt.WindowState.WindowNoState
        self._build()
        speakers = self.show_page("Speakers")
        assert isinstance(speakers, SpeakersPage)
        self.speakers = speakers
        self._context.heard = speakers.state.heard
        self.menus = Menus(self)
        self._escape = QShortcut(Qt.Key.Key_Escape, self, lambda: self.set_presenting(False))
        self._escape.setEnabled(False)
        self.setWindowTitle("hnbapp")
        self.setAcceptDrops(True)
        # An explicit minimum also keeps a passing layout from pushing the window off a small screen.
        self.setMinimumSize(1060, 600)
        self.resize(1280, 720)

    def show_within(self, room: QSize) -> None:
        """Maximised, where the usual size and a title bar would run off a screen with this much room."""
        too_large = self.width() > room.width() or self.height() + _TITLE_BAR > room.height()
        if too_large and self.minimumWidth() <= room.width():
            self.showMaximized()
        else:
            self.show()

    def _build(self) -> None:
        self.tabs, self._stack, self.notice = QTabBar(expanding=False), QStackedWidget(), Notice()
        self.tabs.setObjectName("pages")
        self.tabs.setAccessibleName("Tabs")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for title in self.titles:
            self.tabs.addTab(title)
        self.tabs.currentChanged.connect(lambda index: self.show_page(self.titles[index]))
        self._reporter.failed.connect(self.notice.error)
        self.lessons_button = button("Lessons", self.toggle_lessons, tip="Five short guided lessons (F1)")
        self.lessons_button.setCheckable(True)
        self.present_button = button("Present", lambda: self.set_presenting(True), tip="Full screen (F5)")
        header = row(
            self.tabs,
            (self.notice, 20),
            None,
            TaskBar(self._reporter),
            self.lessons_button,
            self.present_button,
        )
        header.setContentsMargins(theme.GAP, 2, theme.GAP, 0)
        self._header, self._body = panel(header), row((self._stack, 1), gap=0)
        self.setCentralWidget(panel(column(self._header, (self._body, 1), gap=0)))

    @property
    def page(self) -> Page:
        return self._pages[self.titles[self.tabs.currentIndex()]]

    def page_class(self, title: str) -> type[Page]:
        found: type[Page] = getattr(import_module(f"hnbapp.ui.{title.lower()}.page"), f"{title}Page")
        return found

    def show_page(self, title: str) -> Page:
        if title not in self._pages:
            page = self._pages[title] = self.page_class(title)(self._context)
            page.file_used.connect(lambda path: remember_file(self.settings, title, path))
            self._stack.addWidget(page)
            self.undo_group.addStack(page.undo_stack)
            if self.presenting:
                page.set_presenting(True)
            if self.anonymous:
                page.set_anonymous(True)
        page = self._pages[title]
        self.tabs.setCurrentIndex(self.titles.index(title))
        if page is not self._stack.currentWidget() or not self.undo_group.activeStack():
            keep_focus = self.tabs.hasFocus()
            self._stack.setCurrentWidget(page)
            (self.tabs if keep_focus else page).setFocus()
        self.undo_group.setActiveStack(page.undo_stack)
        return page

    def open_paths(self, paths: Sequence[Path]) -> None:
        self.open_in(page_for(paths[0], self.page.title), paths)

    def open_in(self, title: str, paths: Sequence[Path]) -> None:
        self.show_page(title).open_paths(paths)

    def ask_to_open(self) -> None:
        if path := ask_open(self, self.page.open_caption, self.page.open_filter):
            self.open_paths([path])

    def ask_to_report(self) -> None:
        self.notice.clear()
        with self.notice.catching():
            build = self.page.report_builder()
            if path := ask_save(self, "Save the report", f"{self.page.title} report", ".html"):
                self._reporter.start(
                    "Writing the report",
                    lambda _: write_html(build(), path),
                    lambda _: self.notice.say(f"The report is in {path.name}."),
                )

    def toggle_lessons(self) -> None:
        if self.lessons is None:
            from hnbapp.ui.lessons.panel import LessonPanel
            from hnbapp.ui.lessons.stage import Stage

            self.lessons = LessonPanel(Stage(self.speakers, self.show_page, self))
            self.lessons.close_requested.connect(self.toggle_lessons)
            self.lessons.hide()
            self._body.addWidget(self.lessons)
        showing = self.lessons.isHidden()
        if not showing:
            self.lessons.show_list()
            self.page.setFocus()
        self.speakers.set_narrow(showing)
        self.lessons.setVisible(showing)
        self.lessons_button.setChecked(showing)

    def set_presenting(self, presenting: bool) -> None:
        if presenting == self.presenting:
            return
        self.presenting = presenting
        chrome: tuple[QWidget, ...] = (self.menuBar(), self._header)
        for widget in chrome:
            widget.setVisible(not presenting)
        for page in self._pages.values():
            page.set_presenting(presenting)
        self._escape.setEnabled(presenting)
        if presenting:
            self._usual_state = self.windowState()
        self.setWindowState(Qt.WindowState.WindowFullScreen if presenting else self._usual_state)
        self.page.setFocus()

    def set_anonymous(self, anonymous: bool) -> None:
        self.anonymous = anonymous
        self.menus.actions["Letters for names"].setChecked(anonymous)
        for page in self._pages.values():
            page.set_anonymous(anonymous)

    def set_theme(self, key: str) -> None:
        self.theme_key = key
        self.settings.put("theme", key)
        self._apply_theme()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]:
            self.open_paths(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.lessons:
            self.lessons.show_list()
        for page in self._pages.values():
            page.shut_down()
        for worker in self.findChildren(Worker):
            worker.shut_down()
        self.settings.flush()
        portaudio.settle()

    def _apply_theme(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = {"light": False, "dark": True}.get(self.theme_key, system_is_dark)
        theme.apply(theme.DARK if dark else theme.LIGHT)
