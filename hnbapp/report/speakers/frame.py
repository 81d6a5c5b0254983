"""One frame's sound and its spectrum."""

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.report.content import Sheet
from hnbapp.report.marks import ACCENT, MUTED, Axis, Ink, KeyEntry, Line, Mark, Plot, Text
from hnbapp.speech.features.feature_set import Spectrum
from hnbapp.speech.signal.windowing import FRAME

WAVEFORM_TITLE = "Waveform of the frame"
SPECTRUM_TITLE = "Spectrum and envelope of the frame"
_MILLISECONDS = np.arange(FRAME) * 1000 / RATE
_TIME = Axis("Time (ms)", 0, 1000 * FRAME / RATE)
_PRESSURE = Axis("Pressure (peak = 1)", -1.05, 1.05, [(-1, "−1"), (0, "0"), (1, "1")], grid=True)
_FREQUENCY = Axis("Frequency (kHz)", 0, RATE / 2000)
_LEVEL = Axis("Level (dB)", -80, 12, grid=True)


def waveform_plot(samples: Floats) -> Plot:
    scaled = samples / (np.abs(samples).max() or 1)
    line = Line(np.column_stack([_MILLISECONDS, scaled]), ACCENT, 1.1)
    return Plot(WAVEFORM_TITLE, _TIME, _PRESSURE, [line])


def waveform_sheet(samples: Floats) -> Sheet:
    return Sheet("Waveform", ["Time (ms)", "Sample"], np.column_stack([_MILLISECONDS, samples]).tolist())


def spectrum_plot(spectrum: Spectrum, envelope_title: str) -> Plot:
    kilohertz = spectrum.hertz / 1000
    marks: list[Mark] = [
        Line(np.column_stack([kilohertz, spectrum.power]), Ink("muted", 0.65)),
        Line(np.column_stack([kilohertz, spectrum.envelope]), ACCENT, 2.8),
        Text((_FREQUENCY.end, _LEVEL.end / 2), envelope_title, ACCENT, 0.92, bold=True, align="right"),
    ]
    key = [KeyEntry("Spectrum", MUTED, "none"), KeyEntry("Envelope", ACCENT, "none")]
    return Plot(SPECTRUM_TITLE, _FREQUENCY, _LEVEL, marks, key=key)


def spectrum_sheet(spectrum: Spectrum) -> Sheet:
    rows = np.column_stack([spectrum.hertz, spectrum.power, spectrum.envelope]).tolist()
    return Sheet("Spectrum", ["Frequency (Hz)", "Spectrum (dB)", "Envelope (dB)"], rows)
