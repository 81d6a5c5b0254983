"""Pictures as data, exported figures, and the value under the pointer."""

import pickle
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from hnbapp.coupling.examples import EXAMPLES
from hnbapp.report.content import HeatMap, LineChart, Series, Sheet
from hnbapp.report.files.figures import svg
from hnbapp.report.heat_map import grid_of
from hnbapp.report.line_chart import line_plot
from hnbapp.report.marks import Area, Blocks, Box, Diagram, Ink, Line, Mask, Points, Size, Text
from hnbapp.report.pairwise.matrix import matrix_report
from hnbapp.ui import theme
from hnbapp.ui.datasets.page import DatasetsPage
from hnbapp.ui.datasets.views.bar_sheet import BarSheet
from hnbapp.ui.pairwise.page import PairwisePage
from hnbapp.ui.widgets.chart_view import ChartView
from hnbapp.ui.widgets.diagram_view import DiagramView
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.heat_map_view import HeatMapView
from hnbapp.ui.wording import priors_sentence


def words_in(document):
    return " ".join(" ".join(ElementTree.fromstring(document).itertext()).split())


def exporter_of(page, title):
    (found,) = (each for each in page.findChildren(Exporter) if each.title == title and each.visible)
    return found


def test_a_report_holds_no_code():
    report = matrix_report(EXAMPLES["undefeated_loses"].problem())
    assert len(pickle.loads(pickle.dumps(report)).parts) == len(report.parts)


def test_both_renderers_draw_every_kind_of_mark(qtbot):
    hole = np.array([[4, 4], [4, 16], [16, 16], [16, 4]])
    marks = [
        Area([np.array([[0, 0], [20, 0], [20, 20], [0, 20]]), hole], Ink(0)),
        Mask(np.ones((2, 2), bool), Box(20, 0, 20, 20), Ink(1)),
        Line([(40, 10), (60, 10)], Ink(2), 6),
        Points([(70, 10)], Ink(3), 12),
        Blocks([Box(80, 0, 20, 20)], Ink(5)),
        Text((50, 40), "<b>$x$", Ink(4)),
    ]
    diagram = Diagram("Marks", Size(100, 60), marks)
    view = DiagramView()
    qtbot.addWidget(view)
    view.resize(100, 60)
    view.show_diagram(lambda _: diagram)
    drawn = view.grab().toImage()
    inks = [drawn.pixelColor(x, 10).name() for x in (2, 10, 30, 50, 70, 90)]
    assert inks == ["#0072b2", "#ffffff", "#d55e00", "#009e73", "#c4679c", "#8f8a00"]
    written = svg(diagram)
    assert all(part in written for part in ("#0072b2", "<image", "#009e73", "#c4679c", "#8f8a00"))
    assert "<b>$x$" in words_in(written)


def test_the_speakers_figures_name_their_data_unless_names_are_hidden(app):
    app.hear("eve")
    names = list(app.state.session.names)
    words = words_in(exporter_of(app.page, "Belief as the evidence adds up").figure().svg())
    assert all(name in words for name in names)
    assert "Speech from" in words and app.state.model_title in words
    title = app.state.session.hearing.source.title
    assert title in words

    app.page.set_anonymous(True)
    for view in ("evidence", "bayes", "frame", "voices"):
        app.state.show(view)
        app.settle()
        for exporter in (each for each in app.page.findChildren(Exporter) if each.visible):
            words = words_in(exporter.figure().svg())
            assert "Speech from a recording" in words
            assert not any(re.search(rf"\b{re.escape(name)}\b", words) for name in [*names, title])


def test_a_figure_has_no_cursor_and_can_be_a_pdf(app, tmp_path):
    page = app.window.show_page("Pairwise")
    page.state.set_sweeping(True)
    app.settle()
    exporter = page.compare.sweep.exporter
    figure = exporter.figure()
    before = figure.image()
    # The swept prior moves only the cursor.
    page.state.matrix.set_prior(page.state.matrix.focus, 0.3)
    app.settle()
    assert figure.image() == before
    assert "The example “The winner flips”" in words_in(exporter.figure().svg())
    for _ in range(2):
        exporter.save_pdf(tmp_path / "sweep.pdf")
    saved = (tmp_path / "sweep.pdf").read_bytes()
    assert saved.startswith(b"%PDF-") and b"/Font" in saved and b"/Subtype /Image" not in saved


def test_plots_give_the_value_under_the_pointer(app):
    app.hear("eve")
    curves = app.page.evidence.evidence.curves
    curves.grab()
    # Near the start, where nothing has been heard and the five speakers are level.
    start = curves._areas[0].box
    assert curves.value_at(QPointF(start.left() + 1, start.center().y())).count(": 20") == 5

    page = app.window.show_page("Datasets")
    page.state.show("theory")
    app.settle()
    plot = page.theory_view.bells.of_row
    pixel = plot.axes.getViewBox().mapViewToScene(QPointF(2, 0.25)).toPoint()
    x, y = map(float, re.findall(r": ([\d.]+)", plot.value_at(pixel)))
    assert (x, y) == pytest.approx((2, 0.25), abs=0.03)


@pytest.mark.parametrize("view", ["compare", "working", "ranking"])
def test_a_figure_is_light_in_the_dark_theme_and_leaves_the_window_dark(show_page, qtbot, view):
    page = show_page(PairwisePage)
    page.state.open_sample_season()
    page.state.set_sweeping(True)
    qtbot.waitUntil(lambda: not page.context.loop.busy)
    page.state.show(view)
    qtbot.wait(20)
    exporters = [each for each in page.findChildren(Exporter) if each.visible]
    light = [each.image() for each in exporters]
    theme.apply(theme.DARK)
    qtbot.wait(20)
    window = page.grab().toImage()
    assert exporters and [each.image() for each in exporters] == light
    qtbot.wait(20)
    assert page.grab().toImage() == window


