"""Names such as ``sample:amy``, which stand for the sample voices where a path would go."""

from pathlib import Path

from hnbapp.errors import InputError
from hnbapp.speech.classes.sample_class import CLIPS, ENROLLED, clip_path, enrolment_path

_PREFIX = "sample:"
SAMPLE_CLASS = f"{_PREFIX}voices"
_RECORDINGS = {f"{_PREFIX}{key}": clip_path(key) for key in CLIPS} | {
    f"{_PREFIX}{key}-enrol": enrolment_path(key) for key in ENROLLED
}


def is_sample_class(path: Path) -> bool:
    """Any other sample name is refused, so that a slip in it cannot create a class file."""
    name = str(path).lower()
    if name.startswith(_PREFIX) and name != SAMPLE_CLASS:
        raise InputError(f"{path} is not a class of speakers. The sample class is called {SAMPLE_CLASS}.")
    return name == SAMPLE_CLASS


def recording_path(path: Path) -> Path:
    """The file that a sample name stands for, or else the path itself."""
    name = str(path).lower()
    if name.startswith(_PREFIX) and name not in _RECORDINGS:
        raise InputError(f"{path} is not a recording. The sample recordings are {', '.join(_RECORDINGS)}.")
    return _RECORDINGS.get(name, path)
