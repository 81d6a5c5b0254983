import random

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QApplication, QLabel, QWidget

from hnbapp.coupling.problem import Problem
from hnbapp.errors import InputError
from hnbapp.report.files.page import html_page
from hnbapp.ui.widgets.export import Exporter

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key
AWKWARD = ["<b>Zoë</b>", "=1+1", "李" * 80]


def shown_text(page):
    return " ".join(each.text() for each in page.findChildren(QLabel) if each.isVisible())


def test_monte_carlo_shows_the_loss_and_the_win(page, settle):
    view = page.simulation_view
    with pytest.raises(InputError, match="Run one first"):
        page.state.simulation.report_builder()
    page.state.show("simulation")
    page.state.simulation.jobs.cancel()
    assert "Press Run" in view.verdict.finding.text()
    view.run_button.click()
    settle()
    assert "loses to Bradley-Terry" in view.verdict.finding.text()
    view.noise.select("logit")
    view.noise.activated.emit(1)
    view.seed.setValue(5)
    settle()
    assert "beats Bradley-Terry" in view.verdict.finding.text()
    assert all(line.low is not None for chart in view.charts for line in chart.chart.series)
    assert "--noise logit --clip 1e-07 --trials 1000 --seed 5" in " ".join(page.report_builder()().command)


def test_awkward_names_stay_text_and_fit(page, tmp_path):
    page.state.matrix.load(Problem.of(AWKWARD, page.state.matrix.problem.logits, [1, 2, 7]))
    page.resize(980, 660)
    for presenting in (False, True):
        page.set_presenting(presenting)
        page.commands.table["picture"].run()
        page.state.show("working" if presenting else "compare")
        QApplication.processEvents()
        assert page.minimumSizeHint().width() <= 980
        assert page.minimumSizeHint().height() <= 660
        for each in page.findChildren(QLabel):
            assert "<b>Zoë" not in each.toolTip()
            assert "<b>Zoë" not in each.text() or each.textFormat() == Qt.TextFormat.PlainText
    assert "<b>Zoë" not in html_page(page.report_builder()())
    page.compare.answers.exporter.save_csv(tmp_path / "answers.csv")
    assert ",'=1+1," in (tmp_path / "answers.csv").read_text(encoding="utf-8-sig")


def test_letters_hide_the_names_everywhere(page):
    page.state.matrix.load_example("overconfident_bystander")
    page.set_anonymous(True)
    page.state.matrix.set_prior(0, 0)
    assert "prior of A cannot" in page.notice.text
    assert not any(name in shown_text(page) + str(page.report_builder()().parts) for name in ("Ash", "Cedar"))
    page.state.matrix.set_prior(0, 0.5)
    page.set_anonymous(False)
    assert page.state.matrix.problem.names[0] == "Ash"


def test_the_presenter_needs_only_the_keyboard(qtbot, page):
    page.set_presenting(True)
    assert not page.problem_card.priors.isVisible()
    for key in (Key.Key_Up, Key.Key_Right, Key.Key_T):
        qtbot.keyClick(page, key)
    assert page.state.matrix.problem.priors[1] == pytest.approx(0.22)
    assert page.compare.sweep.isVisible()
    qtbot.keyClick(page, Key.Key_Space)
    assert page.state.matrix.document.example == "undefeated_loses"
    qtbot.keyClick(page, Key.Key_V)
    assert page.working_view.isVisible()
    qtbot.keyClick(page, Key.Key_V)
    assert page.plane_view.isVisible()
    qtbot.keyClick(page, Key.Key_V)
    assert page.ranking_view.isVisible()
    qtbot.keyClick(page, Key.Key_V)
    assert page.simulation_view.isVisible()
    page.set_presenting(False)
    qtbot.keyClick(page, Key.Key_V)
    assert page.simulation_view.isVisible()


