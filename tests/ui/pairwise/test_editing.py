import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from hnbapp.coupling.examples import EXAMPLES
from hnbapp.report.heat_map import NAMES
from hnbapp.ui.pairwise.page import PairwisePage
from hnbapp.ui.settings import Settings

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key


@pytest.fixture
def editor(page):
    return page.problem_card.editor


def centre(editor, row, column):
    return editor.box_of(row, column).center().toPoint()


def type_in(qtbot, editor, cell, text, ending=Key.Key_Return):
    qtbot.mouseClick(editor, LEFT, pos=centre(editor, *cell))
    qtbot.keyClick(editor, text[0])
    qtbot.keyClicks(editor.field, text[1:])
    qtbot.keyClick(editor.field, ending)


def drag(qtbot, widget, start, *points):
    qtbot.mousePress(widget, LEFT, pos=start)
    for point in points:
        qtbot.mouseMove(widget, point)
    qtbot.mouseRelease(widget, LEFT, pos=points[-1])


def gaps(page):
    return [page.compare.answers.panels[method].gap.text() for method in ("bradley_terry", "covariant")]


def test_it_opens_on_a_winner_that_flips(page):
    assert "flips: Birch with priors before, Cedar with priors after" in page.compare.verdict.finding.text()
    assert gaps(page) == ["Gap 0.180", "Gap 0"]
    assert page.compare.triangle.isVisible()
    assert "Ash → Birch → Cedar → Ash" in page.problem_card.note.text()


@pytest.mark.parametrize("text", ["0.75", "75%", "0,75", "3/4"])
def test_a_typed_cell_moves_its_mirror(qtbot, page, editor, text):
    type_in(qtbot, editor, (2, 1), text)
    assert (page.state.matrix.probability(2, 1), page.state.matrix.probability(1, 2)) == pytest.approx(
        (0.75, 0.25)
    )
    page.undo.undo()
    assert page.state.matrix.probability(1, 2) == pytest.approx(0.9)


@pytest.mark.parametrize(
    ("text", "message"),
    [("1", "a certainty"), ("0", "a certainty"), ("1.5", "between 0 and 1"), ("x", "not a number")],
)
def test_a_bad_cell_is_named_and_the_last_state_stays(qtbot, page, editor, text, message):
    type_in(qtbot, editor, (2, 1), text)
    assert "Row 3, column 2 (Cedar against Birch)" in page.notice.text
    assert message in page.notice.text
    assert (len(page.undo), gaps(page)[0]) == (0, "Gap 0.180")
    type_in(qtbot, editor, (2, 1), "0.3")
    assert page.notice.text == ""


def test_escape_abandons_typing(qtbot, page, editor):
    type_in(qtbot, editor, (0, 1), "0.7", Key.Key_Escape)
    assert len(page.undo) == 0


def test_a_drag_is_one_step_to_undo(qtbot, page, editor):
    start = centre(editor, 0, 1)
    drag(qtbot, editor, start, start - QPoint(0, 12), start - QPoint(0, 30))
    assert page.state.matrix.probability(1, 0) == pytest.approx(0.5)
    drag(qtbot, editor, start, start + QPoint(0, 300))
    assert page.state.matrix.probability(0, 1) == pytest.approx(0.001)
    assert len(page.undo) == 2


def test_wheel_and_keys_nudge_a_cell(qtbot, page, editor):
    at = QPointF(centre(editor, 0, 2))
    for delta in (120, 60, 60):
        wheel = QWheelEvent(
            at, at, QPoint(), QPoint(0, delta), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False
        )
        QApplication.sendEvent(editor, wheel)
    assert page.state.matrix.probability(2, 0) == pytest.approx(0.78)
    qtbot.keyClick(editor, Key.Key_Down)
    qtbot.keyClick(editor, Key.Key_PageDown)
    assert page.state.matrix.probability(1, 2) == pytest.approx(0.8)


def test_classes_are_renamed_added_and_removed(qtbot, page, editor):
    type_in(qtbot, editor, (NAMES, 0), "Oak")
    type_in(qtbot, editor, (1, NAMES), "Oak")
    assert "Two classes are called Oak" in page.notice.text
    for _ in range(40):
        page.commands.run("add")
    assert (len(page.state.matrix.problem), page.compare.sweep.isVisible()) == (30, True)
    assert page.state.matrix.probability(1, 2) == pytest.approx(0.9)
    for _ in range(40):
        page.commands.run("remove")
    assert page.state.matrix.problem.names == ("Oak", "AD")
    while page.undo:
        page.undo.undo()
    assert (page.state.matrix.problem.names, gaps(page)[0]) == (("Ash", "Birch", "Cedar"), "Gap 0.180")


