"""Audio files of any format, decoded by PyAV."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from hnbapp import limits
from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.audio.convert import ToMono16k
from hnbapp.errors import InputError, file_errors
from hnbapp.progress import Progress, silent

if TYPE_CHECKING:
    from av import AudioFrame
    from av.container import InputContainer

SUFFIXES = (".wav", ".flac", ".mp3", ".ogg", ".oga", ".opus", ".m4a", ".mp4", ".aac", ".aif", ".aiff", ".wma",
            ".webm", ".caf", ".amr", ".3gp", ".mov")  # fmt: skip

# No playlists: FFmpeg would follow them to other files and to the network.
_OPTIONS = {"format_whitelist": "wav,w64,flac,mp3,ogg,mov,aac,aiff,asf,matroska,caf,amr"}
_LEAST_RATE = 4000
_BLOCK_SAMPLES = 65_536
# Encoders pad and trim a little, so a file may fall this many seconds short of its header.
_SLACK_SECONDS = 0.25
_OGG_PAGE_BYTES = 65_307


def read_audio(path: Path, progress: Progress = silent) -> Floats:
    """The whole file at 16 kHz, mono."""
    return np.concatenate(list(audio_blocks(path, progress)))


def audio_blocks(path: Path, progress: Progress = silent) -> Iterator[Floats]:
    """The file at 16 kHz, mono, a few seconds at a time."""
    import av

    with file_errors(path, "read"), path.open("rb") as file:
        if not file.peek(1):
            raise InputError(f"{path.name} is empty. Record or copy it again.")
        cut_off = InputError(f"{path.name} is cut off or damaged. Copy or export it again.")
        if _ends_early(file):
            raise cut_off
        file.seek(0)
        try:
            container = av.open(file, "r", options=_OPTIONS, metadata_errors="ignore")
        except (av.FFmpegError, OSError) as error:
            raise InputError(
                f"{path.name} is not audio that hnbapp can read, or is cut off. "
                "Use WAV, FLAC, MP3, Ogg, Opus or m4a."
            ) from error
        with container:
            try:
                yield from _decode(container, path.name, cut_off, progress)
            except (av.FFmpegError, OSError) as error:
                raise cut_off from error


def _decode(
    container: "InputContainer", name: str, cut_off: InputError, progress: Progress
) -> Iterator[Floats]:
    import av

    if not container.streams.audio or container.streams.audio[0].codec_context is None:
        raise InputError(f"{name} has no sound track. Choose an audio file.")
    stream = container.streams.audio[0]
    rate = stream.rate or 0
    if rate < _LEAST_RATE:
        raise InputError(f"{name} has {rate} samples a second, too few for speech. Use 8,000 or more.")
    stated = float(stream.duration * stream.time_base) if stream.duration and stream.time_base else 0.0
    # A WAV written to a pipe states no real length, and that of a bare MP3 or AAC stream is a guess.
    exact = container.format.name not in ("wav", "mp3", "aac", "amr") or (
        container.format.name == "mp3" and bool(stream.start_time)
    )
    _require_short_enough(name, stated if exact or (container.size or 0) > stated * _LEAST_RATE else 0)
    to_float = av.AudioResampler("fltp", frame_size=_BLOCK_SAMPLES)
    converter, seconds, heard = ToMono16k(rate), 0.0, False
    for frame in _with_end(container.decode(stream)):
        try:
            pieces = to_float.resample(frame)
        except ValueError as error:
            raise InputError(f"{name} changes format midway. Export it again as one recording.") from error
        for piece in pieces:
            block = converter.convert(piece.to_ndarray().T.astype(np.float32))
            seconds += piece.samples / piece.sample_rate
            heard = heard or bool(block.any())
            _require_short_enough(name, seconds)
            progress(min(1.0, seconds / stated) if stated else 0.0)
            yield block
    if exact and seconds < stated - _SLACK_SECONDS:
        raise cut_off
    if not heard:
        raise InputError(f"{name} {'is silent' if seconds else 'holds no sound'}. Record it again.")
    yield converter.convert(np.zeros((0, 1), np.float32), last=True)


def _with_end(frames: Iterator["AudioFrame"]) -> Iterator["AudioFrame | None"]:
    for frame in frames:
        frame.pts = None
        yield frame
    yield None


def _require_short_enough(name: str, seconds: float) -> None:
    minutes = limits.MAX_AUDIO_SECONDS // 60
    limits.require_within(seconds / 60, minutes, "minutes of audio at a time", f"Cut {name} into parts.")


def _ends_early(file: BinaryIO) -> bool:
    """FFmpeg takes the length of a WAV or Ogg file from what is left of it, and so misses a cut."""
    head, size = file.read(8), file.seek(0, 2)
    if head[:4] == b"RIFF" and len(head) == 8:
        stated: int = struct.unpack("<I", head[4:])[0]
        return size + RATE // 100 < stated < 0x7FFF0000
    if head[:4] == b"OggS":
        file.seek(max(0, size - _OGG_PAGE_BYTES))
        page = file.read().rpartition(b"OggS\0")[2]
        return len(page) < 22 or len(page) < 22 + page[21] + sum(page[22 : 22 + page[21]])
    return False
