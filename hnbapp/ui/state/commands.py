"""What a user can ask for. One table of these feeds the menus, keys, buttons and shortcut list."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Command:
    title: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    """As Qt spells them, such as "Ctrl+L". Add a second where a Mac laptop lacks the first."""
    group: str = ""
    """Menus draw a line between groups. "Name/" before it makes a submenu, and "" is in no menu at all."""
    enabled: Callable[[], bool] = lambda: True
    """While this is false, its keys go to the control that has the focus."""
    checked: Callable[[], bool] | None = None
    tip: str = ""
    hint: str = ""
    """A word or two for the line of keys in presenter mode. Neighbours with the same hint share an entry."""
    listed: bool = True
    """False keeps one of a run of like commands out of the shortcut list."""


Commands = Mapping[str, Command]
