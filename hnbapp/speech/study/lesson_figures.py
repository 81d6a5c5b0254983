"""The figures that the lessons quote, measured on the sample clips."""

from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.audio.files import read_audio
from hnbapp.progress import Progress, part, silent, steps
from hnbapp.speech.classes.sample_class import ENROLLED, clip_path, sample_voice
from hnbapp.speech.evidence.identify import judge_runs
from hnbapp.speech.evidence.tally import EvidenceOptions
from hnbapp.speech.models.presets import Preset
from hnbapp.speech.models.trained import Models
from hnbapp.speech.signal.frames import FrameStream

CERTAIN = 0.99
_MOST_RUNS = 100


@dataclass(frozen=True)
class Record:
    """How a method did on runs of one length."""

    confidence: Floats
    right: Floats

    @property
    def percent_right(self) -> float:
        return 100 * float(self.right.mean())

    @property
    def certain(self) -> int:
        """The runs on which it showed ``CERTAIN`` or more."""
        return int((self.confidence >= CERTAIN).sum())

    @property
    def certain_and_wrong(self) -> int:
        return int(((self.confidence >= CERTAIN) & (self.right == 0)).sum())


def measure_samples(
    preset: Preset, sizes: tuple[int, ...], progress: Progress = silent, *, raw: bool = False
) -> dict[tuple[str, int], Record]:
    """Each method's record, by ``(method, frames in a run)``."""
    models = Models.complete(
        [sample_voice(key, preset.features) for key in ENROLLED], preset, part(progress, 0, 0.4)
    )
    results: dict[tuple[str, int], list[tuple[float, bool]]] = {}
    for (truth, key), _ in steps(list(enumerate(ENROLLED)), part(progress, 0.4, 1)):
        rows = preset.features.of_samples(FrameStream(), read_audio(clip_path(key)))
        for size in sizes:
            runs = rows[: len(rows) // size * size].reshape(-1, size, rows.shape[1])
            for beliefs in judge_runs(runs[:: -(-len(runs) // _MOST_RUNS)], models, EvidenceOptions(), size):
                for method, shares in beliefs.shares(raw=raw).items():
                    results.setdefault((method, size), []).append((shares.max(), shares.argmax() == truth))
    return {key: Record(*np.array(values, float).T) for key, values in results.items()}
