"""The speaker study as plain rows: ``hnbapp.study``, and what ``hnbapp study --json`` prints."""

import os
from collections.abc import Iterable
from dataclasses import asdict
from numbers import Integral
from pathlib import Path

from hnbapp.audio.channels import Channel
from hnbapp.errors import InputError
from hnbapp.records import Records
from hnbapp.speech.classes.sample_names import SAMPLE_CLASS, is_sample_class
from hnbapp.speech.models.presets import Preset, chosen_preset
from hnbapp.speech.study import published
from hnbapp.speech.study.experiment import SIZES, Study, study_source


class StudyRows(Records):
    """One dict for each accuracy and each time. It prints only the accuracies among all the speakers."""

    def _lines(self) -> list[list[str]]:
        """A line for each protocol and size, and a column for each method."""
        accuracies = [row for row in self if row["kind"] == "accuracy"]
        everyone = max((row["speakers"] for row in accuracies), default=0)
        lines: dict[tuple[str, int], list[str]] = {}
        for row in accuracies:
            if row["speakers"] == everyone:
                line = lines.setdefault((row["protocol"], row["size"]), [row["protocol"], str(row["size"])])
                line.append(
                    f"{100 * row['accuracy']:.1f} ({100 * row['low']:.0f} to {100 * row['high']:.0f})"
                )
        methods = dict.fromkeys(row["method"] for row in accuracies)
        return [["protocol", "size", *methods], *lines.values()]


def study(
    source: str | os.PathLike[str],
    *,
    preset: str | Preset = "tuned",
    sizes: Iterable[int] = SIZES,
    seed: int = 0,
    channel: Channel = None,
) -> StudyRows:
    """Measure each method's accuracy and time against the number of frames, as ``hnbapp study`` does.

    Args:
        source: a folder with a subfolder for each speaker, a class file, or "sample:voices".
        sizes: how many frames a set holds.

    Returns:
        The rows of ``hnbapp study --json``. The list's ``notes`` say what was left out, and
        whether the accuracy looks better than it is.
    """
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Give a folder with a subfolder for each speaker, a class file, or {SAMPLE_CLASS}.")
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError("The seed must be a whole number of 0 or more.")
    path = Path(source).expanduser()
    voices = None if is_sample_class(path) else path
    return study_rows(study_source(voices, chosen_preset(preset), seed, sizes=sizes, channel=channel))


def study_rows(result: Study) -> StudyRows:
    everyone = max(accuracy.speakers for accuracy in result.accuracies)
    rows = StudyRows(
        layout=f"Accuracy among {everyone} speakers, in per cent, with its 95 % interval. "
        "The list also holds any smaller classes, and the times.",
        notes=result.notes,
    )
    preset = result.preset.key
    for accuracy in result.accuracies:
        percent = published.PERCENT.get((accuracy.speakers, accuracy.size, accuracy.method))
        published_share = percent / 100 if percent and accuracy.protocol == "random" else None
        rows.append({"kind": "accuracy", **asdict(accuracy), "published": published_share, "preset": preset})
    for timing in result.timings:
        kind = "test_time" if timing.size else "training_time"
        rows.append({"kind": kind, **asdict(timing), "preset": preset})
    return rows
