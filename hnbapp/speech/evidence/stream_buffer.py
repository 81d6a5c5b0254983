"""The latest rows of a stream, addressed by their place in the whole stream."""

import math
import mmap
from typing import Any

import numpy as np
from numpy.typing import NDArray


class StreamBuffer:
    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._rows: NDArray[Any] = np.zeros(0)
        self._offset = 0
        self.end = 0
        """How many rows have ever been added."""

    @property
    def start(self) -> int:
        """The oldest row still kept."""
        return max(0, self.end - self._capacity)

    def add(self, rows: NDArray[Any]) -> None:
        if not self.end or self.end + len(rows) - self._offset > len(self._rows):
            # Spare room, free until it is used, makes this move rare. Earlier views keep the old array.
            kept = self.between(self.start, self.end)
            size = self._capacity + max(len(rows), self._capacity // 8)
            self._rows = _mapped((size, *rows.shape[1:]), rows.dtype)
            self._offset = self.start
            if len(kept):
                self._rows[: len(kept)] = kept
        self._rows[self.end - self._offset :][: len(rows)] = rows
        self.end += len(rows)

    def between(self, start: int, end: int) -> NDArray[Any]:
        """Rows ``start`` up to ``end``, or those of them that are kept. Later rows never change them."""
        start = max(start, self.start)
        return self._rows[start - self._offset : max(start, min(end, self.end)) - self._offset]

    def kept(self) -> NDArray[Any]:
        return self.between(self.start, self.end)

    def at(self, places: Any) -> Any:
        """The row at a place, or the rows at an array of places."""
        return self._rows[places - self._offset]


def _mapped(shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    """An array whose memory goes back to the system with it. On the heap, old ones leave 50 MB of holes."""
    return np.ndarray(shape, dtype, mmap.mmap(-1, max(1, math.prod(shape) * dtype.itemsize)))
