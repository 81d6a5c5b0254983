"""Adding up the evidence of speech frames, under every method of a preset at once."""

from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Bools, Floats, Ints
from hnbapp.bayes.calibration import temper
from hnbapp.bayes.model import Answers, posterior
from hnbapp.bayes.rules import RULES
from hnbapp.speech.evidence.verdict import ChangeWatch, Judge, Verdict
from hnbapp.speech.models.clues import Clues, clues_from
from hnbapp.speech.models.set_model import FOLLOW_FRAMES, SetScores, new_fold
from hnbapp.speech.models.trained import Models

DEFAULT_SENSITIVITY = 0.5


def prior_from_sensitivity(sensitivity: float) -> float:
    """The prior probability of someone new for a sensitivity from 0 (never) through 0.5 (even odds) to 1."""
    return float(1 / (1 + np.exp(10 * (DEFAULT_SENSITIVITY - sensitivity)))) if sensitivity else 0.0


@dataclass(frozen=True)
class EvidenceOptions:
    rival: str = "voting"
    """The set rule shown beside the first model."""
    follow: bool = False
    """Weigh only the last ``FOLLOW_FRAMES`` frames."""
    priors: tuple[float, ...] | None = None
    someone_new: float = 0.5
    """The prior probability that the voice is not enrolled, from 0 (never) to below 1."""


@dataclass(frozen=True)
class Beliefs:
    """The state after each of some frames."""

    raw: dict[str, Floats]
    """Each method's log scores ``[frame, speaker]``, prior included, as the paper would give them."""
    calibrated: dict[str, Floats]
    """The same, for the methods that the preset calibrates."""
    verdicts: np.ndarray

    def verdict(self, index: int = -1) -> Verdict:
        return Verdict.of(self.verdicts[index])

    def scores(self, *, raw: bool = False) -> dict[str, Floats]:
        return self.raw if raw else self.raw | self.calibrated

    def shares(self, index: int = -1, *, raw: bool = False) -> dict[str, Floats]:
        """Each method's probabilities ``[speaker]`` after one of the frames."""
        return {key: posterior(scores[index]) for key, scores in self.scores(raw=raw).items()}


class Tally:
    """One growing set of frames: log p(speaker | set) = log p(speaker) + log p(set | speaker) + constant."""

    def __init__(self, models: Models, options: EvidenceOptions) -> None:
        self._models = models
        self._options = options
        priors = np.array(options.priors or np.ones(len(models.voices)))
        self.log_prior: Floats = np.log(priors / priors.sum())
        self._sets = {key: model.new_set(options.follow) for key, model in models.set_models().items()}
        self._rival_fold = new_fold(options.follow)
        self._enrolled_frames = models.frame_counts
        # Until the last speaker's frames are forgotten, the mixture of two voices fits nobody.
        patience = FOLLOW_FRAMES if options.follow else 0
        self._judge = Judge(cautious=models.preset.calibrated, patience=patience)
        self._watch = ChangeWatch()
        self.count = 0

    def add(self, features: Floats) -> Beliefs:
        """Weigh one or more frames, ``[frame, feature]``."""
        models = self._models
        options = self._options
        counts = self.count + 1 + np.arange(len(features))
        self.count += len(features)
        weighed = np.minimum(counts, FOLLOW_FRAMES) if options.follow else counts
        sets = {key: growing.add(features) for key, growing in self._sets.items()}
        clues = clues_from(sets[models.judge], self._enrolled_frames)

        raw: dict[str, Floats] = {key: self.log_prior + each.speakers for key, each in sets.items()}
        calibrated = {
            key: self._calibrated(key, each, clues, weighed)
            for key, each in sets.items()
            if models.preset.calibrated
        }
        shares = posterior((raw | calibrated)[models.judge])
        verdicts = self._judge.judge(
            counts, shares, self._someone_new(clues, weighed), self._another_microphone(clues, weighed)
        )
        verdicts["speaker_changed"] = self._speaker_changed(verdicts, sets[models.judge].recent)
        raw[options.rival] = self._rival(features)
        in_order = {key: raw[key] for key in models.preset.methods(options.rival) if key in raw}
        return Beliefs(in_order, calibrated, verdicts)

    def _calibrated(self, model: str, scores: SetScores, clues: Clues, frames: Ints) -> Floats:
        """The prior is not tempered: only the frames overlap."""
        return self.log_prior + temper(
            scores.speakers, self._models.calibrator.temperature(model, clues, frames)
        )

    def _speaker_changed(self, verdicts: np.ndarray, recent: SetScores | None) -> Bools:
        """Whether the ``recent`` frames alone plainly give another verdict than the earlier ones did."""
        if recent is None or recent.match is None:
            return np.zeros(len(verdicts), bool)
        clues = clues_from(recent, self._enrolled_frames)
        frames = recent.match.frames
        shares = posterior(self._calibrated(self._models.judge, recent, clues, frames))
        return self._watch.changed(verdicts, shares, self._someone_new(clues, frames))

    def _another_microphone(self, clues: Clues, frames: Ints) -> Floats | None:
        """The log-odds that the microphone or the room has changed. None if the models cannot tell."""
        regression = self._models.calibrator.another_microphone
        if regression is None or not self._models.knows_strangers:
            return None
        return regression(clues, frames)

    def _rival(self, features: Floats) -> Floats:
        models = self._models
        rule = RULES[self._options.rival]
        by_row = models.trained[models.preset.models[0].key].log_likelihood(features)
        by_feature = models.naive.feature_log_likelihood(features) if rule.needs_features else None
        return rule.score(Answers(by_row, by_feature), self.log_prior, self._rival_fold)

    def _someone_new(self, clues: Clues, frames: Ints) -> Floats | None:
        """Bayes' rule: posterior odds = prior odds × likelihood ratio. None without that hypothesis."""
        if not self._models.knows_strangers:
            return None
        prior = self._options.someone_new
        weight = prior * self._models.calibrator.likelihood_ratio_of_someone_new(clues, frames)
        return np.asarray(weight / (weight + 1 - prior))