def test_priors_by_slider_and_by_number(qtbot, page):
    priors = page.problem_card.priors
    priors.rows[2].slider.setValue(400)
    assert page.state.matrix.problem.priors == pytest.approx([0.2, 0.4, 0.4])
    assert priors.rows[0].number.text() == "0.200"
    priors.kinds.setCurrentIndex(1)
    number = priors.rows[0].number
    for text, message in (
        ("20%", ""),
        ("0", "trained prior of Ash cannot be 0"),
        ("-1", "above 0"),
        ("x", "not a number"),
    ):
        number.selectAll()
        qtbot.keyClicks(number, text + "\r")
        assert message in page.notice.text
        assert number.text() == "0.200"
    assert gaps(page) == ["Gap 0", "Gap 0"]


def test_the_prior_is_dragged_in_the_triangle(qtbot, page):
    triangle = page.compare.triangle
    start, end = (triangle.place(np.array(p)).toPoint() for p in ([0.1, 0.2, 0.7], [0.6, 0.3, 0.1]))
    drag(qtbot, triangle, start, QPoint(-50, -50), end)
    assert page.state.matrix.problem.priors == pytest.approx([0.6, 0.3, 0.1], abs=0.01)
    assert gaps(page)[0] != "Gap 0" == gaps(page)[1]
    assert len(page.undo) == 1
    triangle.grab()
    assert triangle.flip_share > 0.05
    page.state.matrix.load_example("consistent")
    triangle.grab()
    assert triangle.flip_share == 0


def test_a_tick_shows_another_method(page):
    page.compare.methods.ticks["voting"].trigger()
    assert page.compare.answers.panels["voting"].isVisible()
    assert page.compare.answers.panels["voting"].gap.text() == "Gap 0.303"


def test_a_round_trip_through_a_spreadsheet_keeps_the_priors(page):
    page.copy()
    text = QApplication.clipboard().text()
    assert text.splitlines()[1] == "Ash\t0.5\t0.4\t0.2"
    QApplication.clipboard().setText(text.replace("0.4", "0.45").replace("0.6", "0.55"))
    page.paste()
    assert page.state.matrix.probability(0, 1) == pytest.approx(0.45)
    assert page.state.matrix.problem.priors == pytest.approx([0.1, 0.2, 0.7])


def test_a_pasted_certainty_can_be_clipped_with_one_click(page):
    QApplication.clipboard().setText("\t1\n0\t")
    page.paste()
    assert len(page.state.matrix.problem) == 3
    page.notice.remedy_buttons[0].click()
    assert page.state.matrix.probability(0, 1) == pytest.approx(0.999)


def test_save_and_open(page, settle, answer_dialogs, tmp_path):
    answer_dialogs(tmp_path / "saved.csv")
    page.save_as()
    page.state.matrix.load_example("undefeated_loses")
    page.open_path(tmp_path / "missing.csv")
    settle()
    assert "missing.csv was not opened" in page.notice.text
    page.open_path(tmp_path / "saved.csv")
    settle()
    assert gaps(page)[0] == "Gap 0.180"


def test_the_tab_is_as_it_was_after_a_restart(page, show_page):
    page.state.matrix.load(EXAMPLES["random"].problem(classes=5).with_priors([5, 4, 3, 2, 1], "trained"))
    page.state.matrix.rename(0, '李, "@x"')
    page.compare.methods.ticks["price"].trigger()
    page.shut_down()
    page.context.settings.flush()
    again = show_page(PairwisePage)
    assert again.state.matrix.problem.names == page.state.matrix.problem.names
    assert again.state.matrix.comparison("price").before == pytest.approx(
        page.state.matrix.comparison("price").before
    )
    assert (again.state.matrix.extra_methods, len(again.undo)) == (["price"], 0)


def test_what_release_1_0_0_stored_still_opens(show_page):
    settings = Settings()
    problem = {"version": 1, "names": ["a", "b"], "logits": [[0, 1], [-1, 0]], "priors": [0.25, 0.75],
               "trained": [0.5, 0.5]}  # fmt: skip
    experiment = {"classes": 5, "shape": "close", "noise": "logit", "clip": 0.01, "trials": 100, "seed": 3}
    stored = {"problem": problem, "preset": "", "origin": "From m.csv.", "focus": 1, "methods": ["price"],
              "experiment": experiment, "experiment_methods": [], "learner": "logistic",
              "features": "f0_to_f3", "clip": 0.0, "view": 1}  # fmt: skip
    for key, value in stored.items():
        settings.put(f"pairwise/{key}", value)
    page = show_page(PairwisePage)
    assert (page.state.view, page.state.matrix.problem.names) == ("simulation", ("a", "b"))
    assert (page.state.classifiers.source.learner, page.state.classifiers.clip) == ("logistic", None)
    page.shut_down()
    assert {
        key: page.context.settings.get(f"pairwise/{key}", type(stored[key])()) for key in stored
    } == stored


def test_damaged_settings_are_passed_over(show_page):
    settings = Settings()
    for key, value in {
        "problem": {"version": 1},
        "methods": [[1]],
        "focus": 99,
        "experiment": {"trials": "x"},
    }.items():
        settings.put(f"pairwise/{key}", value)
    assert show_page(PairwisePage).state.matrix.document.example == "winner_flips"
