"""The tab's commands. In presenter mode their keys are its only controls."""

from functools import partial

from hnbapp.tables.preparing.samples import SAMPLES
from hnbapp.ui.datasets.state.tab import DatasetsState
from hnbapp.ui.state.commands import Command, Commands


def commands(state: DatasetsState) -> Commands:
    source, accuracy = state.source, state.accuracy
    on_data = partial(Command, group="run", enabled=lambda: source.data is not None)
    on_steps = partial(Command, enabled=lambda: state.presenting or state.view == "draw")
    on_stage = partial(Command, enabled=lambda: state.presenting)
    more, fewer = (partial(source.step_wrong_share, steps) for steps in (1, -1))
    return {
        key: Command(f"{sample.title}: {sample.summary}", partial(state.run_sample, key), group="Samples/")
        for key, sample in SAMPLES.items()
    } | {
        "run": on_data("Run", state.run, ("R",), tip="Cross-validate the set rules", hint="accuracy"),
        "all_rules": on_data(
            "All rules", lambda: accuracy.show_all_rules(not accuracy.all_rules), ("A",),
            checked=lambda: accuracy.all_rules, hint="all rules",
        ),
        "draw": on_data("Draw a new set", state.draw, ("D",), hint="draw a set"),
        "back": on_steps("Previous row or set size", partial(state.step, -1), ("Left",), hint="step"),
        "forward": on_steps("Next row or set size", partial(state.step, 1), ("Right",), hint="step"),
        "play": on_steps("Play or pause the set", state.play, ("Space",), hint="play"),
        "more_wrong": on_stage("More wrong-class rows", more, ("Up",), hint="wrong-class rows"),
        "fewer_wrong": on_stage("Fewer wrong-class rows", fewer, ("Down",), hint="wrong-class rows"),
        "model": on_data("Switch between naive Bayes and AODE", source.switch_model, ("M",), hint="model"),
        "next_sample": on_stage("Next sample", state.next_sample, ("S",), hint="sample"),
    }  # fmt: skip
