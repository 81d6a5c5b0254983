"""The watch: a model that knows of strangers may withhold the name given by one that does not.

Bayes' rule shares all its belief among the enrolled speakers, so it grows sure of one of them whoever talks.
"""

import numpy as np

from hnbapp.arrays import Bools, Floats, Ints
from hnbapp.bayes.model import posterior
from hnbapp.speech.evidence.calibrated import CalibratedJudge
from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.evidence.verdict import SURE, Objection
from hnbapp.speech.models.discount import fitted_discount
from hnbapp.speech.models.trained import Models

_FRAMES_TO_DECIDE = 100
# Below this support, a name is given as probable, however sure Bayes' rule is of it.
_SUPPORT_TO_CONFIRM = 0.9
# A doubt lasts until the odds are this many times those that raise one, so that it does not flicker.
_ODDS_TO_WITHDRAW = 1.5


class Watch:
    """The watching model's own opinions about one growing set. It gives every speaker the same prior."""

    def __init__(self, models: Models, options: EvidenceOptions) -> None:
        speakers = len(models.voices)
        self._record = np.dtype([("speakers", "f4", (speakers,)), ("someone_new", "f4"), ("changed", "?")])
        watching = models.watching()
        self._sets = {key: model.new_set(options.follow) for key, model in watching.set_models().items()}
        self._judge = CalibratedJudge(watching, options, np.zeros(speakers))

    def add(self, counts: Ints, features: Floats) -> np.ndarray:
        """For each frame, the probabilities of the speakers and of someone new. Untrained, it gives 0."""
        opinions = np.zeros(len(counts), self._record)
        if self._sets:
            sets = {key: growing.add(features) for key, growing in self._sets.items()}
            scores, verdicts = self._judge.judge(counts, sets)
            (watching_scores,) = scores.values()
            someone_new = np.nan_to_num(verdicts["someone_new"])
            opinions["speakers"] = (1 - someone_new)[:, None] * posterior(watching_scores)
            opinions["someone_new"] = someone_new
            opinions["changed"] = verdicts["speaker_changed"]
        return opinions


class Objector:
    """Decides when the watch's opinions are a reason to give no name, or only a probable one."""

    def __init__(self, *, one_feature: bool, least_support: float | None = None) -> None:
        """A name needs ``least_support`` as its probability under the watch. None takes the fitted value."""
        self._one_feature = one_feature
        self._doubt_to_withhold = _Doubt(least_support or fitted_discount().least_support)
        self._doubt_to_hedge = _Doubt(_SUPPORT_TO_CONFIRM)

    def review(self, verdicts: np.ndarray, opinions: np.ndarray) -> np.ndarray:
        """The verdicts with their objections and hedges. A verdict that has either is no longer sure."""
        # The watch's probability for each verdict's leader.
        support = opinions["speakers"][np.arange(len(verdicts)), verdicts["leader"]]
        reviewed = verdicts.copy()
        reviewed["objection"] = self._objections(verdicts, opinions, support)
        claims_to_be_sure = (verdicts["confidence"] >= SURE) | (verdicts["sure_at"] > 0)
        reviewed["hedged"] = claims_to_be_sure & self._doubt_to_hedge.after(support)
        reviewed["sure_at"][(reviewed["objection"] != Objection.NONE) | reviewed["hedged"]] = 0
        return reviewed

    def _objections(self, verdicts: np.ndarray, opinions: np.ndarray, support: Floats) -> Ints:
        someone_else = opinions["speakers"].sum(axis=1) - support
        is_trained = opinions["someone_new"] + support + someone_else > 0
        has_decided = is_trained & (verdicts["frames"] >= _FRAMES_TO_DECIDE)
        reason = np.where(
            opinions["someone_new"] >= someone_else, Objection.NEW_VOICE, Objection.OTHER_SPEAKER
        )
        reason[~has_decided] = Objection.UNCONFIRMED

        # A belief that is still modest may stand until the watch has had time to decide.
        contested = has_decided & (support < 0.5)
        if self._one_feature:
            # One feature often leads astray for a while, and its modest belief says so.
            contested &= opinions["someone_new"] > 0.5
        objects = (self._doubt_to_withhold.after(support) & (verdicts["confidence"] >= SURE)) | contested
        return np.where(objects, reason, Objection.NONE)


class _Doubt:
    """Raised when the support falls below a threshold, and withdrawn once it is clearly above."""

    def __init__(self, threshold: float) -> None:
        odds = _ODDS_TO_WITHDRAW * threshold / (1 - threshold)
        self._raised_below = threshold
        self._withdrawn_above = odds / (1 + odds)
        self._is_raised = False

    def after(self, support: Floats) -> Bools:
        raises = np.concatenate([[self._is_raised], support < self._raised_below])
        # Between the two thresholds, the doubt stays as it was last settled.
        settles = raises | np.concatenate([[True], support >= self._withdrawn_above])
        last_settled = np.maximum.accumulate(np.arange(len(raises)) * settles)
        self._is_raised = bool(raises[last_settled[-1]])
        return np.asarray(raises[last_settled[1:]])
