import numpy as np
import pytest
from scipy import linalg, signal

from hnbapp.speech.features.paper import paper_features
from hnbapp.speech.models.presets import PAPER, TUNED
from hnbapp.speech.signal import lpc
from hnbapp.speech.signal.frames import Frames, FrameStream
from hnbapp.speech.signal.gate import SPEECH_BAND
from hnbapp.speech.signal.pitch import pitch_and_voicing
from hnbapp.speech.signal.windowing import WINDOW

POLES = np.array([0.95 * np.exp(0.4j), 0.9 * np.exp(1.3j)])
DENOMINATOR = np.poly([*POLES, *POLES.conj()]).real


@pytest.mark.parametrize("order", [1, 12, 32])
def test_levinson_agrees_with_scipys_toeplitz_solver(order):
    frames = signal.lfilter([1], DENOMINATOR, np.random.default_rng(order).normal(size=(20, 480)))
    lags = lpc.autocorrelation(frames, order)
    predictor, error = lpc.levinson(lags)
    for frame, r, a, residual in zip(frames, lags, predictor, error, strict=True):
        assert r == pytest.approx(np.correlate(frame, frame, "full")[479 : 480 + order])
        assert a == pytest.approx(linalg.solve_toeplitz(r[:-1], r[1:]), abs=1e-8)
        assert residual == pytest.approx(r[0] - a @ r[1:])


def test_a_known_filter_is_recovered():
    response = signal.lfilter([1], DENOMINATOR, signal.unit_impulse(2000))
    lags = lpc.autocorrelation(response[None], 6)
    predictor, _ = lpc.levinson(lags)
    assert predictor[0] == pytest.approx([*-DENOMINATOR[1:], 0, 0], abs=1e-7)
    angles, gain = signal.freqz([1], DENOMINATOR)
    assert lpc.envelope(lags, angles) == pytest.approx(np.abs(gain) ** 2, rel=1e-6)


def test_cepstra_are_the_power_sums_of_the_poles():
    n = np.arange(1, 17)
    expected = 2 * (POLES[:, None] ** n).sum(axis=0).real / n
    assert lpc.cepstra(np.pad(-DENOMINATOR[1:], (0, 12))[None])[0] == pytest.approx(expected)


def test_silence_and_a_pure_tone_stay_finite():
    frames = np.array([np.zeros(480), np.sin(0.3 * np.arange(480)), np.ones(480)])
    assert all(np.isfinite(part).all() for part in lpc.levinson(lpc.autocorrelation(frames, 32)))


def test_the_paper_preset_is_lpc_12_of_a_plain_hamming_frame(clips):
    frames = next(FrameStream().feed(clips["carlo"]))
    start = frames.positions[30] * 160
    frame = clips["carlo"][start : start + 480] * signal.windows.hamming(480)
    r = np.correlate(frame, frame, "full")[479:492]
    assert paper_features(frames)[30] == pytest.approx(linalg.solve_toeplitz(r[:-1], r[1:]), abs=1e-4)


@pytest.mark.parametrize("hertz", [75, 110, 205, 340])
def test_the_pitch_of_a_buzz_is_found(hertz):
    time = np.arange(WINDOW) / 16_000
    buzz = sum(np.sin(2 * np.pi * k * hertz * time + k) / k for k in range(1, 20))
    log_pitch, voicing = pitch_and_voicing(buzz[None])
    assert np.exp(log_pitch[0]) == pytest.approx(hertz, rel=0.02)
    assert voicing[0] > 0.6


@pytest.mark.parametrize("preset", [PAPER, TUNED])
def test_the_envelope_peaks_at_a_resonance(preset):
    pole = 0.98 * np.exp(2j * np.pi * 2000 / 16_000)
    sound = signal.lfilter([1], np.poly([pole, pole.conj()]).real, np.random.default_rng(0).normal(size=4000))
    spectrum = preset.features.spectrum(sound[-WINDOW:])
    assert spectrum.hertz[spectrum.envelope.argmax()] == pytest.approx(2000, abs=80)
    assert abs(np.median(spectrum.envelope - spectrum.power)) < 4


@pytest.mark.parametrize(("gain", "blocks"), [(1, 1), (0.01, 1), (1, 97)])
def test_loudness_is_against_the_loudest_frame_of_the_last_second(clips, gain, blocks):
    stream = FrameStream()
    pieces = np.array_split(gain * clips["june"], blocks)
    frames = Frames.joined([each for piece in pieces for each in stream.feed(piece)])
    level = 10 * np.log10(frames.power @ SPEECH_BAND)
    expected = [level[at] - level[max(0, at - 99) : at + 1].max() for at in frames.positions]
    assert frames.loudness == pytest.approx(expected, abs=1e-3)
    assert frames.loudness.min() < -15 and frames.loudness.max() == 0
