"""Commands that choose how the sound is weighed, and how the evidence is drawn."""

from dataclasses import replace
from functools import partial
from typing import Any

from hnbapp.speech.models.presets import PAPER, PRESETS, TUNED
from hnbapp.speech.models.set_model import FOLLOW_FRAMES
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.state.commands import Command, Commands

NEW_VOICE_PRIORS = (0.0, 0.05, 0.2, 0.5, 0.8)
_SPEEDS = {1.0: "Real time, with sound", 0.25: "A quarter of the speed", 0.05: "A twentieth of the speed"}


def weighing_commands(state: SpeakersState) -> Commands:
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


def display_commands(state: SpeakersState) -> Commands:
    cursor, voices = state.cursor, state.voices

    def switch(
        field: str, title: str, key: str, tip: str, view: str = "evidence", group: str = "display"
    ) -> Command:
        def flip() -> None:
            flipped: dict[str, Any] = {field: not getattr(state.display, field)}
            state.display = replace(state.display, **flipped)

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
