"""The pages of an SQLite file, read without SQLite, which gives up at the first fault.

The layout is that of "Database File Format" in SQLite's documentation. A file is a row of pages. A page of
a table or an index holds cells, and each cell holds one record. A long record goes on in a chain of overflow
pages.
"""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

INDEX_BRANCH = 2
TABLE_BRANCH = 5
INDEX_LEAF = 10
TABLE_LEAF = 13
_USUAL_PAGE_SIZE = 4096
_INTEGER_SIZES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_CONSTANTS = {0: None, 8: 0, 9: 1}
_LONGEST_RECORD_HEADER = 32


@dataclass(frozen=True)
class Blob:
    """The last field of a record. It may go on in other pages."""

    start: int
    """Where it begins in the cell's page."""
    size: int
    record_size: int


Field = int | str | Blob | None


@dataclass(frozen=True)
class Page:
    number: int
    content: bytes

    @property
    def kind(self) -> int:
        return self.content[0]

    def cell_starts(self) -> list[int]:
        first = 12 if self.kind in (INDEX_BRANCH, TABLE_BRANCH) else 8
        count = min(int.from_bytes(self.content[3:5]), (len(self.content) - first) // 2)
        starts = struct.unpack_from(f">{count}H", self.content, first)
        return [start for start in dict.fromkeys(starts) if first < start < len(self.content)]

    def children(self) -> list[int]:
        """The numbers of the pages below a branch."""
        return [int.from_bytes(self.content[start : start + 4]) for start in [8, *self.cell_starts()]]

    def table_row(self, start: int) -> list[Field]:
        """The row's id, then its fields. Empty if no valid cell begins here."""
        size, start = _varint(self.content, start)
        row_id, start = _varint(self.content, start)
        fields = _record(self.content, start, size)
        return [row_id, *fields] if fields else []

    def index_entry(self, start: int) -> list[Field]:
        """The indexed fields, then the row's id. Empty if no valid cell begins here."""
        if self.kind == INDEX_BRANCH:
            start += 4
        size, start = _varint(self.content, start)
        return _record(self.content, start, size)

    def with_bit_flipped(self, bit: int) -> "Page":
        content = bytearray(self.content)
        content[bit // 8] ^= 1 << (bit % 8)
        return Page(self.number, bytes(content))


class PageFile:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        header = file.read(100).ljust(100, b"\0")
        stated = int.from_bytes(header[16:18])
        self.page_size = stated if stated >= 512 and stated.bit_count() == 1 else _USUAL_PAGE_SIZE
        self.count = file.seek(0, 2) // self.page_size
        """The number of complete pages."""
        # Apple's SQLite keeps the last bytes of each page. The header says how many, if undamaged.
        self._usable_sizes = {self.page_size - header[20], self.page_size}

    def tree_pages(self) -> Iterator[Page]:
        """The pages that may hold cells. An overflow page begins with 0, the top byte of a page number."""
        # The first page holds only the schema. The last may be there in part.
        for number in range(2, self.count + 2):
            content = self._read(number)
            if len(content) > 12 and content[0]:
                yield Page(number, content)

    def readings(self, page: Page, blob: Blob) -> Iterator[bytes]:
        """What the blob may hold. Only a checksum can tell which reading is right, if any."""
        for usable in self._usable_sizes:
            beyond = blob.record_size - _size_in_page(blob.record_size, usable)
            end = blob.start + blob.size - beyond
            first_overflow = int.from_bytes(page.content[end : end + 4])
            yield page.content[blob.start : end] + self._chain(first_overflow, beyond, usable)

    def _chain(self, number: int, size: int, usable: int) -> bytes:
        content = bytearray()
        seen = set()
        while len(content) < size and number > 0 and number not in seen:
            seen.add(number)
            page = self._read(number)
            content += page[4:usable]
            number = int.from_bytes(page[:4])
        return bytes(content[:size])

    def _read(self, number: int) -> bytes:
        if number > self.count + 1:
            return b""
        self._file.seek((number - 1) * self.page_size)
        return self._file.read(self.page_size)


def _size_in_page(record_size: int, usable: int) -> int:
    """How much of a table's record stays in its cell. The numbers are the format's own."""
    most = usable - 35
    if record_size <= most:
        return record_size
    least = (usable - 12) * 32 // 255 - 23
    filling_whole_pages = least + (record_size - least) % (usable - 4)
    return filling_whole_pages if filling_whole_pages <= most else least


def _varint(content: bytes, start: int) -> tuple[int, int]:
    """A number with seven bits to a byte, and the place after it."""
    value = 0
    for length, byte in enumerate(content[start : start + 8], 1):
        value = (value << 7) | (byte & 0x7F)
        if byte < 0x80:
            return value, start + length
    return 0, len(content)


def _record(content: bytes, start: int, size: int) -> list[Field]:
    """A header gives each field's type and size. Empty unless those add up to ``size``."""
    header_size, next_type = _varint(content, start)
    header_end = start + header_size
    place = header_end
    if header_size > _LONGEST_RECORD_HEADER or header_end > len(content):
        return []
    fields: list[Field] = []
    while next_type < header_end:
        kind, next_type = _varint(content, next_type)
        length = _INTEGER_SIZES.get(kind, max(0, (kind - 12) // 2))
        if kind in _CONSTANTS:
            fields.append(_CONSTANTS[kind])
        elif kind < 12:
            fields.append(int.from_bytes(content[place : place + length], signed=True))
        elif kind % 2:
            fields.append(content[place : place + length].decode(errors="replace"))
        else:
            fields.append(Blob(place, length, size))
        place += length
    return fields if place == start + size else []
