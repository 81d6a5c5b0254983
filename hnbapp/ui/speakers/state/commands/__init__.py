"""The tab's commands. In presenter mode their keys are its only controls."""

from collections.abc import Callable
from dataclasses import replace

from hnbapp.ui.speakers.state.commands.classes import class_commands, enrolling_commands
from hnbapp.ui.speakers.state.commands.options import (
    display_commands,
    model_commands,
    prior_commands,
    weighing_commands,
)
from hnbapp.ui.speakers.state.commands.sound import (
    cursor_commands,
    guessing_commands,
    mystery_commands,
    run_commands,
    sources_commands,
)
from hnbapp.ui.speakers.state.tab import LIVE_VIEWS, SpeakersState
from hnbapp.ui.state.commands import Commands


def command_table(state: SpeakersState) -> Commands:
    def free() -> bool:
        return state.view != "enrol"

    def own_run() -> bool:
        return free() and state.is_live

    def live() -> bool:
        return state.view in LIVE_VIEWS

    return {
        **_only_if(lambda: state.view == "enrol", enrolling_commands(state)),
        **_only_if(free, sources_commands(state)),
        **_only_if(free, model_commands(state)),
        **_only_if(free, prior_commands(state)),
        **_only_if(lambda: state.session.round is not None and live(), mystery_commands(state)),
        **_only_if(live, cursor_commands(state)),
        **_only_if(lambda: own_run() and live(), run_commands(state)),
        **_only_if(own_run, weighing_commands(state)),
        **_only_if(free, display_commands(state)),
        **_only_if(lambda: state.shown.covered and live(), guessing_commands(state)),
        **class_commands(state),
    }


def _only_if(allowed: Callable[[], bool], table: Commands) -> Commands:
    def both(enabled: Callable[[], bool]) -> Callable[[], bool]:
        return lambda: allowed() and enabled()

    return {key: replace(command, enabled=both(command.enabled)) for key, command in table.items()}
