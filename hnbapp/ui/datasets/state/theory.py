"""The paper's opening argument: two classes that overlap by a chosen amount, and a chosen set size."""

from collections.abc import Callable

from hnbapp.report.datasets.two_classes import MOST_ROWS

ALL_WAYS = 3
MOST_DISTANCE = 4.0
DISTANCE_STEP = 0.05


class TheoryState:
    def __init__(self, update: Callable[[], None]) -> None:
        self.distance, self.size = 1.0, 5
        self.ways = ALL_WAYS
        """How many of the three curves are shown. A lecture uncovers them one by one."""
        self._update = update

    def set_distance(self, distance: float) -> None:
        """Between the class means, in standard deviations."""
        self.distance = round(
            round(min(MOST_DISTANCE, max(0.0, distance)) / DISTANCE_STEP) * DISTANCE_STEP, 2
        )
        self._update()

    def uncover(self, ways: int = ALL_WAYS) -> None:
        self.ways = ways
        self._update()

    def set_size(self, size: int) -> None:
        self.size = min(MOST_ROWS, max(1, size))
        self._update()
