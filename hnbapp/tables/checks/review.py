"""All the checks of a table, in the order in which a user should hear of them."""

from hnbapp.progress import Progress, silent
from hnbapp.tables.checks import columns
from hnbapp.tables.checks.groups import group_findings
from hnbapp.tables.checks.warning import TableWarning
from hnbapp.tables.preparing.dataset import Dataset


def review(data: Dataset, progress: Progress = silent, *, groups: bool = True) -> list[TableWarning]:
    """``groups`` matter only where some of the rows are held out for a test."""
    found = [*columns.counted_rows(data), *columns.unknown_labels(data)]
    if len(data.labels) < columns.LEAST_ROWS:
        return found
    hidden = list(group_findings(data, progress)) if groups else []
    # A person's name gives their class away too, but keeping them together is the better remedy.
    grouped = {column for each in hidden if each.remedy for column in each.remedy.roles}
    leaks = [
        each for each in columns.giveaways(data) if each.remedy and not grouped & each.remedy.roles.keys()
    ]
    return sorted([*found, *leaks[:3], *hidden, *columns.far_values(data)], key=lambda each: each.is_settled)
