"""Commands that bring in sound, move through it, and act on the run."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from hnbapp.ui.speakers.state.tab import SpeakersState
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
            tip="Each click plays the next voice, in speech that the models have not heard",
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
        "view": Command("Next view", state.show_next_view, ("V",), hint="view"),
        "view_back": Command("Previous view", partial(state.show_next_view, -1), ("Shift+V",)),
        "show_study": Command(
            "The paper's experiment",
            partial(state.show, "study"),
            group="More/study",
            tip="Measure how accuracy grows with the number of frames",
        ),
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

    def toggle_noise() -> None:
        noise_db = _NOISE_DB if session.what_if.noise_db is None else None
        session.what_if = replace(session.what_if, noise_db=noise_db)

    def toggle_shuffling() -> None:
        session.what_if = replace(session.what_if, shuffle=not session.what_if.shuffle)

    return {
        "reset": Command(
            "Start afresh",
            session.reset,
            ("R",),
            "This run/",
            tip="Drop the evidence so far",
            hint="start afresh",
        ),
        "keep": Command(
            "Keep this run",
            session.keep_run,
            ("G",),
            "This run/",
            has_sound,
            tip="Draw it faintly behind the next run",
        ),
        "drop_kept": Command(
            "Clear the faint curves",
            session.drop_ghosts,
            ("Shift+G",),
            "This run/",
            lambda: bool(session.kept or session.hearing.last_step),
        ),
        "save_run": Command(
            "Save this run with its sound…", state.ask_to_save_run, (), "This run/", has_sound
        ),
        "break": Command(
            "Break it",
            state.toggle_breaking,
            (),
            "weigh",
            checked=lambda: state.display.breaking,
            tip="Break the model's assumptions on the speech just heard",
        ),
        "noise": Command(
            "Add noise, or take it away",
            toggle_noise,
            ("N",),
            enabled=has_sound,
        ),
        "shuffle": Command(
            "Shuffle the frames",
            toggle_shuffling,
            ("S",),
            enabled=has_sound,
        ),
        "go_back": Command(
            "Go back",
            session.restore_assumptions,
            ("B",),
            enabled=lambda: session.breaks_assumptions,
            tip="Mend every assumption that you broke, and make the priors equal",
            hint="go back",
        ),
    }


def guessing_commands(state: SpeakersState) -> Commands:
    def guess(row: int) -> Command:
        return Command(
            f"The room guesses row {row + 1}",
            lambda: state.mystery.guess(state.rows[row]),
            (str(row + 1),),
            enabled=lambda: row < len(state.rows),
            listed=False,
        )

    return {f"guess.{row}": guess(row) for row in range(9)}
