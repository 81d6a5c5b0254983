"""The paper's speaker experiment, run on the open class or on a folder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from hnbapp.errors import InputError
from hnbapp.report.content import Report
from hnbapp.report.study import study_report
from hnbapp.speech.study.experiment import Study, study_source
from hnbapp.ui.speakers.state.trainer import Trainer
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.messages import Messages


class StudyState:
    def __init__(self, loop: Loop, trainer: Trainer, messages: Messages) -> None:
        self.changed = Event[()]()
        self.seed = 0
        self.result: Study | None = None
        self.source: Path | None = None
        self.jobs = Jobs(loop)
        self._trainer = trainer
        self.jobs.failed.connect(messages.error)

    def run(self, source: Path | None) -> None:
        """``source`` is a folder, a class file, or None for the sample class."""

        def keep(result: Study) -> None:
            self.result, self.source = result, source
            self.changed.emit()

        self.jobs.cancel()
        self.jobs.submit(
            Job("Running the study", partial(study_source, source, self._trainer.preset, self.seed), keep)
        )

    def clear(self) -> None:
        self.jobs.cancel()
        self.result = None
        self.changed.emit()

    def report_builder(self) -> Callable[[], Report]:
        if self.result is None:
            raise InputError("This tab's report is the speaker study. Go to Study and run it first.")
        return partial(study_report, self.result, self.source)
