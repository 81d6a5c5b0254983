from pathlib import Path

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication

import hnbapp
from hnbapp.report.files.page import html_page
from hnbapp.report.names import fitted_names
from hnbapp.ui import theme
from hnbapp.ui.pairwise.page import PairwisePage

GAMES = Path(__file__).parents[2] / "coupling" / "games"


def choose(choice, key):
    choice.select(key)
    choice.activated.emit(choice.currentIndex())


def paste(page, text):
    QApplication.clipboard().setText(text)
    page.paste()


def test_a_list_opens_on_its_ranking_and_its_layout_can_be_changed_in_place(page, settle, cli):
    path, view, card = GAMES / "two_winner_columns.csv", page.ranking_view, page.layout_card
    page.open_path(path)
    settle()
    assert view.chart.isVisible() and not card.isVisible()
    assert (
        "27 games. Sides: team1 and team2. Winner: match_winner. Not used: toss_winner."
        in view.description.text()
    )
    assert page.state.ranking.ranking.records() == hnbapp.rank(path)
    area = view.chart.area
    assert "1. Cedar" in view.chart.value_at(area.point(area.x_range[0], 0).toPoint())
    view.change.click()
    assert card.preview.sheet.rows[0][:4] == ["Birch won", "Ash", "Birch", "Birch"]
    choose(card.columns["outcome", 0], "toss_winner")
    settle()
    assert card.preview.sheet.rows[0][0] == "Ash won"
    by_toss = page.state.ranking.ranking.records()
    assert by_toss == hnbapp.rank(path, outcome="toss_winner") != hnbapp.rank(path)
    assert cli(*page.report_builder()().command, "--json").records[0]["ranking"] == by_toss
    page.undo.undo()
    assert page.state.ranking.ranking.records() == hnbapp.rank(path)


def test_a_question_has_a_button_for_each_answer_and_leaves_the_matrix_alone(page):
    paste(page, "x,y,label,games\nAsh,Elm,0,3\nElm,Ash,1,1\nAsh,Elm,1,2")
    question, card = page.ranking_view.question, page.layout_card
    assert question.isVisible() and card.isVisible() and "--" not in question.text.text()
    assert page.state.matrix.document.example == "winner_flips"
    next(each for each in question.buttons if "0 for x, 1 for y" in each.text()).click()
    assert "how many games" in question.text.text()
    question.buttons[0].click()
    assert page.state.matrix.problem.counts.wins.tolist() == [[0, 4], [2, 0]]
    choose(card.meanings[0], "draw")
    assert page.state.ranking.ranking.standings[0].drawn == 3
    choose(card.columns["count", 0], "")
    assert page.state.matrix.problem.counts.wins.sum() == 3


def test_sides_that_nothing_suggests_can_be_chosen(page):
    page.state.show("ranking")
    paste(page, "champion,challenger,venue\n" + "".join(f"Ash,rival {n % 3},hall {n}\n" for n in range(9)))
    assert "Which two columns" in page.ranking_view.question.text.text()
    choose(page.layout_card.columns["sides", 1], "challenger")
    assert page.state.ranking.ranking.standings[0].won == 9
    assert "half a win" in page.ranking_view.description.text()


def test_more_competitors_than_the_editor_takes_are_ranked_and_can_be_hidden(page):
    paste(
        page, "winner,loser\n" + "".join(f"team {n},team {(n + k) % 59}\n" for n in range(59) for k in (1, 5))
    )
    assert len(page.ranking_view.chart.ranking.standings) == 59 and len(page.state.matrix.problem) == 3
    assert "at most 30" in page.ranking_view.description.text()
    page.copy()
    assert len(QApplication.clipboard().text().splitlines()) == 60
    page.set_anonymous(True)
    assert "team" not in str(page.ranking_view.exporter.numbers().rows) + str(page.report_builder()().parts)


def test_the_sample_season_is_called_made_up(page):
    page.state.open_sample_season()
    assert page.ranking_view.description.text().startswith("The made-up season: 112 games.")


def test_the_ranking_follows_an_edit_and_returns_after_a_restart(page, show_page):
    page.state.open_sample_season()
    before = page.state.ranking.ranking.standings
    last = page.state.matrix.problem.names.index(before[-1].name)
    page.state.matrix.set_cell(last, last - 1, 500)
    after = page.state.ranking.ranking.records()
    assert {row["name"]: row["won"] for row in after}[before[-1].name] > 490
    assert "save this table as games.csv" in html_page(page.report_builder()())
    page.shut_down()
    again = show_page(PairwisePage).state
    assert (again.view, again.ranking.ranking.records()) == ("ranking", after)


def test_the_audience_sees_the_matrix_and_what_the_example_shows(page):
    page.set_presenting(True)
    examples = page.compare.examples
    assert page.problem_card.editor.isVisible() and not page.problem_card.priors.isVisible()
    assert examples.title.isVisible() and examples.title.text() == "The winner flips"
    assert examples.note.isVisible() and "Drag a prior" in examples.note.text()


def test_pointing_at_a_curve_gives_its_value(page, settle):
    page.state.simulation.configure(trials=100, classes=3)
    page.state.show("simulation")
    settle()
    view = page.simulation_view.charts[2]
    line = max(view.chart.series, key=lambda each: each.y[-1])
    place = view.curves.axes.getViewBox().mapViewToScene(QPointF(line.x[-1], line.y[-1]))
    text = view.curves.value_at(place.toPoint())
    assert line.name in text and f"{line.y[-1]:.3g}" in text


@pytest.mark.parametrize("width", [40, 60, 90])
def test_names_that_start_alike_stay_distinct(qapp, width):
    names = ["building_float", "building_non_float", "vehicle_float", "cultivar 11", "cultivar 12", "Ash"]
    metrics = QFontMetrics(theme.font())
    fitted = fitted_names(names, width)
    assert len(set(fitted)) == len(names) and max(map(metrics.horizontalAdvance, fitted)) <= width
