"""The audio that a program hands over: a path, a sample's name, a list of those, or samples."""

import os
from pathlib import Path

from numpy.typing import ArrayLike

from hnbapp.audio.arrays import AudioArray
from hnbapp.audio.channels import Channel
from hnbapp.audio.files import AudioFile
from hnbapp.audio.source import AudioSource
from hnbapp.errors import InputError
from hnbapp.speech.classes.sample_names import recording_path

Audio = str | os.PathLike[str] | ArrayLike


def audio_paths(audio: Audio) -> list[Path]:
    """Empty if ``audio`` is not a path or a list of them."""
    items = audio if isinstance(audio, list | tuple) else [audio]
    paths = [Path(item).expanduser() for item in items if isinstance(item, str | os.PathLike)]
    return list(map(recording_path, paths)) if len(paths) == len(items) else []


def one_recording(audio: Audio, rate: float | None, channel: Channel) -> AudioSource:
    paths = audio_paths(audio)
    if len(paths) > 1:
        raise InputError("Give one file at a time.")
    return AudioFile(paths[0], channel) if paths else AudioArray(audio, rate, channel)


def no_speech(source: str) -> InputError:
    return InputError(
        f"No speech was found in {source}. Speak closer to the microphone, or try another file."
    )
