"""Commands that enrol speakers and manage classes."""

from functools import partial

from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.state.commands import Command, Commands


def enrolling_commands(state: SpeakersState) -> Commands:
    take = state.take

    def can_review() -> bool:
        return take.has_sound and not take.saving

    return {
        "record": Command(
            "Start or stop recording", take.toggle_recording, ("Return", "Space"), hint="record or stop"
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
        "next_speaker": Command(
            "Next speaker",
            state.begin_enrolment,
            ("E",),
            enabled=lambda: not take.recording,
            hint="next speaker",
        ),
        "done": Command("Done", partial(state.show, "evidence"), ("D",), hint="done"),
    }


def class_commands(state: SpeakersState) -> Commands:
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
        "hear_offer": Command(
            "Hear the speech that is offered",
            state.corrections.play_offer,
            ("Shift+J",),
            enabled=lambda: state.corrections.offer is not None,
            hint="hear it",
        ),
        "enrol": Command(
            "Enrol a speaker",
            state.begin_enrolment,
            ("E",),
            "class",
            lambda: state.view != "enrol",
            tip="Record a new speaker",
            hint="enrol",
        ),
        "check": Command(
            "Check the class",
            partial(state.show, "check"),
            group="Class/check",
            tip="Who may be confused, and whose recording may fare badly?",
        ),
        "train": Command("Train again", state.trainer.resume),
        "own": Command("My class", files.open_own, group="Class/which"),
        "samples": Command("The sample class", files.open_sample, group="Class/which"),
        "new": Command("New class…", files.ask_to_create),
        "import_folder": Command(
            "Import a folder of speakers…",
            files.ask_for_folder,
            group="Class/import",
            tip="A folder with a subfolder for each speaker",
        ),
        "merge": Command("Merge class files…", files.ask_to_merge, group="Class/import"),
        "add_samples": Command("Add the sample voices", files.add_sample_voices, group="Class/import"),
        "forget": Command("Forget everyone…", state.forgetting.ask, group="Class/forget"),
    }
