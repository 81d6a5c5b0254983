import re

import numpy as np
import pytest

from hnbapp.speech.classes.sample_class import ENROLLED
from hnbapp.ui.lessons import speech_lessons
from hnbapp.ui.lessons.course import LESSONS, Course
from hnbapp.ui.lessons.stage import Stage
from tests.ui.driver import enrolment
from tests.ui.speakers.bare_tab import BareTab


def figures(text):
    return [float(each) for each in re.findall(r"(\d+) %", text)]


def walk(tab, course, lesson):
    """Each step's text and picture."""
    course.start(lesson)
    for place in range(len(lesson.steps)):
        while course.waiting:
            tab.loop.settle()
            tab.loop.advance(0.05)
        assert course.place == place and bool(course.choices) == course.text.endswith("?")
        yield course.text, tab.state.picture
        if not course.is_last_step:
            course.go_on()


@pytest.mark.parametrize("own", [(), ("allison", "june", "russian")])
def test_the_captions_agree_with_what_is_drawn(own):
    with BareTab() as tab:
        for key in own:
            tab.enrol(key, enrolment(key))
        state = tab.state
        course = Course(tab.loop, Stage(tab.loop, state, lambda _: None))
        course.use_own_class(bool(own))

        steps = walk(tab, course, speech_lessons.FRAMES)
        assert "what 2 numbers can draw" in next(steps)[0] and state.display.order == 2
        next(steps)
        state.change_order(-8)
        run = state.session.run
        envelope = run.models.preset.features.spectrum(
            run.window(run.position(state.cursor.frame)), 4
        ).envelope
        peaks = np.sum(np.diff(np.sign(np.diff(envelope))) < 0)
        assert f"With 4 numbers, the envelope has {peaks} peak" in course.text

        steps = walk(tab, course, speech_lessons.ONE_AND_MANY)
        text, _ = next(steps)
        assert len(state.session.names) == len(own or ENROLLED)
        assert 100 * state.shown.traces(100)[0].shares == pytest.approx(figures(text)[0], abs=0.5)
        text, one = next(steps)
        right, median = figures(text)
        below = np.r_[0, np.cumsum(one.heights[:, 0])]
        assert below[int((median - 1) // 10)] <= 50 <= below[int((median - 1) // 10) + 1]
        assert one.heights[5:, 0].sum() - 1 <= right < 75
        text, many = next(steps)
        assert many.heights[5:, 1].sum() == pytest.approx(figures(text)[0], abs=2)
        assert figures(text)[0] > right + 20
        text, _ = next(steps)
        tab.loop.advance(12)
        assert f"This is {state.verdict_text.headline}," in text

        steps = walk(tab, course, speech_lessons.AGAINST_A_GMM)
        text, _ = next(steps)
        shown = state.voices.choices
        assert state.session.names[shown.only] in text and shown.overlay == "bins"
        assert abs(np.corrcoef(state.voices.map.clouds[shown.only].T)[0, 1]) > 0.5
        *_, (text, chart) = steps
        hnb, gmm, _ = chart.series
        assert figures(text) == pytest.approx([gmm.y[0], hnb.y[0], gmm.y[-1], hnb.y[-1]], abs=0.51)

        (first, spread), (second, raw), (third, both) = walk(tab, course, speech_lessons.OVERCONFIDENCE)
        certain, sets = map(int, re.search(r"(\d+) of (\d+) sets", first).groups())
        assert 50 < 100 * certain / sets <= spread.heights[-1, 0]
        assert figures(second)[0] == pytest.approx(100 - raw.series[1].y[-1], abs=0.51)
        gaps = [np.abs(line.x - line.y)[-3:].mean() for line in both.series[1:]]
        assert gaps[1] < gaps[0] and np.ptp(figures(third)) < 10


def test_a_class_too_small_for_the_lessons_is_told_so():
    with BareTab() as tab:
        tab.enrol("Ada", enrolment("june"))
        course = Course(tab.loop, Stage(tab.loop, tab.state, lambda _: None))
        course.use_own_class(True)
        course.start(LESSONS[1])
        tab.loop.settle()
        assert "two speakers or more" in course.text and not tab.state.in_lesson


def test_every_lesson_runs_to_its_end_by_keys_with_no_microphone(sound, start_app):
    sound.inputs.clear()
    app = start_app()
    app.press("F1", "F5", "1")
    course, visited = app.window.lessons.course, []
    while course.lesson:
        visited.append((course.lesson, course.place))
        assert len(course.text) > 60
        had_choices = bool(course.choices)
        app.press("2" if had_choices else "PgDown")
        assert course.feedback.startswith("You said") == had_choices
    assert visited == [(lesson, place) for lesson in LESSONS for place in range(len(lesson.steps))]


def test_a_wrong_prediction_is_told_back_goes_back_and_the_users_run_returns(app, sound):
    app.enrol(sound, "Ada", "june")
    app.hear("june")
    run = app.state.session.run
    app.click("Lessons")
    panel = app.window.lessons
    app.click(panel.starters[1])
    assert [list(trace.steps) for trace in app.page.evidence.evidence.traces] == [[0]] * 3, "no spoiler"
    app.click("Nearly always")
    assert panel.feedback.text().endswith("The answer is “Better, but often wrong”.")
    app.click("Back")
    assert (panel.course.place, app.state.view) == (0, "evidence")
    app.click("Lessons")
    assert (app.listed, app.state.session.run, app.state.cursor.frame) == (["Ada"], run, run.count)


def test_the_lesson_on_priors_quotes_its_own_matrix_however_soon_the_user_edits_it(app):
    app.window.toggle_lessons()
    course = app.window.lessons.course
    course.start(LESSONS[-1])
    for quoted in ("Cedar's prior at 70 %", "Cedar against Ash"):
        course.go_on()
        course.stage.pairwise().matrix.remove_class(2)
        assert quoted in course.text and not course.waiting
