"""Which tab opens a file."""

from pathlib import Path

from hnbapp.audio.files import SUFFIXES
from hnbapp.speech.classes.class_file import SUFFIX


def page_for(path: Path, in_front: str) -> str:
    """A CSV file may be a matrix or a table, so it is a matrix only while the Pairwise tab is in front."""
    if path.is_dir() or path.suffix.lower() in (SUFFIX, *SUFFIXES):
        return "Speakers"
    return "Pairwise" if in_front == "Pairwise" else "Datasets"
