"""The tab's commands. In presenter mode their keys are its only controls."""

from collections.abc import Callable
from functools import partial

from hnbapp.tables.preparing.dataset import Dataset
from hnbapp.tables.preparing.samples import SAMPLES
from hnbapp.ui.datasets.state.tab import DatasetsState
from hnbapp.ui.state.commands import Command, Commands


def commands(state: DatasetsState, send_table: Callable[[Dataset], object]) -> Commands:
    source, accuracy = state.source, state.accuracy
    on_data = partial(Command, group="run", enabled=lambda: source.data is not None)
    on_result = partial(
        Command, group="result", enabled=lambda: state.view == "accuracy" and bool(accuracy.result)
    )
    on_steps = partial(Command, enabled=lambda: state.view not in ("table", "classify"))
    on_set = partial(Command, enabled=lambda: state.view in ("draw", "accuracy"))
    on_stage = partial(Command, enabled=lambda: state.presenting)
    harder, easier = partial(state.adjust, 1), partial(state.adjust, -1)
    return {
        key: Command(f"{sample.title}: {sample.summary}", partial(state.run_sample, key), group="Samples/")
        for key, sample in SAMPLES.items()
    } | {
        "run": Command(
            "Run", state.run, ("R",), "run", tip="Cross-validate the rules", hint="accuracy",
            enabled=lambda: bool(state.several.sources if state.view == "several" else source.data),
        ),
        "draw": on_data("Draw a new set", state.draw, ("D",), hint="draw a set"),
        "theory": Command("Show the theory", partial(state.show, "theory"), ("T",), "run", hint="theory"),
        "model": on_data("Switch between naive Bayes and AODE", source.switch_model, ("M",)),
        "options": Command(
            "Options", state.toggle_options, ("O",), "run", lambda: not state.presenting,
            lambda: state.options_shown, "Show or hide the options of the model and the test",
        ),
        "remedy": Command(
            "Follow the warning's advice, or undo it", state.take_remedy, ("F",), "run",
            hint="follow the advice",
            enabled=lambda: bool(state.warnings and state.warnings[0].remedy),
        ),
        "all_rules": on_result(
            "All rules", lambda: accuracy.show_all_rules(not accuracy.all_rules), ("A",),
            checked=lambda: accuracy.all_rules, hint="all rules",
        ),
        "keep": on_result(
            "Keep this run", accuracy.toggle_kept, ("K",), checked=lambda: accuracy.kept is not None,
            tip="Keep these curves on the chart, to compare them with the next run", hint="keep",
        ),
        "picture": on_result("Next picture of the result", accuracy.next_picture, ("V",)),
        "pairwise": on_data(
            "Compare pairwise methods on this table", lambda: source.data and send_table(source.data),
            group="table", tip="Open this table in the Pairwise tab",
        ),
        "afresh": Command(
            "Forget my choices for this table", source.start_afresh, group="table",
            enabled=lambda: source.preview is not None,
        ),
        "back": on_steps("Previous row or set size", partial(state.step, -1), ("Left",), hint="step"),
        "forward": on_steps("Next row or set size", partial(state.step, 1), ("Right",), hint="step"),
        "play": on_set("Play or pause the set", state.play, ("Space",), hint="play"),
        "harder": on_stage("More wrong-class rows, or more overlap", harder, ("Up",), hint="difficulty"),
        "easier": on_stage("Fewer wrong-class rows, or less overlap", easier, ("Down",), hint="difficulty"),
        "next_sample": on_stage("Next sample", state.next_sample, ("S",), hint="sample"),
    }  # fmt: skip
