"""The Bayes' rule view: its numbers as printed, and their agreement with every other view."""

import math
import random
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from hnbapp.speech.evidence.explain import explain_step
from hnbapp.speech.models.presets import DISCOUNTED, PAPER, RAW
from hnbapp.ui.speakers.state.bayes_table import bayes_sheet, bayes_table, number_text
from hnbapp.ui.state.traces import OTHERS, traces_sheet
from tests.ui.speakers.bare_tab import BareTab

# Three significant figures are off by half a per cent at most.
ROUNDING = Decimal("0.005")


def read(text):
    """A printed number as a calculator would take it."""
    return Decimal(text.replace("×10", "e").translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")))


def assert_near(printed, computed, roundings):
    assert abs(printed / computed - 1) <= roundings * ROUNDING


def assert_follows(columns, total, k):
    before, likelihood, *_, product, after = columns
    for row in zip(before, likelihood, columns[-3], product, after, strict=True):
        assert_near(row[2], row[1] ** (1 / Decimal(k)), 2)
        assert_near(row[3], row[0] * row[2], 3)
        assert_near(row[4], row[3] / total, 3)
    assert_near(total, sum(product), 2)


@pytest.mark.parametrize("preset", [PAPER, RAW, DISCOUNTED], ids=lambda preset: preset.key)
def test_each_printed_number_follows_from_those_beside_it_and_every_view_agrees(preset):
    rng = random.Random(preset.key)
    with BareTab(preset) as tab:
        state, session = tab.state, tab.state.session
        tab.hear(rng.choice(["amy", "cleo", "stranger"]))
        for feature, follow in ((None, False), (rng.choice(preset.features.names), False), (None, True)):
            session.options = replace(session.options, feature=feature, follow=follow)
            tab.loop.settle()
            for _ in range(12):
                session.set_prior(rng.randrange(5), 10 ** rng.uniform(-6, -0.01))
                session.options = replace(session.options, discount=rng.randint(1, 200))
                assert not tab.loop.busy, "the prior and k act at once"
                run = session.run
                frame = rng.choice([1, 2, rng.randint(3, 30), rng.randint(31, run.count)])
                state.cursor.go_to(frame)
                table = bayes_table(run, frame)
                printed = [[read(number_text(each)) for each in column.logs] for column in table.columns]
                assert_follows(printed, read(number_text(table.total)), run.discount)

                if frame == 1:
                    assert np.exp(table.columns[0].logs) == pytest.approx(session.priors)
                elif not follow:
                    assert table.columns[0].logs == pytest.approx(
                        bayes_table(run, frame - 1).belief, abs=1e-6
                    )
                for speaker in range(5) if feature else ():
                    count, frames = map(int, table.counted.count_text(speaker).replace(",", "").split(" of "))
                    assert_near(printed[1][speaker], Decimal(count + 1) / (frames + 10), 1)

                belief = np.exp(table.belief)
                trace = state.shown.traces(1000)[0]
                assert trace.steps[-1] == frame and trace.shares == pytest.approx(belief)
                assert traces_sheet([trace], session.names, "").rows[-1][2:7] == pytest.approx(belief)
                step = explain_step(run, frame)
                pair = [step.leader, step.runner_up]
                assert step.after == pytest.approx(-np.diff(table.belief[pair])[0])
                assert step.after - step.added == pytest.approx(
                    -np.diff(table.columns[0].logs[pair])[0], abs=1e-6
                )
            sheet = bayes_sheet(run, frame, session.names)
            exported = [row[sheet.columns.index("Belief now")] for row in sheet.rows[-5:]]
            assert exported == pytest.approx(belief) and sheet.rows[-1][0] == frame


@pytest.mark.parametrize(
    ("logarithm", "text"),
    [(0, "1.00"), (math.log(0.9996), "1.00"), (math.log(0.00123), "0.00123"), (-1000, "5.08×10⁻⁴³⁵")],
)
def test_a_number_of_any_size_has_three_figures(logarithm, text):
    assert number_text(logarithm) == text


def test_the_prior_is_dragged_in_place_while_presenting_and_evidence_overcomes_it(app):
    app.hear("bob")
    app.press("F5", "V", "Home", "Right")
    bars = app.page.bayes.bars
    track = bars.grid.track(bars.grid.cell(1, 0)).toRect()
    QTest.mousePress(bars, Qt.MouseButton.LeftButton, pos=track.center())
    app.settle()
    assert bars.printed(bars.table.columns[0]) == ["0.125", "0.500", "0.125", "0.125", "0.125"]
    far_left = track.center()
    far_left.setX(0)
    QTest.mouseMove(bars, far_left)
    QTest.mouseRelease(bars, Qt.MouseButton.LeftButton, pos=far_left)
    app.settle()
    assert bars.printed(bars.table.columns[0])[1] == "1.00×10⁻⁶"
    app.press("+")
    assert bars.printed(bars.table.columns[0])[1] == "2.00×10⁻⁶"
    app.press("End", "Shift+V")
    assert app.sure_of == "Bob" and app.bars["HNB"][1] > 0.99
    app.press("B")
    assert app.state.session.priors == pytest.approx([0.2] * 5)


def test_k_is_dragged_and_step_4_offers_step_3(app):
    app.hear("amy")
    app.state.cursor.go_to(20)
    app.page.model_strip.discount.setValue(0)
    app.settle()
    at_full_strength = app.bars["HNB"]
    assert "k = 1:" in app.page.model_strip.meaning.text()
    app.press("Shift+T")
    assert app.bars["HNB"] == pytest.approx(at_full_strength)
    app.press("V", "T", "T")
    assert app.state.front == "no_single_steps"
    app.click("Go to step 3")
    assert app.page.bayes.isVisible() and app.page.bayes.bars.table.frame == 20


def test_in_a_crowd_the_others_share_a_row_and_anyone_can_be_given_one(app):
    app.hear("eve")
    app.press("V")
    bars = app.page.bayes.bars
    bars.setFixedHeight(230)
    app.settle()
    assert len(bars.rows) == 3 and bars.rows[-1] == OTHERS and 4 in bars.rows
    app.state.cursor.go_to(3)
    app.state.select_speaker(3)
    app.settle()
    assert 3 in bars.rows
    assert_near(sum(map(read, bars.printed(bars.table.columns[-1]))), 1, 1)
