"""A field of some state that tells the views when it gets a new value."""

from typing import Generic, Protocol, TypeVar

from hnbapp.ui.state.events import Event

T = TypeVar("T")


class _Announcer(Protocol):
    changed: Event[()]


class Announced(Generic[T]):
    """Declared in a class as ``view = Announced("evidence")``. A new value emits the owner's ``changed``."""

    def __init__(self, default: T) -> None:
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, state: _Announcer, owner: type) -> T:
        value: T = vars(state).get(self._name, self._default)
        return value

    def __set__(self, state: _Announcer, value: T) -> None:
        is_new = value != self.__get__(state, type(state))
        vars(state)[self._name] = value
        if is_new:
            state.changed.emit()
