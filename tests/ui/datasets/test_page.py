import csv
import random

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage
from PySide6.QtWidgets import QAbstractButton, QInputDialog, QLabel, QWidget

from hnbapp.bayes.recipe import Recipe
from hnbapp.errors import InputError
from hnbapp.report.files.page import html_page
from hnbapp.tables.preparing.roles import Role
from hnbapp.ui import theme
from hnbapp.ui.datasets.state.tab import VIEWS
from hnbapp.ui.widgets.export import Exporter

Key = Qt.Key


def test_one_click_on_a_sample_gives_what_the_reports_command_gives(page, settle, cli):
    with pytest.raises(InputError, match="press Run"):
        page.report_builder()
    page.welcome.samples["vowels"].click()
    settle()
    assert page.accuracy_view.isVisible()
    records = cli(*page.report_builder()().command, "--json").records
    hnb = [100 * record["accuracy"] for record in records if record["method"] == "hnb"]
    np.testing.assert_allclose(page.accuracy_view.chart.chart.series[0].y, hnb)
    assert f"Sets of 3: HNB {hnb[2]:.1f} %" in page.accuracy_view.headline.title.text()
    assert "cannot be filled" in page.accuracy_view.notes.text()


def test_a_lecture_can_ask_for_everything_at_once(page, settle):
    state = page.state
    state.open("sample:vowels")
    state.source.set_options(sizes=(1, 2), repeats=2)
    state.source.set_recipe(smoothing=0.5)
    state.run()
    state.accuracy.select(size=2, rule="voting")
    state.accuracy.show_picture("classes")
    settle()
    assert state.accuracy.is_current
    assert (state.accuracy.result.sizes, state.accuracy.result.options.recipe) == (
        [1, 2],
        Recipe(smoothing=0.5),
    )
    assert (
        page.accuracy_view.confusion.heat_map.title
        == "Confusion matrix: Voting, sets of 2, mean of 2 repeats"
    )


def test_the_preview_shows_roles_that_can_be_changed_and_undone(opened, settle, choose, qtbot):
    view = opened.table_view
    assert [row[1] for row in view.columns.sheet.rows] == [
        "ignored",
        "group",
        "continuous",
        "discrete",
        "label",
    ]
    assert "Set aside 'id'" in view.notes.text()
    assert [row[1] for row in view.classes.sheet.rows] == [30, 30, 30]
    view.columns.selectRow(1)
    qtbot.keyClick(view.columns, Key.Key_Return)
    qtbot.keyClick(view.columns.menu, Key.Key_I)
    settle()
    assert opened.state.source.data.named(Role.IGNORED) == ["id", "plant_id"]
    choose(view.label, "2")
    settle()
    assert "measurements" in opened.notice.text
    assert not opened.run_button.isEnabled()
    opened.undo.undo()
    settle()
    assert (opened.notice.text, view.label.currentText()) == ("", "class")


def test_results_follow_the_options_and_cancel_keeps_the_last(opened, settle, choose):
    opened.run_button.click()
    opened.options_button.click()
    settle()
    choose(opened.options.kind, "aode")
    settle()
    result = opened.state.accuracy.result
    assert (result.rules, opened.options.bins.value()) == (["hnb", "voting", "avg", "max"], 8)
    opened.options.repeats.setValue(1000)
    opened.state.jobs.cancel()
    assert opened.state.accuracy.result is result
    assert opened.accuracy_view.caption.text().startswith("Out of date")


def test_a_bad_file_loses_nothing_and_its_encoding_can_be_named(opened, settle, tmp_path, monkeypatch):
    data, path = opened.state.source.data, tmp_path / "other.csv"
    path.write_bytes("長さ,種\n1,あ\n2,い、\n".encode("shift-jis"))
    opened.open_path(path)
    settle()
    assert opened.state.source.data is data
    assert "other.csv" in opened.notice.text
    monkeypatch.setattr(QInputDialog, "getItem", lambda *_: ("shift-jis", True))
    opened.notice.remedy_buttons[0].click()
    settle()
    assert opened.state.source.data.classes == ["あ", "い、"]


def test_a_set_plays_row_by_row_to_its_end(opened, settle, choose, qtbot):
    view, state = opened.draw_view, opened.state
    opened.tabs.setCurrentIndex(2)
    qtbot.waitUntil(
        lambda: state.drawing.drawn is not None and state.drawing.seen == len(state.drawing.drawn)
    )
    assert not state.drawing.playing
    view.slider.setValue(2)
    answers = state.drawing.drawn.model.log_likelihood(state.drawing.drawn.rows[:2])
    np.testing.assert_allclose(
        view.evidence.traces[0].now, state.drawing.drawn.model.log_prior + answers.sum(axis=0)
    )
    view.features.shares.selectRow(1)
    assert [row[0] for row in view.features.chart.exporter.numbers().rows] == ["u", "v", "w"]
    choose(view.truth, "1")
    settle()
    assert state.drawing.drawn.truth == 1


