"""Adding up the evidence of speech frames, under every method of a preset at once."""

from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.bayes.model import Answers, posterior
from hnbapp.bayes.rules import RULES, Fold, RowByRow
from hnbapp.bayes.sliding_window import SlidingWindow
from hnbapp.speech.evidence.verdict import Judge, Verdict
from hnbapp.speech.models.speaker_model import SetScores, set_scorer
from hnbapp.speech.models.strangers import familiarity
from hnbapp.speech.models.trained import Models

_FOLLOW_DOUBLINGS = 7
FOLLOW_FRAMES = 2**_FOLLOW_DOUBLINGS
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
        self._models, self._options = models, options
        priors = np.array(options.priors or np.ones(len(models.voices)))
        self.log_prior: Floats = np.log(priors / priors.sum())
        self._scorers = {key: set_scorer(model, self._new_fold) for key, model in models.trained.items()}
        self._rival_fold = self._new_fold()
        # Until the last speaker's frames are forgotten, the mixture of two voices fits nobody.
        patience = FOLLOW_FRAMES if options.follow else 0
        self._judge = Judge(cautious=models.preset.calibrated, patience=patience)
        self.count = 0

    def add(self, features: Floats) -> Beliefs:
        """Weigh one or more frames, ``[frame, feature]``."""
        models, options = self._models, self._options
        counts = self.count + 1 + np.arange(len(features))
        self.count += len(features)
        weighed = np.minimum(counts, FOLLOW_FRAMES) if options.follow else counts
        sets = {key: score(features) for key, score in self._scorers.items()}
        noisy, new = self._someone_new(sets[models.judge], weighed)

        raw: dict[str, Floats] = {key: self.log_prior + each.speakers for key, each in sets.items()}
        # The prior is not tempered: only the frames overlap.
        calibrated: dict[str, Floats] = {
            key: self.log_prior + models.calibration[key].scores(each.speakers, weighed, noisy)
            for key, each in sets.items()
            if models.preset.calibrated
        }
        verdicts = self._judge.judge(counts, posterior((raw | calibrated)[models.judge]), new)
        verdicts["softened"] = noisy > 0.6
        raw[options.rival] = self._rival(features)
        in_order = {key: raw[key] for key in models.preset.methods(options.rival) if key in raw}
        return Beliefs(in_order, calibrated, verdicts)

    def _new_fold(self) -> Fold:
        return SlidingWindow(_FOLLOW_DOUBLINGS) if self._options.follow else RowByRow()

    def _rival(self, features: Floats) -> Floats:
        models, rule = self._models, RULES[self._options.rival]
        by_row = models.trained[models.preset.models[0].key].log_likelihood(features)
        by_feature = models.naive.feature_log_likelihood(features) if rule.needs_features else None
        return rule.score(Answers(by_row, by_feature), self.log_prior, self._rival_fold)

    def _someone_new(self, scores: SetScores, weighed: Ints) -> tuple[Floats, Floats | None]:
        """The noisy share of the frames, and the probability of someone new. Some models can tell neither."""
        models = self._models
        if not scores.totals or not models.held_out:
            return np.zeros(len(weighed)), None
        means = {key: (total.T / weighed).T for key, total in scores.totals.items()}
        familiar = familiarity(means, models.held_out.own_lead, models.frame_counts)
        of_leader = familiar[np.arange(len(weighed)), scores.speakers.argmax(axis=1)]
        ratio, prior = (
            np.exp(np.clip(-10 * (of_leader + 3 / weighed**0.5 - 0.17) * weighed / (weighed + 20), -30, 30)),
            self._options.someone_new,
        )
        return means["noisy"], prior * ratio / (prior * ratio + 1 - prior)
