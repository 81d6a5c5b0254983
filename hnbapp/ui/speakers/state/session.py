"""What has been heard, and the run that the present models and settings make of it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from hnbapp import limits
from hnbapp.arrays import Floats
from hnbapp.audio.files import read_audio
from hnbapp.audio.microphone import Microphone
from hnbapp.audio.playback import Playback
from hnbapp.progress import Progress, part, silent
from hnbapp.speech.classes.sample_class import ENROLLED, clip_path
from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.evidence.run import Run
from hnbapp.ui.speakers.state.activity import Activity, Live, MysteryRound
from hnbapp.ui.speakers.state.editor import ClassEditor
from hnbapp.ui.speakers.state.feed import Feed
from hnbapp.ui.speakers.state.hearing import NO_SOUND, Ghost, Hearing
from hnbapp.ui.speakers.state.motion import AtFront
from hnbapp.ui.speakers.state.trainer import ClassModels, Trainer
from hnbapp.ui.speakers.state.weighing import Weighing, WhatIf
from hnbapp.ui.state.events import Event
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.messages import Messages
from hnbapp.ui.wording import letter

_REWEIGH = "reweigh"


class Session:
    def __init__(self, loop: Loop, editor: ClassEditor, trainer: Trainer, messages: Messages) -> None:
        self.changed = Event[()]()
        """The run was replaced, or a setting changed."""
        self.grew = Event[()]()
        self.began = Event[()]()
        """Another hearing has taken the place of the last."""
        self.activity: Activity = Live()
        self.options = EvidenceOptions()
        self.kept: Ghost | None = None
        self.anonymous = False
        self.feed, self.jobs, self.loader = Feed(loop, messages), Jobs(loop, self._wanted), Jobs(loop)
        self._editor, self._trainer, self._messages = editor, trainer, messages
        self.feed.heard.connect(self.hear)
        trainer.changed.connect(self._reweigh)
        editor.opened.connect(self.restore_assumptions)
        editor.opened.connect(self.drop_kept)
        self.jobs.cancelled.connect(self._keep_what_holds)
        for jobs in (self.jobs, self.loader):
            jobs.failed.connect(messages.error)

    @property
    def hearing(self) -> Hearing:
        return self.activity.hearing

    @property
    def round(self) -> MysteryRound | None:
        return self.activity if isinstance(self.activity, MysteryRound) else None

    @property
    def run(self) -> Run | None:
        return self.hearing.run

    @property
    def what_if(self) -> WhatIf:
        return self.hearing.what_if

    @property
    def names(self) -> list[str]:
        return [letter(i) if self.anonymous else each.name for i, each in enumerate(self.hearing.speakers)]

    @property
    def colours(self) -> list[int]:
        return [speaker.colour for speaker in self.hearing.speakers]

    @property
    def paused(self) -> bool:
        """A file was stopped before its end."""
        return bool(len(self.hearing.unplayed))

    @property
    def borrowed(self) -> bool:
        """A lesson or a mystery round is showing a run of its own."""
        return not isinstance(self.activity, Live)

    @property
    def ghost(self) -> Ghost | None:
        hearing, kept = self.hearing, self.kept
        ids = tuple(speaker.id for speaker in hearing.speakers)
        if hearing.unbroken:
            return Ghost(hearing.unbroken, ids, "before you broke it")
        is_shown = kept and kept.run is not hearing.run and kept.speaker_ids == ids and not self.borrowed
        return kept if is_shown else None

    def listen(self, microphone: Microphone) -> None:
        self._begin("the microphone")
        self.feed.start(microphone)

    def play(self, path: Path, title: str, *, aloud: bool = True) -> None:
        """Play a file through the path at its own pace or, if not ``aloud``, weigh it all at once."""

        def loaded(samples: Floats) -> None:
            self._begin(title, NO_SOUND if aloud else samples)
            if aloud:
                self.feed.start(Playback(samples))

        self.stop()
        self.loader.submit(Job(f"Reading {path.name}", lambda progress: read_audio(path, progress), loaded))

    def stop(self) -> None:
        self.loader.cancel()
        if isinstance(self.feed.source, Playback):
            self.hearing.unplayed = self.feed.source.rest
        self.feed.stop()

    def resume(self) -> None:
        if self.paused:
            rest, self.hearing.unplayed = self.hearing.unplayed, NO_SOUND
            self.feed.start(Playback(rest))

    def reset(self) -> None:
        """Drop the evidence so far. Listening goes on."""
        self._begin(self.hearing.title if self.feed.source else "")

    def discard(self) -> None:
        """Let go of all the sound that is held."""
        self.stop()
        self.kept = None
        self.activity = Live()
        self.reset()

    def hear(self, samples: Floats) -> None:
        self.hearing.audio.add(samples.astype(np.float32, copy=False))
        if self.run:
            self.run.feed(samples)
        self.grew.emit()

    def set_options(self, **changes: Any) -> None:
        self.options = replace(self.options, **changes)
        self._reweigh()

    def suppose(self, **changes: Any) -> None:
        self.hearing.what_if = replace(self.what_if, **changes)
        if self.what_if.alters_sound:
            self.stop()
            self.hearing.unplayed = NO_SOUND
        self._reweigh()

    def restore_assumptions(self) -> None:
        self.suppose(**vars(WhatIf()))

    def keep_run(self) -> None:
        if self.run:
            source = "" if self.anonymous else f"{self.hearing.title}, "
            title = f"the kept run ({source}{self.run.models.preset.title})"
            self.kept = Ghost(self.run, tuple(speaker.id for speaker in self.hearing.speakers), title)
            self.changed.emit()

    def drop_kept(self) -> None:
        self.kept = None
        self.changed.emit()

    def set_anonymous(self, anonymous: bool) -> None:
        self.anonymous = anonymous
        self.kept = self.kept and replace(self.kept, title="the kept run")
        self.changed.emit()

    def _begin(self, title: str, samples: Floats = NO_SOUND) -> None:
        activity = self.activity
        while not isinstance(activity, Live):
            activity = activity.put_aside
        old = activity.hearing
        hearing = Hearing(title, what_if=WhatIf(rival=old.what_if.rival, weights=old.what_if.weights))
        if trained := self._trainer.trained:
            self._adopt(hearing, trained, self._weighing(hearing, trained), (None, None), 0)
        if len(samples):
            hearing.audio.add(samples)
            hearing.weighing = None
        activity.hearing = hearing
        activity.motion = AtFront()
        self.take_up(activity)

    def take_up(self, activity: Activity) -> None:
        self.activity = activity
        self._messages.resolve("run")
        self.began.emit()
        self._reweigh()

    def _reweigh(self) -> None:
        """Send what was heard through the path again. The old run shows until the new one is ready."""
        hearing, trained = self.hearing, self._trainer.trained
        if not self.borrowed:
            if trained is None:
                hearing.run = hearing.unbroken = hearing.weighing = None
                hearing.speakers = ()
            elif not self._is_stale(trained):
                hearing.speakers = trained.speakers
            elif not hearing.audio.end:
                self._adopt(hearing, trained, self._weighing(hearing, trained), (None, None), 0)
        self.jobs.retry()
        self.changed.emit()

    def _is_stale(self, trained: ClassModels) -> bool:
        made = self.hearing.weighing
        current = (
            made
            and made.models is trained.models
            and (made.options, made.what_if) == (self.options, self.what_if)
        )
        return not current

    def _wanted(self) -> Iterator[Job[Any]]:
        hearing, trained = self.hearing, self._trainer.trained
        if self.borrowed or trained is None or not self._is_stale(trained):
            return
        weighing, samples, end = self._weighing(hearing, trained), hearing.audio.kept(), hearing.audio.end
        is_broken = replace(self.what_if, rival="") != WhatIf(rival="")

        def work(progress: Progress) -> tuple[Run, Run | None]:
            if not is_broken:
                return weighing.run(samples, progress), None
            return weighing.run(samples, part(progress, 0, 0.5)), weighing.unbroken().run(
                samples, part(progress, 0.5, 1)
            )

        def keep(runs: tuple[Run, Run | None]) -> None:
            lost = hearing.run and hearing.run.samples.start
            self._adopt(hearing, self._trainer.trained or trained, weighing, runs, end)
            # The settled inputs would otherwise hold on to the sound, even after Forget everyone.
            self.jobs.forget(_REWEIGH)
            if lost:
                self._messages.say(
                    f"The app keeps only the last {limits.HISTORY_SECONDS} s of sound. This change weighed "
                    "that part again, and dropped the evidence from before it.",
                    cause="run",
                )
            self.changed.emit()

        yield Job(
            "Weighing the sound again",
            work,
            keep,
            (hearing, trained.models, self.options, self.what_if),
            key=_REWEIGH,
        )

    def _weighing(self, hearing: Hearing, trained: ClassModels) -> Weighing:
        ids = tuple(speaker.id for speaker in trained.speakers)
        return Weighing(
            trained.models, ids, self.options, hearing.what_if, self._second_voice(hearing.what_if)
        )

    def _adopt(
        self,
        hearing: Hearing,
        trained: ClassModels,
        weighing: Weighing,
        runs: tuple[Run | None, Run | None],
        heard: int,
    ) -> None:
        """``runs`` cover the first ``heard`` samples; the rest came while they were being made."""
        hearing.run, hearing.unbroken = runs[0] or weighing.run(NO_SOUND, silent), runs[1]
        hearing.run.feed(hearing.audio.between(heard, hearing.audio.end))
        hearing.speakers, hearing.weighing = trained.speakers, weighing

    def _keep_what_holds(self) -> None:
        """After Cancel, the controls go back to what the run on the screen was made with."""
        if made := self.hearing.weighing:
            self.options, self.hearing.what_if = made.options, made.what_if
            if made.models.preset is not self._trainer.preset:
                self._trainer.go_back_to(ClassModels(self.hearing.speakers, made.models))
        if (trained := self._trainer.trained) and self._is_stale(trained):
            self._messages.say(
                "Weighing was cancelled, so the bars do not yet use the latest sound or models.",
                "warning",
                ("Weigh again", self._reweigh),
                cause="run",
            )
        self.changed.emit()

    def _second_voice(self, what_if: WhatIf) -> Callable[[], Floats] | None:
        roster = self._editor.roster
        recording = next(
            (s.recordings[-1] for s in self._editor.speakers if s.id == what_if.second_speaker), None
        )
        if recording is None:
            return None
        # A sample voice has speech that was not enrolled, which makes a fairer test.
        key = recording.digest
        return lambda: read_audio(clip_path(key)) if key in ENROLLED else roster.samples(recording)
