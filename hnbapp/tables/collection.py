"""Several tables, cross-validated in the same way, as in the paper's Tables II and III."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hnbapp.errors import InputError, file_errors
from hnbapp.limits import MAX_TABLES, require_within
from hnbapp.progress import Progress, part, silent, steps
from hnbapp.tables.checks.review import review
from hnbapp.tables.paper import PaperTable, recognise
from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.tables.reading.reader import SUFFIXES
from hnbapp.tables.validation.evaluation import Options, Score, evaluate

PAPER_SIZES = (1, 2, 3)
PAPER_SAMPLES = ("sample:breast_cancer", "sample:iris", "sample:waveform", "sample:wine")


@dataclass(frozen=True)
class Entry:
    """One table's figures. The table itself is let go, as there may be many."""

    title: str
    source: str
    scores: dict[tuple[int, str], Score]
    """By set size and rule."""
    one_row: dict[int, float]
    """By set size, the accuracy on single rows of the classes that fill such sets."""
    classes: int
    layout: str
    paper: PaperTable | None
    warnings: list[str]
    notes: list[str]


@dataclass(frozen=True)
class Collection:
    options: Options
    entries: list[Entry]
    failures: list[str]
    """Why each of the other files gave no result."""

    @property
    def sizes(self) -> list[int]:
        return sorted({size for entry in self.entries for size, _ in entry.scores}, key=lambda n: (not n, n))

    @property
    def rules(self) -> tuple[str, ...]:
        return self.options.rules or self.options.possible_rules


def tables_in(sources: Sequence[str]) -> list[str]:
    """The sources, with each folder replaced by the tables in it."""
    found: list[str] = []
    for source in sources:
        with file_errors(source, "read"):
            if not Path(source).is_dir():
                found.append(source)
            elif inside := sorted(filter(_is_table, Path(source).iterdir())):
                found += map(str, inside)
            else:
                raise InputError(
                    f"The folder {source} holds no table. Choose the folder that the files themselves are in."
                )
    require_within(len(found), MAX_TABLES, "tables in one run", "Choose fewer.")
    return list(dict.fromkeys(found))


def _is_table(path: Path) -> bool:
    # Excel and macOS leave hidden files of their own beside a table.
    return path.suffix.lower() in SUFFIXES and not path.name.startswith((".", "~$")) and path.is_file()


def evaluate_all(
    sources: Sequence[str],
    load: Callable[[str, Progress], tuple[Dataset, list[str]]],
    options: Options,
    progress: Progress = silent,
) -> Collection:
    """``load`` gives a source's data and the notes on it. One bad file stops no other."""
    options = replace(options, sizes=options.sizes or PAPER_SIZES)
    entries, failures = [], []
    for source, share in steps(tables_in(sources), progress):
        try:
            data, notes = load(source, part(share, 0, 0.2))
            found = [
                each for each in review(data, part(share, 0.2, 0.3)) if each.matters(options.recipe.binning)
            ]
            result = evaluate(data, options, part(share, 0.3, 1))
        except InputError as error:
            name = Path(source).name
            failures.append(str(error) if name in str(error) else f"{name}: {error}")
            continue
        scores = {(size, rule): result.score(size, rule) for size in result.sizes for rule in result.rules}
        singles = result.sizes if 1 in result.sizes else []
        entries.append(
            Entry(
                title=data.table.title,
                source=source,
                scores=scores,
                one_row={size: result.one_row_beside(size, result.rules[0]) for size in singles},
                classes=len(data.classes),
                layout=data.layout_sentence(),
                paper=recognise(data),
                warnings=[each.text for each in found if not each.is_settled],
                notes=[*notes, *(each.text for each in found if each.is_settled), *result.notes],
            )
        )
    if not entries:
        raise InputError(failures[0])
    return Collection(options, entries, failures)
