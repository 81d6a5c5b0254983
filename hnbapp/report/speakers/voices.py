"""What the models know of the voices: the map, a model drawn over it, and the frames that land on it."""

from collections.abc import Sequence

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.bayes.mixture import MixtureBank
from hnbapp.report.content import LineChart, Series
from hnbapp.report.marks import TEXT, Axis, Blocks, Box, Ink, KeyEntry, Line, Mark, Plot, Points, Text
from hnbapp.report.speakers.clouds import CROWD, Clouds, Ellipse
from hnbapp.report.speakers.histograms import MOST_BOLD_LINES
from hnbapp.speech.features import units
from hnbapp.speech.models.trained import Models
from hnbapp.speech.models.voice_map import VoiceMap, bin_edges

LANDING_KEY = [
    KeyEntry("The latest frames", TEXT, "circle"),
    KeyEntry("The mean of the frames so far, and its path", TEXT, "ring"),
]
_PATH_STEPS = np.unique(np.geomspace(1, 12_000, 70).astype(int))
# The latest so many frames are drawn with this opacity, over those before.
_FADING = ((60, 0.25), (30, 0.4), (10, 0.8))
_BETWEEN_BINS = 0.012
_SMOOTHING = np.hanning(9) / np.hanning(9).sum()


def ring(voice_map: VoiceMap, speaker: int) -> Ellipse:
    """It holds about two in five of the speaker's frames."""
    return Ellipse(speaker, voice_map.centres[speaker], np.cov(voice_map.clouds[speaker].T))


def clouds_of(
    voice_map: VoiceMap,
    features: Sequence[str],
    names: Sequence[str],
    colours: Sequence[int],
    *,
    only: int | None = None,
    standing_out: int | None = None,
) -> Clouds:
    """Each cloud has a ring. In a crowd, only the one that is ``standing_out`` has."""
    shown = {speaker: cloud for speaker, cloud in enumerate(voice_map.clouds) if only in (None, speaker)}
    ringed = [speaker for speaker in shown if len(shown) <= CROWD or speaker == standing_out]
    rings = [ring(voice_map, speaker) for speaker in ringed if len(shown[speaker]) > 2]
    if voice_map.pair:
        across, up = (units.model_axis_title(features[index]) for index in voice_map.pair)
    else:
        across, up = (f"Discriminant {number} (std. dev.)" for number in (1, 2))
    note = "Each ring lies one standard deviation from a speaker's mean." if rings else ""
    return Clouds(shown, names, colours, across, up, rings, standing_out, note=note)


def mixture_rings(voice_map: VoiceMap, bank: MixtureBank, speakers: Sequence[int]) -> list[Ellipse]:
    """The GMM's components. The less one weighs, and the more speakers there are, the fainter it is."""
    rings = []
    for speaker in speakers:
        mixture = bank.mixtures[speaker]
        for weight, mean, covariance in zip(mixture.weights, *voice_map.components(mixture), strict=True):
            opacity = float(np.clip(14 * weight, 0.15, 1)) ** (1 + len(speakers) / 6)
            rings.append(Ellipse(speaker, mean, covariance, deviations=1.3, opacity=opacity))
    return rings


def bin_boxes(
    models: Models, pair: Sequence[int], speakers: Sequence[int], colours: Sequence[int]
) -> list[Mark]:
    """HNB's probability of each pair of bins, which is the product of the two features' own."""
    across, up = bin_edges(models)[list(pair)]
    shares_across, shares_up = (models.naive.bin_probabilities(feature) for feature in pair)
    marks: list[Mark] = []
    for speaker in speakers:
        shares = np.outer(shares_across[:, speaker], shares_up[:, speaker])
        opacities = 0.6 * np.sqrt(shares / shares.max() / len(speakers))
        for (column, row), opacity in np.ndenumerate(opacities):
            width = (across[column + 1] - across[column]) * (1 - _BETWEEN_BINS)
            height = (up[row + 1] - up[row]) * (1 - 2 * _BETWEEN_BINS)
            box = Box(across[column], up[row], width, height)
            marks.append(Blocks([box], Ink(colours[speaker], float(opacity))))
    return marks


def landing_marks(landed: Floats, x: Axis, y: Axis) -> list[Mark]:
    """The latest of the frames ``[frame, 2]``, the path of their running mean, and the mean itself."""
    steps = np.append(_PATH_STEPS[len(landed) > _PATH_STEPS], len(landed))
    path = np.cumsum(landed, axis=0)[steps - 1] / steps[:, None]
    mean = np.clip(path[-1], [x.start, y.start], [x.end, y.end])
    return [
        *(Points(landed[-count:], Ink("text", opacity), 4.9) for count, opacity in _FADING),
        Points(landed[-1:], TEXT, 11),
        Line(path, TEXT, 1.5),
        Points([mean], Ink("card", 0.8), 24),
        Text(mean, "⊕", size=2.3),
    ]


def average_spectra(models: Models, names: Sequence[str], colours: Sequence[int]) -> LineChart:
    lines = []
    for voice, name, colour in zip(models.voices, names, colours, strict=True):
        hertz, level = voice.average_spectrum()
        smooth: Floats = np.convolve(np.pad(level, len(_SMOOTHING) // 2, "edge"), _SMOOTHING, "valid")
        lines.append(Series(name, hertz[::2] / 1000, smooth[::2], colour))
    title = "Average spectrum of each speaker"
    return LineChart(title, "Average spectrum: frequency (kHz)", "Level (dB)", lines)


def spectra_plot(chart: LineChart, only: int | None) -> Plot:
    """If ``only`` one speaker is chosen, the others' lines stand back."""
    marks: list[Mark] = []
    for speaker, line in enumerate(chart.series):
        is_bold = len(chart.series) <= MOST_BOLD_LINES if only is None else speaker == only
        places = np.column_stack([line.x, line.y])
        marks.append(Line(places, Ink(line.colour), 1.7) if is_bold else Line(places, Ink(line.colour, 0.5)))
    x = Axis(chart.x_label, 0, 7)
    y = Axis(chart.y_label, -60, 0, grid=True)
    return Plot(chart.title, x, y, marks, key=chart.key())
