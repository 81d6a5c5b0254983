"""The lessons on the Speakers tab. Every figure in them is measured on the class that they run on."""

from collections.abc import Callable

import numpy as np

from hnbapp.report.content import LineChart
from hnbapp.speech.models.presets import PAPER, TUNED, Preset
from hnbapp.speech.study.lesson_figures import Record
from hnbapp.ui.lessons import speech_pictures as pictures
from hnbapp.ui.lessons.lesson import Lesson, Step, nearest
from hnbapp.ui.lessons.speech_pictures import SHORT_SET
from hnbapp.ui.lessons.stage import Stage
from hnbapp.ui.speakers.state.voices import Overlay
from hnbapp.ui.state.histograms import HistogramChart
from hnbapp.ui.wording import counted

_SetUp = Callable[[Stage], None]


def _run(view: str, frame: int) -> _SetUp:
    return lambda stage: stage.prepare(lambda: stage.show_run(view, frame))


def _vowel(order: int) -> _SetUp:
    def show(stage: Stage) -> None:
        stage.show_run("frame", pictures.vowel_frame(stage.trial().example), order=order, only_sound=True)

    return lambda stage: stage.prepare(lambda: show(stage))


def _typical_frame(stage: Stage) -> None:
    stage.prepare(lambda: stage.show_run("frame", pictures.typical_frame(stage.trial().example)))


def _model(overlay: Overlay) -> _SetUp:
    return lambda stage: stage.prepare(
        lambda: stage.show_run("voices", 0, pictures.tilted_view(stage.trial(), overlay))
    )


def _picture(draw: Callable[[Stage], LineChart | HistogramChart], *more: Preset) -> _SetUp:
    return lambda stage: stage.prepare(lambda: stage.show_picture(draw(stage)), *more)


def _replay(stage: Stage) -> None:
    def play() -> None:
        stage.show_run("evidence", 0)
        stage.speakers.cursor.play_from(0, slowly=True)

    stage.prepare(play)


def _record(stage: Stage, frames: int, method: str = "hnb") -> Record:
    return stage.trial().records[method, frames, True]


def _right(stage: Stage, frames: int, method: str = "hnb") -> float:
    return _record(stage, frames, method).percent_right


def _guess(stage: Stage) -> float:
    return 100 / len(stage.trial().speakers)


def _example(stage: Stage) -> str:
    return stage.speakers.session.names[stage.trial().example_speaker]


def _order(stage: Stage) -> int:
    return stage.speakers.display.order or PAPER.features.order


def _peaks(stage: Stage) -> tuple[int, int]:
    """Of the envelope that is drawn, and of the spectrum."""
    run = stage.trial().example
    spectrum = PAPER.features.spectrum(
        run.window(run.position(max(1, stage.speakers.cursor.frame))), _order(stage)
    )
    return pictures.peaks(spectrum.envelope), pictures.peaks(spectrum.power)


def _gap(stage: Stage, frames: int) -> float:
    return _right(stage, frames, "gmm") - _right(stage, frames)


def _wrong_when_certain(stage: Stage) -> float:
    record = _record(stage, SHORT_SET)
    return 100 * record.certain_and_wrong / max(1, record.certain)


def _calibration(stage: Stage) -> str:
    record = stage.trial(TUNED).records["hnb", SHORT_SET, False]
    return (
        "The Tuned preset has better features, and it calibrates: it divides the log-odds by a temperature. "
        f"On average it now states {100 * record.confidence.mean():.0f} %, and it is right "
        f"{record.percent_right:.0f} % of the time.\n\nDividing keeps the speakers in the same order. "
        "Calibration changes how sure the answer is, and never the answer."
    )


def _calibration_keeps_answers(stage: Stage) -> bool:
    raw, calibrated = (stage.trial(TUNED).records["hnb", SHORT_SET, each].right for each in (True, False))
    return bool((raw == calibrated).all())


FRAMES = Lesson(
    "What a frame is",
    "How does sound become numbers?",
    (
        Step(
            _vowel(2),
            lambda stage: (
                "The app cuts speech into frames. Each is 30 ms long, and a new one starts every 10 ms. Here "
                "are one frame and its spectrum.\n\nLPC describes the spectrum with a few numbers. The thick "
                f"line is what {_order(stage)} numbers can draw. What will 12 draw?"
            ),
            ("The broad peaks only", "Every narrow spike"),
        ),
        Step(
            _vowel(12),
            lambda stage: (
                f"With {counted(_order(stage), 'number')}, the envelope has "
                f"{counted(_peaks(stage)[0], 'peak')}. The spectrum has {_peaks(stage)[1]}.\n\nThe broad "
                "peaks come from the shape of the mouth and throat, so they say something about the "
                "speaker.\n\nPress ↑ and ↓ to change the order, and J to hear the sound."
            ),
            answer=lambda stage: int(2 * _peaks(stage)[0] > _peaks(stage)[1]),
        ),
        Step(
            _typical_frame,
            lambda _: (
                "A frame's 12 numbers are its features. Each falls in a bin of a histogram, which was "
                "counted when the speaker enrolled.\n\nThe speaker with the taller bar in that bin gains a "
                "little. The sum of these steps is the evidence of one frame.\n\nPress ← and → for other "
                "frames."
            ),
        ),
    ),
)

