"""The manual's keys are those of the tabs."""

import re

from hnbapp.resources import DOCS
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
