"""Taking forgotten speakers' names out of a pairwise matrix. Its numbers stay, as they may be the user's."""

from collections.abc import Collection, Sequence
from itertools import count

from hnbapp.ui.state.shared import Store

_STORED_MATRIX = "pairwise/problem"


def without_names(names: Sequence[str], forgotten: Collection[str]) -> list[str]:
    """Each forgotten name, in any letter case, becomes "Speaker 1", "Speaker 2" and so on."""
    unwanted = {name.casefold() for name in forgotten}
    taken = unwanted | {name.casefold() for name in names}
    stand_ins = (f"Speaker {number}" for number in count(1) if f"speaker {number}" not in taken)
    return [next(stand_ins) if name.casefold() in unwanted else name for name in names]


def rename_in_stored_matrix(store: Store, forgotten: Collection[str]) -> bool:
    """The settings keep the Pairwise tab's matrix, even while that tab is not open. True if it had a name."""
    matrix = store.get(_STORED_MATRIX, {})
    names = matrix.get("names")
    if not isinstance(names, list):
        return False
    names = [str(name) for name in names]
    renamed = without_names(names, forgotten)
    if renamed != names:
        store.put(_STORED_MATRIX, {**matrix, "names": renamed})
    return renamed != names
