import csv
import gc
import shutil
import subprocess
import sys
import threading
import weakref
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QEvent, QMimeData, QObject, QPointF, QSize, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
    QSlider,
    QTabBar,
    QTextBrowser,
)

from hnbapp.resources import user_folder
from hnbapp.ui import glossary, theme
from hnbapp.ui.app import open_window
from hnbapp.ui.crash import CrashReporter
from hnbapp.ui.page_set import TITLES
from hnbapp.ui.state.jobs import Job
from hnbapp.ui.widgets.export import Exporter
from tests.sound_files import clip_path
from tests.ui.driver import Driver

NAMES = ["<b>Zoë</b>", "=1+1"]


def drop(app, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    no_keys = Qt.KeyboardModifier.NoModifier
    app.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, no_keys)
    )
    app.settle()


def test_names_stay_text_in_the_window_and_the_csv(app, sound, tmp_path):
    for name, key in zip(NAMES, ("cleo", "bob"), strict=True):
        app.enrol(sound, name, key)
    app.hear("cleo")
    assert app.headline.endswith(NAMES[0])
    app.page.evidence.evidence.exporter.save_csv(tmp_path / "bars.csv")
    header, *rows = csv.reader((tmp_path / "bars.csv").read_text(encoding="utf-8-sig").splitlines())
    assert header[2:] == ["<b>Zoë</b>", "'=1+1", "<b>Zoë</b>: log-odds", "'=1+1: log-odds"]
    assert len(rows) == 3 * (app.state.session.run.count + 1)
    app.press("W")
    for label in app.window.findChildren(QLabel):
        assert NAMES[0] not in label.text() or label.textFormat() == Qt.TextFormat.PlainText
    assert "&lt;b&gt;Zoë" in app.page.class_panel.list.item(0).toolTip()


@pytest.mark.parametrize("keys", [("F",), ("V",), ("W",), ("Shift+V",)])
def test_every_plot_exports(app, answer_dialogs, tmp_path, keys):
    app.hear("eve")
    app.press(*keys)
    app.window.menus.export.aboutToShow.emit()
    menus = app.window.menus.export.findChildren(QMenu)
    assert len(menus) == sum(each.visible for each in app.page.findChildren(Exporter)) >= 2
    for number, menu in enumerate(menus):
        stem = tmp_path / str(number)
        answer_dialogs(stem)
        for action in menu.actions():
            action.trigger()
        picture = QImage(f"{stem}.png")
        assert (
            len({picture.pixel(x, y) for x in range(picture.width()) for y in range(0, picture.height(), 40)})
            > 2
        )
        assert len(list(ElementTree.parse(f"{stem}.svg").iter())) > 10
        saved = Path(f"{stem}.csv").read_text(encoding="utf-8-sig")
        assert len(saved.splitlines()) == len(QApplication.clipboard().text().splitlines()) > 1


def test_presenter_mode_is_driven_by_keys_and_can_hide_names(app):
    app.press("F5", "Ctrl+L", "P")
    assert app.window.isFullScreen()
    assert not [b.text() for b in app.window.findChildren(QAbstractButton) if b.isVisible()]
    app.until(lambda: app.headline == "A")
    assert not [
        label for label in app.window.findChildren(QLabel) if label.isVisible() and "Amy" in label.text()
    ]
    assert app.page.status.text.text() == "Playing  ·  Model: 3 Discounted"
    app.press("Space")
    assert list(app.bars) == ["HNB", "Voting", "GMM"]
    app.press("Ctrl+2")
    assert app.window.page.title == "Pairwise"
    app.press("Esc")
    assert app.window.menuBar().isVisibleTo(app.window) and not app.window.isFullScreen()


def test_dropped_files_go_to_their_tabs(app, tmp_path):
    (tmp_path / "t.csv").write_text("x,kind\n" + "".join(f"{i},{'ab'[i % 2]}\n" for i in range(20)))
    drop(app, tmp_path / "t.csv")
    assert app.window.page.state.source.data.classes == ["a", "b"]
    drop(app, clip_path("bob"))
    app.until(lambda: "Bob" in app.headline)
    assert app.window.page is app.page


def test_the_study_runs_and_becomes_a_report(app, answer_dialogs, tmp_path):
    answer_dialogs(tmp_path / "study.html")
    app.menu("HTML report")
    assert "run it first" in app.window.notice.text
    app.run("preset.paper")
    app.run("show_study")
    app.click("Run on this class")
    # The paper has figures for five speakers, so they stand beside ours.
    names = [line.name for line in app.page.study.charts["random"].chart.series]
    assert names == ["HNB", "HNB, published", "Voting", "Voting, published", "GMM"]
    app.press("T")
    assert "the sample class, on step 1" in app.page.study.title.text()
    app.menu("HTML report")
    assert "Table VIII" in (tmp_path / "study.html").read_text(encoding="utf-8")


