"""The tabs that a scene can show, by the names that a lecture file gives them."""

from typing import Any

from hnbapp.ui.datasets.state.scene import SCENES as DATASETS
from hnbapp.ui.pairwise.state.scene import SCENES as PAIRWISE
from hnbapp.ui.speakers.state.scene import SCENES as SPEAKERS
from hnbapp.ui.state.scenes import Scenes

TABS: dict[str, Scenes[Any, Any]] = {"speakers": SPEAKERS, "pairwise": PAIRWISE, "datasets": DATASETS}
