"""Commands that choose how the sound is weighed, and how the evidence is drawn."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from hnbapp.speech.features.units import PITCH
from hnbapp.speech.models.presets import DISCOUNTED, PRESETS
from hnbapp.speech.models.set_model import FOLLOW_FRAMES
from hnbapp.ui.speakers.state.display import Display
from hnbapp.ui.speakers.state.ladder import STEPS, Step, next_step, step_of
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.state.commands import Command, Commands

NEW_VOICE_PRIORS = (0.0, 0.05, 0.2, 0.5, 0.8)
_SPEEDS = {1.0: "Real time, with sound", 0.25: "A quarter of the speed", 0.05: "A twentieth of the speed"}


def model_commands(state: SpeakersState) -> Commands:
    trainer = state.trainer

    def step(chosen: Step) -> Command:
        return Command(
            chosen.title,
            partial(trainer.set_preset, chosen.preset),
            group="Model/steps" if chosen.number else "Model/others",
            checked=lambda: trainer.preset is chosen.preset,
            tip=chosen.explanation,
        )

    def climb(by: int) -> None:
        trainer.set_preset(next_step(trainer.preset, by).preset)

    def toggle_pitch() -> None:
        if PITCH in state.weighable_features:
            state.weigh_only(None if state.only_feature == PITCH else PITCH)
        else:
            trainer.set_preset(DISCOUNTED)
            state.weigh_only(PITCH)

    beside = [step_of(preset) for preset in PRESETS.values() if not step_of(preset).number]
    return {
        **{f"preset.{each.preset.key}": step(each) for each in (*STEPS, *beside)},
        "step_up": Command("Next step of the model", partial(climb, 1), ("T",), hint="next model"),
        "step_down": Command("Previous step of the model", partial(climb, -1), ("Shift+T",)),
        "pitch": Command(
            "Pitch only",
            toggle_pitch,
            ("I",),
            "Model/features",
            checked=lambda: state.only_feature == PITCH,
            tip="Weigh only how high the voice is, on step 2 or 3. That takes seconds to settle.",
            hint="pitch only",
        ),
    }


def prior_commands(state: SpeakersState) -> Commands:
    session = state.session

    def in_bayes_rule() -> bool:
        return state.front == "bayes" and len(session.names) > 1

    def select(by: int) -> None:
        state.select_speaker((state.display.speaker + by) % len(session.names))

    def multiply_odds(factor: float) -> None:
        place = min(state.display.speaker, len(session.names) - 1)
        odds = factor * session.priors[place] / (1 - session.priors[place])
        odds = min(max(odds, 1e-12), 1e6)
        session.set_prior(place, odds / (1 + odds))

    return {
        "speaker_above": Command(
            "Select the speaker above", partial(select, -1), ("Up",), enabled=in_bayes_rule
        ),
        "speaker_below": Command(
            "Select the speaker below", partial(select, 1), ("Down",), enabled=in_bayes_rule
        ),
        "prior_up": Command(
            "Double the selected speaker's prior odds",
            partial(multiply_odds, 2),
            ("+", "="),
            enabled=in_bayes_rule,
            hint="prior",
        ),
        "prior_down": Command(
            "Halve the selected speaker's prior odds",
            partial(multiply_odds, 0.5),
            ("-",),
            enabled=in_bayes_rule,
            hint="prior",
        ),
    }


def weighing_commands(state: SpeakersState) -> Commands:
    session = state.session

    def prior(share: float) -> Command:
        def choose() -> None:
            session.options = replace(session.options, someone_new=share)

        return Command(
            f"{100 * share:g} %" if share else "Never",
            choose,
            group="More/Prior of someone new/",
            checked=lambda: session.options.someone_new == share,
            enabled=lambda: (state.trainer.preset.watch or state.trainer.preset.verdict).knows_anyone,
        )

    def toggle_follow() -> None:
        session.options = replace(session.options, follow=not session.options.follow)

    return {
        "follow": Command(
            "Follow changing speakers",
            toggle_follow,
            ("F",),
            "weigh",
            checked=lambda: session.options.follow,
            tip=f"Weigh only the last {FOLLOW_FRAMES} frames, and show who spoke when",
        ),
        **{f"prior.{share}": prior(share) for share in NEW_VOICE_PRIORS},
    }


def display_commands(state: SpeakersState) -> Commands:
    cursor = state.cursor
    voices = state.voices

    def in_view(view: str) -> Callable[[], bool]:
        return lambda: state.view == view

    def change(changed: Callable[[Display], Display]) -> Callable[[], None]:
        def apply() -> None:
            state.display = changed(state.display)

        return apply

    def speed(value: float) -> Command:
        return Command(
            _SPEEDS[value],
            partial(cursor.set_speed, value),
            group="More/Replay speed/",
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
        "log_odds": Command(
            "Curves as log-odds",
            change(lambda now: replace(now, log_odds=not now.log_odds)),
            ("O",),
            "weigh",
            in_view("evidence"),
            lambda: state.display.log_odds,
            "Log-odds go on growing after a bar is full",
        ),
        "side_by_side": Command(
            "Every method's curves side by side",
            change(lambda now: replace(now, side_by_side=not now.side_by_side)),
            ("Shift+C",),
            "More/curves",
            in_view("evidence"),
            lambda: state.display.side_by_side,
        ),
        "next_method": Command(
            "Next method's curves",
            state.focus_on_next_method,
            ("C",),
            "More/curves",
            in_view("evidence"),
            tip="Or click a column of bars",
        ),
        "all_features": Command(
            "All features",
            change(lambda now: replace(now, all_features=not now.all_features)),
            ("Shift+W",),
            enabled=in_view("frame"),
            checked=lambda: state.display.all_features,
            tip="Show every feature's histograms",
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
        ),
        "mixture": Command(
            "Show or hide the GMM's components",
            lambda: voices.choose(overlay="" if voices.choices.overlay else "mixture"),
            ("C",),
            enabled=in_view("voices"),
            hint="GMM",
        ),
    }