ONE_AND_MANY = Lesson(
    "One frame against many",
    "How much can one frame tell?",
    (
        Step(
            _run("evidence", 0),
            lambda stage: (
                f"There are {len(stage.trial().speakers)} speakers, so a guess is right {_guess(stage):.0f} "
                "% of the time. That is the prior.\n\nHow often does naive Bayes name the right speaker "
                "from a single frame?"
            ),
            ("No better than a guess", "Better, but often wrong", "Nearly always"),
        ),
        Step(
            _picture(lambda stage: pictures.spread_of_posteriors(stage.trial(), 1)),
            lambda stage: (
                f"One frame is right {_right(stage, 1):.0f} % of the time. In half of the frames, the true "
                f"speaker gets less than {np.ceil(100 * np.median(_record(stage, 1).for_truth)):.0f} "
                "%.\n\nNow multiply the likelihoods of 100 frames, which is one second of speech. How "
                "often is that right?"
            ),
            ("No more often", "About three times in four", "Nearly always"),
            lambda stage: 0 if _right(stage, 1) < _guess(stage) + 3 else 1 if _right(stage, 1) < 90 else 2,
        ),
        Step(
            _picture(lambda stage: pictures.spread_of_posteriors(stage.trial(), 1, 100)),
            lambda stage: (
                f"A hundred frames are right {_right(stage, 100):.0f} % of the time.\n\nMisleading frames "
                "point to different speakers, and tend to cancel. The others all point to the same one, "
                "and add up."
            ),
            answer=lambda stage: nearest(_right(stage, 100), _right(stage, 1), 75, 97),
        ),
        Step(
            _replay,
            lambda stage: (
                f"Watch it happen. This is {_example(stage)}, saying words that the models have not heard. "
                "The first frames are slowed down.\n\nPress K to pause or to see it again."
            ),
        ),
    ),
)

AGAINST_A_GMM = Lesson(
    "HNB against a GMM",
    "Does a better model beat more evidence?",
    (
        Step(
            _model("bins"),
            lambda stage: (
                f"Each dot is a frame of {_example(stage)}, placed by two of its features.\n\nHNB counts "
                "each feature on its own, in bins. The shading is what it then expects. It cannot lean as "
                "the cloud does, because it does not know that the two features go together."
            ),
        ),
        Step(
            _model("mixture"),
            lambda _: (
                "A Gaussian mixture model (GMM) lays small ellipses along the cloud, so it can follow the "
                "lean. Training it takes many passes over the data.\n\nWhich model is right more often on "
                "a single frame?"
            ),
            ("HNB", "The GMM"),
        ),
        Step(
            _picture(lambda stage: pictures.accuracy_by_size(stage.trial())),
            lambda stage: (
                f"On one frame the GMM is right {_right(stage, 1, 'gmm'):.0f} % of the time, and HNB "
                f"{_right(stage, 1):.0f} %. On 100 frames, they have {_right(stage, 100, 'gmm'):.0f} % and "
                f"{_right(stage, 100):.0f} %.\n\nBetween the models there are {abs(_gap(stage, 1)):.0f} "
                f"points at one frame. More frames add {_right(stage, 100) - _right(stage, 1):.0f} points "
                "to HNB, which trains by counting once."
            ),
            answer=lambda stage: int(_gap(stage, 1) > 0),
        ),
    ),
)

OVERCONFIDENCE = Lesson(
    "Overconfidence",
    "Does 99 % mean 99 %?",
    (
        Step(
            _picture(lambda stage: pictures.spread_of_confidence(stage.trial())),
            lambda stage: (
                f"After {SHORT_SET} frames, a fifth of a second, HNB as published shows 99 % or more on "
                f"{_record(stage, SHORT_SET).certain} of {len(_record(stage, SHORT_SET).right)} "
                "sets.\n\nHow many of those answers are wrong?"
            ),
            ("About one in a hundred", "About one in twenty", "One in seven, or more"),
        ),
        Step(
            _picture(lambda stage: pictures.reliability_diagram(stage, with_calibrated=False)),
            lambda stage: (
                f"It is wrong on {_wrong_when_certain(stage):.0f} % of them. The product treats frames as "
                "independent. But neighbouring frames are alike, so one sound is counted again and again.\n\n"
                "Calibration divides the log-odds by a number. Can that change who leads?"
            ),
            ("Yes", "No"),
            lambda stage: nearest(_wrong_when_certain(stage), 1, 5, 14),
        ),
        Step(
            _picture(lambda stage: pictures.reliability_diagram(stage, with_calibrated=True), TUNED),
            _calibration,
            answer=lambda stage: int(_calibration_keeps_answers(stage)),
        ),
    ),
)
