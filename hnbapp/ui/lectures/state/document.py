"""A lecture's text, cut into one block for each scene. An edit changes one block, so comments are kept."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import tomlkit

from hnbapp.ui.lectures.state.fields import plain_key

_HEADER = re.compile(r"^(?:[ \t]*#.*\n)*[ \t]*\[\[\s*scene\s*\]\]", re.MULTILINE | re.IGNORECASE)
"""A scene's first line, with the comments that stand directly above it."""


@dataclass(frozen=True)
class Document:
    head: str
    blocks: tuple[str, ...] = ()

    @classmethod
    def of(cls, text: str) -> Self:
        """The text must be valid TOML."""
        pieces = []
        start = 0
        for header in _HEADER.finditer(text):
            # Inside a long string such a line is only text, and what comes before it is unfinished.
            if _is_toml(text[start : header.start()]):
                pieces.append(text[start : header.start()])
                start = header.start()
        head, *blocks = *pieces, text[start:]
        top = tomlkit.parse(head)
        if listed := next((key for key in top if plain_key(key) == "scene"), None):
            # The scenes were written as one list, which cannot be cut apart as it stands.
            blocks = [new_block(table) for table in top.pop(listed).unwrap()]
            head = tomlkit.dumps(top)
        return cls(head, tuple(blocks))

    @property
    def text(self) -> str:
        pieces = [piece.rstrip() for piece in (self.head, *self.blocks)]
        return "\n\n".join(filter(None, pieces)) + "\n"

    def with_title(self, title: str) -> Self:
        top = tomlkit.parse(self.head)
        _set(top, "title", title)
        return replace(self, head=tomlkit.dumps(top))

    def with_block(self, place: int, block: str) -> Self:
        return replace(self, blocks=(*self.blocks[:place], block, *self.blocks[place:]))

    def without_block(self, place: int) -> Self:
        return replace(self, blocks=(*self.blocks[:place], *self.blocks[place + 1 :]))

    def moved(self, place: int, to: int) -> Self:
        return self.without_block(place).with_block(to, self.blocks[place])

    def with_values(self, place: int, values: Mapping[str, Any]) -> Self:
        """Set some of a scene's keys. None takes a key away."""
        block = tomlkit.parse(self.blocks[place].rstrip() + "\n")
        ((table,),) = block.values()
        for key, value in values.items():
            _set(table, key, value)
        return self.without_block(place).with_block(place, tomlkit.dumps(block))


def new_block(values: Mapping[str, Any]) -> str:
    table = tomlkit.document()
    for key, value in values.items():
        _set(table, key, value)
    return "[[scene]]\n" + tomlkit.dumps(table)


def _set(table: Any, key: str, value: Any) -> None:
    written = next((each for each in table if plain_key(each) == key), key)
    if value is None:
        table.pop(written, None)
    elif isinstance(value, dict):
        table[written] = tomlkit.inline_table()
        table[written].update(value)
    elif written not in table or table[written] != value:
        table[written] = (
            tomlkit.string(value, multiline="\n" in value.strip("\n")) if isinstance(value, str) else value
        )


def _is_toml(text: str) -> bool:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True
