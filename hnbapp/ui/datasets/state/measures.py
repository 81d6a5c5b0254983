"""What a caption can quote of the Datasets tab."""

from functools import partial

import numpy as np

from hnbapp.bayes import two_classes
from hnbapp.plurals import counted
from hnbapp.ui.datasets.state.tab import DatasetsState
from hnbapp.ui.state.scenes import Measure


def _size(state: DatasetsState) -> int:
    return state.theory.size if state.view == "theory" else state.accuracy.size


def _accuracy(rule: str, state: DatasetsState, size: int | None = None) -> str | None:
    size = size or _size(state)
    if state.view == "theory":
        way = two_classes.voting if rule == "voting" else two_classes.hnb
        return f"{100 * float(way(state.theory.distance, np.array([size]))[0]):.1f} %"
    result = state.accuracy.result
    if result is None or size not in result.sizes or rule not in result.rules:
        return None
    return f"{100 * result.score(size, rule).accuracy:.1f} %"


def _classes(state: DatasetsState) -> str | None:
    return str(len(state.source.data.classes)) if state.source.data else None


MEASURES: dict[str, Measure[DatasetsState]] = {
    "classes": Measure("How many classes the table has", _classes),
    "size": Measure("The chosen size of set", lambda state: counted(_size(state), "row")),
    "one_row": Measure("The accuracy on one row, in Theory or Accuracy", partial(_accuracy, "hnb", size=1)),
    "hnb": Measure("HNB's accuracy on sets of the chosen size", partial(_accuracy, "hnb")),
    "voting": Measure("Voting's accuracy on them", partial(_accuracy, "voting")),
}
