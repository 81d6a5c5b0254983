"""The 15 tables of Huang and Hsu (2002), recognised by their contents, and the figures published for them."""

import json
from dataclasses import dataclass
from functools import cache

import numpy as np

from hnbapp.resources import ASSETS
from hnbapp.tables.preparing.dataset import Dataset


@dataclass(frozen=True)
class PaperTable:
    name: str
    shape: list[int]
    """Rows, features and classes."""
    mean: list[float]
    """The least and the most that the largest of its features' means can be, however categories are coded."""
    percent: dict[str, dict[str, float]]
    """Tables II and III, by set size and rule."""

    def published(self, size: int, rule: str) -> float | None:
        """The accuracy, 0 to 1. For one row, every rule is standard naive Bayes."""
        figure = self.percent.get(str(size), {}).get("hnb" if size == 1 else rule)
        return None if figure is None else round(figure / 100, 4)


@cache
def paper_tables() -> list[PaperTable]:
    return [PaperTable(**each) for each in json.loads((ASSETS / "huang_hsu_tables.json").read_bytes())]


def recognise(data: Dataset) -> PaperTable | None:
    """Which of the paper's tables this is, whatever its file and its columns are called."""
    for table in paper_tables():
        if table.shape == [len(data.labels), len(data.features), len(data.classes)]:
            numbers = data.values[[feature.categories is None for feature in data.features]]
            mean = (np.nansum(numbers, axis=1) / np.maximum(1, np.isfinite(numbers).sum(axis=1))).max(
                initial=0
            )
            if table.mean[0] <= mean <= table.mean[1]:
                return table
    return None
