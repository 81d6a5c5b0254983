"""The check before a lecture: who may be confused, and whose recordings may fare badly in another room."""

from collections.abc import Callable, Iterator
from typing import Any

from hnbapp.progress import Progress, steps
from hnbapp.report.content import Cell, Sheet
from hnbapp.speech.classes.recording_check import Finding, check_speaker
from hnbapp.speech.classes.roster import Speaker
from hnbapp.speech.models.readiness import readiness_of
from hnbapp.ui.speakers.state.editor import ClassEditor
from hnbapp.ui.speakers.state.session import Session
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.messages import Messages

READY = "Ready."


class Checks:
    def __init__(
        self,
        loop: Loop,
        editor: ClassEditor,
        session: Session,
        messages: Messages,
        wanted: Callable[[], bool],
    ) -> None:
        self.jobs = Jobs(loop, self._wanted)
        self._editor, self._session, self._is_wanted = editor, session, wanted
        self._findings: dict[frozenset[str], list[Finding]] = {}
        self.jobs.failed.connect(messages.error)

    @property
    def complete(self) -> bool:
        return not self._unchecked()

    def sheet(self) -> Sheet:
        """Those who need attention come first."""
        session, rows = self._session, list[list[Cell]]()
        found = readiness_of(session.run.models) if session.run else []
        for speaker, name, standing in zip(session.hearing.speakers, session.names, found, strict=True):
            findings = self._findings.get(frozenset(speaker.digests), [])
            advice = [f"{each.sentence} {each.remedy}" for each in findings]
            if standing.rival is not None or (standing.needs_more and not advice):
                advice.insert(0, standing.advice(session.names))
            right = None if standing.accuracy is None else 100 * standing.accuracy
            rows.append([name, standing.seconds, right, " ".join(advice) or READY])
        rows.sort(key=lambda cells: cells[-1] == READY)
        return Sheet("Class check", ["Speaker", "Speech (s)", "Right (%)", "Advice"], rows, ".0f")

    def _unchecked(self) -> list[Speaker]:
        return [each for each in self._editor.speakers if frozenset(each.digests) not in self._findings]

    def _wanted(self) -> Iterator[Job[Any]]:
        roster, speakers = self._editor.roster, self._unchecked()

        def work(progress: Progress) -> dict[frozenset[str], list[Finding]]:
            return {
                frozenset(each.digests): check_speaker(roster, each) for each, _ in steps(speakers, progress)
            }

        if speakers and self._is_wanted():
            yield Job("Checking the recordings", work, self._findings.update, tuple(speakers), key="check")
