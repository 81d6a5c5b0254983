"""A lecture as it is read from its TOML text: a title, and slides that each hold a scene and its words."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Annotated, Any

from hnbapp import limits
from hnbapp.errors import InputError, file_errors
from hnbapp.resources import ASSETS
from hnbapp.tables.reading.text import decode
from hnbapp.ui.lectures.state.captions import measures_in, right_choice
from hnbapp.ui.lectures.state.fields import advice, each_of, file_keys, from_table, plain_key
from hnbapp.ui.lectures.state.tabs import TABS
from hnbapp.ui.state.scenes import SAMPLE, OneOf

FORMAT_VERSION = 1
PREFIX = "lecture:"
BUILT_IN = ("evidence", "pairs")
MOST_CHOICES = 6


@dataclass(frozen=True)
class Words:
    """The keys that every scene has, whichever tab it shows."""

    title: str = ""
    tab: Annotated[str, OneOf(*TABS)] = "speakers"
    text: str = ""
    notes: str = ""
    question: str = ""
    choices: tuple[str, ...] = ()
    answer: str | int | None = None
    """A choice, its number, or a measure. The next scene reveals it, and a measure is read there."""


WORD_KEYS = tuple(each.name for each in fields(Words))


@dataclass(frozen=True)
class Slide:
    words: Words
    scene: Any
    """Of the kind that its tab takes. Its paths are whole."""

    @property
    def files(self) -> list[Path]:
        values = [getattr(self.scene, key) for key in file_keys(type(self.scene))]
        names = [name for value in values for name in ([value] if isinstance(value, str) else value)]
        return [Path(name) for name in names if name and not name.startswith(SAMPLE)]


@dataclass(frozen=True)
class Lecture:
    title: str
    slides: tuple[Slide, ...]

    def missing_files(self) -> list[str]:
        """A sentence for each."""
        return [
            f"Scene {number} needs {path}, which is not there."
            for number, slide in enumerate(self.slides, 1)
            for path in slide.files
            if not path.exists()
        ]


def path_of(source: str) -> Path:
    """The file of ``lecture:NAME``, or of a path."""
    if not source.startswith(PREFIX):
        return Path(source).absolute()
    name = source.removeprefix(PREFIX).casefold()
    if name not in BUILT_IN:
        known = " and ".join(PREFIX + each for each in BUILT_IN)
        raise InputError(f"There is no {source}. The built-in lectures are {known}.")
    return ASSETS / "lectures" / f"{name}.toml"


def read_text(path: Path) -> str:
    with file_errors(path, "read"):
        limits.require_within(
            path.stat().st_size, limits.MAX_LECTURE_BYTES, "bytes in a lecture", "Split it."
        )
        content = path.read_bytes()
    try:
        return decode(content)[0]
    except InputError:
        raise InputError(f"{path.name} is not a lecture. A lecture is a text file in TOML.") from None


def parse_lecture(text: str, folder: Path) -> Lecture:
    """``folder`` is where the lecture's paths start."""
    document = {plain_key(key): value for key, value in _parse_toml(text).items()}
    for key in document.keys() - {"format", "title", "scene"}:
        raise InputError(
            f"A lecture has no key called “{key}”. Start each scene with a line that says [[scene]]."
        )
    if str(document.get("format", FORMAT_VERSION)) != str(FORMAT_VERSION):
        raise InputError(
            f"This lecture has format {document['format']}, but this version of hnbapp reads format "
            f"{FORMAT_VERSION}. Install a newer hnbapp."
        )
    tables = document.get("scene", [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError("Start each scene with a line that says [[scene]], with two brackets on each side.")
    limits.require_within(len(tables), limits.MAX_SCENES, "scenes in a lecture", "Split it.")
    slides = []
    for number, table in enumerate(tables, 1):
        try:
            slides.append(_slide(table, folder))
        except InputError as error:
            raise InputError(f"Scene {number}: {error}") from None
    _check_answers(slides)
    return Lecture(str(document.get("title", "")), tuple(slides))


def _parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1] if place else ""
        if re.search(r"=\s*\[?\s*[“”„‘’]", line):
            hint = 'Put text between straight quotation marks, as in "this".'
        elif "\\" in line:
            hint = "Write a path with / between its folders."
        else:
            hint = 'Each line must look like key = "text", or key = 3.'
        raise InputError(f"This is not valid TOML: {error}. {hint}") from None
    except RecursionError:
        raise InputError("This is not a lecture: its brackets are nested too deeply.") from None


def _slide(table: Mapping[str, Any], folder: Path) -> Slide:
    words = from_table(Words, {key: value for key, value in table.items() if plain_key(key) in WORD_KEYS})
    tab = TABS[words.tab]
    rest = {key: value for key, value in table.items() if plain_key(key) not in WORD_KEYS}
    known = [*WORD_KEYS, *(each.name for each in fields(tab.kind))]
    for key in rest:
        if plain_key(key) not in known:
            raise InputError(
                f"The tab “{words.tab}” has no key called “{key}”. {advice(plain_key(key), known)}"
            )
    scene = from_table(tab.kind, rest)
    for text in (words.title, words.text, words.notes, words.question, *words.choices):
        _check_measures(text, words.tab)
    if len(words.choices) == 1 or len(words.choices) > MOST_CHOICES:
        raise InputError(f"A question takes from 2 to {MOST_CHOICES} choices.")

    def whole(name: str) -> str:
        return name if not name or name.startswith(SAMPLE) else str(folder / name.replace("\\", "/"))

    paths = {key: each_of(getattr(scene, key), whole) for key in file_keys(tab.kind)}
    return Slide(words, replace(scene, **paths))


def _check_measures(text: str, tab: str) -> None:
    measures = TABS[tab].measures
    for name in measures_in(text):
        if name not in measures:
            raise InputError(f"The tab “{tab}” has no measure called {{{name}}}. {advice(name, measures)}")


def _check_answers(slides: list[Slide]) -> None:
    """A measure may be of any tab, since the scenes can be put in another order."""
    every_measure = [name for tab in TABS.values() for name in tab.measures]
    for number, slide in enumerate(slides, 1):
        answer, choices = slide.words.answer, slide.words.choices
        if isinstance(answer, int) and not 1 <= answer <= len(choices):
            raise InputError(f"Scene {number}: the answer is {answer}, but there are {len(choices)} choices.")
        if not isinstance(answer, str):
            continue
        for name in set(measures_in(answer)).difference(every_measure):
            raise InputError(
                f"Scene {number}: there is no measure called {{{name}}}. {advice(name, every_measure)}"
            )
        if choices and not measures_in(answer) and right_choice(choices, answer) is None:
            raise InputError(f"Scene {number}: the answer “{answer}” is not one of the choices.")
