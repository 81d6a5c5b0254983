import base64
import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from hnbapp.coupling.examples import EXAMPLES
from hnbapp.report.files.page import html_page

Key = Qt.Key


def drawn_bars(view, corner):
    return list(view.corners[corner].bars.columns.values())


def test_the_square_follows_a_dragged_prior_and_closes_only_for_the_covariant_method(page):
    page.state.show("working")
    view = page.working_view
    page.problem_card.priors.rows[2].slider.setValue(400)
    assert view.corners[1].pairs.heat_map.values[0, 1] == pytest.approx(0.2 * 0.4 / (0.2 * 0.4 + 0.4 * 0.6))
    (plain,), (before, after) = drawn_bars(view, 2), drawn_bars(view, 3)
    assert after == pytest.approx(plain * [1, 2, 2] / (plain @ [1, 2, 2]))
    assert f"miss: the gap is {np.abs(before - after).sum() / 2:.3f}" in view.verdict.finding.text()
    page.state.working.set_method("covariant")
    assert drawn_bars(view, 3)[0] == pytest.approx(drawn_bars(view, 3)[1])
    assert "meet" in view.verdict.finding.text()


def test_a_clicker_goes_through_all_the_working(qtbot, page):
    page.state.show("working")
    page.set_presenting(True)
    view, headlines = page.working_view, []
    for _ in range(30):
        headlines.append(view.verdict.finding.text())
        qtbot.keyClick(page, Key.Key_PageDown)
    expected = [
        "routes miss",
        "routes meet",
        "multiply to 24",
        "equal to 2.88",
        "one third",
        "only one answer",
    ]
    assert all(words in line for words, line in zip(expected, headlines, strict=False))
    assert headlines[6].startswith("Iteration 1 of") and "has reached" in headlines[-1]
    assert drawn_bars(view, 3)[0] == pytest.approx(
        page.state.matrix.comparison("bradley_terry").before, abs=1e-3
    )
    qtbot.keyClick(page, Key.Key_Left)
    assert drawn_bars(view, 3)[1] == pytest.approx(page.state.matrix.comparison("bradley_terry").before)


def test_the_theorem_takes_three_classes_of_many_and_asks_for_a_third_of_two(page):
    page.state.show("working")
    page.state.working.show("proof")
    page.state.matrix.load_example("undefeated_loses")
    assert "three likeliest of the 4" in page.working_view.verdict.detail.text()
    for _ in range(2):
        page.commands.run("remove")
    assert page.working_view.slide is None and not page.working_view.verdict.isVisible()
    page.commands.run("add")
    assert "multiply to 1." in page.working_view.verdict.finding.text()


def test_pasted_games_are_read_as_counts_and_can_be_edited(qtbot, page):
    QApplication.clipboard().setText("winner\tloser\nAsh\tElm\nAsh\tElm\nElm\tOak\nOak\tElm\n")
    page.paste()
    assert page.state.view == "ranking"
    page.state.show("compare")
    card = page.problem_card
    assert card.heading.text() == "Games won by the row"
    assert (
        "Ash won every game against Elm" in card.note.text() and "Ash and Oak never met" in card.note.text()
    )
    card.editor.select(1, 0)
    qtbot.keyClick(card.editor, Key.Key_Plus)
    assert "every game" not in card.note.text()
    assert page.state.matrix.comparison("bradley_terry").plain == pytest.approx([0.5, 0.25, 0.25])
    page.copy()
    page.state.matrix.load_example("consistent")
    page.paste()
    assert page.state.matrix.problem.counts.wins.tolist() == [[0, 2, 0], [1, 0, 1], [0, 1, 0]]
    assert "--counts" in page.report_builder()().command


def test_the_report_opens_with_the_slide_in_front_and_holds_the_other_pictures(page):
    page.state.show("working")
    page.state.working.show("iterations", 2)
    report = page.report_builder()()
    assert report.parts[0].title == page.working_view.verdict.finding.text()
    pictures = "".join(
        base64.b64decode(data).decode() for data in re.findall('base64,(.*?)"', html_page(report))
    )
    for words in ("Priors that flip", "Reweighted matrix", "weight 1.82", "Covariant answer", "New guess"):
        assert words in pictures


@pytest.mark.parametrize("part", ["square", "proof", "iterations"])
def test_the_working_fits_beside_a_lecture(page, part):
    page.state.matrix.load(EXAMPLES["random"].problem(classes=30))
    page.state.show("working")
    page.state.working.show(part)
    page.resize(680, 540)
    QApplication.processEvents()
    assert page.strip.isVisible() and not page.problem_card.isVisible()
    assert page.layout().minimumSize().boundedTo(page.size()) == page.layout().minimumSize()
