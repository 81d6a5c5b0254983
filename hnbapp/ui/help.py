"""The Help menu's windows: the list of keys, and the credits."""

from collections.abc import Iterable
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTextBrowser, QWidget

from hnbapp import __version__
from hnbapp.resources import ASSETS
from hnbapp.ui.widgets.basics import button, column, row
from hnbapp.ui.widgets.reading_window import ReadingWindow

Keys = Iterable[tuple[str, str]]

_ABOUT = """# hnbapp {version}

Watch Bayesian evidence add up. Free software under the MIT licence. Voices never leave this computer.

- H.-J. Huang and C.-N. Hsu (2002), *Bayesian classification for data from the same unknown class*.
- O. Šuch and S. Barreda (2016), *Bayes covariant multi-class classification*.

"""


def show_keys(parent: QWidget, sections: dict[str, Keys]) -> None:
    rows = []
    for title, keys in sections.items():
        rows.append(f'<tr><td colspan="2"><br><b>{escape(title)}</b></td></tr>')
        rows += [f"<tr><td>{escape(key)}</td><td>{escape(meaning)}</td></tr>" for key, meaning in keys]
    _show(parent, "Keyboard shortcuts").setHtml(f'<table cellpadding="3">{"".join(rows)}</table>')


def show_about(parent: QWidget) -> None:
    credits = [path.read_text(encoding="utf-8") for path in sorted(ASSETS.glob("*/CREDITS.md"))]
    _show(parent, "About hnbapp").setMarkdown(_ABOUT.format(version=__version__) + "\n".join(credits))


def _show(parent: QWidget, title: str) -> QTextBrowser:
    dialog, browser = ReadingWindow(parent), QTextBrowser(openExternalLinks=True)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    browser.setAccessibleName(title)
    dialog.setLayout(column(browser, row(None, button("Close", dialog.close)), margin=12))
    dialog.resize(720, 600)
    dialog.show()
    return browser
