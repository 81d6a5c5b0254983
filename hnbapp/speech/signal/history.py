"""Looking back along a stream that arrives in pieces."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


class History:
    """Gives each value of a stream together with those just before it."""

    def __init__(self, length: int) -> None:
        self._length = length
        self._earlier: NDArray[Any] | None = None

    def ending_at(self, values: NDArray[Any]) -> NDArray[Any]:
        """``[value, length]`` for the stream's next values. Its very first stands in for the unseen past."""
        if self._earlier is None:
            self._earlier = np.repeat(values[:1], self._length - 1)
        joined = np.concatenate([self._earlier, values])
        self._earlier = joined[len(values) :]
        # Overlapping rows, as from sliding_window_view, whose checks cost more than a live block's work.
        strides = (joined.itemsize, joined.itemsize)
        return np.ndarray((len(values), self._length), joined.dtype, buffer=joined, strides=strides)
