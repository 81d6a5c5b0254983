"""From one recording to results with names and times, for ``Speakers`` and the ``identify`` command."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.bayes.model import posterior
from hnbapp.speech.classes.roster import Speaker
from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.evidence.runs_of_frames import weigh_runs
from hnbapp.speech.evidence.tally import Beliefs
from hnbapp.speech.evidence.verdict import NOBODY
from hnbapp.speech.features.bandwidth import BandMeter
from hnbapp.speech.features.speech_rows import speech_rows
from hnbapp.speech.models.trained import Models
from hnbapp.speech.signal.windowing import FRAMES_PER_SECOND


@dataclass(frozen=True, kw_only=True)
class Identification:
    """Who spoke. Most of the fields are those of ``identify --json``."""

    start: float
    end: float
    """Seconds from the beginning of the recording. Each frame stands for the 10 ms until the next one."""
    speaker: str | None
    """None for someone who is not in the class, or if the preset's watch withholds the name."""
    sure: bool
    someone_new: float | None
    """The probability that the voice is not in the class; None under a preset that does not ask."""
    likeliest: str
    """The most probable of the enrolled speakers, even if the voice is new."""
    frames: int
    """The speech frames that were weighed, 100 to a second."""
    methods: dict[str, dict[str, float]]
    """For each method, each speaker's probability at the end."""
    curves: dict[str, Floats] = field(default_factory=dict, compare=False)
    """For each method, the probabilities after each frame: ``[frame, speaker]``, speakers as in ``names``."""
    log_scores: dict[str, Floats] = field(default_factory=dict, compare=False)
    """The same for the log prior plus the summed log-likelihoods, before any calibration or discount."""
    notes: tuple[str, ...] = ()
    """Any problems with the audio, such as a missing end or a second person on another channel."""

    def __repr__(self) -> str:
        if self.speaker is None and self.someone_new is None:
            who = "no name"
        else:
            who = self.speaker or "someone new"
            who += " (sure)" if self.sure else " (not sure)"
        leaders = []
        for method, shares in self.methods.items():
            leader = max(shares, key=shares.__getitem__)
            leaders.append(f"{method}: {leader} {shares[leader]:.3f}")
        summary = f"{self.start:.2f} to {self.end:.2f} s, {self.frames} frames: {who}"
        return "\n".join([f"<{summary}. {', '.join(leaders)}>", *self.notes])


@dataclass(frozen=True)
class TrainedClass:
    everyone: list[Speaker]
    modelled: list[Speaker]
    """Those who have enough speech. The others get a probability of 0."""
    models: Models
    notes: list[str]


class RecordingJudge:
    """Judges one recording. Afterwards it can say how much speech there was, and what was wrong."""

    def __init__(self, trained: TrainedClass, options: EvidenceOptions, *, raw: bool) -> None:
        self._trained = trained
        self._options = options
        self._raw = raw
        self._band_meter = BandMeter()
        self._times: list[float] = []

    @property
    def heard_speech(self) -> bool:
        return bool(self._times)

    def results(
        self, blocks: Iterable[Floats], size: int | None, *, whole_curves: bool
    ) -> Iterator[Identification]:
        """One result for all the speech, or one for each whole run of ``size`` frames.

        Without ``whole_curves``, the curves hold only their last few seconds, which saves memory.
        """
        pieces: list[Beliefs] = []
        first_frame = 0
        for beliefs in weigh_runs(self._features(blocks), self._trained.models, self._options, size):
            if not whole_curves:
                pieces.clear()
            pieces.append(beliefs)
            if size and beliefs.verdict().frames == size:
                yield self._result(pieces, first_frame)
                pieces.clear()
                first_frame += size
        if pieces and not size:
            yield self._result(pieces, first_frame)

    def notes(self, source: str) -> list[str]:
        if not self._band_meter.is_narrower_than(self._trained.models.voices):
            return []
        return [
            f"The sound of {source} is narrow-band, as from a telephone or a Bluetooth headset, and the "
            "enrolment is not. That makes a speaker harder to recognise. Use the same device for both."
        ]

    def _features(self, blocks: Iterable[Floats]) -> Iterator[Floats]:
        for speech in speech_rows(self._band_meter.through(blocks), self._trained.models.preset.features):
            self._times += speech.times.tolist()
            yield speech.values

    def _result(self, pieces: Sequence[Beliefs], first_frame: int) -> Identification:
        verdict = pieces[-1].verdict()
        names = [speaker.name for speaker in self._trained.everyone]
        likeliest = self._trained.modelled[verdict.leader].name
        shown = self._for_everyone([piece.scores(raw=self._raw) for piece in pieces])
        curves = {method: posterior(scores) for method, scores in shown.items()}
        return Identification(
            start=self._times[first_frame],
            end=round(self._times[first_frame + verdict.frames - 1] + 1 / FRAMES_PER_SECOND, 2),
            speaker=None if verdict.speaker == NOBODY else likeliest,
            sure=verdict.sure,
            someone_new=verdict.someone_new,
            likeliest=likeliest,
            frames=verdict.frames,
            methods={key: dict(zip(names, curve[-1].tolist(), strict=True)) for key, curve in curves.items()},
            curves=curves,
            log_scores=self._for_everyone([piece.raw for piece in pieces]),
        )

    def _for_everyone(self, pieces: Sequence[dict[str, Floats]]) -> dict[str, Floats]:
        """Each method's log scores in one array, with minus infinity for a speaker who has no model."""
        modelled = {speaker.id for speaker in self._trained.modelled}
        has_model = [speaker.id in modelled for speaker in self._trained.everyone]
        joined: dict[str, Floats] = {}
        for method in pieces[0]:
            scores = np.concatenate([piece[method] for piece in pieces])
            joined[method] = np.full((len(scores), len(has_model)), -np.inf)
            joined[method][:, has_model] = scores
        return joined
