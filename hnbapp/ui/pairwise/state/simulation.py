"""The Monte Carlo view's state: a set-up, and its outcome once it has run."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from hnbapp.coupling.methods import HEADLINE, beyond_headline
from hnbapp.coupling.simulation import Experiment, Outcome, simulate
from hnbapp.errors import InputError
from hnbapp.report.content import Report
from hnbapp.report.pairwise.simulation import simulation_report
from hnbapp.report.pairwise.words import simulation_reason, simulation_verdict
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.state.loop import Loop


class SimulationState:
    def __init__(self, loop: Loop) -> None:
        self.changed = Event[()]()
        self.experiment = Experiment()
        self.outcome: Outcome | None = None
        self.extra_methods = ["covariant_robust"]
        self.watched = False
        """Nothing is simulated while nobody looks."""
        self.jobs = Jobs(loop, self._wanted)
        self.jobs.changed.connect(self.changed.emit)

    @property
    def methods(self) -> list[str]:
        return [*HEADLINE, *self.extra_methods]

    @property
    def finding(self) -> tuple[str, str]:
        if self.outcome and self.outcome.experiment == self.experiment:
            return simulation_verdict(self.outcome), simulation_reason(self.outcome)
        stale = "The plot is still that of the last run." if self.outcome else ""
        return "Simulating…" if self.jobs.busy else "Press Run to simulate this set-up.", stale

    def configure(self, **changes: Any) -> None:
        """Change some of the ``Experiment``'s fields, and run it."""
        self.experiment = replace(self.experiment, **changes)
        self.jobs.update()
        self.changed.emit()

    def swap_noise(self) -> None:
        self.configure(noise="logit" if self.experiment.noise == "r" else "r")

    def set_extra_methods(self, methods: Sequence[object]) -> None:
        self.extra_methods = beyond_headline(methods)
        self.changed.emit()

    def report_builder(self) -> Callable[[], Report]:
        outcome, methods = self.outcome, self.methods
        if outcome is None:
            raise InputError("There is no simulation to report yet. Run one first.")
        return lambda: simulation_report(outcome, methods)

    def _wanted(self) -> Iterator[Job[Outcome]]:
        experiment = self.experiment
        if self.watched:
            yield Job(
                "Simulating",
                lambda p: simulate(experiment, progress=p),
                self._keep,
                (experiment,),
                key="simulate",
            )

    def _keep(self, outcome: Outcome) -> None:
        self.outcome = outcome
