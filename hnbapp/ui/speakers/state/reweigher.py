"""Keeps a hearing's run in step with the models and the options. The old run shows until the new is ready."""

from collections.abc import Callable, Iterator
from typing import Any

from hnbapp import limits
from hnbapp.progress import Progress, part, silent
from hnbapp.speech.evidence.run import Run
from hnbapp.ui.speakers.state.hearing import NO_SOUND, Hearing
from hnbapp.ui.speakers.state.weighing import Weighing, WhatIf
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.messages import Messages

_REWEIGH = "reweigh"


class Reweigher:
    def __init__(
        self, loop: Loop, messages: Messages, present: Callable[[], tuple[Hearing, Weighing] | None]
    ) -> None:
        """``present`` gives the hearing and how it should be weighed, or None if there are no models."""
        self.finished = Event[()]()
        self.jobs = Jobs(loop, self._wanted)
        self._messages = messages
        self._present = present
        self.jobs.failed.connect(messages.error)

    def update(self) -> None:
        """Do at once what is quick, and leave the rest to a job."""
        if present := self._present():
            hearing, wanted = present
            if self._is_current(hearing, wanted):
                hearing.speakers = wanted.trained.speakers
            elif hearing.run and self._hears_as(hearing, wanted) and hearing.run.can_reweigh(wanted.options):
                unbroken = hearing.unbroken.reweighed(wanted.options) if hearing.unbroken else None
                hearing.take(wanted, hearing.run.reweighed(wanted.options), unbroken)
            elif not hearing.audio.end and hearing.source.held_out_from is None:
                hearing.take(wanted, wanted.run(NO_SOUND, silent))
        self.jobs.retry()

    @property
    def is_behind(self) -> bool:
        present = self._present()
        return present is not None and not self._is_current(*present)

    def _hears_as(self, hearing: Hearing, wanted: Weighing) -> bool:
        return hearing.weighing is not None and hearing.weighing.hears_as(wanted)

    def _is_current(self, hearing: Hearing, wanted: Weighing) -> bool:
        made = hearing.weighing
        return made is not None and made.hears_as(wanted) and made.options == wanted.options

    def _wanted(self) -> Iterator[Job[Any]]:
        present = self._present()
        if present is None or self._is_current(*present):
            return
        hearing, weighing = present
        samples = hearing.audio.kept()
        heard = hearing.audio.end

        def work(progress: Progress) -> tuple[Run, Run | None]:
            if weighing.what_if == WhatIf():
                return weighing.run(samples, progress), None
            broken = weighing.run(samples, part(progress, 0, 0.5))
            return broken, weighing.unbroken().run(samples, part(progress, 0.5, 1))

        def keep(runs: tuple[Run, Run | None]) -> None:
            if hearing.run and hearing.run.samples.start:
                self._messages.say(
                    f"The app keeps only the last {limits.HISTORY_SECONDS} s of sound. This change weighed "
                    "that part again, and dropped the evidence from before it.",
                    cause="run",
                )
            run, unbroken = runs
            # More sound may have come while the job ran.
            run.feed(hearing.audio.between(heard, hearing.audio.end))
            hearing.take(weighing, run, unbroken)
            # The settled inputs would otherwise hold on to the sound, even after Forget everyone.
            self.jobs.forget(_REWEIGH)
            self.finished.emit()

        inputs = (hearing, weighing.trained.models, weighing.options, weighing.what_if)
        yield Job("Weighing the sound again", work, keep, inputs, key=_REWEIGH)
