"""Does the lab sheet in the window, and checks the bold numbers of its answer key."""

import re
from pathlib import Path

import numpy as np
import pytest
from scipy.special import softmax

from hnbapp.resources import DOCS

SHEET, KEY = ((DOCS / name).read_text("utf-8") for name in ("lab.md", "lab-answers.md"))


def check(question, *values, rel=0.03, off=0.01):
    answer = re.search(rf"^{question}\. .*?(?=^\d|^#|\Z)", KEY, re.S | re.M)[0]
    stated = [float(number) for number in re.findall(r"\*\*([\d.]+)\*\*", answer)]
    assert stated == pytest.approx([float(value) for value in values], rel=rel, abs=off), answer


def check_percent(question, *values):
    """The key rounds these to whole numbers."""
    check(question, *values, rel=0, off=0.51)


def test_every_question_has_an_answer_and_every_control_that_it_names_exists():
    assert re.findall(r"^\d+\. ", SHEET, re.M) == re.findall(r"^\d+\. ", KEY, re.M)
    source = "".join(path.read_text("utf-8") for path in (Path(__file__).parents[2] / "hnbapp").rglob("*.py"))
    names = {" ".join(name.split()).removeprefix("15 ") for name in re.findall(r"\*\*(.+?)\*\*", SHEET, re.S)}
    assert [name for name in names if name not in source] == []


def test_bayes_rule_and_broken_assumptions(app):
    state, amy, cleo, eve = app.state, 0, 2, 4

    def amy_over_eve(frame, column):
        state.cursor.go_to(frame)
        app.settle()
        printed = app.page.bayes.bars.printed(app.page.bayes.bars.table.columns[column])
        return float(printed[amy]) / float(printed[eve])

    def log_odds(frame, pair=(amy, cleo)):
        state.show("frame")
        state.cursor.go_to(frame)
        app.settle()
        step = app.page.frame.step
        assert (step.leader, step.runner_up) == pair
        return step.after

    app.run("preset.raw")
    app.run("pitch")
    app.hear("amy")
    app.press("V")
    ratios = [amy_over_eve(frame, 1) for frame in (1, 2, 3)]
    assert len(set(ratios)) == 1
    check(3, ratios[0], np.prod(ratios), amy_over_eve(3, -1))
    state.session.set_prior(amy, 0.6)
    check(4, amy_over_eve(3, -1))
    app.press("B", "I")
    odds = [log_odds(frame) for frame in (200, 400, 800)]
    check(5, *odds, odds[-1] / 800)
    last = state.cursor.end
    end = log_odds(last)
    app.run("break")
    app.click("Shuffle the frames")
    check(6, log_odds(last) - end)
    app.click("Go back")
    raw = log_odds(20, (cleo, amy))
    assert state.verdict_text.colour == cleo
    app.run("preset.discounted")
    state.show("evidence")
    app.page.model_strip.discount.setValue(40)
    check(7, raw, log_odds(20, (cleo, amy)))
    app.run("preset.raw")
    state.show("evidence")
    app.hear("stranger")
    assert f"HNB names {app.sure_of}," in KEY
    check(8, 100 * app.bars["HNB"].max())
    app.press("T")
    assert app.headline == "This model cannot say who it is"
    app.press("T")
    assert app.headline == "Someone new"


def test_tables(app):
    page = app.window.show_page("Datasets")
    state = page.state

    def accuracy(size, rule="hnb"):
        app.settle()
        return 100 * state.accuracy.result.score(size, rule).accuracy

    state.run_sample("vowels")
    check_percent(9, accuracy(1), accuracy(2, "voting"), accuracy(2))
    before = accuracy(5), accuracy(5, "voting")
    state.source.set_options(wrong_share=0.4)
    check_percent(10, before[0], accuracy(5), before[1], accuracy(5, "voting"))
    state.source.reset_options()
    state.run_sample("wine")
    app.settle()
    state.source.set_recipe(smoothing=0)
    check_percent(11, accuracy(1), accuracy(2), accuracy(5))
    state.source.reset_options()
    page.open_path(DOCS / "examples" / "leaves.csv")
    app.settle()
    app.click("Run")
    one = state.accuracy.result.score(1, "hnb")
    check_percent(12, 100 * one.accuracy, 100 * one.low, 100 * one.high, 100 * one.baseline)
    app.click("Split the groups anyway")
    check_percent(13, accuracy(1))


def test_pairs(app):
    state = app.window.show_page("Pairwise").state
    matrix, simulation = state.matrix, state.simulation
    matrix.load_example("winner_flips")
    app.click("Equal")
    cedar = 2
    matrix.type_prior(cedar, "0.6")
    covariant, usual = matrix.comparison("covariant"), matrix.comparison("bradley_terry")
    check_percent(15, 100 * covariant.before[cedar], 100 * usual.after[cedar], 100 * usual.before[cedar])
    cycle = np.prod(
        [matrix.probability(i, j) / matrix.probability(j, i) for i, j in ((0, 1), (1, 2), (2, 0))]
    )
    assert f"multiply to {cycle:.0f}." in SHEET
    matrix.type_cell(0, 2, "6/7")
    check(16, matrix.probability(0, 2), matrix.comparison("bradley_terry").gap, off=1e-6)
    state.show("simulation")
    accuracies = []
    for noise, level in (("r", 0.05), ("logit", 1)):
        simulation.configure(noise=noise)
        app.settle()
        place = list(simulation.outcome.levels).index(level)
        accuracies += [
            100 * simulation.outcome.accuracy[key].mean[place] for key in ("covariant", "bradley_terry")
        ]
    check_percent(17, *accuracies)


def test_python():
    made = {}
    for code in re.findall(r"^```py\n(.*?)^```", SHEET, re.S | re.M):
        exec(code, made)
    belief = softmax(made["scores"] / 40)[0]
    assert made["speakers"].identify("sample:amy", discount=40).curves["hnb"][99, 0] == pytest.approx(belief)
    check(18, 100 * belief)

    rows = [row for row in made["study"] if row["kind"] == "accuracy"]
    check(
        19, *(100 * r["accuracy"] for r in rows if (r["speakers"], r["size"], r["method"]) == (5, 10, "hnb"))
    )

    product = made["alone"].prod(axis=0)
    assert made["together"] == pytest.approx(product / product.sum())
    check(20, *100 * made["alone"][:, 1], 100 * made["together"][1], off=0.5)

    by_method = {row["method"]: row for row in made["table"]}
    check(21, 100 * by_method["gaussian"]["accuracy"], 100 * by_method["hnb"]["accuracy"])
    assert by_method["gaussian"]["versus"]["low"] < 0 < by_method["gaussian"]["versus"]["high"]
