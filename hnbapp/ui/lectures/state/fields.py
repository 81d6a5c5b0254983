"""Between a TOML table and a scene. The scene's type annotations say what each key may hold."""

import difflib
import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import fields, is_dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin, get_type_hints

from hnbapp.errors import InputError
from hnbapp.ui.state.scenes import Between, NamesFile, OneOf

T = TypeVar("T")
_DESCRIPTIONS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text in quotation marks",
}


def from_table(kind: type[T], table: Mapping[str, Any]) -> T:
    """Keys, and the values that are chosen from a list, may be in any letter case."""
    hints = get_type_hints(kind, include_extras=True)
    values = {}
    for written, value in table.items():
        key = plain_key(written)
        if key not in hints:
            raise InputError(f"There is no key called “{written}”. {advice(key, hints)}")
        values[key] = _checked(key, value, hints[key])
    return kind(**values)


def to_table(scene: Any) -> dict[str, Any]:
    """Only what differs from the defaults."""
    default = type(scene)()
    changed = (
        each.name for each in fields(scene) if getattr(scene, each.name) != getattr(default, each.name)
    )
    return {name: _plain(getattr(scene, name)) for name in changed}


def file_keys(kind: type) -> list[str]:
    """The keys that may hold a path."""
    hints = get_type_hints(kind, include_extras=True)
    return [key for key, hint in hints.items() if NamesFile() in get_args(hint)[1:]]


def each_of(value: Any, change: Callable[[str], str]) -> Any:
    """Change a text, or every text of a list."""
    return change(value) if isinstance(value, str) else type(value)(map(change, value))


def plain_key(written: str) -> str:
    return written.strip().casefold().replace("-", "_").replace(" ", "_")


def advice(wrong: str, known: Collection[str]) -> str:
    if close := difflib.get_close_matches(wrong, known, n=1):
        return f"Did you mean “{close[0]}”?"
    return f"Choose from {', '.join(known)}."


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return to_table(value)
    if isinstance(value, Mapping):
        return dict(value)
    return [_plain(each) for each in value] if isinstance(value, tuple) else value


def _checked(key: str, value: Any, hint: Any, marks: tuple[object, ...] = ()) -> Any:
    origin = get_origin(hint)
    if origin is Annotated:
        return _checked(key, value, get_args(hint)[0], get_args(hint)[1:])
    if origin is tuple:
        # One value stands for a list of one.
        items = value if isinstance(value, list) else [value]
        return tuple(_checked(key, item, get_args(hint)[0], marks) for item in items)
    if origin is Mapping or is_dataclass(hint):
        if not isinstance(value, dict):
            raise InputError(f"“{key}” must be a table in braces, such as {{name = value}}.")
        if isinstance(hint, type):
            return from_table(hint, value)
        return {name: _checked(key, item, get_args(hint)[1], marks) for name, item in value.items()}
    allowed = (
        [each for each in get_args(hint) if each is not NoneType] if origin in (UnionType, Union) else [hint]
    )
    if type(value) is int and int not in allowed and float in allowed:
        value = float(value)
    if type(value) not in allowed:
        raise InputError(f"“{key}” must be {' or '.join(_DESCRIPTIONS[each] for each in allowed)}.")
    for mark in marks:
        value = _within(key, value, mark)
    return value


def _within(key: str, value: Any, mark: object) -> Any:
    is_number = not isinstance(value, str)
    if (
        isinstance(mark, Between)
        and is_number
        and not (math.isfinite(value) and mark.least <= value <= mark.most)
    ):
        raise InputError(f"“{key}” must be from {mark.least:g} to {mark.most:g}.")
    if isinstance(mark, OneOf):
        known = {str(each).casefold(): each for each in mark.values}
        spelling = str(value).strip().casefold()
        if spelling not in known:
            raise InputError(f"“{key}” cannot be “{value}”. {advice(spelling, [*filter(None, known)])}")
        return known[spelling]
    return value
