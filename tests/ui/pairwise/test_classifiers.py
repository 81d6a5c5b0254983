from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from hnbapp.report.files.page import html_page
from hnbapp.tables.preparing.preview import preview
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.preparing.samples import open_table

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key


@pytest.fixture
def real(page):
    return page.state.classifiers


@pytest.fixture
def leaves(tmp_path):
    random, path = np.random.default_rng(0), tmp_path / "leaves.csv"
    kinds = ["oak"] * 60 + ["elm"] * 30 + ["<i>ash</i>"] * 30
    rows = [
        f"{random.normal(ord(kind[0]) / 8):.2f},{random.normal():.2f},{'NS'[n % 2]},t{n // 5},{kind}"
        for n, kind in enumerate(kinds)
    ]
    path.write_text("\n".join(["length,width,side,tree,class", *rows]))
    return path


def choose(choice, key):
    choice.select(key)
    choice.activated.emit(choice.currentIndex())


def shown_text(page):
    return " ".join(each.text() for each in page.findChildren(QLabel) if each.isVisible())


def test_the_matrix_and_priors_beside_the_rows_are_theirs_and_the_typed_matrix_is_left_alone(
    page, real, settle
):
    typed = page.state.matrix.document
    page.state.show("classifiers")
    assert not page.problem_card.isVisible() and not page.row_card.isVisible()
    settle()
    assert page.row_card.isVisible() and "Ash" not in shown_text(page)
    assert real.matrix.problem.names[0] == "heed"
    assert real.matrix.problem.priors == pytest.approx([0.1] * 10)
    page.state.show("compare")
    assert page.state.matrix.document is typed


def test_a_clicked_vowel_loads_its_matrix_and_priors_change_the_scores(qtbot, page, real, settle, cli):
    page.state.show("classifiers")
    settle()
    view, outlier = page.classifiers_view, int(real.items.places[:, 0].argmax())
    qtbot.mouseClick(
        view.map.viewport(), LEFT, pos=view.map.area.point(*real.items.places[outlier]).toPoint()
    )
    assert real.picked == outlier
    assert real.matrix.problem.logits == pytest.approx(
        real.items.logits[outlier].clip(-6.9068, 6.9068), abs=1e-3
    )
    page.row_card.priors.rows[2].slider.setValue(800)
    settle()
    assert np.mean(
        np.array([row[0] for row in view.map.exporter.numbers().rows]) == real.items.names[2]
    ) == pytest.approx(0.8, abs=0.08)
    scores = real.trial.scores["bradley_terry"]
    assert scores.accuracy["before"] > scores.accuracy["plain"] + 0.1
    assert cli(*page.report_builder()().command, "--json").records[1]["accuracy"] == pytest.approx(
        scores.accuracy
    )
    qtbot.keyClick(view.map, Key.Key_Right)
    assert "winner flips" in view.verdict.detail.text()
    page.state.show("working")
    assert page.state.matrix.problem.priors[2] == pytest.approx(0.8)
    page.undo.undo()
    assert page.state.matrix.document.example == "winner_flips"


def test_a_table_opened_in_the_tab_goes_to_real_classifiers(page, real, settle, leaves, cli):
    page.open_path(leaves)
    settle()
    assert (page.state.view, page.notice.text) == ("classifiers", "")
    assert dict(zip(real.matrix.problem.names, real.matrix.problem.priors, strict=True))["oak"] == 0.5
    view = page.classifiers_view
    choose(view.source.group, "3")
    settle()
    assert "named by 'tree', and no group is split" in view.note.text()
    real.set_preset("equal")
    view.pictures.setCurrentIndex(1)
    settle()
    assert "Lowest log loss" in view.verdict.finding.text()
    report = page.report_builder()()
    assert cli(*report.command, "--json").records[0]["log_loss"] == pytest.approx(
        real.trial.scores["covariant"].log_loss
    )
    assert "<i>ash" not in html_page(report)


def test_a_label_that_cannot_work_is_explained_and_another_can_be_chosen(page, real, settle, leaves):
    page.open_path(leaves)
    settle()
    view = page.classifiers_view
    choose(view.source.label, "0")
    settle()
    assert "holds measurements" in shown_text(page) and not page.row_card.isVisible()
    choose(view.source.label, "2")
    settle()
    assert real.matrix.problem.names == ("N", "S")


