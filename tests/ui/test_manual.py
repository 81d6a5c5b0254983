"""The manual's keys are those of the tabs, and its pages fit the window that shows them."""

import re

from PySide6.QtWidgets import QWidget

from hnbapp.resources import DOCS
from hnbapp.ui.manual import Manual
from hnbapp.ui.page_set import TITLES

# = is + without Shift, and a clicker's two keys repeat others.
SECOND_SPELLINGS = {"=", "PgDown", "PgUp"}


def test_each_tab_has_exactly_the_keys_of_its_reference_page(app):
    for title in TITLES:
        commands = app.window.pages.page_of(title).commands.table.values()
        keys = {key for command in commands if command.listed for key in command.keys}
        page = (DOCS / f"{title.lower()}-reference.md").read_text("utf-8")
        table = page.split("## Keys")[1].split("## ")[0]
        assert set(re.findall(r"`(.+?)`", table)) == keys - SECOND_SPELLINGS, title


def test_no_page_scrolls_sideways_or_shows_an_escaped_bar(qtbot):
    window = QWidget()
    qtbot.addWidget(window)
    window.resize(1280, 720)
    manual = Manual(window)
    manual.show()
    for place in range(manual.contents.count()):
        manual.contents.setCurrentRow(place)
        title = manual.contents.currentItem().text()
        manual.text.document().size()  # lays out the whole page
        qtbot.wait(1)
        assert manual.text.horizontalScrollBar().maximum() == 0, title
        assert "\\|" not in manual.text.toPlainText(), title
