"""The ladder of models. Each step repairs an assumption that the step below it breaks."""

from dataclasses import dataclass

from hnbapp.speech.models.presets import DISCOUNTED, PAPER, RAW, TUNED, Preset


@dataclass(frozen=True)
class Step:
    number: int
    """0 for a preset that stands beside the ladder."""
    name: str
    preset: Preset
    explanation: str

    @property
    def title(self) -> str:
        return f"{self.number} {self.name}" if self.number else self.name

    @property
    def phrase(self) -> str:
        """For the middle of a sentence."""
        return f"step {self.number} ({self.name})" if self.number else self.name


STEPS = (
    Step(
        1,
        "As published",
        PAPER,
        "Step 1 is the paper's method. It describes each frame by 12 LPC coefficients, and multiplies the "
        "likelihoods.",
    ),
    Step(
        2,
        "Better features",
        RAW,
        "LPC coefficients tell voices apart poorly and depend on each other, so step 2 uses "
        "cepstra and pitch.",
    ),
    Step(
        3,
        "Discounted",
        DISCOUNTED,
        "Neighbouring frames say the same thing again, so step 3 raises each likelihood to the power 1/k.",
    ),
    Step(
        4,
        "HNB+",
        TUNED,
        "Features are correlated, microphones differ, and the speaker may not be enrolled. HNB+ allows "
        "for all three.",
    ),
)


def step_of(preset: Preset) -> Step:
    beside = Step(0, preset.title, preset, preset.summary)
    return next((step for step in STEPS if step.preset is preset), beside)


def next_step(preset: Preset, by: int) -> Step:
    """The step above or below. From the last, the next is the first."""
    return STEPS[(step_of(preset).number - 1 + by) % len(STEPS)]
