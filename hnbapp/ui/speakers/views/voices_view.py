"""The Voices view: what the models know, and where the frames just heard fall in it."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QResizeEvent

from hnbapp.arrays import Floats
from hnbapp.report.content import LineChart, Series
from hnbapp.speech.features import units
from hnbapp.speech.models.trained import Models
from hnbapp.speech.models.voice_map import VoiceMap, bin_edges
from hnbapp.ui import theme
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.speakers.state.verdict_text import VerdictText
from hnbapp.ui.speakers.views.class_map import ClassMap, ring
from hnbapp.ui.speakers.views.headline import VerdictBanner
from hnbapp.ui.speakers.views.live import LiveView
from hnbapp.ui.state.histograms import HistogramChart
from hnbapp.ui.widgets.basics import Choice, column, label, panel, row
from hnbapp.ui.widgets.cloud_map import CROWD
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.histograms import HistogramPlot
from hnbapp.ui.widgets.painted import Painted, PlotArea, faint, pen

_OVERLAYS = {"": "No model drawn", "mixture": "GMM's components", "bins": "HNB's bins"}
_TELLING_FEATURES = 3
_LEAST_PLOT_HEIGHT = 112
_SMOOTHING = np.hanning(9) / np.hanning(9).sum()


class SpectraPlot(Painted):
    def __init__(self) -> None:
        super().__init__("Average spectrum of each speaker")
        self.chart = LineChart(self.accessibleName(), "Average spectrum: frequency (kHz)", "Level (dB)", [])
        self._only: int | None = None
        self._showings = 0
        self.exporter = Exporter(self, lambda: self.chart.sheet(), key=lambda: self.chart.key())

    def show_class(self, models: Models, names: list[str], colours: list[int], only: int | None) -> None:
        lines = []
        for voice, name, colour in zip(models.voices, names, colours, strict=True):
            hertz, level = voice.average_spectrum()
            smooth: Floats = np.convolve(np.pad(level, 4, "edge"), _SMOOTHING, "valid")
            lines.append(Series(name, hertz[::2] / 1000, smooth[::2], colour))
        self.chart, self._only = (
            LineChart(self.chart.title, self.chart.x_label, self.chart.y_label, lines),
            only,
        )
        self._showings += 1
        self.update()

    @property
    def _area(self) -> PlotArea:
        return PlotArea.inside(QRectF(self.rect()), (0, 7), (-60, 0))

    def value_at(self, point: QPointF) -> str:
        return self._area.reading(point, self.chart.x_label, self.chart.y_label)

    def backdrop_inputs(self) -> Iterable[object]:
        return (self._showings,)

    def paint_backdrop(self, painter: QPainter) -> None:
        area = self._area
        area.draw_axes(painter, self.chart.x_label, self.chart.y_label)
        painter.setClipRect(area.box)
        for index, line in enumerate(self.chart.series):
            stands_back = self._only != index and (self._only is not None or len(self.chart.series) > 8)
            ink = theme.colour(line.colour)
            area.draw_line(painter, line.x, line.y, pen(faint(ink, 0.5), 1) if stands_back else pen(ink, 1.7))


class VoicesView(LiveView):
    def __init__(self, state: SpeakersState) -> None:
        super().__init__(state)
        voices = state.voices
        self.headline, self.map, self.spectra = VerdictBanner(1.9, 2), ClassMap(), SpectraPlot()
        self.histograms = [HistogramPlot(f"Histograms of feature {n + 1}") for n in range(_TELLING_FEATURES)]
        self.across = Choice("The map's horizontal axis", {}, lambda _: self._choose_axes())
        self.up = Choice("The map's vertical axis", {}, lambda _: self._choose_axes())
        self.overlay = Choice("The model drawn on the map", _OVERLAYS, lambda key: voices.choose(overlay=key))
        self.only = Choice(
            "Whose voice is drawn", {}, lambda key: voices.choose(only=int(key) if key else None)
        )
        for choice in (self.across, self.up, self.only):
            choice.limit_width(9)
        self._against = label("against")
        self._controls = panel(row(self.across, self._against, self.up, self.overlay, self.only, None, gap=6))
        self._side = panel(column(self.spectra, *self.histograms, gap=2))
        left = column((self.map, 1), self._controls, gap=2)
        self.setLayout(column(self.headline, (row((left, 13), (self._side, 7), gap=theme.MARGIN), 1), gap=0))
        self._shown: tuple[object, ...] = ()

    def refresh(self) -> None:
        state, session, choices = self.state, self.state.session, self.state.voices.choices
        self._controls.setVisible(not state.presenting)
        run, voice_map = session.run, state.voices.map
        if run and voice_map:
            shown = voice_map, tuple(run.models.trained), choices, session.names, session.colours
            if shown != self._shown:
                self._shown = shown
                self._show_class(voice_map, run.models)
            self.draw()

    def hideEvent(self, event: object) -> None:
        self._shown = ()

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = (self.height() - self.headline.height()) // theme.pixels(_LEAST_PLOT_HEIGHT) - 1
        for place, plot in enumerate(self.histograms):
            plot.setVisible(place < max(1, room))

    def draw(self) -> None:
        state, run, voice_map = self.state, self.state.session.run, self.state.voices.map
        if run is None or voice_map is None:
            return
        self.map.show_frames(state.voices.landed())
        frame, said = state.cursor.frame, state.verdict_text
        verdict = (
            run.verdict(frame)
            if len(voice_map.clouds) > CROWD and state.voices.choices.only is None
            else None
        )
        self.map.pointed_out = ring(voice_map, verdict.leader) if verdict else None
        title = said if frame or state.session.round else VerdictText("What the models know", "")
        self.headline.show_text(
            VerdictText(title.headline, state.voices.caption(self.map.mean), title.colour, title.figure),
            state.shown.aside,
        )
        for plot, feature in zip(self.histograms, voice_map.ranked_features, strict=False):
            name = run.models.preset.features.names[feature]
            plot.mark(float(units.in_units(name, run.features.at(frame - 1)[feature])) if frame else None)

    def _show_class(self, voice_map: VoiceMap, models: Models) -> None:
        names, colours, choices = (
            self.state.session.names,
            self.state.session.colours,
            self.state.voices.choices,
        )
        features = models.preset.features.names
        self.map.show_class(voice_map, models, choices, names, colours)
        self.spectra.show_class(models, names, colours, choices.only)
        filled = [] if choices.only is None else [choices.only]
        for rank, (plot, feature) in enumerate(
            zip(self.histograms, voice_map.ranked_features, strict=False), 1
        ):
            name = features[feature]
            title = f"{units.axis_title(name)}: separates {('best', 'second best', 'third best')[rank - 1]}"
            shares = 100 * models.naive.bin_probabilities(feature)
            x_label = title if len(names) > 1 else units.axis_title(name)
            plot.show_histograms(
                HistogramChart(
                    x_label,
                    "Frames (%)",
                    units.in_units(name, bin_edges(models)[feature]),
                    shares,
                    names,
                    colours,
                    filled,
                )
            )
        numbered = {str(index): name for index, name in enumerate(features)}
        self.across.set_options({"": "Best plane"} | numbered)
        self.up.set_options(numbered)
        across, up = voice_map.pair or ("", next(iter(voice_map.ranked_features)))
        self.across.select(str(across))
        self.up.select(str(up))
        for each in (self._against, self.up):
            each.setVisible(voice_map.pair is not None)
        self.overlay.select(choices.overlay)
        self.only.set_options({"": "Everyone"} | {str(index): name for index, name in enumerate(names)})
        self.only.select("" if choices.only is None else str(choices.only))

    def _choose_axes(self) -> None:
        self.state.voices.choose(pair=(int(self.across.key), int(self.up.key)) if self.across.key else None)
