"""One frame under the microscope: its spectrum, and what each feature added to HNB's log-odds."""

from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.audio import RATE
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.features.lpc_features import IN_BAND, PAPER_ORDER, TO_LAGS, WARPED_ANGLES
from hnbapp.speech.models.presets import PAPER, Preset
from hnbapp.speech.signal import lpc
from hnbapp.speech.signal.windowing import FFT_SIZE, FRAME, FREQUENCIES, HAMMING, emphasised_power


@dataclass(frozen=True)
class Spectrum:
    """A frame as the preset sees it, in decibels below its peak."""

    hertz: Floats
    power: Floats
    envelope: Floats


@dataclass(frozen=True)
class FrameStep:
    """What one frame did to the raw log-odds between HNB's two leading speakers."""

    leader: int
    runner_up: int
    bins: Ints
    log_likelihoods: Floats
    """log p(bin | speaker), ``[feature, 2]``."""
    after: float
    """The log-odds with this frame counted."""

    @property
    def contributions(self) -> Floats:
        return self.log_likelihoods[:, 0] - self.log_likelihoods[:, 1]

    @property
    def total(self) -> float:
        return float(self.contributions.sum())


def frame_spectrum(window: Floats, preset: Preset) -> Spectrum:
    if preset is PAPER:
        frame = window[-FRAME:] * HAMMING
        hertz, power = FREQUENCIES, np.abs(np.fft.rfft(frame, FFT_SIZE)) ** 2
        lags, angles = lpc.autocorrelation(frame[None], PAPER_ORDER), 2 * np.pi * hertz / RATE
    else:
        whole = emphasised_power(window[None])
        hertz, power, lags, angles = FREQUENCIES[IN_BAND], whole[0, IN_BAND], whole @ TO_LAGS, WARPED_ANGLES
    predictor, error = lpc.levinson(lags)
    envelope = lpc.envelope(predictor[0], float(error[0]), angles)
    peak = power.max() + 1e-20
    return Spectrum(hertz, 10 * np.log10(power / peak + 1e-10), 10 * np.log10(envelope / peak + 1e-10))


def explain_step(run: Run, cursor: int) -> FrameStep | None:
    """None before the first frame, and for a class of one."""
    if not cursor or len(run.models.voices) < 2:
        return None
    scores, naive = run.raw_hnb(cursor), run.models.naive
    pair = np.argsort(-scores, kind="stable")[:2]
    row = run.features.at(cursor - 1)[None]
    terms = np.nan_to_num(naive.feature_log_likelihood(row)[0][:, pair])
    odds = float(scores[pair[0]] - scores[pair[1]])
    return FrameStep(int(pair[0]), int(pair[1]), naive.counts.bins.encode(row)[0], terms, odds)
