"""Whether the intervals and the paired comparison keep their promises on tables of pure noise.

python -m benchmarks.tables_honesty [TABLES]

Half of the kinds of table have groups. The sets hold 1, 3 and 5 rows.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from benchmarks.measure import show
from hnbapp.tables.preparing.dataset import Dataset, Feature
from hnbapp.tables.reading.table import Table
from hnbapp.tables.validation.evaluation import Options, evaluate

SIZES = (1, 3, 5)


@dataclass(frozen=True)
class Noise:
    """Classes of equal size that the features say nothing about, so every rule's true accuracy is chance."""

    rows: int
    features: int = 4
    classes: int = 2
    group_rows: int = 0
    """The rows of a group share a class, and lie near a point of their own."""
    repeats: int = 1

    def table(self, seed: int) -> Dataset:
        rng, rows = np.random.default_rng([seed, self.rows]), np.arange(self.rows)
        units = rows // (self.group_rows or 1)
        values = rng.normal(size=(self.features, self.rows))[:, units] + 0.4 * rng.normal(
            size=(self.features, self.rows)
        )
        features = [Feature(f"x{n}", False, None) for n in range(self.features)]
        return Dataset(
            Table("", "noise", [], rows), [], features, values, list(map(str, range(self.classes))),
            units % self.classes, units if self.group_rows else None, rows, [],
        )  # fmt: skip

    def trial(self, tables: int) -> Iterator[tuple[int, float, float]]:
        """By size: the shares of HNB's intervals that cover chance, and of its differences from voting."""
        options = [
            Options(sizes=SIZES, rules=("hnb", "voting"), repeats=self.repeats, seed=n) for n in range(tables)
        ]
        results = [evaluate(self.table(seed), each) for seed, each in enumerate(options)]
        for size in SIZES:
            scores = [result.score(size, "hnb") for result in results]
            covered = np.mean([score.low <= 1 / self.classes <= score.high for score in scores])
            differing = np.mean([result.compare(size, "hnb", "voting").differs for result in results])
            yield size, float(covered), float(differing)


KINDS = (
    Noise(100), Noise(300), Noise(300, 20, 3), Noise(1000, 2), Noise(300, repeats=10),
    Noise(200, group_rows=20), Noise(400, group_rows=20), Noise(240, 20, group_rows=6), Noise(600, 4, 3, 10),
    Noise(400, group_rows=20, repeats=10),
)  # fmt: skip


def main(tables: int) -> None:
    for kind in KINDS:
        print(kind)
        for size, covered, differing in kind.trial(tables):
            show(f"  sets of {size}: intervals that cover the truth", 100 * covered, "%", least=90)
            if size > 1:
                show(f"  sets of {size}: HNB and voting called different", 100 * differing, "%", most=8)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
