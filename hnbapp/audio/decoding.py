"""One sound track of a file, decoded by PyAV. Whatever decodes is kept, and what is missing is noted."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from hnbapp import limits
from hnbapp.arrays import Floats
from hnbapp.audio.layout import Layout, holds_more_sound, layout_of
from hnbapp.errors import InputError, file_errors
from hnbapp.progress import Progress, silent

if TYPE_CHECKING:
    from av import AudioCodecContext, AudioFrame, AudioStream, Packet
    from av.container import InputContainer

LEAST_RATE, MOST_RATE = 4000, 768_000

# These state how many samples they hold.
_COUNTED_FORMATS = ("flac", "aiff", "nistsphere", "au", "wv", "ape", "tta", "tak")
# These state the time at which their last track ends. Their sound may start late, or skip.
_TIMED_FORMATS = ("ogg", "mov", "asf", "matroska")
# In these the samples lie in one piece, and may go on past the length that an interrupted recorder wrote.
_PLAIN_FORMATS = ("wav", "w64", "aiff", "caf", "au", "nistsphere")
_OTHER_FORMATS = ("mp3", "aac", "loas", "amr", "avi", "flv", "mpeg", "mpegts", "ac3", "eac3", "dts", "voc",
                  "ircam", "sox", "shn", "mpc", "mpc8", "rm", "nut", "dss", "oma")  # fmt: skip
# No playlists: FFmpeg would follow them to other files and to the network.
_OPTIONS = {
    "format_whitelist": ",".join(_COUNTED_FORMATS + _TIMED_FORMATS + _PLAIN_FORMATS + _OTHER_FORMATS),
    "protocol_whitelist": "file,subfile",
}
_BLOCK_SAMPLES = 65_536
# Encoders pad and trim a little, so a whole file may fall this many seconds short of its header.
_SLACK_SECONDS = 0.25
# The last picture of a video may be shown for a while.
_VIDEO_SLACK_SECONDS = 1.5
# A packet this small is padding or, in AMR, a pause.
_EMPTY_PACKET_BYTES = 8


@dataclass(frozen=True)
class Sound:
    rate: int
    samples: Floats
    """``[sample, channel]``"""


def channel_counts(path: Path) -> list[int]:
    """How many channels each sound track has. One that cannot be used has none."""
    with _opened(path, _layout(path).parts[0]) as container:
        codecs = [stream.codec_context for stream in container.streams.audio]
        if not codecs:
            raise InputError(f"{path.name} has no sound track. Choose an audio file.")
        # FFmpeg opens anything whose name ends in .flac or .aac, and then finds no rate in it.
        rates = [codec.rate if codec and codec.rate <= MOST_RATE else 0 for codec in codecs]
        if not any(rates):
            raise _not_audio(path.name)
        if max(rates) < LEAST_RATE:
            raise InputError(
                f"{path.name} has {max(rates)} samples a second, too few for speech. Use 8,000 or more."
            )
        return [
            max(1, codec.layout.nb_channels) if rate >= LEAST_RATE else 0
            for codec, rate in zip(codecs, rates, strict=True)
        ]


class Track:
    """Go through ``sounds`` once. The other attributes then say how that went."""

    def __init__(self, path: Path, number: int, progress: Progress = silent) -> None:
        self._path = path
        self._number = number
        self._progress = progress
        self._layout = _layout(path)
        self.seconds = 0.0
        self.is_cut_off = self._layout.is_cut_off
        self.outlasts_header = self._layout.states_no_length
        self._last_timestamp = 0.0

    def sounds(self) -> Iterator[Sound]:
        """At the file's own rate, which may change on the way, as may the number of channels."""
        import av

        for (_, _, rate), frames in itertools.groupby(self._frames(), _format_of):
            to_float = av.AudioResampler("flt", rate=rate, frame_size=_BLOCK_SAMPLES)
            try:
                for frame in itertools.chain(frames, [None]):
                    for piece in to_float.resample(frame):
                        samples = piece.to_ndarray().reshape(piece.samples, -1)
                        yield Sound(rate, samples.astype(np.float32, copy=False))
            except av.FFmpegError as error:
                raise _not_audio(self._path.name) from error

    def _frames(self) -> Iterator["AudioFrame"]:
        for part in self._layout.parts:
            try:
                container = _opened(self._path, part)
            except InputError:
                self.is_cut_off = True
                continue
            with container:
                streams = container.streams.audio
                if self._number < len(streams) and streams[self._number].codec_context:
                    self._refuse_if_too_long(part, container)
                    yield from self._frames_of_part(container, streams[self._number])

    def _refuse_if_too_long(self, part: range, container: "InputContainer") -> None:
        """Before anything is decoded. A header may say so wrongly, so the packets are counted."""
        import av

        if (container.duration or 0) / av.time_base <= limits.MAX_AUDIO_SECONDS:
            return
        seconds = 0.0
        with _opened(self._path, part) as again, suppress(av.FFmpegError, IndexError):
            for packet in again.demux(audio=self._number):
                if packet.duration and packet.time_base:
                    seconds += packet.duration * float(packet.time_base)
                require_short_enough(self._path.name, seconds)
                self._progress(0.0)

    def _frames_of_part(self, container: "InputContainer", stream: "AudioStream") -> Iterator["AudioFrame"]:
        import av

        kind, stated = _format_name(container), _stated_seconds(container, stream)
        decoder, seconds_before = _decoder(stream), self.seconds
        failures, ends_in_failure = 0, False
        for packet in self._packets(container, stream):
            try:
                frames = decoder.decode(packet)
                ends_in_failure = ends_in_failure and not packet.size
            except av.FFmpegError:
                is_empty = packet.size <= _EMPTY_PACKET_BYTES
                frames = [_pause(decoder.rate)] if is_empty and decoder.name.startswith("amr") else []
                ends_in_failure = ends_in_failure or not is_empty
                failures += not is_empty
            for frame in frames:
                if LEAST_RATE <= frame.rate <= MOST_RATE:
                    frame.pts = None
                    self.seconds += frame.samples / frame.rate
                    yield frame
            require_short_enough(self._path.name, self.seconds)
            self._progress(min(1.0, (self.seconds - seconds_before) / stated) if stated else 0.0)
        # MP3 files carry tags between and after their frames, and so may the end of any file that is whole.
        has_only_tags = kind == "mp3" or (kind in _COUNTED_FORMATS and stated and failures == ends_in_failure)
        if (failures and not has_only_tags) or self._falls_short(container, stream, seconds_before):
            self.is_cut_off = True

    def _falls_short(self, container: "InputContainer", stream: "AudioStream", seconds_before: float) -> bool:
        kind, decoded = _format_name(container), self.seconds - seconds_before
        stated = _stated_seconds(container, stream)
        if kind in _TIMED_FORMATS:
            slack = _VIDEO_SLACK_SECONDS if container.streams.video else _SLACK_SECONDS
            return max(decoded, self._last_timestamp) < stated - slack
        is_counted = kind in _COUNTED_FORMATS or (kind == "mp3" and self._layout.counts_mp3_frames)
        return is_counted and decoded < stated - _SLACK_SECONDS

    def _packets(self, container: "InputContainer", stream: "AudioStream") -> Iterator["Packet[Any]"]:
        """The track's packets, and then an empty one, which makes the decoder give up what it holds."""
        import av

        self._last_timestamp = 0.0
        held, largest = None, 0
        try:
            for packet in container.demux():
                if packet.pts is not None and packet.time_base:
                    end = float((packet.pts + (packet.duration or 0)) * packet.time_base)
                    self._last_timestamp = max(self._last_timestamp, end)
                if packet.size and packet.stream_index == stream.index:
                    if held is not None:
                        yield held
                    held, largest = packet, max(largest, packet.size)
        except av.FFmpegError:
            self.is_cut_off = True
        except IndexError:
            # PyAV's own fault, at the very end of a file in which a new track began on the way.
            pass
        if held is not None:
            yield from self._last_packets(container, stream, held, largest)
        yield av.Packet()

    def _last_packets(
        self, container: "InputContainer", stream: "AudioStream", last: "Packet[Any]", largest: int
    ) -> Iterator["Packet[Any]"]:
        """The last packet that the header allows, and any samples that lie beyond it."""
        import av

        kind = _format_name(container)
        # FFmpeg shortens the stated length of these two to what is left of the file.
        if kind in ("w64", "caf") and last.is_corrupt:
            self.is_cut_off = True
        with file_errors(self._path, "read"), self._path.open("rb") as file:
            if kind not in _PLAIN_FORMATS or not last.pos or not holds_more_sound(file, last.pos + last.size):
                yield last
                return
            self.outlasts_header = True
            codec = stream.codec_context
            # A packet must hold whole samples, of 1, 2, 3, 4 or 8 bytes, or the codec's whole blocks.
            size = 24 * 512 * codec.layout.nb_channels if codec.name.startswith("pcm_") else largest
            file.seek(last.pos)
            while content := file.read(size):
                packet = av.Packet(len(content))
                packet.update(content)
                yield packet