def test_a_column_that_gives_the_label_away_is_named_and_can_be_left_out(page, real, settle, tmp_path):
    noise = np.random.default_rng(0).normal(size=90)
    rows = (f"{x:.3f},{'xyz'[n % 3]},{'abc'[n % 3]}" for n, x in enumerate(noise))
    (tmp_path / "t.csv").write_text("\n".join(["size,code,class", *rows]))
    page.open_path(tmp_path / "t.csv")
    settle()
    warning = page.classifiers_view.warning
    assert "'code'" in warning.text and warning.text in page.report_builder()().parts
    warning.remedy_buttons[0].click()
    settle()
    assert real.trial.scores["covariant"].accuracy["plain"] < 0.6 and not warning.text
    assert "--ignore=code" in page.report_builder()().command


def test_a_code_for_missing_values_is_named_and_can_be_set(page, real, settle, tmp_path):
    sizes = np.random.default_rng(0).normal(np.arange(90) % 3 * 4).round(2)
    sizes[::13] = -999
    rows = (f"{size:g},{'abc'[n % 3]}" for n, size in enumerate(sizes))
    (tmp_path / "t.csv").write_text("\n".join(["size,class", *rows]))
    page.open_path(tmp_path / "t.csv")
    settle()
    assert "-999" in page.classifiers_view.warning.text
    page.classifiers_view.warning.remedy_buttons[0].click()
    settle()
    assert real.trial.scores["bradley_terry"].accuracy["plain"] > 0.85


def test_a_table_comes_from_datasets_with_its_roles(app, leaves):
    data = preview(open_table(str(leaves))[0], {1: Role.IGNORED, 3: Role.GROUP}).data
    app.window.context.send_table(data)
    app.settle()
    state = app.window.page.state
    assert (app.window.page.title, state.view) == ("Pairwise", "classifiers")
    assert state.classifiers.source.table.found.data is data
    assert len(set(state.classifiers.trial.items.groups)) == 24


def test_undo_after_other_data_never_brings_back_a_foreign_matrix(page, real, settle):
    page.state.show("classifiers")
    settle()
    real.pick(1400)
    real.set_preset("random")
    choose(page.classifiers_view.source.data, "sample:iris")
    settle()
    page.undo.undo()
    assert real.matrix.problem.names == ("setosa", "versicolor", "virginica")


def test_cancelled_training_says_so_and_starts_again(page, real, settle):
    page.state.show("classifiers")
    real.jobs.cancel()
    assert "cancelled" in shown_text(page)
    page.classifiers_view.retry.click()
    settle()
    assert page.classifiers_view.map.isVisible()


def test_the_speech_just_heard_is_loaded_and_can_be_forgotten(page, real, settle):
    page.state.show("classifiers")
    choose(page.classifiers_view.source.data, "speakers")
    settle()
    assert real.matrix.problem.names[real.matrix.comparison("covariant").plain.argmax()] == "<b>Zoë</b>"
    assert [entry.ink.colour for entry in page.classifiers_view.map.plot.key[:3]] == [4, 2, 7]
    assert "Scores on held-out rows" in html_page(page.report_builder()())
    page.set_anonymous(True)
    assert "Zoë" not in shown_text(page) + str(page.classifiers_view.map.exporter.numbers())
    assert "Zoë" not in str(page.report_builder()().parts)
    page.state.show("compare")
    assert page.state.matrix.colours == (4, 2, 7)
    page.shut_down()
    assert "Ada" not in str(page.context.settings.get("pairwise/problem", {}))
    page.context.forgetting.emit(frozenset({"Ada"}))
    assert (real.source.speech, len(page.undo)) == (None, 0)
    assert "Ada" not in page.state.matrix.document.problem.names + real.matrix.document.problem.names
    page.context.heard = lambda: None
    real.use_speakers()
    assert "No speech has been heard" in page.notice.text


def test_found_groups_are_kept_together_as_in_the_command_and_can_be_split(page, real, settle, cli):
    leaves = Path(__file__).parents[3] / "docs" / "examples" / "leaves.csv"
    page.open_path(leaves)
    settle()
    whole, view = real.trial.scores["covariant"], page.classifiers_view
    printed = cli("couple", "--table", leaves, "--json").records[0]
    assert printed["accuracy"] == pytest.approx(whole.accuracy)
    assert printed["interval"]["plain"] == pytest.approx(whole.interval["plain"])
    assert "kept together" in view.warning.text and "10 repeats" in view.note.text()
    choose(view.source.group, "")
    settle()
    assert real.trial.items.groups is None and "--no-groups" in page.report_builder()().command
