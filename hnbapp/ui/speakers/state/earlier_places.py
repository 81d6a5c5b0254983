"""Moves the saved runs and classes that release 1.2.0 listed in its settings into the record of places."""

from contextlib import suppress
from pathlib import Path

from hnbapp.errors import HnbError
from hnbapp.speech.classes import places
from hnbapp.speech.classes.places import Place
from hnbapp.ui.recent import recent_files
from hnbapp.ui.state.shared import Store

_SAVED_RUNS = "speakers/saved runs"
_CLASSES_MOVED = "speakers/classes recorded"


def record_earlier_places(store: Store, last_class: str) -> None:
    """If the record cannot be written, the settings stay as they are for the next start."""
    with suppress(HnbError):
        _record_runs(store)
        _record_classes(store, last_class)


def _record_runs(store: Store) -> None:
    entries = store.get(_SAVED_RUNS, [])
    for entry in entries:
        match entry:
            case {"path": str(path), "sha256": str(checksum), "preset": preset, "follow": follow}:
                places.note(Place(Path(path), places.RUN, (checksum,), {"preset": preset, "follow": follow}))
    if entries:
        store.put(_SAVED_RUNS, [])


def _record_classes(store: Store, last_class: str) -> None:
    if store.get(_CLASSES_MOVED, False):
        return
    paths = [path for page, path in recent_files(store) if page == "Speakers"]
    if last_class:
        paths.append(Path(last_class))
    for path in paths:
        # The settings do not say whether the app wrote the class, or only opened it.
        if not places.at(path):
            places.note(Place(path, places.OPENED_CLASS))
    store.put(_CLASSES_MOVED, True)
