"""Adding up the evidence of speech frames, under every method of a preset at once."""

from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.bayes.model import Answers, posterior
from hnbapp.bayes.rules import RULES, Combiner
from hnbapp.speech.evidence.calibrated import CalibratedJudge
from hnbapp.speech.evidence.listener import Evidence, Listener
from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.evidence.verdict import Judge, Verdict
from hnbapp.speech.evidence.watch import Objector
from hnbapp.speech.models.discount import fitted_discount
from hnbapp.speech.models.presets import Preset
from hnbapp.speech.models.set_model import new_combiner
from hnbapp.speech.models.trained import Models


@dataclass(frozen=True)
class Beliefs:
    """The state after each of some frames."""

    raw: dict[str, Floats]
    """Each method's log scores ``[frame, speaker]``, prior included, as the paper would give them."""
    corrected: dict[str, Floats]
    """The same for the models, after the preset's discount or calibration."""
    verdicts: np.ndarray

    def verdict(self, index: int = -1) -> Verdict:
        return Verdict.of(self.verdicts[index])

    def scores(self, *, raw: bool = False) -> dict[str, Floats]:
        return self.raw if raw else self.raw | self.corrected

    def shares(self, index: int = -1, *, raw: bool = False) -> dict[str, Floats]:
        """Each method's probabilities ``[speaker]`` after one of the frames."""
        return {key: posterior(scores[index]) for key, scores in self.scores(raw=raw).items()}


def discount_of(preset: Preset, options: EvidenceOptions) -> float:
    """k: each frame's likelihood is raised to the power 1/k. It is 1 unless the preset is discounted."""
    if not preset.discounted:
        return 1.0
    fitted = fitted_discount()
    return options.discount or (fitted.one_feature if options.feature else fitted.all_features)


class Tally:
    """One growing set of frames, by Bayes' rule:

    log p(speaker | set) = log p(speaker) + (1/k) Σ_t log p(x_t | speaker) + constant.

    A calibrated preset divides by a fitted temperature in place of k.
    """

    def __init__(self, models: Models, options: EvidenceOptions, earlier: "Tally | None" = None) -> None:
        """It can take over from an ``earlier`` tally, to weigh its evidence with another prior or k."""
        self._models = models
        self._rival = options.rival
        self.listener: Listener = earlier.listener if earlier else Listener(models, options)
        priors = np.array(options.priors or np.ones(len(models.voices)))
        self.log_prior: Floats = np.log(priors / priors.sum())
        self.discount = discount_of(models.preset, options)
        self._rival_fold: Combiner = new_combiner(options.follow)
        self.keeps_rival_scores = False
        """Whether the earlier tally's scores for the rival rule still hold. They do not depend on k."""
        if earlier and np.array_equal(earlier.log_prior, self.log_prior):
            self._rival_fold = earlier._rival_fold
            self.keeps_rival_scores = True
        self._calibrated_judge = CalibratedJudge(models, options, self.log_prior)
        self._judge = Judge(cautious=False, patience=0)
        self._objector = Objector(one_feature=options.feature is not None)

    @property
    def count(self) -> int:
        return self.listener.count

    def add(self, features: Floats) -> Beliefs:
        """Weigh one or more frames, ``[frame, feature]``."""
        return self.weigh(self.listener.add(features))

    def weigh(self, evidence: Evidence) -> Beliefs:
        preset = self._models.preset
        raw: dict[str, Floats] = {key: self.log_prior + each.speakers for key, each in evidence.sets.items()}
        if preset.calibrated:
            corrected, verdicts = self._calibrated_judge.judge(evidence.counts, evidence.sets)
        else:
            corrected = {key: self.discounted(each.speakers) for key, each in evidence.sets.items()}
            verdicts = self.verdicts(evidence.counts, corrected[self._models.judge], evidence.opinions)
        raw[self._rival] = self.rival_scores(evidence.answers)
        in_order = {key: raw[key] for key in preset.methods(self._rival) if key in raw}
        return Beliefs(in_order, corrected, verdicts)

    def discounted(self, log_likelihoods: Floats) -> Floats:
        """The equation above, from the summed log-likelihoods ``[frame, speaker]``."""
        return self.log_prior + log_likelihoods / self.discount

    def rival_scores(self, answers: Answers) -> Floats:
        return RULES[self._rival].score(answers, self.log_prior, self._rival_fold)

    def verdicts(self, counts: Ints, scores: Floats, opinions: np.ndarray | None) -> np.ndarray:
        """For a preset that is not calibrated, from its log scores and the opinions of any watch."""
        verdicts = self._judge.judge(counts, posterior(scores), someone_new=None)
        if opinions is not None:
            verdicts = self._objector.review(verdicts, opinions)
            verdicts["speaker_changed"] = opinions["changed"]
        return verdicts
