"""The manual inside the app: the pages of docs/, with a list of them and a search of the open one."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextCursor, QTextDocument, QTextFormat
from PySide6.QtWidgets import QLineEdit, QListWidget, QTextBrowser, QWidget

from hnbapp.resources import DOCS
from hnbapp.ui import theme
from hnbapp.ui.widgets.basics import button, column, row
from hnbapp.ui.widgets.reading_window import ReadingWindow

_FIRST_PAGES = (
    "tutorial", "speakers", "pairwise", "datasets", "lecture", "glossary", "microphone", "lab",
    "speakers-reference", "pairwise-reference", "datasets-reference", "table-files", "lecture-files",
    "command-line", "python", "files", "install", "methods-sets", "methods-speech", "methods-coupling",
)  # fmt: skip
_FOR_LECTURERS = "lab-answers"
_PICTURE_WIDTH = 680


class _Browser(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        # Qt shows a picture at its own size, however narrow the page is.
        picture = QImage(str(DOCS / "pictures" / QUrl(name).fileName()))
        picture.setDevicePixelRatio(max(1.0, picture.width() / min(_PICTURE_WIDTH, self.width() - 70)))
        return picture


def _lay_out(document: QTextDocument) -> None:
    """Give headings room, and indent code. Long code wraps, or the page would scroll sideways."""
    document.setDocumentMargin(18)
    cursor = QTextCursor(document)
    cursor.beginEditBlock()
    while cursor.movePosition(QTextCursor.MoveOperation.NextBlock):
        form = cursor.blockFormat()
        if form.headingLevel():
            form.setTopMargin(theme.pixels(20))
            form.setBottomMargin(theme.pixels(6))
        elif form.hasProperty(QTextFormat.Property.BlockCodeLanguage):
            form.setNonBreakableLines(False)
            form.setLeftMargin(theme.pixels(16))
        cursor.setBlockFormat(form)
    cursor.endEditBlock()


class Manual(ReadingWindow):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("The hnbapp manual")
        present = sorted(path.stem for path in DOCS.glob("*.md") if path.stem != _FOR_LECTURERS)
        self._pages = [page for page in dict.fromkeys([*_FIRST_PAGES, *present]) if page in present]
        self.contents, self.text = QListWidget(), _Browser(openLinks=False)
        self.contents.setAccessibleName("Pages of the manual")
        self.contents.setFixedWidth(theme.pixels(220))
        self.contents.setSpacing(3)
        self.contents.setWordWrap(True)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for page in self._pages:
            self.contents.addItem((DOCS / f"{page}.md").read_text("utf-8").partition("\n")[0].lstrip("# "))
        self.contents.currentRowChanged.connect(self._show_page)
        self.text.setAccessibleName("The manual")
        self.text.anchorClicked.connect(self._follow)
        self.text.horizontalScrollBar().rangeChanged.connect(self._ignore_rounding)
        self.search = QLineEdit(placeholderText="Find on this page")
        self.search.setAccessibleName("Find on this page")
        self.search.returnPressed.connect(self._find)
        close = button("Close", self.close)
        close.setAutoDefault(False)
        self.setLayout(row(column(self.contents, self.search, close), (self.text, 1), margin=theme.MARGIN))
        self.resize(min(1000, parent.width()), min(700, parent.height()))

    def open_at(self, page: str) -> None:
        self.show()
        self.contents.setCurrentRow(self._pages.index(page) if page in self._pages else 0)
        self.raise_()

    def _show_page(self, place: int) -> None:
        text = (DOCS / f"{self._pages[place]}.md").read_text("utf-8")
        # Qt spoils the first cell of a table that follows code directly, so an empty line goes between.
        self.text.setMarkdown(text.replace("```\n\n|", "```\n\n&nbsp;\n\n|"))
        _lay_out(self.text.document())

    def _ignore_rounding(self, _least: int, most: int) -> None:
        """Qt can round a table to one pixel more than the page, which is no reason for a scroll bar."""
        if most == 1:
            self.text.horizontalScrollBar().setMaximum(0)

    def _follow(self, link: QUrl) -> None:
        if link.scheme() == "https":
            QDesktopServices.openUrl(link)
        elif (page := link.fileName().removesuffix(".md")) in self._pages:
            self.open_at(page)
        block = self.text.document().begin()
        while link.fragment() and block.isValid():
            words = "".join(c for c in block.text().lower() if c.isalnum() or c in " -_")
            if block.blockFormat().headingLevel() and words.replace(" ", "-") == link.fragment():
                top = self.text.document().documentLayout().blockBoundingRect(block).top()
                self.text.verticalScrollBar().setValue(round(top))
            block = block.next()

    def _find(self) -> None:
        if not self.text.find(self.search.text()):
            self.text.moveCursor(QTextCursor.MoveOperation.Start)
            self.text.find(self.search.text())
