"""The Lecture menu. It is declared at start-up, but what stands behind it is made only on first use."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from hnbapp.ui.state.commands import Command, Commands

if TYPE_CHECKING:
    from hnbapp.ui.lectures.desk import Desk

_BUILT_IN = {"evidence": "Evidence adds up (40 minutes)", "pairs": "Combining pairs (15 minutes)"}
_DIGITS = range(6)


def lecture_commands(desk: Callable[[], "Desk"], existing: Callable[[], "Desk | None"]) -> Commands:
    """``desk`` makes the lecturer's desk if need be, and ``existing`` does not."""

    def when(condition: Callable[["Desk"], object]) -> Callable[[], bool]:
        return lambda: (found := existing()) is not None and bool(condition(found))

    has_scenes = when(lambda desk: desk.editor.lecture.slides)
    is_given = when(lambda desk: desk.is_giving)
    takes_keys = when(lambda desk: desk.is_giving or (desk.shows_list and desk.editor.lecture.slides))

    def built_in(name: str) -> Command:
        return Command(_BUILT_IN[name], lambda: desk().open(f"lecture:{name}"), group="start")

    def predict(choice: int) -> Command:
        return Command(
            f"The room says choice {choice + 1}",
            lambda: desk().predict(choice),
            (str(choice + 1),),
            enabled=when(lambda desk: choice < desk.choices_by_key),
            listed=False,
        )

    return {
        "lecture.list": Command(
            "List of scenes",
            lambda: desk().toggle_list(),
            ("F1", "Ctrl+G"),
            "list",
            checked=when(lambda desk: desk.shows_list),
            tip="Give a lecture, or write your own",
            hint="lecture",
        ),
        **{f"lecture.{name}": built_in(name) for name in _BUILT_IN},
        "lecture.new": Command("New lecture", lambda: desk().new(), group="start"),
        "lecture.open": Command("Open a lecture…", lambda: desk().ask_to_open(), group="start"),
        "lecture.add": Command(
            "Add this scene to my lecture",
            lambda: desk().add_scene(),
            ("Ctrl+K",),
            "write",
            tip="Take the window as it is now",
        ),
        "lecture.retake": Command(
            "Use the window as this scene's picture", lambda: desk().retake_scene(), (), "write", has_scenes
        ),
        "lecture.save": Command("Save the lecture", lambda: desk().save(), (), "write", has_scenes),
        "lecture.save_as": Command("Save the lecture as…", lambda: desk().save_as(), (), "write", has_scenes),
        "lecture.give": Command(
            "Give the lecture",
            lambda: desk().present(),
            ("Shift+F5",),
            "give",
            has_scenes,
            tip="Present it from the selected scene",
        ),
        "lecture.leave": Command("Leave the lecture", lambda: desk().leave(), (), "give", is_given),
        "lecture.handout": Command(
            "Make a handout…", lambda: desk().ask_for_handout(), (), "print", has_scenes
        ),
        "lecture.notes": Command(
            "Save my notes to print…", lambda: desk().ask_for_notes(), (), "print", has_scenes
        ),
        "lecture.next": Command("Next scene", lambda: desk().go_on(), ("PgDown", "]"), enabled=takes_keys),
        "lecture.back": Command(
            "Previous scene", lambda: desk().go_back(), ("PgUp", "["), enabled=takes_keys
        ),
        **{f"lecture.choice.{choice}": predict(choice) for choice in _DIGITS},
    }
