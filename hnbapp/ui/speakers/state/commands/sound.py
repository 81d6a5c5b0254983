"""Commands that bring in sound, move through it, and act on the run."""

from collections.abc import Callable
from functools import partial

from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.speakers.state.weighing import WhatIf
from hnbapp.ui.state.commands import Command, Commands

_NOISE_DB = 10.0


def sources_commands(state: SpeakersState) -> Commands:
    def outside_a_round() -> bool:
        return state.session.round is None

    return {
        "listen": Command(
            "Listen, or stop",
            state.toggle_listening,
            ("Space",),
            "sound",
            outside_a_round,
            hint="listen or stop",
        ),
        "sample": Command(
            "Play a sample",
            state.play_sample,
            ("P",),
            "sound",
            tip="Each click plays the next sample voice",
            hint="sample",
        ),
        "open_audio": Command("Open audio or a saved run…", state.ask_to_play, group="sound"),
        "mystery": Command(
            "Mystery round",
            state.begin_mystery,
            ("M",),
            "sound",
            hint="mystery",
            tip="Hide one of the speakers, and let the room guess who it is",
        ),
        "rescan": Command("Look for microphones again", state.devices.scan),
        "view": Command("Next view", state.show_next_view, ("V",), "sound", hint="view"),
        "view_back": Command("Previous view", partial(state.show_next_view, -1), ("Shift+V",), "sound"),
        "study": Command(
            "Run on this class",
            lambda: state.study.run(state.editor.path),
            ("R",),
            enabled=lambda: state.view == "study",
            hint="run the study",
        ),
        "study_folder": Command("Run on a folder…", state.ask_for_study_folder),
    }


def mystery_commands(state: SpeakersState) -> Commands:
    mystery = state.mystery

    def is_hidden() -> bool:
        return state.session.round is not None and not state.session.round.revealed

    return {
        "release": Command(
            "Release more frames",
            mystery.release,
            ("Space", "PgDown"),
            enabled=lambda: is_hidden() and mystery.next_batch is not None,
            hint="more frames",
        ),
        "reveal": Command(
            "Reveal the speaker",
            mystery.reveal,
            ("Return",),
            enabled=lambda: is_hidden() and not state.messages.current.remedies,
            hint="reveal",
        ),
        "end_round": Command("End the round", mystery.end, ("R",), hint="end"),
    }


def cursor_commands(state: SpeakersState) -> Commands:
    cursor = state.cursor

    def has_frames() -> bool:
        return cursor.end > 0 or state.session.paused

    def move(title: str, run: Callable[[], None], *keys: str, hint: str = "") -> Command:
        return Command(title, run, keys, enabled=has_frames, hint=hint)

    return {
        "pause": move("Pause, go on or replay", cursor.toggle, "K", hint="replay"),
        "back": move("One frame back", partial(cursor.step, -1), "Left", hint="step"),
        "forward": move("One frame on", partial(cursor.step, 1), "Right", hint="step"),
        "back_ten": move("Ten frames back", partial(cursor.step, -10), "Shift+Left"),
        "forward_ten": move("Ten frames on", partial(cursor.step, 10), "Shift+Right"),
        "first": move("Go to the start", partial(cursor.go_to, 0), "Home", "Ctrl+Left"),
        "last": move(
            "Go to the latest frame",
            lambda: cursor.catch_up() if cursor.slowed else cursor.release(),
            "End",
            "Ctrl+Right",
        ),
        "catch_up": Command(
            "Catch up",
            cursor.catch_up,
            ("L",),
            enabled=lambda: cursor.slowed,
            hint="catch up",
            tip="Leave slow start, and show the latest frame",
        ),
        "hear_frame": Command(
            "Hear this frame",
            cursor.play_neighbourhood,
            ("J",),
            enabled=lambda: cursor.frame > 0 and state.view == "frame",
            tip="Play the 0.4 s around this frame",
            hint="hear",
        ),
    }


def run_commands(state: SpeakersState) -> Commands:
    session = state.session

    def has_sound() -> bool:
        return state.cursor.end > 0

    return {
        "reset": Command(
            "Start afresh", session.reset, ("R",), "run", tip="Drop the evidence so far", hint="start afresh"
        ),
        "keep": Command(
            "Keep this run",
            session.keep_run,
            ("G",),
            "run",
            has_sound,
            tip="Draw it as a ghost behind the next run",
        ),
        "drop_kept": Command(
            "Drop the kept run", session.drop_kept, ("Shift+G",), "run", lambda: session.kept is not None
        ),
        "save_run": Command("Save this run with its sound…", state.ask_to_save_run, (), "run", has_sound),
        "break": Command(
            "Break it",
            state.toggle_breaking,
            (),
            "break",
            checked=lambda: state.display.breaking,
            tip="Break the model's assumptions on the speech just heard",
        ),
        "noise": Command(
            "Add noise, or take it away",
            lambda: session.suppose(noise_db=_NOISE_DB if session.what_if.noise_db is None else None),
            ("N",),
            enabled=has_sound,
            hint="noise",
        ),
        "shuffle": Command(
            "Shuffle the frames",
            lambda: session.suppose(shuffle=not session.what_if.shuffle),
            ("S",),
            enabled=has_sound,
            hint="shuffle",
        ),
        "go_back": Command(
            "Go back",
            session.restore_assumptions,
            ("B",),
            enabled=lambda: session.what_if != WhatIf(),
            tip="Mend every assumption that you broke",
            hint="go back",
        ),
    }


def naming_commands(state: SpeakersState) -> Commands:
    def name(place: int) -> Command:
        return Command(
            f"That was speaker {place + 1}",
            partial(state.name_speaker, place),
            (str(place + 1),),
            enabled=lambda: place < len(state.session.names),
            listed=False,
        )

    return {f"name.{place}": name(place) for place in range(9)}
