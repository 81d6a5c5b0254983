"""How a file spells its values: the decimal mark, and the codes that stand for a missing value."""

from collections.abc import Sequence
from itertools import chain, islice

from hnbapp.tables.reading import cells, text
from hnbapp.tables.reading.grid import Grid
from hnbapp.tables.reading.table import pack, unpack
from hnbapp.tables.reading.units import split_unit


def blank_out(
    codes: Sequence[str], decimal: str, columns: list[list[str]], names: list[str], notes: list[str]
) -> None:
    """Replace each ``VALUE`` or ``COLUMN=VALUE`` of ``codes`` by "?". -999 also matches -999.0."""

    def meaning(cell: str) -> float | str:
        value = text.parse_number(cell, decimal)
        return cells.loosely(cell) if value is None else value

    for code in codes:
        only, _, value = code.rpartition("=")
        unwanted, changed = meaning(value), []
        for name, stretches in zip(names, columns, strict=True):
            # Where 0 means "not measured", it is still an answer in a column of 0 and 1.
            if (
                cells.loosely(only) != cells.loosely(name)
                if only
                else unwanted == 0 and _is_binary(stretches)
            ):
                continue
            for at, texts in enumerate(map(unpack, stretches)):
                if found := {cell for cell in set(texts) if meaning(cell) == unwanted}:
                    stretches[at] = pack(["?" if cell in found else cell for cell in texts])
                    changed.append(name)
        where = f" in {cells.listed(list(dict.fromkeys(changed)))}" if changed else ", but no cell holds it"
        notes.append(f"{cells.quoted(code if not changed else value)} counts as a missing value{where}.")


def _is_binary(stretches: list[str]) -> bool:
    return all(set(map(cells.category, set(unpack(stretch)))) <= {"0", "1", ""} for stretch in stretches)


def decimal_marks(columns: list[list[str]], names: list[str], grid: Grid) -> list[str]:
    """For each column, the mark that its own cells show, or else the one that the file shows."""
    samples = []
    for stretches in columns:
        marked = (stretch for stretch in stretches if "," in stretch or "." in stretch)
        texts = chain.from_iterable(map(unpack, islice(marked, 5)))
        amounts = (split_unit(cell)[0] for cell in texts if "," in cell or "." in cell)
        samples.append(list(islice(amounts, 100)))
    own = [text.decimal_mark(sample) for sample in samples]
    shown = max(".,", key=own.count) if any(own) else grid.decimal
    marks = []
    for name, sample, mark in zip(names, samples, own, strict=True):
        doubtful = next((cell for cell in sample if text.parse_number(cell) is not None), "")
        marks.append(mark or shown or ("," if "," in doubtful else "."))
        if doubtful and not mark and not any(own) and ("," in doubtful or grid.separator == ";"):
            grid.notes.append(
                f"In {cells.quoted(name)}, {cells.quoted(doubtful)} was read as "
                f"{text.parse_number(doubtful, marks[-1]):g}. If that is wrong, set the decimal mark."
            )
    return marks
