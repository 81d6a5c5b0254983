"""The speaker study as the paper's Tables IV to VIII, with plots, the published figures beside ours."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from hnbapp.report import palette
from hnbapp.report.content import Cell, LineChart, Report, Series, Sheet
from hnbapp.speech.study import published
from hnbapp.speech.study.experiment import PROTOCOLS, SIZES, Study

PROTOCOL_TITLES = {"random": "random frames", "consecutive": "consecutive frames"}
_SIZE = "Set size (frames)"
_PUBLISHED = (
    "The published figures are for other speakers (the Mandarin corpus TCC-300), 12 LPC coefficients and "
    "random frames."
)


def accuracy_chart(study: Study, protocol: str) -> LineChart:
    most = _counts(study)[-1]
    series = []
    for place, method in enumerate(study.preset.methods()):
        ours = {size: _percent(study, protocol, most, size, method) for size in study.sizes}
        theirs = {size: published.PERCENT.get((most, size, method)) for size in ours if protocol == "random"}
        for name, values, dashed in (
            (study.preset.titles[method], ours, False),
            (f"{study.preset.titles[method]}, published", theirs, True),
        ):
            if points := [(size, value) for size, value in values.items() if value is not None]:
                x, y = np.array(points).T
                series.append(Series(name, x, y, palette.method(place), dashed=dashed))
    title = f"{most} speakers, {PROTOCOL_TITLES[protocol]}, {study.preset.title} preset"
    return LineChart(title, _SIZE, "Accuracy (%)", series, log_x=True, y_range=(0, 100))


def sheets(study: Study) -> list[Sheet]:
    counts = _counts(study)
    large = [count for count in counts if count > 15] or counts[-1:]
    rivals = [model.key for model in study.preset.models]
    accuracy = [
        _accuracy_sheet(study, f"Table {number}, {PROTOCOL_TITLES[protocol]}", protocol, speakers, methods)
        for number, speakers, methods in (("IV", counts, study.preset.methods()[:2]), ("V", large, rivals))
        for protocol in PROTOCOLS
    ]
    tables = [
        *accuracy,
        _time_sheet(study, "Table VI: training time (ms)", large, rivals, [None]),
        _time_sheet(study, "Table VII: time to judge a set (ms)", large, rivals, list(study.sizes)),
        _perfect_sheet(study, large, rivals),
    ]
    preset = f"Measured with the {study.preset.title} preset."
    return [replace(table, note=f"{preset} {table.note}".strip()) for table in tables]


def study_report(study: Study, source: Path | None, channel: int | None = None) -> Report:
    """``source`` is None for the sample class."""
    command = ["study", str(source) if source else "--sample", "--preset", study.preset.key]
    if study.sizes != SIZES:
        command += ["--sizes", ",".join(map(str, study.sizes))]
    if channel:
        command += ["--channel", str(channel)]
    settings: dict[str, Cell] = {
        "Speech": str(source or "the sample class"),
        "Speakers": _counts(study)[-1],
        "Preset": study.preset.title,
        "Seed": study.seed,
    }
    introduction = (
        "The study tests each method in two ways. With random frames, as in the paper, a set is drawn from "
        "all over a held-out recording. Such frames are nearly independent, so accuracy looks better than it "
        "is in use. With consecutive frames, a set is a stretch of speech as a listener hears it. "
        + _PUBLISHED
    )
    charts = [accuracy_chart(study, protocol) for protocol in PROTOCOLS]
    parts: list[str | Sheet | LineChart] = [introduction, *study.notes, *charts, *sheets(study)]
    return Report("Speaker study", [*command, "--seed", str(study.seed)], parts, settings)


def _accuracy_sheet(study: Study, title: str, protocol: str, counts: list[int], methods: list[str]) -> Sheet:
    compared = [m for m in methods if protocol == "random" and m in published.METHODS]
    rows: list[list[Cell]] = []
    for count in counts:
        for size in study.sizes:
            ours = [_percent(study, protocol, count, size, method) for method in methods]
            if ours[0] is not None:
                rows.append(
                    [count, size, *ours, *(published.PERCENT.get((count, size, m)) for m in compared)]
                )
    columns = [
        "Speakers",
        "Frames",
        *(study.preset.titles[m] for m in methods),
        *(f"{study.preset.titles[m]}, published" for m in compared),
    ]
    return Sheet(f"{title}: accuracy (%)", columns, rows, ".1f", _PUBLISHED if compared else "")


def _time_sheet(
    study: Study, title: str, counts: list[int], methods: list[str], sizes: list[int | None]
) -> Sheet:
    rows: list[list[Cell]] = []
    for count in counts:
        for size in sizes:
            times = {method: _milliseconds(study, count, method, size) for method in methods}
            slow, fast = (times.get(method) for method in published.SPEEDUP_OF)
            speedups = [slow / fast if slow and fast else None, published.SPEEDUP.get((count, size))]
            rows.append([count, size or "all", *times.values(), *speedups])
    columns = [
        "Speakers",
        "Frames",
        *(study.preset.titles[m] for m in methods),
        "GMM ÷ HNB",
        "GMM ÷ HNB, published",
    ]
    return Sheet(title, columns, rows, ".2f", "Feature extraction is not counted.")


def _perfect_sheet(study: Study, counts: list[int], methods: list[str]) -> Sheet:
    rows: list[list[Cell]] = []
    for protocol in PROTOCOLS:
        for count in counts:
            for method in methods:
                perfect = (s for s in study.sizes if _percent(study, protocol, count, s, method) == 100)
                size = next(perfect, None)
                theirs = published.FRAMES_TO_PERFECT.get((count, method)) if protocol == "random" else None
                time = _milliseconds(study, count, method, size) if size else None
                rows.append(
                    [
                        PROTOCOL_TITLES[protocol],
                        count,
                        study.preset.titles[method],
                        size or "not reached",
                        theirs,
                        time,
                    ]
                )
    columns = ["Protocol", "Speakers", "Method", "Frames", "Frames, published", "Time (ms)"]
    return Sheet("Table VIII: frames to perfect accuracy", columns, rows, ".2f")


def _counts(study: Study) -> list[int]:
    return sorted({result.speakers for result in study.accuracies})


def _percent(study: Study, protocol: str, speakers: int, size: int, method: str) -> float | None:
    key = (protocol, speakers, size, method)
    found = (r for r in study.accuracies if (r.protocol, r.speakers, r.size, r.method) == key)
    return next((100 * result.accuracy for result in found), None)


def _milliseconds(study: Study, speakers: int, method: str, size: int | None) -> float:
    return next(
        1000 * t.seconds for t in study.timings if (t.speakers, t.method, t.size) == (speakers, method, size)
    )
