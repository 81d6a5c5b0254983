"""The presets: which features and which models go together. New parts are entered here and nowhere else."""

from dataclasses import dataclass
from typing import Any, SupportsIndex

from hnbapp.bayes.rules import RULES
from hnbapp.errors import InputError
from hnbapp.progress import Progress, silent, steps
from hnbapp.speech.features.feature_set import FeatureSet
from hnbapp.speech.features.mfcc import MFCC_FEATURES
from hnbapp.speech.features.paper import PAPER_FEATURES
from hnbapp.speech.features.tuned import TUNED_FEATURES
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.hnb_plus import HNB_PLUS
from hnbapp.speech.models.paper_models import GMM, HNB
from hnbapp.speech.models.speaker_model import SpeakerModel


@dataclass(frozen=True, eq=False)
class Preset:
    key: str
    title: str
    summary: str
    features: FeatureSet
    models: tuple[SpeakerModel, ...]
    """In the order shown. The first is trained at once, and voting and the other set rules use it too."""
    verdict: SpeakerModel
    """Which of the models names the speaker. Until it is trained, the first does."""
    calibrated: bool = True
    """If not, every number follows from Bayes' rule, and a verdict can be sure from the first frame."""
    discounted: bool = False
    """Whether each frame's likelihood is raised to the power 1/k."""
    watch: SpeakerModel | None = None
    """A model that is not shown, but may withhold the verdict's name."""

    def __repr__(self) -> str:
        return f"<Preset {self.title}: {', '.join(self.methods())}, on {len(self.features.names)} features>"

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        """A built-in preset is pickled by its name, so that there is never a second copy of it."""
        return (chosen_preset, (self.key,)) if self.is_built_in else super().__reduce_ex__(protocol)

    @property
    def is_built_in(self) -> bool:
        return PRESETS.get(self.key) is self

    @property
    def to_train(self) -> tuple[SpeakerModel, ...]:
        return (*self.models, self.watch) if self.watch else self.models

    def methods(self, rival: str = "voting") -> list[str]:
        """The keys of the methods shown: the models, with a rival set rule beside the first."""
        keys = [model.key for model in self.models]
        return [keys[0], rival, *keys[1:]]

    def prepare(self, voice: Voice, progress: Progress = silent) -> None:
        """Do the models' slow work on one voice, so that training finds it done."""
        for model, _ in steps(self.to_train, progress):
            if model.prepare:
                model.prepare(voice)

    @property
    def titles(self) -> dict[str, str]:
        """The title of each model and set rule, by its key."""
        return {key: rule.title for key, rule in RULES.items()} | {m.key: m.title for m in self.to_train}


TUNED = Preset(
    "tuned",
    "Tuned",
    "The most accurate: richer LPC features with pitch, calibrated probabilities, and a test for new voices.",
    TUNED_FEATURES,
    (HNB, GMM, HNB_PLUS),
    verdict=HNB_PLUS,
)
PAPER = Preset(
    "paper",
    "Paper",
    "The method as published: 12 LPC coefficients, and the raw product of the frames' probabilities.",
    PAPER_FEATURES,
    (HNB, GMM),
    verdict=HNB,
    calibrated=False,
)
RAW = Preset(
    "raw",
    "Raw",
    "The paper's method on richer LPC features with pitch.",
    TUNED_FEATURES,
    (HNB, GMM),
    verdict=HNB,
    calibrated=False,
)
DISCOUNTED = Preset(
    "discounted",
    "Discounted",
    "The same, with each frame's likelihood raised to the power 1/k. HNB+ withholds a name that it doubts.",
    TUNED_FEATURES,
    (HNB, GMM),
    verdict=HNB,
    calibrated=False,
    discounted=True,
    watch=HNB_PLUS,
)
MFCC = Preset(
    "mfcc",
    "MFCC",
    "The paper's models on 20 mel cepstral coefficients, to compare with LPC. It has no test for new voices.",
    MFCC_FEATURES,
    (HNB, GMM),
    verdict=GMM,
)
PRESETS = {preset.key: preset for preset in (PAPER, RAW, DISCOUNTED, TUNED, MFCC)}


def chosen_preset(preset: str | Preset) -> Preset:
    """The preset of this name, or the user's own."""
    if isinstance(preset, Preset):
        return preset
    if str(preset).lower() not in PRESETS:
        raise InputError(
            f"There is no preset called {preset}. Choose one of: {', '.join(PRESETS)}. "
            "For your own, give what make_preset returns."
        )
    return PRESETS[str(preset).lower()]
