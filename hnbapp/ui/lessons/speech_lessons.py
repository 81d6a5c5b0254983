"""The lessons on the Speakers tab. Every figure in them is measured on the sample clips."""

from hnbapp.speech.classes.sample_class import ENROLLED
from hnbapp.speech.models.presets import PAPER, TUNED
from hnbapp.ui.lessons.lesson import Lesson, Step, nearest
from hnbapp.ui.lessons.stage import Stage


def _right(stage: Stage, method: str, frames: int) -> float:
    return stage.record(PAPER, method, frames).percent_right


def _wrong_when_certain(stage: Stage) -> float:
    record = stage.record(PAPER, "hnb", 20)
    return 100 * record.certain_and_wrong / record.certain


def _certainty(stage: Stage, *, raw: bool) -> str:
    record = stage.record(TUNED, "hnb", 20, raw=raw)
    return f"{record.certain} of {len(record.right)} runs, and is wrong on {record.certain_and_wrong}"


ONE_AND_MANY = Lesson(
    "One frame is weak, many are strong",
    "How much can 10 ms of speech tell?",
    (
        Step(
            lambda stage: stage.hear("june", PAPER, 0),
            lambda _: (
                f"There are {len(ENROLLED)} voices, so a guess is right {100 / len(ENROLLED):.0f} % of the "
                "time. Speech is cut into frames, one every 10 ms.\n\nHow often does naive Bayes name the "
                "right speaker from a single frame?"
            ),
            ("Hardly above a guess", "About half the time", "Nearly always"),
        ),
        Step(
            lambda stage: stage.hear("june", PAPER, 1, view="why"),
            lambda stage: (
                f"One frame is right {_right(stage, 'hnb', 1):.0f} % of the time. Here is one: each feature "
                "nudges the odds a little, some of them the wrong way.\n\nNow multiply the likelihoods of "
                "100 frames, one second of speech. How often is that right?"
            ),
            ("No more often", "About three times in four", "Nearly always"),
            lambda stage: nearest(_right(stage, "hnb", 1), 100 / len(ENROLLED), 50, 95),
        ),
        Step(
            lambda stage: stage.hear("june", PAPER, 100),
            lambda stage: (
                f"Twenty frames are right {_right(stage, 'hnb', 20):.0f} % of the time, and a hundred "
                f"{_right(stage, 'hnb', 100):.0f} %. Wrong nudges point in many directions and cancel; right "
                "ones all point one way and add up.\n\nDrag the slider under the curves to watch it happen."
            ),
            answer=lambda stage: nearest(_right(stage, "hnb", 100), _right(stage, "hnb", 1), 75, 97),
        ),
    ),
)

AGAINST_A_GMM = Lesson(
    "HNB against a GMM",
    "Does a better model beat more evidence?",
    (
        Step(
            lambda stage: stage.hear("carlo", PAPER, 0),
            lambda _: (
                "HNB counts each feature on its own, in ten bins. A Gaussian mixture (GMM) also learns how "
                "features go together, by many rounds of EM. Both multiply over frames.\n\nWhich is right "
                "more often after 20 frames?"
            ),
            ("HNB", "The GMM"),
        ),
        Step(
            lambda stage: stage.hear("carlo", PAPER, 20),
            lambda stage: (
                f"After 20 frames the GMM is right {_right(stage, 'gmm', 20):.0f} % of the time and HNB "
                f"{_right(stage, 'hnb', 20):.0f} %.\n\nWhat becomes of that gap after 100 frames?"
            ),
            ("It widens", "It narrows"),
            lambda stage: int(_right(stage, "gmm", 20) > _right(stage, "hnb", 20)),
        ),
        Step(
            lambda stage: stage.hear("carlo", PAPER, 100),
            lambda stage: (
                f"After 100 frames: the GMM {_right(stage, 'gmm', 100):.0f} %, HNB "
                f"{_right(stage, 'hnb', 100):.0f} %. A little more speech buys what the richer model buys, "
                "and HNB trains by counting once.\n\nThe Study button measures both, with their times."
            ),
            answer=lambda stage: int(
                _right(stage, "gmm", 100) - _right(stage, "hnb", 100)
                < _right(stage, "gmm", 20) - _right(stage, "hnb", 20)
            ),
        ),
    ),
)

OVERCONFIDENCE = Lesson(
    "Overconfidence",
    "Does 99 % mean 99 %?",
    (
        Step(
            lambda stage: stage.hear("allison", PAPER, 20),
            lambda stage: (
                f"As published, HNB shows 99 % or more on {stage.record(PAPER, 'hnb', 20).certain} of "
                f"{len(stage.record(PAPER, 'hnb', 20).right)} runs of 20 frames, a fifth of a second each."
                "\n\nOn how many of those is it wrong?"
            ),
            ("One in a hundred", "One in twenty", "One in four"),
        ),
        Step(
            lambda stage: stage.hear("allison", TUNED, 20, raw=True),
            lambda stage: (
                f"It is wrong on {_wrong_when_certain(stage):.0f} % of them. The product treats frames as "
                "independent, but neighbours overlap, so one sound is counted again and again.\n\nBetter "
                f"features do not cure this. With the tuned ones, shown now, the raw product reaches 99 % on "
                f"{_certainty(stage, raw=True)}.\n\nCalibration divides the log-odds by a temperature. "
                "Can that change who leads?"
            ),
            ("Yes", "No"),
            lambda stage: nearest(_wrong_when_certain(stage), 1, 5, 25),
        ),
        Step(
            lambda stage: stage.hear("allison", TUNED, 20),
            lambda stage: (
                "With equal priors the leader stays, and so does the accuracy: "
                f"{stage.record(TUNED, 'hnb', 20, raw=True).percent_right:.0f} % raw, "
                f"{stage.record(TUNED, 'hnb', 20).percent_right:.0f} % calibrated. But HNB now claims 99 % "
                f"on only {_certainty(stage, raw=False)}.\n\nPress X to switch between the two."
            ),
            answer=lambda stage: int(
                bool(
                    (
                        stage.record(TUNED, "hnb", 20, raw=True).right == stage.record(TUNED, "hnb", 20).right
                    ).all()
                )
            ),
        ),
    ),
)
