"""How far an accuracy could be from what other speakers like these would give."""

from collections.abc import Sequence

import numpy as np

from hnbapp.bayes.wilson import Z_95, wilson

# A few speakers may all do well by chance, so the spread is taken as if one more had lain this far off.
_UNSEEN_DEVIATION = 0.2


def interval_over_speakers(accuracy: float, by_speaker: Sequence[float], sets: int) -> tuple[float, float]:
    """Wilson's 95 % interval, for as many independent trials as would give the spread between the speakers.

    One speaker's sets resemble each other, so a speaker is worth less than their number of sets in trials,
    but never less than one trial.
    """
    # The window must start without SciPy.
    from scipy.special import stdtrit

    speakers = len(by_speaker)
    if speakers == 1:
        return wilson(accuracy, 1)
    squares_seen = speakers * float(np.var(by_speaker)) + _UNSEEN_DEVIATION**2
    squares_of_single_trials = (speakers - 1) * accuracy * (1 - accuracy) + _UNSEEN_DEVIATION**2
    trials = min(sets, speakers * squares_of_single_trials / squares_seen)
    # The spread is itself an estimate, which Student's t allows for.
    trials *= (Z_95 / float(stdtrit(speakers - 1, 0.975))) ** 2
    return wilson(accuracy, max(speakers, trials))
