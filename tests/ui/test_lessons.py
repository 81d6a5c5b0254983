import re

import pytest

from hnbapp.ui.lessons.panel import LESSONS

RIGHT_PREDICTIONS = [
    ("About half the time", "Nearly always"),
    ("As often as one row", "More than five"),
    ("The GMM", "It narrows"),
    ("One in four", "No"),
    ("Yes", "No"),
]


@pytest.mark.parametrize("number", range(len(LESSONS)))
def test_each_lesson_runs_to_its_end_with_no_microphone(sound, start_app, number):
    sound.inputs.clear()
    app = start_app()
    app.press("F1")
    panel = app.window.lessons
    app.click(panel.starters[number])
    assert panel.feedback.isHidden()
    for prediction in RIGHT_PREDICTIONS[number]:
        assert "?" in panel.text.text()
        app.click(prediction)
        assert panel.feedback.text().endswith("Right.")
    assert all(choice.isHidden() for choice in panel.choices)
    assert re.search(r"\d|picks", panel.text.text())
    assert app.window.page.title == ["Speakers", "Datasets", "Speakers", "Speakers", "Pairwise"][number]


def test_a_wrong_prediction_is_told_and_the_users_class_comes_back(app, sound):
    app.enrol(sound, "Ada", "june")
    app.click("Lessons")
    app.click(app.window.lessons.starters[0])
    assert [list(trace.steps) for trace in app.page.live.card.evidence.traces] == [[0]] * 3, "no spoiler"
    app.click("Nearly always")
    assert app.window.lessons.feedback.text().endswith("Not so.")
    assert (app.state.view, app.state.replay.cursor, app.listed[0]) == ("why", 1, "Allison")
    app.click("Lessons")
    assert (app.listed, app.state.trainer.preset.key) == (["Ada"], "tuned")
