"""Which tab opens a file."""

from pathlib import Path

from hnbapp import saving
from hnbapp.audio.files import SUFFIXES
from hnbapp.speech.classes.class_store import is_class_file

LECTURE = "Lecture"
"""No tab opens a lecture: the window does."""


def page_for(path: Path, in_front: str) -> str:
    """A CSV file may be a matrix or a table, and a folder may hold either voices or tables.

    The tab in front decides.
    """
    if path.is_dir():
        return "Datasets" if in_front == "Datasets" else "Speakers"
    if path.suffix.lower() == saving.TOML.suffix:
        return LECTURE
    if path.suffix.lower() in SUFFIXES or is_class_file(path):
        return "Speakers"
    return "Pairwise" if in_front == "Pairwise" else "Datasets"
