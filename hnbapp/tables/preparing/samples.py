"""Tables that need no download."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.errors import InputError
from hnbapp.progress import Progress, silent
from hnbapp.resources import ASSETS
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.reading.layout import Reading
from hnbapp.tables.reading.reader import read_table
from hnbapp.tables.reading.table import Column, Table, pack

PREFIX = "sample:"


@dataclass(frozen=True)
class Sample:
    title: str
    summary: str
    credit: str
    load: Callable[[], Table]
    roles: dict[str, Role] = field(default_factory=dict)


def _table(names: Sequence[str], rows: Floats, labels: Sequence[str]) -> Table:
    texts = [[f"{value:.10g}" for value in column] for column in rows.T] + [list(labels)]
    columns = [Column(name, [pack(cells)], ".") for name, cells in zip([*names, "class"], texts, strict=True)]
    return Table("", "", columns, np.arange(1, len(rows) + 1))


def _from_scikit_learn(loader: str) -> Table:
    from sklearn import datasets

    bunch = getattr(datasets, loader)()
    classes = [
        name if name.isalpha() else f"cultivar {n}" for n, name in enumerate(bunch.target_names, start=1)
    ]
    return _table(list(map(str, bunch.feature_names)), bunch.data, [classes[n] for n in bunch.target])


def waveform(count: int = 5000, seed: int = 0) -> Table:
    """Each class is a random blend of two of three triangular waves, plus unit normal noise."""
    rng = np.random.default_rng(seed)
    waves = np.maximum(6 - np.abs(np.arange(1, 22) - np.array([[11], [15], [7]])), 0)
    labels = rng.integers(3, size=count)
    first, second = np.array([[0, 1], [0, 2], [1, 2]])[labels].T
    blend = rng.random((count, 1))
    rows = blend * waves[first] + (1 - blend) * waves[second] + rng.normal(size=(count, 21))
    return _table([f"x{n}" for n in range(1, 22)], rows.round(2), [f"wave {label + 1}" for label in labels])


SAMPLES = {
    "iris": Sample(
        "Iris", "150 flowers of 3 species", "Fisher (1936), by way of scikit-learn",
        lambda: _from_scikit_learn("load_iris"),
    ),
    "wine": Sample(
        "Wine", "178 wines of 3 cultivars", "Forina and others, by way of scikit-learn",
        lambda: _from_scikit_learn("load_wine"),
    ),
    "breast_cancer": Sample(
        "Breast cancer", "569 biopsies, benign or malignant",
        "Wolberg, Street and Mangasarian, by way of scikit-learn",
        lambda: _from_scikit_learn("load_breast_cancer"),
    ),
    "waveform": Sample(
        "Waveform", "5,000 noisy waves of 3 kinds", "by the recipe of Breiman and others (1984)", waveform
    ),
    "vowels": Sample(
        "Vowels", "1,520 utterances of 10 vowels", "Peterson and Barney (1952)",
        lambda: read_table(ASSETS / "vowels" / "peterson_barney.csv"),
        dict.fromkeys(("type", "sex", "speaker", "repetition"), Role.IGNORED),
    ),
}  # fmt: skip


def open_table(
    source: str, reading: Reading | None = None, progress: Progress = silent
) -> tuple[Table, dict[int, Role]]:
    """The table at a path or ``sample:KEY``, and the roles that come with it."""
    if not source.startswith(PREFIX):
        return read_table(Path(source), reading, progress), {}
    sample = SAMPLES.get(source.removeprefix(PREFIX))
    if sample is None:
        raise InputError(
            f"There is no {source}. The samples are {', '.join(PREFIX + key for key in SAMPLES)}."
        )
    table = replace(
        sample.load(), source=source, title=sample.title, form=f"A sample table: {sample.credit}."
    )
    return table, {table.index(name): role for name, role in sample.roles.items()}
