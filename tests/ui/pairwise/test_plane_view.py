from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication

from hnbapp.errors import InputError
from hnbapp.report.files.page import html_page
from hnbapp.report.marks import Text
from hnbapp.ui import theme

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key


@pytest.fixture
def plane(page, settle):
    page.state.show("plane")
    settle()
    return page.state.plane


def pixel_of(plot, place):
    return plot.mapFromScene(plot.axes.getViewBox().mapViewToScene(QPointF(*place)))


def choose(menu, title):
    menu.aboutToShow.emit()
    (action,) = (each for each in menu.actions() if each.text() == title)
    action.trigger()


def test_dragging_fills_the_matrix_and_the_other_views_can_use_it(qtbot, page, plane):
    state, view, plot = page.state, page.plane_view, page.plane_view.plot
    own, first = state.matrix.document, plane.spot
    assert "form a cycle" in view.verdict.finding.text() and page.point_card.note.isVisible()
    assert "“had” beats “heard”\n“heard” beats “who'd”\n“who'd” beats “had”" in page.point_card.note.text()
    state.show("compare")
    assert state.matrix.document is own

    state.show("plane")
    qtbot.mousePress(plot.viewport(), LEFT, pos=pixel_of(plot, plane.landmarks["who'd"]))
    assert view.verdict.finding.text() == "Here “who'd” wins both its pairs."
    target = pixel_of(plot, np.log10([1900, 800]))
    qtbot.mouseMove(plot.viewport(), target)
    qtbot.mouseRelease(plot.viewport(), LEFT, pos=target)
    assert (plane.spot.f1, plane.spot.f2) == pytest.approx((800, 1900), rel=0.01)
    assert min(plane.matrix.cell(0, 1), plane.matrix.cell(0, 2)) > 0.9 and len(page.undo) == 1
    assert (
        plane.describe(np.log10([1500, 500])) == "F1: 500 Hz\nF2: 1,500 Hz\nHere “heard” wins both its pairs."
    )

    state.show("working")
    assert np.array_equal(state.matrix.problem.logits, plane.spot.logits)
    page.undo.undo()
    page.undo.undo()
    assert state.matrix.document is own and plane.spot == first
    state.show("plane")
    view.use.click()
    assert state.view == "compare" and state.matrix.problem.names == first.vowels


def test_the_keys_move_the_point_the_way_that_they_point(qtbot, page, plane):
    plot = page.plane_view.plot
    for presenting in (False, True):
        page.set_presenting(presenting)
        QApplication.processEvents()
        start = pixel_of(plot, plane.spot.place)
        qtbot.keyClick(page if presenting else plot, Key.Key_Right)
        qtbot.keyClick(page if presenting else plot, Key.Key_Up)
        moved = pixel_of(plot, plane.spot.place) - start
        assert moved.x() > 0 > moved.y() and np.ptp(plane.matrix.problem.priors) == 0
    assert page.point_card.editor.isVisible() and page.strip.isVisible()
    qtbot.keyClick(page, Key.Key_C)
    qtbot.keyClick(page, Key.Key_Plus)
    assert plane.matrix.problem.priors.argmax() == plane.matrix.focus == 0
    qtbot.keyClick(page, Key.Key_Space)
    assert "“had” wins" in plane.finding[0]
    qtbot.keyClick(page, Key.Key_T)
    assert not plane.picture.patches and not plane.picture.regions
    plane.step(-1000, 1000)
    assert (plane.spot.plane.low <= plane.spot.place).all() and (
        plane.spot.place <= plane.spot.plane.high
    ).all()


def test_the_strip_is_drawn_where_the_order_matters_and_is_exported(page, plane, tmp_path):
    view, plot = page.plane_view, page.plane_view.plot
    assert "strip" not in plane.landmarks
    plane.matrix.set_priors([1, 1, 18])
    strip = plane.landmarks["strip"]
    assert "depends on when" in plane.describe(strip) and "Order" in view.key.text()
    # A place in the strip, and one in a corner, that are clear of every line and name.
    drawn = plot.viewport().grab().toImage()
    in_strip, in_region = (
        drawn.pixelColor(pixel_of(plot, np.log10(hertz))) for hertz in ((1000, 960), (2800, 1250))
    )
    pale = theme.blend(theme.current().card, theme.colour(0), 0.16)
    assert in_region.getRgb() == pytest.approx(pale.getRgb(), abs=1)
    red = theme.blend(theme.current().card, theme.current().danger, 0.7)
    assert in_strip.getRgb() == pytest.approx(red.getRgb(), abs=1)

    view.exporter.save_svg(tmp_path / "plane.svg")
    assert "Second formant, F2 (Hz)" in "".join(
        ElementTree.parse(tmp_path / "plane.svg").getroot().itertext()
    )
    parts = [row[0] for row in view.exporter.numbers().rows]
    assert (parts.count("had"), parts.count("Boundary of had and heard"), parts.count("Patch 1")) == (
        152,
        2,
        3,
    )
    assert "Where a matrix comes from" in html_page(page.report_builder()())

    plane.move_to(strip)
    plane.set_method("covariant")
    assert "strip" not in plane.landmarks and "either order" in view.verdict.detail.text()


def test_other_vowels_and_classifiers_can_be_chosen_and_undone(page, plane):
    view = page.plane_view
    plane.matrix.set_priors([1, 2, 7])
    first = plane.matrix.document
    choose(view.vowels, "had")
    assert plane.matrix.document is first
    choose(view.options, "Linear discriminant")
    assert plane.spot.learner == "lda" and plane.matrix.problem.priors == pytest.approx([0.1, 0.2, 0.7])
    choose(view.vowels, "hid")
    assert plane.matrix.problem.names == ("hid", "had", "who'd", "heard")
    assert sum(isinstance(mark, Text) for mark in view.plot.plot.marks) == 4 + 2 * 6
    choose(view.vowels, "heard")
    assert plane.matrix.problem.names == ("hid", "had", "who'd")
    for _ in range(3):
        page.undo.undo()
    assert plane.matrix.document is first


def test_each_name_stands_on_its_own_side_of_its_line(page, plane):
    plane.toggle_vowel("heed")
    plot, names = page.plane_view.plot, plane.spot.vowels
    plot.grab()
    texts = [mark for mark in plot.plot.marks if isinstance(mark, Text)]
    assert all(plot.area.box.contains(plot.area.point(*mark.place)) for mark in texts)
    sides = [mark for mark in texts if mark.text in names]
    for boundary, marks in zip(
        plane.spot.plane.boundaries, zip(sides[::2], sides[1::2], strict=True), strict=True
    ):
        assert {mark.text for mark in marks} == {names[index] for index in boundary.pair}
        for mark in marks:
            logit = plane.spot.plane.logits(mark.place)[boundary.pair]
            assert (logit > 0) == (mark.text == names[boundary.pair[0]])


def test_the_view_fits_a_small_window_and_starts_again_after_cancel(page, settle):
    page.resize(1024, 660)
    page.state.show("plane")
    page.state.plane.jobs.cancel()
    with pytest.raises(InputError, match="not trained yet"):
        page.report_builder()
    page.plane_view.retry.click()
    settle()
    assert page.plane_view.plot.isVisible() and page.width() == 1024
    assert page.views.width() >= page.views.sizeHint().width()
