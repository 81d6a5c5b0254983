"""The tab's commands. In presenter mode their keys are its only controls."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from hnbapp.speech.evidence.tally import FOLLOW_FRAMES
from hnbapp.speech.models.presets import PAPER, PRESETS, TUNED
from hnbapp.ui.speakers.state.tab import LIVE_VIEWS, SpeakersState
from hnbapp.ui.speakers.state.weighing import WhatIf
from hnbapp.ui.state.commands import Command

NEW_VOICE_PRIORS = (0.0, 0.05, 0.2, 0.5, 0.8)
_SPEEDS = {1.0: "Real time, with sound", 0.25: "A quarter of the speed", 0.05: "A twentieth of the speed"}
_NOISE_DB = 10.0
_Table = dict[str, Command]


def command_table(state: SpeakersState) -> _Table:
    """A lesson's captions are about the run that it set up, so nothing may change that run under them."""

    def free() -> bool:
        return not state.in_lesson and state.view != "enrol"

    def own_run() -> bool:
        return free() and not state.session.borrowed

    def live() -> bool:
        return state.view in LIVE_VIEWS

    return {
        **_only_if(lambda: not state.in_lesson and state.view == "enrol", _enrolling(state)),
        **_only_if(free, _sources(state)),
        **_only_if(lambda: state.mystery.round is not None and live(), _mystery(state)),
        **_only_if(live, _cursor(state)),
        **_only_if(lambda: own_run() and live(), _run(state)),
        **_only_if(own_run, _weighing(state)),
        **_only_if(lambda: state.view != "enrol", _display(state)),
        **_only_if(lambda: state.can_name_speaker, _naming(state)),
        **_only_if(lambda: not state.in_lesson, _class(state)),
    }


def _only_if(allowed: Callable[[], bool], table: _Table) -> _Table:
    def both(enabled: Callable[[], bool]) -> Callable[[], bool]:
        return lambda: allowed() and enabled()

    return {key: replace(command, enabled=both(command.enabled)) for key, command in table.items()}


def _enrolling(state: SpeakersState) -> _Table:
    take = state.take

    def can_review() -> bool:
        return take.has_sound and not take.saving

    return {
        "record": Command(
            "Start or stop recording", take.toggle_recording, ("Space",), hint="record or stop"
        ),
        "listen_back": Command("Listen back", take.toggle_listening_back, enabled=can_review),
        "record_again": Command(
            "Record again", take.record_again, enabled=can_review, tip="Drop this recording, and make another"
        ),
        "use_files": Command(
            "Use audio files…",
            lambda: state.files.ask_for_files(take.name),
            enabled=lambda: not take.recording,
        ),
        "next_speaker": Command("Next speaker", state.begin_enrolment, enabled=lambda: not take.recording),
        "done": Command("Done", partial(state.show, "evidence")),
    }