def require_short_enough(name: str, seconds: float) -> None:
    if seconds > limits.MAX_AUDIO_SECONDS:
        minutes = limits.MAX_AUDIO_SECONDS // 60
        limits.require_within(seconds / 60, minutes, "minutes of audio at a time", f"Cut {name} into parts.")


def _layout(path: Path) -> Layout:
    with file_errors(path, "read"), path.open("rb") as file:
        if not file.seekable():
            raise InputError(f"{path.name} is a pipe or a device. Save the sound to a file first.")
        if not file.peek(1):
            raise InputError(f"{path.name} is empty. Record or copy it again.")
        return layout_of(file)


def _opened(path: Path, part: range) -> "InputContainer":
    import av

    # By name: PyAV swallows a Ctrl+C that arrives while it is reading from a Python file.
    address = f"file:{path.absolute()}"
    with file_errors(path, "read"):
        if len(part) < path.stat().st_size:
            address = f"subfile,,start,{part.start},end,{part.stop},,:{address}"
    # Before version 19, PyAV refused a whole file for a tag that was not UTF-8, as Windows writes them.
    lenient: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
    try:
        container: InputContainer = av.open(address, "r", options=_OPTIONS, **lenient)
    except av.FFmpegError as error:
        raise _not_audio(path.name) from error
    return container


