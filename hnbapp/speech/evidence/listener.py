"""The slow half of weighing speech: what the models say about the frames, before any prior or discount."""

from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.bayes.model import Answers
from hnbapp.bayes.rules import RULES
from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.evidence.watch import Watch
from hnbapp.speech.models.set_model import SetScores
from hnbapp.speech.models.trained import Models


@dataclass(frozen=True)
class Evidence:
    """What the models say about some more frames of a growing set."""

    counts: Ints
    """How many frames the set holds after each of them."""
    sets: dict[str, SetScores]
    """Each model's log p(the set so far | speaker)."""
    answers: Answers
    """The first model's log p(frame | speaker), for the rival set rule."""
    opinions: np.ndarray | None
    """Those of the watch, if one is kept."""


class Listener:
    def __init__(self, models: Models, options: EvidenceOptions) -> None:
        self._rival = RULES[options.rival]
        self._column = models.column_of(options.feature)
        self._models = models.on_feature(self._column)
        self._all_features = models
        self._sets = {key: model.new_set(options.follow) for key, model in self._models.set_models().items()}
        self._watch = Watch(models, options) if models.preset.watch and options.watch else None
        self.count = 0

    def add(self, features: Floats) -> Evidence:
        """One or more frames, ``[frame, feature]``."""
        counts = self.count + 1 + np.arange(len(features))
        self.count += len(features)
        return Evidence(
            counts,
            {key: growing.add(features) for key, growing in self._sets.items()},
            Answers(self.by_frame(features), self.by_feature(features)),
            self._watch.add(counts, features) if self._watch else None,
        )

    def by_frame(self, features: Floats) -> Floats:
        first = self._models.preset.models[0]
        return self._models.trained[first.key].log_likelihood(features)

    def by_feature(self, features: Floats) -> Floats | None:
        """None unless the rival rule needs it."""
        if not self._rival.needs_features:
            return None
        terms = self._all_features.naive.feature_log_likelihood(features)
        return terms if self._column is None else terms[:, [self._column]]