def test_every_plot_exports_and_every_control_has_a_name(page, settle, tmp_path):
    page.state.simulation.configure(trials=100)
    titles = set()
    page.state.open_sample_season()
    page.state.ranking.show_layout(True)
    for view in (0, 0, 1, 1, 1, 2, 3, 4, 5, 5):
        page.views.setCurrentIndex(view)
        page.commands.table["picture"].run()
        settle()
        for exporter in (each for each in page.findChildren(Exporter) if each.visible):
            titles.add(exporter.title)
            assert exporter.numbers().rows
            exporter.save_svg(tmp_path / "plot.svg")
            assert "<text" in (tmp_path / "plot.svg").read_text(encoding="utf-8")
        for widget in page.findChildren(QWidget):
            if widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
                is_part = widget.focusProxy() or isinstance(widget.parent(), QAbstractSpinBox)
                assert (
                    widget.accessibleName()
                    or is_part
                    or (isinstance(widget, QAbstractButton) and widget.text())
                )
    assert {
        "The working",
        "Held-out rows",
        "Scores on held-out rows",
        "Gap",
        "Pairwise matrix",
        "Ranking",
        "Where a matrix comes from",
    } < titles


def test_tab_goes_from_the_matrix_through_the_priors_to_the_results(qtbot, page):
    page.problem_card.editor.setFocus()
    visited = []
    for _ in range(12):
        qtbot.keyClick(page.focusWidget(), Key.Key_Tab)
        visited.append(page.focusWidget())
    priors, compare = page.problem_card.priors, page.compare
    fields = [field for row in priors.rows[:3] for field in (row.slider, row.number)]
    results = [
        compare.examples.choice,
        compare.methods.button,
        compare.picture_tabs,
        compare.triangle,
    ]
    assert visited == [priors.kinds, priors.shortcut, *fields, *results]


def test_random_use_raises_nothing_and_can_all_be_undone(qtbot, page):
    chance = random.Random(1)
    keys = [
        Key.Key_Left,
        Key.Key_Right,
        Key.Key_Up,
        Key.Key_Down,
        Key.Key_Return,
        Key.Key_Delete,
        Key.Key_Plus,
        "0",
        ".",
    ]
    state, card = page.state.matrix, page.problem_card
    surfaces = [card.editor, card.editor, page.compare.triangle, card.priors.rows[1].slider,
                card.priors.rows[1].number, page.classifiers_view.map, page.row_card.editor,
                page.row_card.priors.rows[0].slider, page.views]  # fmt: skip
    commands = [
        state.add_class, lambda: page.commands.run("remove"), page.undo.undo, page.undo.redo,
        page.copy, page.paste, page.commands.table["picture"].run,
        page.state.classifiers.use_speakers, page.state.classifiers.jobs.cancel,
        lambda: state.step_example(1), lambda: page.views.setCurrentIndex(chance.choice([0, 1, 2, 4])),
        lambda: page.set_anonymous(chance.random() < 0.3), lambda: page.state.classifiers.pick_next(-1),
        lambda: page.state.classifiers.set_preset("equal"), lambda: page.state.advance(1),
        lambda: page.state.classifiers.open_table("sample:iris"), lambda: state.load_example("season"),
        lambda: page.state.classifiers.set_clip(chance.choice([None, 0.01])),
    ]  # fmt: skip
    for _ in range(300):
        target = chance.choice([each for each in surfaces if each.isVisible()])
        if (roll := chance.random()) < 0.3:
            chance.choice(commands)()
        elif roll < 0.55:
            qtbot.mouseClick(
                target, LEFT, pos=QPoint(chance.randrange(target.width()), chance.randrange(target.height()))
            )
        else:
            qtbot.keyClick(
                card.editor.field if card.editor.field.isVisible() else target, chance.choice(keys)
            )
        QApplication.processEvents()
        assert state.comparison("covariant").gap < 1e-9
    while page.undo:
        page.undo.undo()
    assert state.comparison("bradley_terry").gap == pytest.approx(0.180221128269)
