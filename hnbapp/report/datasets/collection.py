"""Several tables' accuracies, laid out as Huang and Hsu's Tables II and III."""

from statistics import fmean

from hnbapp.bayes.rules import RULES
from hnbapp.plurals import counted
from hnbapp.report.content import Cell, Report, Sheet
from hnbapp.report.datasets.evaluation import interval, percent, size_name
from hnbapp.report.datasets.settings import option_flags, option_settings
from hnbapp.tables.collection import Collection, Entry
from hnbapp.tables.validation.evaluation import Score

_PAPER_TITLES = {2: " (the paper's Table II)", 3: " (the paper's Table III)"}


def shown_sizes(found: Collection) -> list[int]:
    """Single rows are a column of every sheet, so they need none of their own."""
    return [size for size in found.sizes if size != 1] or found.sizes


def _published(entry: Entry, size: int, rule: str) -> float | None:
    return entry.paper.published(size, rule) if entry.paper else None


def _cell(entries: list[Entry], set_size: int, size: int, rule: str) -> str:
    """The mean of our figures, and of the published ones if every entry has one."""
    figures = [each.one_row[set_size] if size == 1 else each.scores[size, rule].accuracy for each in entries]
    ours = f"{100 * fmean(figures):.1f}"
    published = [figure for entry in entries if (figure := _published(entry, size, rule)) is not None]
    return f"{ours} ({100 * fmean(published):.1f})" if len(published) == len(entries) else ours


def _interval(entry: Entry, set_size: int, size: int, rule: str) -> str | None:
    """None where it would cover more classes than the intervals beside it."""
    score = entry.scores[size, rule]
    return interval(score) if score.classes == entry.scores[set_size, rule].classes else None


def _row_title(entry: Entry, size: int, rule: str) -> str:
    title = entry.title
    if (tested := entry.scores[size, rule].classes) < entry.classes:
        title += f" ({tested} of {entry.classes} classes)"
    return f"{title} *" if entry.warnings else title


def _entries(found: Collection, size: int) -> list[Entry]:
    return [entry for entry in found.entries if (size, found.rules[0]) in entry.scores]


def collection_sheet(found: Collection, size: int, *, intervals: bool = False) -> Sheet:
    entries, first = _entries(found, size), found.rules[0]
    cases = {RULES[rule].title: (size, rule) for rule in found.rules}
    if 1 in found.sizes:
        cases = {"One row": (1, first)} | (cases if size != 1 else {})
    lines = [(_row_title(entry, size, first), [entry]) for entry in entries]
    in_paper = [entry for entry in entries if entry.paper]
    if not intervals and len(entries) > 1:
        lines.append(("Mean", entries))
        if 1 < len(in_paper) < len(entries):
            lines.append((f"Mean of the paper's {len(in_paper)}", in_paper))
    rows: list[list[Cell]] = [
        [
            title,
            *(
                _interval(some[0], size, *case) if intervals else _cell(some, size, *case)
                for case in cases.values()
            ),
            100 * fmean(entry.scores[size, first].baseline for entry in some),
        ]
        for title, some in lines
    ]
    note = "The baseline always names the commonest class."
    if in_paper and size in _PAPER_TITLES and not intervals:
        note += " Huang and Hsu's published figures are in brackets."
    if any(entry.scores[size, first].classes < entry.classes for entry in entries):
        note += " Where some classes are too small for a set, all of our figures in that line leave them out."
    if any(entry.warnings for entry in entries):
        note += " A table marked * has a warning."
    title = "95 % confidence intervals" if intervals else "Accuracy"
    paper = "" if intervals else _PAPER_TITLES.get(size, "")
    return Sheet(
        f"{title} on {size_name(size)}, in %{paper}", ["Table", *cases, "Baseline"], rows, ".1f", note
    )


def collection_headline(found: Collection, size: int) -> str:
    entries = _entries(found, size)
    rules = [rule for rule in found.rules if rule in ("hnb", "voting")] or [found.rules[0]]
    means = [f"{RULES[r].title} {percent(fmean(e.scores[size, r].accuracy for e in entries))}" for r in rules]
    baseline = percent(fmean(entry.scores[size, rules[0]].baseline for entry in entries))
    subject = f"Mean of {counted(len(entries), 'table')}, {size_name(size)}"
    return f"{subject}: {', '.join(means)}, baseline {baseline}"


def collection_warnings(found: Collection) -> list[str]:
    warnings = [f"{entry.title}: {text}" for entry in found.entries for text in entry.warnings]
    return [f"No result for {failure}" for failure in found.failures] + warnings


def collection_notes(found: Collection) -> list[str]:
    return [f"{entry.title}: {text}" for entry in found.entries for text in (entry.layout, *entry.notes)]


def collection_scores(found: Collection) -> Sheet:
    """Every figure at full precision, for saving."""
    rows: list[list[Cell]] = [
        [entry.title, size or "group", rule, *vars(score).values(), _published(entry, size, rule)]
        for entry in found.entries
        for (size, rule), score in entry.scores.items()
    ]
    return Sheet("Accuracy", ["table", "size", "method", *Score.__dataclass_fields__, "published"], rows)


def collection_report(found: Collection, flags: tuple[str, ...] = ()) -> Report:
    """``flags`` are those that said how to read the tables."""
    sizes = shown_sizes(found)
    parts: list[str | Sheet] = [
        f"{collection_headline(found, sizes[0])}.",
        *(collection_sheet(found, size) for size in sizes),
        *collection_warnings(found),
        *(collection_sheet(found, size, intervals=True) for size in sizes),
        *collection_notes(found),
    ]
    command = ["evaluate", *(entry.source for entry in found.entries), *flags, *option_flags(found.options)]
    title = f"Classifying sets of rows: {counted(len(found.entries), 'table')}"
    return Report(title, command, parts, option_settings(found.options))