def test_the_pairwise_tab_is_lent_the_speech_just_heard(app):
    app.hear("cleo")
    heard = app.window.show_page("Pairwise").context.heard()
    assert (heard.names[2], len(heard.frames)) == ("Cleo", app.state.session.run.count)
    assert heard.enrolment[0].shape[1] == heard.frames.shape[1]


def test_an_unforeseen_error_is_logged_and_can_be_copied(app, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    CrashReporter(app.window.notice).install()
    app.hear("cleo")
    app.state.session.loader.submit(Job("Failing", lambda _: 1 / 0, print))
    app.until(lambda: "Something went wrong" in app.window.notice.text)
    assert "ZeroDivisionError" in (user_folder() / "errors.log").read_text(encoding="utf-8")
    app.click("Copy the details")
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    assert app.headline.endswith("Cleo")


def test_settings_of_format_1_are_read(sound, start_app):
    user_folder().mkdir()
    shutil.copy(Path(__file__).with_name("settings-1.ini"), user_folder() / "settings.ini")
    app = start_app()
    assert theme.current().dark
    app.window.menus.recent.aboutToShow.emit()
    assert app.window.menus.recent.actions()[0].text().startswith("Monday, group 2.hnb")


def test_every_control_has_a_name_for_a_screen_reader(app):
    for title in TITLES:
        app.window.show_page(title)
        app.settle()
    app.press("F1")
    nameless = [
        widget
        for kind in (QComboBox, QSlider, QLineEdit, QAbstractSpinBox, QAbstractItemView)
        for widget in app.window.findChildren(kind)
        if not widget.accessibleName()
        and not any(each.isHidden() for each in (widget, widget.parentWidget()))
        if not isinstance(widget.parentWidget(), QAbstractSpinBox | QComboBox | QAbstractItemView)
        if widget.window() is app.window and not hasattr(widget, "show_sheet")
    ]
    assert not nameless


def test_help_lists_the_keys_and_the_credits(app):
    app.menu("Keyboard shortcuts")
    app.menu("About hnbapp")
    keys, about = (browser.toPlainText() for browser in app.window.findChildren(QTextBrowser))
    assert all(text in keys for text in ("Presenter mode", "Start afresh", "Draw a new set"))
    assert all(text in about for text in ("Voice Conversion Challenge", "CC BY 4.0", "Peterson"))


@pytest.mark.parametrize(
    ("width", "height", "maximised"), [(1280, 720, True), (1366, 728, True), (1920, 1040, False)]
)
def test_the_window_starts_maximised_where_it_would_overhang_the_screen(app, width, height, maximised):
    app.window.show_within(QSize(width, height))
    assert app.window.isMaximized() == maximised


def test_the_first_screen_has_about_a_dozen_controls(app):
    kinds = (QAbstractButton, QComboBox, QSlider, QLineEdit, QAbstractItemView)
    controls = [each for kind in kinds for each in app.window.findChildren(kind) if each.isVisible()]
    tabs = sum(bar.count() for bar in app.window.findChildren(QTabBar) if bar.isVisible())
    assert 10 <= len(controls) + tabs <= 15


def test_the_speakers_tab_never_imports_scikit_learn():
    script = """
import sys
from benchmarks.driving import drive, settle

def visit(window):
    state = window.speakers.state
    settle(window)
    state.play_sample()
    for view in ("bayes", "voices", "frame", "check", "study", "enrol"):
        state.show(view)
        settle(window)
    assert state.trainer.trained and not state.trainer.trained.models.pending

drive(visit)
assert "sklearn" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(__file__).parents[2], timeout=180)


def test_the_manual_opens_in_the_app_and_terms_explain_themselves(app):
    app.menu("Tutorial")
    assert "Play a sample" in app.window.manual.findChild(QTextBrowser).toPlainText()
    for term in ("posterior", "calibrated", "HNB+", "LPC", "log-odds"):
        assert glossary.explain(f"the {term} here").count("<b>") == 1
    bars = app.page.evidence.evidence.bars
    assert "Discount" in glossary.explain(bars.words_at(QPointF(bars.width() - 20, 10)))


def test_no_part_of_a_tab_flashes_up_as_a_window_of_its_own(app, qapp):
    """That would take the keyboard from the main window."""
    shown = []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and watched.isWidgetType() and watched.isWindow():
                shown.append(watched)
            return False

    qapp.installEventFilter(watcher := Watcher())
    app.window.open_desk().toggle_list()
    for title in TITLES:
        app.window.show_page(title)
        app.settle()
    qapp.removeEventFilter(watcher)
    assert shown == []


def test_a_closed_window_leaves_nothing_in_memory(sound, qapp, qtbot):
    window = open_window()
    Driver(qtbot, window).settle()
    state = weakref.ref(window.speakers.state)
    window.close()
    window.deleteLater()
    del window
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert state() is None
