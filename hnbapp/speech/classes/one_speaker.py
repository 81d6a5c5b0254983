"""Refusing to enrol a folder of several people under one name."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from pathlib import Path

from hnbapp.arrays import Floats
from hnbapp.audio.channels import Channel
from hnbapp.audio.files import AudioFile
from hnbapp.errors import InputError
from hnbapp.speech.classes.folders import audio_by_subfolder
from hnbapp.speech.classes.recording_check import excerpt_of
from hnbapp.speech.classes.second_voice import spread_over


def require_one_speaker(name: str, paths: Sequence[Path], channel: Channel = None) -> None:
    """Subfolders may be one person's sessions, or several people. Only the voices can tell."""
    groups = audio_by_subfolder([path for path in paths if path.is_dir()])
    if len(groups) < 2:
        return
    folders = spread_over(list(groups))
    excerpts = [excerpt_of(folder.name, _readable(groups[folder], channel)) for folder in folders]
    compared = {(one, other): one.log_odds_against(other) for one, other in combinations(excerpts, 2)}
    judged = {pair: log_odds for pair, log_odds in compared.items() if log_odds is not None}
    different = [pair for pair, log_odds in judged.items() if log_odds > 0]
    if different and 2 * len(different) >= len(judged):
        one, other = different[0]
        raise InputError(
            f"The folders {one.label} and {other.label} sound like different people, so nothing was enrolled "
            f"as {name}. For a speaker in each subfolder, use 'hnbapp enroll CLASS.hnb --folder DIR'. "
            "If they are one person, enrol one subfolder at a time."
        )


def _readable(paths: Sequence[Path], channel: Channel) -> Iterator[Floats]:
    for path in paths:
        # Enrolling names the files that cannot be read.
        with suppress(InputError):
            yield AudioFile(path, channel).read()
