"""The two speaker models that Huang and Hsu (2002) compare."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from hnbapp.arrays import Floats
from hnbapp.bayes.discrete import DiscreteNaiveBayes, train_equal_width
from hnbapp.bayes.mixture import Mixture, MixtureBank, fit_mixture
from hnbapp.progress import Progress, silent, steps
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.one_feature import MarginalMixtures, OneHistogram
from hnbapp.speech.models.set_model import SummedRows
from hnbapp.speech.models.speaker_model import SpeakerModel

# EM is slow, so a speaker's mixture lives for as long as their voice does.
_mixtures: WeakKeyDictionary[Voice, Mixture] = WeakKeyDictionary()


def train_naive_bayes(voices: Sequence[Voice], progress: Progress = silent) -> DiscreteNaiveBayes:
    """p(x | speaker) = Π_l p(bin of x_l | speaker), from one pass of counting."""
    return train_equal_width([voice.rows for voice in voices])


class SummedHistogram(SummedRows):
    """The same sum, but a whole set needs only its histogram times the table of logs."""

    def __init__(self, model: DiscreteNaiveBayes) -> None:
        super().__init__(model)
        self._naive = model

    def score_set(self, rows: Floats) -> Floats:
        return self._naive.set_log_likelihood(rows)


def mixture_of(voice: Voice) -> Mixture:
    if voice not in _mixtures:
        _mixtures[voice] = fit_mixture(voice.rows)
    return _mixtures[voice]


def train_mixtures(voices: Sequence[Voice], progress: Progress = silent) -> MixtureBank:
    """p(x | speaker) = Σ_k w_k N(x; mean_k, diagonal variance_k), fitted by EM."""
    return MixtureBank([mixture_of(voice) for voice, _ in steps(voices, progress)])


HNB = SpeakerModel(
    "hnb",
    "HNB",
    train_naive_bayes,
    "Naive Bayes with one histogram for each feature. The probabilities of all the frames are multiplied.",
    quick=True,
    on_feature=OneHistogram,
    over_sets=SummedHistogram,
)
GMM = SpeakerModel(
    "gmm",
    "GMM",
    train_mixtures,
    "A mixture of Gaussians for each speaker. It is more accurate than HNB, and slower to train.",
    prepare=mixture_of,
    on_feature=MarginalMixtures,
)