def test_the_figure_of_several_tables_names_them_unless_names_are_hidden(show_page, qtbot):
    page = show_page(DatasetsPage)
    page.state.source.set_options(repeats=1)
    page.state.open_several(["sample:iris", "sample:wine"])
    qtbot.waitUntil(lambda: not page.context.loop.busy, timeout=20_000)
    exporter = page.several_view.sheet.table.exporter
    assert "Save as PDF…" in [action.text() for action in exporter.actions]
    assert "Tables: Iris, Wine." in words_in(exporter.figure().svg())
    page.set_anonymous(True)
    assert not re.search("Iris|Wine", words_in(exporter.figure().svg()))


def test_a_figure_of_bars_holds_the_rows_that_are_scrolled_out_of_view(qtbot):
    view = BarSheet()
    qtbot.addWidget(view)
    view.resize(400, 100)
    view.show_bars(Sheet("Bars", ["Name", "Value"], [[f"n{k}", k / 2] for k in range(203)]), range(203))
    words = words_in(view.exporter.figure().svg())
    assert "n199" in words and "3 more" in words


def test_a_chart_with_gaps_one_point_or_nothing_is_drawn_on_both_sides(qtbot):
    x = np.array([0.0, 1, 10, 100, 1000, 10_000])
    y = np.array([1, 2, 3, np.nan, 5, 6])
    gaps = Series("Gaps", x, y, 0, y - 1, y + 1)
    chart = LineChart("Chart", "x", "y", [gaps], log_x=True)
    lines = [mark.places.tolist() for mark in line_plot(chart).marks if isinstance(mark, Line)]
    assert lines == [[[0, 2], [1, 3]], [[3, 5], [4, 6]]]
    view = ChartView()
    qtbot.addWidget(view)
    view.show()
    for series in (
        [gaps],
        [Series("One", x[1:2], y[1:2], 1)],
        [Series("None", x[:0], y[:0], 2, dashed=True)],
    ):
        view.show_chart(replace(chart, series=series))
        assert series[0].name in words_in(view.exporter.figure().svg())
        assert series[0].name in words_in(svg(view.chart))


def test_a_heat_map_says_the_same_on_the_screen_and_in_a_file(qtbot):
    chart = HeatMap("Mistakes", "Named", "True", ["Ash", "<b>$x$"], np.array([[71.0, 0], [13, 29]]))
    view = HeatMapView()
    qtbot.addWidget(view)
    view.resize(400, 300)
    view.show_heat_map(chart)
    expected = sorted(["Mistakes", "Named", "True", *2 * chart.names, "71", "13", "29"])
    assert sorted(words_in(svg(chart)).split()[-len(expected) :]) == expected
    assert set(words_in(view.exporter.figure().svg()).split()) >= set(expected)
    middle = grid_of(chart, view.room).box(1, 0).middle
    assert view.value_at(QPointF(*middle)) == "True: <b>$x$\nNamed: Ash\n13"


@pytest.mark.parametrize("log_x", [False, True])
def test_an_axis_of_counts_has_only_whole_numbers(log_x):
    sizes = np.array([1.0, 2, 3])
    chart = LineChart("Accuracy", "Set size", "%", [Series("HNB", sizes, sizes, 0)], log_x=log_x)
    assert [text for _, text in line_plot(chart).x.ticks] == ["1", "2", "3"]


def test_a_speakers_figure_says_which_assumptions_were_changed(app):
    app.hear("eve")
    exporter = exporter_of(app.page, "Belief as the evidence adds up")
    assert "Priors" not in words_in(exporter.figure().svg())
    session = app.state.session
    session.set_prior(1, 0.6)
    session.what_if = replace(session.what_if, shuffle=True)
    app.settle()
    words = words_in(exporter.figure().svg())
    assert f"{session.names[0]} 0.1, {session.names[1]} 0.6" in words and "frames are shuffled" in words
    assert "ticks on bars" in words_in(exporter_of(app.page, "Belief by each method").figure().svg())


def test_of_many_priors_the_unusual_ones_are_listed():
    names = list("abcdefghij")
    assert priors_sentence(names, np.full(10, 0.1)) == "The priors are equal."
    assert priors_sentence(names, np.array([0.11] * 9 + [0.01])).endswith("e 0.11, j 0.01, and 4 more.")


def test_curves_side_by_side_name_their_scale_and_line_in_a_font_that_any_computer_has(app):
    app.hear("eve")
    app.state.display = replace(app.state.display, side_by_side=True)
    app.page.evidence.refresh()
    document = exporter_of(app.page, "Belief as the evidence adds up").figure().svg()
    assert "log scale" in words_in(document) and "Sure above 95 %" in words_in(document)
    page = ElementTree.fromstring(document)
    (font,) = {each.get("font-family") for each in page.iter()} - {None}
    assert f"text {{ font-family: '{font}', sans-serif }}" in page.findtext("{*}style")


def test_the_figures_of_a_table_name_the_model_and_the_class_that_was_drawn(show_page, qtbot):
    page = show_page(DatasetsPage)
    page.state.source.set_options(repeats=1)
    page.state.open("sample:iris")
    qtbot.waitUntil(lambda: not page.context.loop.busy, timeout=20_000)
    page.state.show("draw")
    page.state.drawing.draw(2)
    qtbot.waitUntil(lambda: page.state.drawing.drawn is not None and not page.state.jobs.busy, timeout=20_000)
    assert "virginica" in page.describe_data() and "bins" in page.describe_data()
    page.set_anonymous(True)
    assert "the class “C”" in page.describe_data()