def _sources(state: SpeakersState) -> _Table:
    def outside_a_round() -> bool:
        return state.mystery.round is None

    return {
        "listen": Command(
            "Listen, or stop", state.toggle_listening, ("Space",), "sound", outside_a_round, hint="listen"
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
        "study": Command(
            "Run on this class",
            lambda: state.study.run(state.editor.path),
            ("R",),
            enabled=lambda: state.view == "study",
            hint="run the study",
        ),
        "study_folder": Command("Run on a folder…", state.ask_for_study_folder),
    }


def _mystery(state: SpeakersState) -> _Table:
    mystery = state.mystery
    return {
        "release": Command(
            "Release more frames",
            mystery.release,
            ("Space", "PgDown"),
            enabled=lambda: mystery.hidden and mystery.next_batch is not None,
            hint="more frames",
        ),
        "reveal": Command(
            "Reveal the speaker",
            mystery.reveal,
            ("Return",),
            enabled=lambda: mystery.hidden and not state.messages.current.remedies,
            hint="reveal",
        ),
        "end_round": Command("End the round", mystery.end, ("R",), hint="end"),
    }


def _cursor(state: SpeakersState) -> _Table:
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


def _run(state: SpeakersState) -> _Table:
    session = state.session

    def has_sound() -> bool:
        return state.cursor.end > 0

    return {
        "reset": Command(
            "Start afresh", session.reset, ("R",), "run", tip="Drop the evidence so far", hint="afresh"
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
            lambda: state.set_display(breaking=not state.display.breaking),
            (),
            "break",
            checked=lambda: state.display.breaking,
            tip="Break the model's assumptions on the speech just heard",
        ),
        "noise": Command(
            "Add noise, or take it away",
            lambda: session.suppose(noise_db=_NOISE_DB if session.what_if.noise_db is None else None),
            ("N",),
        ),
        "shuffle": Command(
            "Shuffle the frames", lambda: session.suppose(shuffle=not session.what_if.shuffle), ("S",)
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


def _weighing(state: SpeakersState) -> _Table:
    session, trainer = state.session, state.trainer

    def preset(key: str) -> Command:
        chosen = PRESETS[key]
        return Command(
            chosen.title,
            partial(trainer.set_preset, chosen),
            group="Preset/",
            checked=lambda: trainer.preset is chosen,
            tip=chosen.summary,
        )

    def prior(share: float) -> Command:
        return Command(
            f"{100 * share:g} %" if share else "Never",
            partial(session.set_options, someone_new=share),
            group="Prior of someone new/",
            checked=lambda: session.options.someone_new == share,
            enabled=lambda: trainer.preset.calibrated,
        )

    return {
        **{f"preset.{key}": preset(key) for key in PRESETS},
        "other_preset": Command(
            "Switch between the Tuned and Paper presets",
            lambda: trainer.set_preset(PAPER if trainer.preset is TUNED else TUNED),
            ("T",),
            hint="preset",
        ),
        **{f"prior.{share}": prior(share) for share in NEW_VOICE_PRIORS},
        "follow": Command(
            "Follow changing speakers",
            lambda: session.set_options(follow=not session.options.follow),
            ("F",),
            "weigh",
            checked=lambda: session.options.follow,
            tip=f"Weigh only the last {FOLLOW_FRAMES} frames, and show who spoke when",
        ),
    }


def _display(state: SpeakersState) -> _Table:
    cursor, voices = state.cursor, state.voices

    def switch(
        field: str, title: str, key: str, tip: str, view: str = "evidence", group: str = "display"
    ) -> Command:
        def flip() -> None:
            state.set_display(**{field: not getattr(state.display, field)})

        return Command(
            title,
            flip,
            (key,),
            group,
            lambda: state.view == view and not state.in_lesson,
            lambda: getattr(state.display, field),
            tip,
        )

    def speed(value: float) -> Command:
        return Command(
            _SPEEDS[value],
            partial(cursor.set_speed, value),
            group="Replay speed/",
            checked=lambda: cursor.speed == value,
        )

    return {
        "slow_start": Command(
            "Slow start",
            lambda: cursor.set_slow_start(not cursor.slow_start),
            ("Shift+L",),
            "weigh",
            checked=lambda: cursor.slow_start,
            tip="Show the first frames of each run one by one",
        ),
        **{f"speed.{value}": speed(value) for value in _SPEEDS},
        "raw": switch(
            "raw", "Raw product", "X", "Show the bars without calibration. The verdict stays calibrated."
        ),
        "log_odds": switch(
            "log_odds", "Curves as log-odds", "O", "Log-odds go on growing after a bar is full"
        ),
        "side_by_side": switch("side_by_side", "Every method's curves side by side", "Shift+C", ""),
        "hide_extra": switch(
            "hides_extra",
            "Only the paper's methods",
            "H",
            "Hide the bars of HNB+. It still gives the verdict.",
        ),
        "next_method": Command(
            "Next method's curves",
            state.focus_on_next_method,
            ("C",),
            "display",
            lambda: state.view == "evidence" and not state.in_lesson,
            hint="curves",
            tip="Or click a column of bars",
        ),
        "all_features": switch(
            "all_features", "All features", "Shift+W", "Show every feature's histograms", "frame", ""
        ),
        "order_up": Command(
            "Raise the envelope's order",
            partial(state.change_order, 2),
            ("Up",),
            enabled=lambda: state.view == "frame",
            hint="order",
        ),
        "order_down": Command(
            "Lower the envelope's order",
            partial(state.change_order, -2),
            ("Down",),
            enabled=lambda: state.view == "frame",
            hint="order",
        ),
        "why": Command(
            "One frame, or back to Evidence",
            lambda: state.show("evidence" if state.view == "frame" else "frame"),
            ("W",),
            enabled=lambda: not state.in_lesson,
        ),
        "mixture": Command(
            "Show or hide the GMM's components",
            lambda: voices.choose(overlay="" if voices.choices.overlay else "mixture"),
            ("C",),
            enabled=lambda: state.view == "voices" and not state.in_lesson,
            hint="GMM",
        ),
    }


def _naming(state: SpeakersState) -> _Table:
    def name(place: int) -> Command:
        return Command(
            f"That was speaker {place + 1}",
            partial(state.name_speaker, place),
            (str(place + 1),),
            enabled=lambda: place < len(state.session.names),
            listed=False,
        )

    return {f"name.{place}": name(place) for place in range(9)}


def _class(state: SpeakersState) -> _Table:
    files = state.files

    def may_accept() -> bool:
        return (
            bool(state.messages.current.remedies)
            and state.messages.current.cause != "forgetting"
            and state.view != "enrol"
        )

    return {
        "accept": Command(
            "Accept what a message offers",
            state.messages.accept,
            ("Return",),
            enabled=may_accept,
            hint="accept",
        ),
        "enrol": Command(
            "Enrol a speaker",
            state.begin_enrolment,
            ("E",),
            "class",
            lambda: state.view != "enrol",
            tip="Record a new speaker",
        ),
        "check": Command(
            "Check the class",
            partial(state.show, "check"),
            group="class",
            tip="Who may be confused, and whose recording may fare badly?",
        ),
        "train": Command("Train again", state.trainer.resume),
        "own": Command("My class", files.open_own, group="which"),
        "samples": Command("The sample class", files.open_sample, group="which"),
        "new": Command("New class…", files.ask_to_create),
        "import_folder": Command(
            "Import a folder of speakers…",
            files.ask_for_folder,
            group="import",
            tip="A folder with a subfolder for each speaker",
        ),
        "merge": Command("Merge class files…", files.ask_to_merge, group="import"),
        "add_samples": Command("Add the sample voices", files.add_sample_voices, group="import"),
        "forget": Command("Forget everyone…", files.ask_to_forget, group="forget"),
    }
