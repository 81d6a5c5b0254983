"""The paper's speaker experiment, run on the open class or on a folder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from hnbapp.errors import InputError
from hnbapp.report.content import Report
from hnbapp.report.speakers.study import study_report
from hnbapp.speech.study.experiment import Study, study_source
from hnbapp.ui.speakers.state.editor import ClassEditor
from hnbapp.ui.speakers.state.trainer import Trainer
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.messages import Messages


class StudyState:
    def __init__(self, loop: Loop, editor: ClassEditor, trainer: Trainer, messages: Messages) -> None:
        self.changed = Event[()]()
        self.seed = 0
        self.result: Study | None = None
        self.source: Path | None = None
        self.jobs = Jobs(loop)
        self._trainer = trainer
        self.jobs.failed.connect(messages.error)
        editor.opened.connect(self.clear)

    def run(self, source: Path | None) -> None:
        """``source`` is a folder, a class file, or None for the sample class."""

        def keep(result: Study) -> None:
            self.result, self.source = result, source
            self.changed.emit()

        self.jobs.cancel()
        self.jobs.submit(
            Job("Running the study", partial(study_source, source, self._trainer.preset, self.seed), keep)
        )

    @property
    def subject(self) -> str:
        """Whose voices the result is about."""
        return f"“{self.source.stem}”" if self.source else "the sample class"

    def clear(self) -> None:
        self.jobs.cancel()
        self.result = None
        self.changed.emit()

    def report_builder(self) -> Callable[[], Report]:
        if self.result is None:
            raise InputError("This tab's report is the speaker study. Go to Study and run it first.")
        return partial(study_report, self.result, self.source)
