"""The map of the voices, with a model drawn over it and the live frames landing on it."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from hnbapp.arrays import Floats
from hnbapp.bayes.mixture import MixtureBank
from hnbapp.report.marks import TEXT, KeyEntry
from hnbapp.speech.features import units
from hnbapp.speech.models.trained import Models
from hnbapp.speech.models.voice_map import VoiceMap, bin_edges
from hnbapp.ui import theme
from hnbapp.ui.speakers.state.voices import MapChoices
from hnbapp.ui.widgets.cloud_map import CROWD, CloudMap, Clouds, Ellipse
from hnbapp.ui.widgets.painted import PlotArea, faint, pen

_RECENT_FRAMES = 60
_PATH_STEPS = np.unique(np.geomspace(1, 12_000, 70).astype(int))
_TRIMMED = 0.004


def ring(voice_map: VoiceMap, speaker: int) -> Ellipse:
    """It holds about two in five of the speaker's frames."""
    return Ellipse(speaker, voice_map.centres[speaker], np.cov(voice_map.clouds[speaker].T))


def clouds_of(
    voice_map: VoiceMap,
    features: Sequence[str],
    names: Sequence[str],
    colours: Sequence[int],
    ellipses: Sequence[Ellipse] | None = None,
    only: int | None = None,
    standing_out: int | None = None,
) -> Clouds:
    """By default each cloud has a ring, unless there is a crowd."""
    shown = {index: cloud for index, cloud in enumerate(voice_map.clouds) if only in (None, index)}
    if ellipses is None:
        ringed = shown if len(shown) <= CROWD else [] if standing_out is None else [standing_out]
        ellipses = [ring(voice_map, index) for index in ringed if len(shown[index]) > 2]
    classes = np.repeat(list(shown), [len(cloud) for cloud in shown.values()])
    axes = [f"Discriminant {number} (std. dev.)" for number in (1, 2)]
    across, up = (
        [units.model_axis_title(features[index]) for index in voice_map.pair] if voice_map.pair else axes
    )
    return Clouds(
        np.concatenate(list(shown.values())),
        classes,
        names,
        colours,
        across,
        up,
        ellipses,
        trimmed=_TRIMMED * (6 if len(shown) > CROWD else 1),
        standing_out=standing_out,
    )


class ClassMap(CloudMap):
    def __init__(self) -> None:
        super().__init__("Map of the voices")
        self.mean: Floats | None = None
        self.frames = 0
        self.pointed_out: Ellipse | None = None
        self._boxes: list[tuple[int, Floats, Floats]] = []
        """For each speaker: the edges of two features' bins, and HNB's probability of each pair of bins."""
        self._recent: Floats = np.zeros((0, 2))
        self._path: Floats = np.zeros((0, 2))

    def show_class(
        self, voice_map: VoiceMap, models: Models, choices: MapChoices, names: list[str], colours: list[int]
    ) -> None:
        speakers = range(len(names)) if choices.only is None else [choices.only]
        ellipses: list[Ellipse] | None = None
        self._boxes = []
        bank = next((model for model in models.trained.values() if isinstance(model, MixtureBank)), None)
        if choices.overlay == "mixture" and bank:
            ellipses = [
                Ellipse(
                    speaker,
                    mean,
                    covariance,
                    1.3,
                    float(np.clip(weight * 14, 0.15, 1)) ** (1 + len(speakers) / 6),
                )
                for speaker in speakers
                for mixture in [bank.mixtures[speaker]]
                for weight, mean, covariance in zip(
                    mixture.weights, *voice_map.components(mixture), strict=True
                )
            ]
        elif choices.overlay == "bins" and voice_map.pair:
            across, up = (models.naive.bin_probabilities(feature) for feature in voice_map.pair)
            edges = bin_edges(models)[list(voice_map.pair)]
            ellipses, self._boxes = (
                [],
                [(colours[each], edges, np.outer(across[:, each], up[:, each])) for each in speakers],
            )
        self.show_clouds(
            clouds_of(voice_map, models.preset.features.names, names, colours, ellipses, choices.only)
        )

    def show_frames(self, landed: Floats) -> None:
        """``landed`` is ``[frame, 2]``, the latest last."""
        steps = np.r_[_PATH_STEPS[len(landed) > _PATH_STEPS], len(landed)][: len(landed)]
        self._recent, self._path = (
            landed[-_RECENT_FRAMES:],
            np.cumsum(landed, axis=0)[steps - 1] / steps[:, None],
        )
        self.mean, self.frames = self._path[-1] if len(landed) else None, len(landed)
        self.update()

    def key(self) -> list[KeyEntry]:
        if self.mean is None:
            return super().key()
        return [
            *super().key(),
            KeyEntry("The latest frames", TEXT, "circle"),
            KeyEntry("The mean of the frames so far, and its path", TEXT, "ring"),
        ]

    def draw_under_points(self, painter: QPainter, area: PlotArea) -> None:
        for colour, (across, up), shares in self._boxes:
            depths = np.sqrt(shares / shares.max()) * 0.6 / np.sqrt(len(self._boxes))
            for (column, line), depth in np.ndenumerate(depths):
                box = QRectF(
                    area.point(across[column], up[line + 1]), area.point(across[column + 1], up[line])
                )
                painter.fillRect(box.adjusted(1, 1, -1, -1), faint(theme.colour(colour), float(depth)))

    def paint_live(self, painter: QPainter) -> None:
        if self.mean is None:
            return
        area, colours = self.area, theme.current()
        painter.setClipRect(area.box)
        if self.pointed_out:
            self.point_out(painter, self.pointed_out)
        for older, opacity in zip(
            np.array_split(self._recent[::-1], [10, 30]), (0.9, 0.55, 0.25), strict=True
        ):
            area.draw_dots(painter, older, faint(colours.text, opacity), 5.5)
        area.draw_dots(painter, self._recent[-1:], faint(colours.text, 1), 11)
        area.draw_line(painter, self._path[:, 0], self._path[:, 1], pen(colours.text, 1.5))
        self.draw_cross_hairs(
            painter, area.point(*np.clip(self.mean, *np.sort(self.clouds.ranges, axis=1).T))
        )
