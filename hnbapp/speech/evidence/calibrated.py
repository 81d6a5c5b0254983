"""Verdicts from fitted calibration: each model's temperature, and the odds of someone new."""

from collections.abc import Mapping

import numpy as np

from hnbapp.arrays import Bools, Floats, Ints
from hnbapp.bayes.calibration import temper
from hnbapp.bayes.model import posterior
from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.evidence.verdict import ChangeWatch, Judge
from hnbapp.speech.models.clues import Clues, clues_from
from hnbapp.speech.models.set_model import FOLLOW_FRAMES, SetScores
from hnbapp.speech.models.trained import Models


class CalibratedJudge:
    """Judges one growing set, under a calibrated preset."""

    def __init__(self, models: Models, options: EvidenceOptions, log_prior: Floats) -> None:
        self._models = models
        self._options = options
        self._log_prior = log_prior
        self._enrolled_frames = models.frame_counts
        # Until the last speaker's frames are forgotten, the mixture of two voices fits nobody.
        patience = FOLLOW_FRAMES if options.follow else 0
        self._judge = Judge(cautious=True, patience=patience)
        self._change_watch = ChangeWatch()

    def judge(self, counts: Ints, sets: Mapping[str, SetScores]) -> tuple[dict[str, Floats], np.ndarray]:
        """Each model's calibrated log scores after ``counts`` frames, and the verdicts."""
        deciding = sets[self._models.judge]
        frames = np.minimum(counts, FOLLOW_FRAMES) if self._options.follow else counts
        clues = clues_from(deciding, self._enrolled_frames)
        scores = {key: self._calibrated(key, each, clues, frames) for key, each in sets.items()}
        verdicts = self._judge.judge(
            counts,
            posterior(scores[self._models.judge]),
            self._someone_new(clues, frames),
            self._another_microphone(clues, frames),
        )
        verdicts["speaker_changed"] = self._speaker_changed(verdicts, deciding.recent)
        return scores, verdicts

    def _calibrated(self, model: str, scores: SetScores, clues: Clues, frames: Ints) -> Floats:
        """The prior is not tempered: only the frames overlap."""
        temperature = self._models.calibrator.temperature(model, clues, frames)
        return self._log_prior + temper(scores.speakers, temperature)

    def _someone_new(self, clues: Clues, frames: Ints) -> Floats | None:
        """Bayes' rule: posterior odds = prior odds × likelihood ratio. None without that hypothesis."""
        if not self._models.detects_someone_new:
            return None
        prior = self._options.someone_new
        weight = prior * self._models.calibrator.likelihood_ratio_of_someone_new(clues, frames)
        return np.asarray(weight / (weight + 1 - prior))

    def _another_microphone(self, clues: Clues, frames: Ints) -> Floats | None:
        """The log-odds that the microphone or the room has changed. None if the models cannot tell."""
        regression = self._models.calibrator.another_microphone
        if regression is None or not self._models.detects_someone_new:
            return None
        return regression(clues, frames)

    def _speaker_changed(self, verdicts: np.ndarray, recent: SetScores | None) -> Bools:
        """Whether the ``recent`` frames alone plainly give another verdict than the earlier ones did."""
        if recent is None or recent.match is None:
            return np.zeros(len(verdicts), bool)
        clues = clues_from(recent, self._enrolled_frames)
        frames = recent.match.frames
        shares = posterior(self._calibrated(self._models.judge, recent, clues, frames))
        return self._change_watch.changed(verdicts, shares, self._someone_new(clues, frames))
