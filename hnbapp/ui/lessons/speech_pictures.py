"""What the lessons on speech put on the screen."""

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.report import palette
from hnbapp.report.content import LineChart, Series
from hnbapp.report.reliability import reliability_chart
from hnbapp.speech.evidence.explain import explain_step
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.models.presets import PAPER, TUNED
from hnbapp.speech.study.lesson_figures import ClassTrial
from hnbapp.ui.lessons.stage import SIZES, Stage
from hnbapp.ui.speakers.state.voices import MapChoices, Overlay
from hnbapp.ui.state.histograms import HistogramChart
from hnbapp.ui.wording import counted

SHORT_SET = 20
_EDGES = np.linspace(0, 100, 11)


def vowel_frame(run: Run) -> int:
    """The frame with most power from 500 to 3,000 Hz is an open vowel, whose spectrum has clear peaks."""
    decibels = run.spectrogram.at(run.positions.kept()[:200])
    hertz = np.linspace(0, RATE / 2, decibels.shape[1])
    return 1 + int(decibels[:, (hertz > 500) & (hertz < 3000)].mean(axis=1).argmax())


def typical_frame(run: Run) -> int:
    """Of those early frames that favour the leader, the one whose step is the median."""
    steps = {frame: explain_step(run, frame) for frame in range(1, min(run.count, 60) + 1)}
    ranked = sorted((step.total, frame) for frame, step in steps.items() if step and step.total >= 0)
    return ranked[len(ranked) // 2][1] if ranked else 1


def peaks(decibels: Floats) -> int:
    return int(((decibels[1:-1] > decibels[:-2]) & (decibels[1:-1] >= decibels[2:])).sum())


def tilted_view(trial: ClassTrial, overlay: Overlay) -> MapChoices:
    """The example speaker, on the two features that go together most, where the two models differ most."""
    together = np.triu(np.abs(np.corrcoef(trial.example.models.voices[trial.example_speaker].rows.T)), 1)
    across, up = divmod(int(np.nanargmax(together)), len(together))
    return MapChoices((across, up), overlay, trial.example_speaker)


def spread_of_posteriors(trial: ClassTrial, *sizes: int) -> HistogramChart:
    """The last size is drawn solid."""
    heights = [_percent_in_bins(trial.records["hnb", size, True].for_truth) for size in sizes]
    names, colours = (
        [counted(size, "frame") for size in sizes],
        [palette.method(n) for n in range(len(sizes))],
    )
    title = f"How much belief the true speaker gets from {names[-1]}"
    x_label = "HNB's posterior for the true speaker (%)"
    return HistogramChart(
        x_label, "Sets (%)", _EDGES, np.array(heights).T, names, colours, [len(sizes) - 1], title=title
    )


def spread_of_confidence(trial: ClassTrial) -> HistogramChart:
    heights = _percent_in_bins(trial.records["hnb", SHORT_SET, True].confidence)[:, None]
    title, x_label = (
        f"How sure HNB says it is after {SHORT_SET} frames",
        "Posterior of the speaker it names (%)",
    )
    return HistogramChart(
        x_label, "Sets (%)", _EDGES, heights, ["Paper, raw product"], [palette.method(0)], [0], title=title
    )


def accuracy_by_size(trial: ClassTrial) -> LineChart:
    sizes = np.array(SIZES[PAPER], float)
    series = [
        Series(
            PAPER.titles[key],
            sizes,
            np.array([trial.records[key, size, True].percent_right for size in SIZES[PAPER]]),
            palette.method(place),
        )
        for place, key in enumerate(PAPER.methods())
        if key != "voting"
    ]
    series.append(
        Series(
            "Guessing", sizes, np.full(len(sizes), 100 / len(trial.speakers)), palette.REFERENCE, dashed=True
        )
    )
    return LineChart(
        "Both models improve with more frames",
        "Set size (frames)",
        "Right (%)",
        series,
        log_x=True,
        y_range=(0, 100),
    )


def reliability_diagram(stage: Stage, *, with_calibrated: bool) -> LineChart:
    records = {"Paper, raw product": stage.trial().records["hnb", SHORT_SET, True]}
    if with_calibrated:
        records["Tuned, calibrated"] = stage.trial(TUNED).records["hnb", SHORT_SET, False]
    answers = {name: (record.confidence, record.right) for name, record in records.items()}
    return reliability_chart("Below the diagonal, HNB is overconfident", answers)


def _percent_in_bins(probabilities: Floats) -> Floats:
    shares: Floats = 100 * np.histogram(100 * probabilities.clip(0, 1), _EDGES)[0] / len(probabilities)
    return shares
