"""The Monte Carlo view's state: a set-up, and its outcome once it has run."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from hnbapp.coupling.methods import HEADLINE, beyond_headline
from hnbapp.coupling.simulation import Experiment, Outcome, simulate
from hnbapp.ui.tasks import Worker


class SimulationModel(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.experiment = Experiment()
        self.outcome: Outcome | None = None
        self.extra_methods = ["covariant_robust"]
        self.worker = Worker(self)
        self.worker.busy_changed.connect(self.changed)

    @property
    def methods(self) -> list[str]:
        return [*HEADLINE, *self.extra_methods]

    @property
    def is_current(self) -> bool:
        return self.outcome is not None and self.outcome.experiment == self.experiment

    def configure(self, **changes: Any) -> None:
        """Change some of the ``Experiment``'s fields, and run it."""
        self.experiment = replace(self.experiment, **changes)
        self.run()

    def run(self) -> None:
        experiment = self.experiment
        self.worker.start(
            "Simulating", lambda progress: simulate(experiment, progress=progress), self._finish
        )

    def swap_noise(self) -> None:
        self.configure(noise="logit" if self.experiment.noise == "r" else "r")

    def set_extra_methods(self, methods: Sequence[object]) -> None:
        self.extra_methods = beyond_headline(methods)
        self.changed.emit()

    def _finish(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.changed.emit()
