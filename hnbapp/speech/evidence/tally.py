"""Adding up the evidence of speech frames, under every method at once."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.bayes.calibration import temper
from hnbapp.bayes.model import Answers, posterior
from hnbapp.bayes.rules import RULES, Fold, RowByRow, hnb
from hnbapp.bayes.sliding_window import SlidingWindow
from hnbapp.speech.evidence.strangers import DEFAULT_SENSITIVITY, familiarity, frame_leads, usual_leads
from hnbapp.speech.evidence.verdict import Judge, Verdict
from hnbapp.speech.models.temperatures import noise_factor
from hnbapp.speech.models.trained import Models

TITLES = {key: rule.title for key, rule in RULES.items()} | {"gmm": "GMM", "hnb_plus": "HNB+"}
_FOLLOW_DOUBLINGS = 7
FOLLOW_FRAMES = 2**_FOLLOW_DOUBLINGS


@dataclass(frozen=True)
class EvidenceOptions:
    rival: str = "voting"
    """The set rule shown beside HNB."""
    raw: bool = False
    """Show the raw product even under the tuned preset. The verdict stays calibrated."""
    follow: bool = False
    priors: tuple[float, ...] | None = None
    sensitivity: float = DEFAULT_SENSITIVITY
    """To strangers, from 0 (never) to 1."""


@dataclass(frozen=True)
class Beliefs:
    """The state after each of some frames."""

    scores: dict[str, Floats]
    """What each method's bars show, as log scores ``[frame, speaker]``."""
    raw_hnb: Floats
    verdicts: np.ndarray

    def verdict(self, index: int = -1) -> Verdict:
        return Verdict(*self.verdicts[index].tolist())

    def shares(self, index: int = -1) -> dict[str, Floats]:
        return {key: posterior(scores[index]) for key, scores in self.scores.items()}


class Tally:
    """One set of frames, growing."""

    def __init__(self, models: Models, options: EvidenceOptions) -> None:
        self._models, self._options = models, options
        priors = np.array(options.priors or np.ones(len(models.voices)))
        self.log_prior: Floats = np.log(priors / priors.sum())
        self._folds: dict[str, Fold] = defaultdict(
            lambda: SlidingWindow(_FOLLOW_DOUBLINGS) if options.follow else RowByRow()
        )
        # Until the last speaker's frames are forgotten, the mixture of two voices fits nobody.
        self._judge = Judge(cautious=models.preset.honest, patience=FOLLOW_FRAMES if options.follow else 0)
        self.count = 0

    def add(self, features: Floats) -> Beliefs:
        models, options = self._models, self._options
        counts = self.count + 1 + np.arange(len(features))
        self.count += len(features)
        weighed = np.minimum(counts, FOLLOW_FRAMES) if options.follow else counts
        rival = RULES[options.rival]
        by_feature = models.naive.feature_log_likelihood(features) if rival.needs_features else None
        naive = Answers(models.naive.log_likelihood(features), by_feature)
        sums = {"hnb": self._sum("hnb", naive.by_row)}
        if models.gmm:
            sums["gmm"] = self._sum("gmm", models.gmm.log_likelihood(features))
        noisy, familiar = np.zeros(len(features)), np.full((len(features), len(models.voices)), np.inf)
        if models.plus and models.held_out:
            answers = models.plus.answer(features)
            sums["hnb_plus"] = self._sum("hnb_plus", answers.speakers)
            noisy = self._sum("noisy", answers.noisy) / weighed
            anyone = self._sum("anyone", answers.anyone) / weighed
            leads = self._sum("leads", frame_leads(answers)) / weighed[:, None]
            surplus = leads - usual_leads(models.held_out.own_lead, models.frame_counts)
            familiar = familiarity(surplus, anyone, noisy, options.sensitivity)

        raw = {key: self.log_prior + total for key, total in sums.items()}
        honest = self._calibrated(sums, weighed, noisy) if models.preset.honest else raw
        shown = raw if options.raw else honest
        shares = posterior(honest.get("hnb_plus", honest["hnb"]))
        verdicts = self._judge.judge(counts, weighed, shares, familiar)
        verdicts["noisy"] = noisy
        beside = rival.score(naive, self.log_prior, self._folds["rival"])
        return Beliefs({"hnb": shown["hnb"], options.rival: beside} | shown, raw["hnb"], verdicts)

    def _sum(self, key: str, log_likelihood: Floats) -> Floats:
        """The paper's product over frames, before the prior, which is not to be tempered."""
        return hnb(Answers(log_likelihood), np.zeros(1), self._folds[key])

    def _calibrated(self, sums: dict[str, Floats], weighed: Ints, noisy: Floats) -> dict[str, Floats]:
        temperatures = self._models.temperatures
        return {
            key: self.log_prior + temper(total, temperatures[key].at(weighed) * noise_factor(key, noisy))
            for key, total in sums.items()
        }
