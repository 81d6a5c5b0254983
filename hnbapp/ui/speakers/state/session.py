"""What the tab is doing, the sound that it has heard, and the options under which that is weighed."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.audio.channels import Channel
from hnbapp.audio.files import AudioFile, read_audio
from hnbapp.audio.microphone import Microphone
from hnbapp.audio.playback import Playback
from hnbapp.progress import Progress, part
from hnbapp.speech.classes.sample_class import ENROLLED, clip_path
from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.signal.frames import silence_before_speech
from hnbapp.ui.speakers.state.activity import Activity, Live, MysteryRound
from hnbapp.ui.speakers.state.editor import ClassEditor
from hnbapp.ui.speakers.state.feed import Feed
from hnbapp.ui.speakers.state.hearing import GHOST_MARKS, NO_SOUND, Ghost, Hearing
from hnbapp.ui.speakers.state.ladder import step_of
from hnbapp.ui.speakers.state.reweigher import Reweigher
from hnbapp.ui.speakers.state.trainer import Trainer
from hnbapp.ui.speakers.state.weighing import Source, Weighing, WhatIf
from hnbapp.ui.state.events import Event, on_any
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.state.loop import Loop
from hnbapp.ui.state.messages import Messages
from hnbapp.ui.wording import letter

MICROPHONE = Source("the microphone")
Reader = Callable[[Progress], Floats]


class Session:
    def __init__(self, loop: Loop, editor: ClassEditor, trainer: Trainer, messages: Messages) -> None:
        self.changed = Event[()]()
        """The run was replaced, or a setting changed."""
        self.grew = Event[()]()
        self.began = Event[()]()
        """Another hearing has taken the place of the last."""
        self.activity: Activity = Live()
        self.kept: Ghost | None = None
        self.anonymous = False
        self.feed = Feed(loop, messages)
        self.loader = Jobs(loop)
        self._options = EvidenceOptions()
        self._prior_weights: Mapping[int, float] = {}
        self._editor = editor
        self._trainer = trainer
        self._messages = messages
        self._reweigher = Reweigher(loop, messages, self._to_weigh)
        self.jobs = self._reweigher.jobs
        self.feed.heard.connect(self.hear)
        on_any(self._reweigh, trainer.changed, self._reweigher.finished)
        editor.opened.connect(self.restore_assumptions)
        editor.opened.connect(self.drop_ghosts)
        editor.changed.connect(self.drop_held_out)
        self.jobs.cancelled.connect(self._keep_what_holds)
        self.loader.failed.connect(messages.error)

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
    def ghost(self) -> Ghost | None:
        hearing = self.hearing
        if hearing.unbroken and hearing.weighing:
            changes = hearing.weighing.what_if.sentence
            return Ghost(hearing.unbroken, hearing.speaker_ids, f"{changes} {GHOST_MARKS}: the plain speech")
        if self.round:
            return None
        for ghost in (self.kept, hearing.last_step):
            if ghost is None or ghost.run is hearing.run or ghost.speaker_ids != hearing.speaker_ids:
                continue
            # A run shares its frames with the one that it was reweighed into, which may have dropped them.
            if ghost.run.count > ghost.run.positions.start:
                return ghost
        return None

    @property
    def options(self) -> EvidenceOptions:
        return self._options

    @options.setter
    def options(self, options: EvidenceOptions) -> None:
        self._options = options
        self._reweigh()

    @property
    def prior_weights(self) -> Mapping[int, float]:
        """By the speaker's id. A speaker who is not listed has 1."""
        return self._prior_weights

    @prior_weights.setter
    def prior_weights(self, weights: Mapping[int, float]) -> None:
        self._prior_weights = weights
        self._reweigh()

    @property
    def what_if(self) -> WhatIf:
        return self.hearing.what_if

    @what_if.setter
    def what_if(self, what_if: WhatIf) -> None:
        self.hearing.what_if = what_if
        if what_if != WhatIf():
            self.stop()
            self.hearing.unplayed = NO_SOUND
        self._reweigh()

    @property
    def priors(self) -> Floats:
        weights = np.array([self._prior_weights.get(each, 1.0) for each in self.hearing.speaker_ids])
        return np.asarray(weights / weights.sum())

    def set_prior(self, place: int, probability: float) -> None:
        """The other speakers share the rest in the proportions that they had."""
        priors = self.priors
        priors *= (1 - probability) / np.delete(priors, place).sum()
        priors[place] = probability
        self.prior_weights = dict(zip(self.hearing.speaker_ids, (priors * len(priors)).tolist(), strict=True))

    def follow_speakers(self) -> None:
        self.options = replace(self.options, follow=True)

    def equalise_priors(self) -> None:
        self.prior_weights = {}

    @property
    def breaks_assumptions(self) -> bool:
        return self.what_if != WhatIf() or bool(self._prior_weights) or self._options.rival != "voting"

    def restore_assumptions(self) -> None:
        self._options = replace(self._options, rival="voting")
        self._prior_weights = {}
        self.what_if = WhatIf()

    def listen(self, microphone: Microphone) -> None:
        self.begin(Hearing(MICROPHONE))
        self.feed.start(microphone)

    def play_file(self, path: Path, title: str, *, aloud: bool = True, channel: Channel = None) -> None:
        """Say what is amiss with the file, and offer any other channel that holds speech."""
        file = AudioFile(path, channel)

        def play_channel(number: int) -> None:
            self.play_file(path, f"channel {number} of {path.name}", aloud=aloud, channel=number)

        def start(hearing: Hearing) -> None:
            self.begin(hearing)
            self.resume()
            if notes := file.notes():
                others = [
                    (f"Play channel {each}", partial(play_channel, each)) for each in file.choice.rivals
                ]
                self._messages.say("\n".join(notes), "warning", *others, cause="run")

        self.load(Source(title, path), file.read, start, aloud=aloud)

    def play(self, source: Source, read: Reader, *, aloud: bool = True) -> None:
        """Play sound through the path at its own pace or, if not ``aloud``, weigh it all at once."""

        def start(hearing: Hearing) -> None:
            self.begin(hearing)
            self.resume()

        self.load(source, read, start, aloud=aloud)

    def load(self, source: Source, read: Reader, then: Callable[[Hearing], object], *, aloud: bool) -> None:
        """Make a hearing on another thread. If ``aloud``, only the silence at its start is heard yet."""
        hearing = Hearing(source)
        weighing = self._weighing(hearing)
        speakers = self._editor.speakers

        def work(progress: Progress) -> Hearing:
            samples = read(part(progress, 0, 0.3))
            heard = silence_before_speech(samples) if aloud else len(samples)
            hearing.unplayed = samples[heard:]
            if heard:
                hearing.audio.add(samples[:heard].astype(np.float32, copy=False))
            if weighing:
                hearing.take(weighing, weighing.run(samples[:heard], part(progress, 0.3, 1)))
            return hearing

        def keep(made: Hearing) -> None:
            depends_on_class = source.is_mystery or source.held_out_from is not None
            if not depends_on_class or self._editor.speakers is speakers:
                then(made)

        self.stop()
        self.loader.submit(Job("Preparing the sound", work, keep))

    def stop(self) -> None:
        self.loader.cancel()
        if isinstance(self.feed.source, Playback):
            self.hearing.unplayed = self.feed.source.rest
        self.feed.stop()

    def resume(self) -> None:
        if self.paused:
            rest = self.hearing.unplayed
            self.hearing.unplayed = NO_SOUND
            self.feed.start(Playback(rest))

    def reset(self) -> None:
        """Drop the evidence so far. Listening goes on."""
        source = self.hearing.source if self.feed.source else Source()
        self.begin(
            Hearing(replace(source, is_whole=False) if isinstance(self.feed.source, Playback) else source)
        )

    def discard(self) -> None:
        """Let go of all the sound that is held."""
        self.stop()
        self.kept = None
        self.reset()

    def drop_held_out(self) -> None:
        """Held-out speech is a fair test only of the class that it was taken from."""
        if self.hearing.source.held_out_from is not None and not self.round:
            self.stop()
            self.reset()

    def hear(self, samples: Floats) -> None:
        self.hearing.audio.add(samples.astype(np.float32, copy=False))
        if self.run:
            self.run.feed(samples)
        self.grew.emit()

    def keep_run(self) -> None:
        if self.run:
            source = "" if self.anonymous else f"{self.hearing.source.title}, "
            caption = f"{GHOST_MARKS}: the kept run, {source}{step_of(self.run.models.preset).phrase}"
            self.kept = Ghost(self.run, self.hearing.speaker_ids, caption)
            self.changed.emit()

    def drop_ghosts(self) -> None:
        self.kept = self.hearing.last_step = None
        self.changed.emit()

    def set_anonymous(self, anonymous: bool) -> None:
        self.anonymous = anonymous
        if self.kept:
            self.kept = replace(self.kept, caption=f"{GHOST_MARKS}: the kept run")
        self.changed.emit()

    def begin(self, hearing: Hearing) -> None:
        """Show new sound. That ends a mystery round."""
        self.take_up(Live(hearing=hearing))

    def take_up(self, activity: Activity) -> None:
        self.activity = activity
        self._messages.resolve("run")
        self._update_run()
        self.began.emit()
        self.changed.emit()

    def _reweigh(self) -> None:
        self._update_run()
        self.changed.emit()

    def _update_run(self) -> None:
        if self._trainer.trained is None:
            self.hearing.drop_runs()
        self._reweigher.update()

    def _to_weigh(self) -> tuple[Hearing, Weighing] | None:
        weighing = self._weighing(self.hearing)
        return None if weighing is None else (self.hearing, weighing)

    def _weighing(self, hearing: Hearing) -> Weighing | None:
        if (trained := self._trainer.trained) is None:
            return None
        second_voice = self._second_voice(hearing.what_if)
        return Weighing(
            trained, self._options, self._prior_weights, hearing.source, hearing.what_if, second_voice
        )

    def _keep_what_holds(self) -> None:
        """After Cancel, the controls go back to what the run on the screen was made with."""
        if made := self.hearing.weighing:
            self._options = made.asked
            self._prior_weights = made.prior_weights
            self.hearing.what_if = made.what_if
            if made.trained.models.preset is not self._trainer.preset:
                self._trainer.go_back_to(made.trained)
        if self._reweigher.is_behind:
            self._messages.say(
                "Weighing was cancelled, so the bars do not yet use the latest sound or models.",
                "warning",
                ("Weigh again", self._reweigh),
                cause="run",
            )
        self.changed.emit()

    def _second_voice(self, what_if: WhatIf) -> Callable[[], Floats] | None:
        roster = self._editor.roster
        speaker = next((each for each in self._editor.speakers if each.id == what_if.second_speaker), None)
        if speaker is None:
            return None
        recording = speaker.recordings[-1]
        # A sample voice has speech that was not enrolled, which makes a fairer test.
        if recording.digest in ENROLLED:
            return lambda: read_audio(clip_path(recording.digest))
        return lambda: roster.samples(recording)
