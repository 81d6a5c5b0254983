"""Finding the recordings in a folder that has a subfolder for each speaker."""

import mimetypes
import re
from pathlib import Path

from hnbapp import limits
from hnbapp.audio.files import SUFFIXES
from hnbapp.errors import InputError, file_errors
from hnbapp.speech.classes.roster import printable

_PART_OF_A_CORPUS = re.compile(
    r"(.*[-_ ])?(train(ing)?|test(ing)?|dev|val(id(ation)?)?|eval)([-_ ].*)?", re.I
)
_MOST_NAMED = 3
_DOCUMENTS = ("text/", "image/", "application/pdf", "application/json")


def speaker_folders(folder: Path, notes: list[str] | None = None) -> dict[str, list[Path]]:
    """Each subfolder's name with the audio files at any depth in it. What is left out goes into ``notes``."""
    with file_errors(folder, "read"):
        subfolders = sorted(path for path in folder.iterdir() if path.is_dir() and not _hidden(path.name))
        limits.require_within(
            len(subfolders), limits.MAX_SPEAKERS, "speakers in a class", "Split the folder."
        )
        loose = sorted(path for path in folder.iterdir() if _is_audio(path) and not _hidden(path.name))
        files = {subfolder: _files(subfolder) for subfolder in subfolders}
    found = {subfolder: list(filter(_is_audio, paths)) for subfolder, paths in files.items()}
    if not any(found.values()):
        remedy = "Give each speaker a subfolder."
        if loose:
            remedy = (
                "If it is one speaker's folder, choose the folder above it. Otherwise give each a subfolder."
            )
        raise InputError(f"{folder.name or folder} has no subfolder with audio. {remedy}")
    doubt = _check_level({subfolder: paths for subfolder, paths in found.items() if paths})
    unknown = [
        path for paths in files.values() for path in paths if not _is_audio(path) and not _is_document(path)
    ]
    if notes is not None:
        notes += doubt
        notes += _skipped(loose, folder, "Audio must be inside a speaker's subfolder")
        notes += _skipped(
            unknown, folder, "Only files with an audio or video ending, such as .wav or .mp4, are read"
        )
    return {subfolder.name: paths for subfolder, paths in found.items()}


def audio_in(path: Path) -> list[Path]:
    """The audio files at any depth in a folder, or else the path itself."""
    if not path.is_dir():
        return [path]
    with file_errors(path, "read"):
        found = list(filter(_is_audio, _files(path)))
    if not found:
        raise InputError(f"The folder {path.name or path} holds no audio files.")
    return found


def audio_by_subfolder(folders: list[Path]) -> dict[Path, list[Path]]:
    """The audio in each of several folders or, for a single one, in each folder where it first branches."""
    found = {folder: audio_in(folder) for folder in folders}
    while len(found) == 1:
        ((folder, paths),) = found.items()
        inner = sorted(path for path in _next_level(folder, paths) if path.is_dir())
        found = {each: [path for path in paths if path.is_relative_to(each)] for each in inner}
    return found


def _check_level(found: dict[Path, list[Path]]) -> list[str]:
    """Refuse a folder that is plainly one level too high, and return a note if it may be."""
    for outer, paths in found.items():
        subfolder = _unwrapped(outer, paths)
        inner = _next_level(subfolder, paths)
        several = sum(path.is_dir() for path in inner) > 1
        holds_a_class = len(found) == 1 or any(_PART_OF_A_CORPUS.fullmatch(each.name) for each in found)
        if several and holds_a_class and all(path.is_dir() for path in inner):
            raise InputError(
                f"The speakers' folders seem to be further inside. Choose the folder {subfolder}. "
                "If it holds only one person's recordings, enrol them under that person's name."
            )
        if several:
            return [
                f"Everything in {subfolder} was taken as one speaker. "
                "If its subfolders are different people, choose that folder instead."
            ]
    return []


def _unwrapped(folder: Path, paths: list[Path]) -> Path:
    """The innermost folder that holds all the paths. An unzipped archive may be wrapped in several."""
    inner = list(_next_level(folder, paths))
    if len(inner) == 1 and inner[0].is_dir():
        return _unwrapped(inner[0], paths)
    return folder


def _next_level(folder: Path, paths: list[Path]) -> set[Path]:
    """The files and folders directly inside ``folder`` that lead to these paths."""
    return {folder / path.relative_to(folder).parts[0] for path in paths}


def _files(folder: Path) -> list[Path]:
    paths = (path for path in folder.rglob("*") if not any(map(_hidden, path.relative_to(folder).parts)))
    return sorted(path for path in paths if not path.is_dir())


def _skipped(paths: list[Path], folder: Path, reason: str) -> list[str]:
    if not paths:
        return []
    names = ", ".join(printable(str(path.relative_to(folder))) for path in paths[:_MOST_NAMED])
    if len(paths) > _MOST_NAMED:
        names += f" and {len(paths) - _MOST_NAMED} more"
    return [f"Skipped {names}. {reason}."]


def _is_audio(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and not path.is_dir()


def _is_document(path: Path) -> bool:
    return (mimetypes.guess_type(path.name)[0] or "").startswith(_DOCUMENTS)


def _hidden(name: str) -> bool:
    return name.startswith((".", "__MACOSX")) or name.lower() in ("thumbs.db", "desktop.ini")