def _decoder(stream: "AudioStream") -> "AudioCodecContext":
    """FFmpeg 7's own Speex decoder doubles every wide-band frame. PyAV wheels of that age have another."""
    import av

    own = stream.codec_context
    if own.name != "speex" or "libspeex" not in av.codecs_available:
        return own
    decoder = av.CodecContext.create("libspeex", "r")
    decoder.extradata = own.extradata
    decoder.rate = own.rate
    decoder.layout = own.layout
    return decoder


def _pause(rate: int) -> "AudioFrame":
    """One AMR frame of silence. Phones write a stub for each, which FFmpeg does not decode."""
    import av

    frame = av.AudioFrame.from_ndarray(np.zeros((1, rate // 50), np.float32), "fltp", "mono")
    frame.rate = rate
    return frame


def _format_of(frame: "AudioFrame") -> tuple[str, str, int]:
    return frame.format.name, frame.layout.name, frame.rate


def _format_name(container: "InputContainer") -> str:
    return container.format.name.split(",")[0]


def _stated_seconds(container: "InputContainer", stream: "AudioStream") -> float:
    """The length in the header, or 0. A program that writes to a pipe may put a huge one."""
    import av

    seconds = (container.duration or 0) / av.time_base
    if stream.duration and stream.time_base:
        seconds = float(stream.duration * stream.time_base)
    return seconds if seconds <= limits.MAX_AUDIO_SECONDS else 0


def _not_audio(name: str) -> InputError:
    return InputError(
        f"{name} is not audio that hnbapp can read, or is cut off. Use WAV, FLAC, MP3, Ogg, Opus or m4a."
    )