def test_a_dropped_query_is_classified_by_group_and_saved(
    opened, table, settle, qtbot, answer_dialogs, tmp_path
):
    opened.state.show("classify")
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(table)])
    opened.classify_view.dropEvent(
        QDropEvent(
            QPointF(),
            Qt.DropAction.CopyAction,
            mime,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.NoModifier,
        )
    )
    settle()
    assert opened.classify_view.pooling.currentText() == "each value of 'plant_id'"
    answer_dialogs(tmp_path / "out.csv")
    opened.classify_view.save.click()
    qtbot.waitUntil(lambda: "Saved" in opened.notice.text)
    rows = list(csv.reader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert (len(rows), {row[2] for row in rows[1:]}) == (31, {"<b>Zoë</b>", "'=1+1", "话者" * 60})


def test_a_failure_is_still_shown_when_other_work_ends(opened, settle, tmp_path):
    (tmp_path / "query.csv").write_text("other\n1\n")
    opened.state.run()
    opened.state.open_query(tmp_path / "query.csv")
    settle()
    assert opened.state.accuracy.is_current
    assert "none of the training columns" in opened.notice.text


def test_the_presenter_needs_only_keys(opened, settle, qtbot):
    state = opened.state

    def press(*keys):
        for key in keys:
            qtbot.keyClick(opened, key)
            settle()

    qtbot.waitUntil(opened.isActiveWindow)
    opened.set_presenting(True)
    settle()
    assert [each.title for each in opened.findChildren(Exporter) if each.visible] == [
        opened.accuracy_view.chart.chart.title
    ]
    assert [line.name for line in opened.accuracy_view.chart.chart.series][:2] == ["HNB", "Voting"]
    press(Key.Key_Left, Key.Key_Up, Key.Key_M, Key.Key_A)
    assert len(opened.accuracy_view.chart.chart.series) == 5
    assert (
        state.accuracy.size,
        state.accuracy.result.options.wrong_share,
        state.accuracy.result.options.recipe.model,
    ) == (
        2,
        0.05,
        "aode",
    )
    press(Key.Key_D, Key.Key_Right, Key.Key_Right)
    assert (opened.draw_view.evidence.isVisible(), state.drawing.seen) == (True, 3)
    assert not [each for each in opened.findChildren(QAbstractButton) if each.isVisible()]
    opened.set_anonymous(True)
    assert opened.draw_view.evidence.contest.names == ["A", "B", "C"]
    opened.set_presenting(False)
    assert opened.tabs.isVisible()


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_fits_names_its_controls_keeps_text_plain_and_exports(opened, table, settle, tmp_path, view):
    opened.state.run()
    opened.state.open_query(table)
    settle()
    opened.state.open_several([str(table), "sample:iris"])
    opened.state.show(view)
    settle()
    theme.apply(theme.DARK)
    assert opened.minimumSizeHint().width() <= 980
    assert opened.minimumSizeHint().height() <= 660
    for widget in filter(QWidget.isVisible, opened.findChildren(QWidget)):
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
            assert widget.accessibleName() or widget.text()
        if isinstance(widget, QLabel) and ("<b>" in widget.text() or "<i>" in widget.text()):
            assert widget.textFormat() == Qt.TextFormat.PlainText
    exporters = [each for each in opened.findChildren(Exporter) if each.visible]
    assert exporters
    for exporter in exporters:
        exporter.save_svg(tmp_path / "plot.svg")
        exporter.save_png(tmp_path / "plot.png")
        assert QImage(str(tmp_path / "plot.png")).width() > 200
        assert exporter.numbers().rows
    assert "<b>" not in html_page(opened.report_builder()())


def test_tab_goes_across_the_view_and_then_down_the_options(opened):
    options, view = opened.options, opened.table_view
    opened.options_button.click()
    expected = [
        options.kind,
        options.binning,
        options.bins,
        options.smoothing,
        options.wrong,
        options.repeats,
        options.seed,
        opened.tabs,
        opened.run_button,
        view.columns,
        view.rows,
        view.label,
        view.groups,
    ]
    chain, widget = [options.kind], options.kind
    while (widget := widget.nextInFocusChain()) is not options.kind:
        chain.append(widget)
    assert [widget for widget in chain if widget in expected] == expected


@pytest.mark.parametrize("seed", range(2))
def test_any_order_of_requests_ends_in_a_state_that_agrees_with_itself(opened, table, settle, qtbot, seed):
    rng, state = random.Random(seed), opened.state
    requests = [
        lambda: opened.open_path(rng.choice([table, table, table.with_name("none.csv")])),
        lambda: state.open("sample:iris"),
        lambda: state.source.set_role(rng.randrange(5), rng.choice(list(Role))),
        lambda: state.source.set_recipe(model=rng.choice(["naive", "aode"]), smoothing=rng.choice([0, 1])),
        lambda: state.source.set_options(wrong_share=rng.choice([0, 0.5]), repeats=1),
        lambda: state.open_query(table),
        lambda: state.drawing.draw(rng.randrange(4)),
        lambda: opened.tabs.setCurrentIndex(rng.randrange(len(VIEWS))),
        lambda: state.drawing.go_to(rng.randrange(9)),
        lambda: opened.set_presenting(rng.random() < 0.3),
        lambda: opened.set_anonymous(rng.random() < 0.5),
        lambda: state.open_several([str(table), "sample:iris"]),
        lambda: state.source.set_missing(rng.choice([[], ["u"], ["0"]])),
        lambda: state.query.set_prior(0, rng.random()),
        state.take_remedy, state.accuracy.toggle_kept, state.accuracy.next_picture, state.source.start_afresh,
        state.run, state.jobs.cancel, opened.undo.undo, opened.undo.redo, opened.copy,
    ]  # fmt: skip
    for _ in range(100):
        rng.choice(requests)()
        qtbot.wait(rng.choice([0, 1, 10]))
    settle()
    state.show("table")
    state.run()
    settle()
    assert all(
        state.source.preview.roles[column] is role for column, role in state.source.setup.roles.items()
    )
    assert state.accuracy.is_current or opened.notice.text
