"""All the checks of a table, in the order in which a user should hear of them."""

from hnbapp.progress import Progress, silent
from hnbapp.tables.checks import columns
from hnbapp.tables.checks.groups import hidden_groups
from hnbapp.tables.checks.warning import TableWarning
from hnbapp.tables.preparing.dataset import Dataset


def review(data: Dataset, progress: Progress = silent, *, groups: bool = True) -> list[TableWarning]:
    """``groups`` matter only where some of the rows are held out for a test."""
    found = [*columns.counted_rows(data), *columns.unknown_labels(data)]
    if len(data.labels) < columns.LEAST_ROWS:
        return found
    hidden = list(hidden_groups(data, progress)) if groups else []
    # A person's name gives their class away too, but keeping them together is the better remedy.
    grouped = {column for each in hidden if each.remedy for column in each.remedy.roles}
    leaks = [
        each for each in columns.giveaways(data) if each.remedy and not grouped & each.remedy.roles.keys()
    ]
    return [*found, *leaks[:3], *hidden, *columns.far_values(data)]
