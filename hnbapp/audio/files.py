"""Audio files of any format, decoded by PyAV."""

import itertools
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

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
            ".webm", ".caf", ".amr", ".3gp", ".mov", ".mkv", ".mka", ".avi", ".wmv", ".flv", ".mpg",
            ".mpeg", ".m4v", ".m4b", ".m4r", ".3ga", ".mp2", ".ac3", ".aifc", ".au", ".snd", ".sph", ".nist",
            ".w64", ".wv", ".ape", ".tta", ".spx", ".voc", ".awb", ".weba", ".ogv", ".qta")  # fmt: skip

# No playlists: FFmpeg would follow them to other files and to the network.
_STATE_THEIR_LENGTH = "w64,flac,ogg,mov,aiff,asf,matroska,caf,nistsphere,au,wv,ape,tta,tak"
_OTHER_FORMATS = (
    "wav,mp3,aac,loas,amr,avi,flv,mpeg,mpegts,ac3,eac3,dts,voc,ircam,sox,shn,mpc,mpc8,rm,nut,dss,oma"
)
_OPTIONS = {"format_whitelist": f"{_STATE_THEIR_LENGTH},{_OTHER_FORMATS}", "protocol_whitelist": "file"}
LEAST_RATE, MOST_RATE = 4000, 768_000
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
        if not file.seekable():
            raise InputError(f"{path.name} is a pipe or a device. Save the sound to a file first.")
        if not file.peek(1):
            raise InputError(f"{path.name} is empty. Record or copy it again.")
        if _ends_early(file):
            raise _cut_off(path.name)
    # Before version 19, PyAV refused a whole file for a tag that was not UTF-8, as Windows writes them.
    lenient: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
    try:
        # By name: PyAV swallows a Ctrl+C that arrives while it is reading from a Python file.
        container = av.open(f"file:{path.absolute()}", "r", options=_OPTIONS, **lenient)
    except av.FFmpegError as error:
        raise _not_audio(path.name) from error
    with container:
        try:
            yield from _decode(container, path.name, progress)
        except av.FFmpegError as error:
            raise _cut_off(path.name) from error


def _decode(container: "InputContainer", name: str, progress: Progress) -> Iterator[Floats]:
    rate = _sample_rate(container, name)
    stated, exact = _stated_seconds(container)
    require_short_enough(name, stated if exact or (container.size or 0) > stated * LEAST_RATE else 0)
    converter, seconds = ToMono16k(rate), 0.0
    heard_apart = heard_together = False
    for channels in _float_blocks(container, name, rate):
        block = converter.convert(channels)
        seconds += len(channels) / rate
        heard_apart = heard_apart or bool(np.nan_to_num(channels).any())
        heard_together = heard_together or bool(block.any())
        require_short_enough(name, seconds)
        progress(min(1.0, seconds / stated) if stated else 0.0)
        yield block
    tail = converter.convert(np.zeros((0, 1), np.float32), last=True)
    if exact and seconds < stated - _SLACK_SECONDS:
        raise _cut_off(name)
    if not heard_apart:
        raise InputError(f"{name} {'is silent' if seconds else 'holds no sound'}. Record it again.")
    if not heard_together and not tail.any():
        raise InputError(f"The channels of {name} cancel each other out. Export only one of them.")
    yield tail


def _sample_rate(container: "InputContainer", name: str) -> int:
    if not container.streams.audio:
        raise InputError(f"{name} has no sound track. Choose an audio file.")
    codec = container.streams.audio[0].codec_context
    # FFmpeg opens anything whose name ends in .flac or .aac, and then finds no rate in it.
    if codec is None or not 0 < codec.rate <= MOST_RATE:
        raise _not_audio(name)
    if codec.rate < LEAST_RATE:
        raise InputError(f"{name} has {codec.rate} samples a second, too few for speech. Use 8,000 or more.")
    return codec.rate


def _stated_seconds(container: "InputContainer") -> tuple[float, bool]:
    """The length in the header (0 for none), and whether the file can be held to it."""
    import av

    stream, kind = container.streams.audio[0], container.format.name
    # A WAV written to a pipe states no real length, and that of a bare MP3 or AAC stream is a guess.
    exact = kind.split(",")[0] in _STATE_THEIR_LENGTH.split(",") or (
        kind == "mp3" and bool(stream.start_time)
    )
    if not stream.duration or not stream.time_base:
        return (container.duration or 0) / av.time_base, exact and len(container.streams) == 1
    return float(stream.duration * stream.time_base), exact


def _float_blocks(container: "InputContainer", name: str, rate: int) -> Iterator[Floats]:
    """``[sample, channel]`` at the file's own rate."""
    import av

    to_float = av.AudioResampler("flt", rate=rate, frame_size=_BLOCK_SAMPLES)
    for frame in itertools.chain(_frames(container), [None]):
        try:
            pieces = to_float.resample(frame)
        except ValueError as error:
            raise InputError(
                f"{name} changes its audio format part of the way through. Export it again as one recording."
            ) from error
        for piece in pieces:
            yield piece.to_ndarray().reshape(piece.samples, -1).astype(np.float32, copy=False)


def _frames(container: "InputContainer") -> Iterator["AudioFrame"]:
    import av

    stream = container.streams.audio[0]
    for packet in container.demux(stream):
        try:
            frames = stream.decode(packet)
        except av.InvalidDataError:
            # MP3s carry tags and padding between and after their frames. A real loss shows in the length.
            if container.format.name != "mp3":
                raise
            continue
        for frame in frames:
            frame.pts = None
            yield frame


def _cut_off(name: str) -> InputError:
    return InputError(f"{name} is cut off or damaged. Copy or export it again.")


def _not_audio(name: str) -> InputError:
    return InputError(
        f"{name} is not audio that hnbapp can read, or is cut off. Use WAV, FLAC, MP3, Ogg, Opus or m4a."
    )


def require_short_enough(name: str, seconds: float) -> None:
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
