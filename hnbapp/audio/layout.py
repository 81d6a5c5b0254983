"""What a file's own bytes say about where its sound lies, in the cases that FFmpeg gets wrong."""

import re
import struct
from dataclasses import dataclass
from typing import BinaryIO

_ID3V1_BYTES = 128
_TAG_STARTS = (b"TAG", b"ID3", b"APETAGEX")
# A program that writes to a pipe cannot go back to fill in the size, and puts a huge one.
_UNKNOWN_SIZE = 0x7FFF0000
# So few bytes are padding, or the remains of a tag. They are under 0.1 s of sound.
_NEGLIGIBLE_BYTES = 160
_OGG_HEADER_BYTES = 27
_OGG_FIRST_PAGE = 2


@dataclass(frozen=True)
class Layout:
    parts: list[range]
    """Stretches of the file's bytes, each of which is a whole recording to FFmpeg."""
    is_cut_off: bool = False
    states_no_length: bool = False
    counts_mp3_frames: bool = False
    """Without a count that covers the whole file, the length of an MP3 is only a guess."""


def layout_of(file: BinaryIO) -> Layout:
    size = file.seek(0, 2)
    mark = _read(file, 0, 4)
    if mark == b"RIFF":
        return _wav_layout(file, size)
    if mark == b"OggS":
        return _ogg_layout(file, size)
    # Some decoders take this tag for a part of the last frame, and drop both.
    if size > _ID3V1_BYTES and _read(file, size - _ID3V1_BYTES, 3) == b"TAG":
        size -= _ID3V1_BYTES
    return Layout([range(size)], counts_mp3_frames=_counts_mp3_frames(file, size))


def holds_more_sound(file: BinaryIO, end: int) -> bool:
    """Whether samples, and not tags, follow the place at which the header says that the sound ends."""
    left = file.seek(0, 2) - end
    if left <= _NEGLIGIBLE_BYTES:
        return False
    # A few zeros may pad the sound to an even length.
    following = _read(file, end, 40)
    return not any(_is_tag(following[padding:], left) for padding in range(8))


def _is_tag(content: bytes, room: int) -> bool:
    """A chunk is a name of four letters and then its size. In Wave64 the name is 16 bytes long."""
    if content.startswith(_TAG_STARTS):
        return True
    sizes = [
        int.from_bytes(content[4:8], "little"),
        int.from_bytes(content[4:8], "big"),
        int.from_bytes(content[16:24], "little"),
    ]
    return content[:4].replace(b" ", b"").replace(b"_", b"").isalnum() and min(sizes) <= room


def _wav_layout(file: BinaryIO, size: int) -> Layout:
    """FFmpeg takes the length of a WAV file from what is left of it, and so misses a cut."""
    place = 12
    while place + 8 <= size:
        name, stated = struct.unpack("<4sI", _read(file, place, 8))
        place += 8
        if name == b"data":
            return Layout(
                [range(size)],
                is_cut_off=size - place + _NEGLIGIBLE_BYTES < stated < _UNKNOWN_SIZE,
                states_no_length=stated == 0,
            )
        if not name.isascii() or not name.strip(b"\0"):
            break
        place += stated + stated % 2
    return Layout([range(size)])


def _counts_mp3_frames(file: BinaryIO, size: int) -> bool:
    """The first frame may give the file's frames and bytes. If two files were joined, those are too few."""
    tag, start = _read(file, 0, 10), 0
    if tag.startswith(b"ID3"):
        start = 10 + sum(byte << shift for byte, shift in zip(tag[6:], (21, 14, 7, 0), strict=False))
    counts = re.search(rb"(?:Xing|Info).{8}(.{4})", _read(file, start, 64), re.DOTALL)
    # FFmpeg believes the count within this margin.
    return counts is not None and size - start <= int.from_bytes(counts[1]) * 17 // 16


def _ogg_layout(file: BinaryIO, size: int) -> Layout:
    """Ogg files may be joined end to end, and FFmpeg stops where the format changes."""
    starts, place, was_first = [0], 0, True
    while place < size:
        header = _read(file, place, _OGG_HEADER_BYTES + 255)
        if not b"OggS".startswith(header[:4]):
            break
        if len(header) < _OGG_HEADER_BYTES:
            place = size + 1
            break
        is_first = bool(header[5] & _OGG_FIRST_PAGE)
        if is_first and not was_first:
            starts.append(place)
        was_first = is_first
        segments = header[_OGG_HEADER_BYTES - 1]
        place += _OGG_HEADER_BYTES + segments + sum(header[_OGG_HEADER_BYTES:][:segments])
    parts = [range(start, end) for start, end in zip(starts, [*starts[1:], size], strict=True)]
    return Layout(parts, is_cut_off=place > size)


def _read(file: BinaryIO, place: int, count: int) -> bytes:
    file.seek(place)
    return file.read(count)
