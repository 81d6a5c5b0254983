"""The Voices view: what the models know, and where the frames just heard fall in it."""

from dataclasses import replace

from PySide6.QtGui import QResizeEvent

from hnbapp.bayes.mixture import MixtureBank
from hnbapp.report.content import LineChart
from hnbapp.report.speakers.clouds import Clouds
from hnbapp.report.speakers.histograms import HistogramChart
from hnbapp.report.speakers.voices import (
    average_spectra,
    bin_boxes,
    clouds_of,
    mixture_rings,
    ring,
    spectra_plot,
)
from hnbapp.speech.features import units
from hnbapp.speech.models.trained import Models
from hnbapp.speech.models.voice_map import VoiceMap, bin_edges
from hnbapp.ui import theme
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.speakers.state.verdict_text import VerdictText
from hnbapp.ui.speakers.views.class_map import ClassMap
from hnbapp.ui.speakers.views.headline import VerdictBanner
from hnbapp.ui.speakers.views.histogram_view import HistogramView
from hnbapp.ui.speakers.views.live import LiveView
from hnbapp.ui.widgets.basics import Choice, column, label, panel, row
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.plot_view import PlotView

_OVERLAYS = {"": "No model drawn", "mixture": "GMM's components", "bins": "HNB's bins"}
_RANKS = ("best", "second best", "third best")
_LEAST_PLOT_HEIGHT = 112


class VoicesView(LiveView):
    def __init__(self, state: SpeakersState) -> None:
        super().__init__(state)
        voices = state.voices
        self.headline = VerdictBanner(1.9, 2)
        self.map = ClassMap()
        self.spectra = PlotView("Average spectrum of each speaker")
        self._spectra_chart = LineChart("", "", "", [])
        Exporter(self.spectra, lambda: self._spectra_chart.sheet(), key=lambda: self.spectra.plot.key)
        self.histograms = [HistogramView(f"Histograms of the {rank} feature") for rank in _RANKS]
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
        frame = state.cursor.frame
        landed = state.voices.landed()
        verdict = run.verdict(frame) if self.map.clouds.is_crowd else None
        self.map.show_frames(landed, ring(voice_map, verdict.leader) if verdict else None)
        said = state.verdict_text if frame or state.session.round else VerdictText("What the models know", "")
        caption = state.voices.caption(landed.mean(axis=0) if len(landed) else None)
        self.headline.show_text(
            VerdictText(said.headline, caption, said.colour, said.figure), state.shown.aside
        )
        for plot, feature in zip(self.histograms, voice_map.ranked_features, strict=False):
            name = run.models.preset.features.names[feature]
            plot.mark(float(units.in_units(name, run.features.at(frame - 1)[feature])) if frame else None)

    def _show_class(self, voice_map: VoiceMap, models: Models) -> None:
        names = self.state.session.names
        colours = self.state.session.colours
        only = self.state.voices.choices.only
        features = models.preset.features.names
        clouds = clouds_of(voice_map, features, names, colours, only=only)
        self.map.show_clouds(self._with_overlay(clouds, voice_map, models))
        self._spectra_chart = average_spectra(models, names, colours)
        self.spectra.show_plot(spectra_plot(self._spectra_chart, only))
        for plot, feature, rank in zip(self.histograms, voice_map.ranked_features, _RANKS, strict=False):
            title = units.axis_title(features[feature])
            if len(names) > 1:
                title += f": separates {rank}"
            edges = units.in_units(features[feature], bin_edges(models)[feature])
            shares = 100 * models.naive.bin_probabilities(feature)
            plot.show_histograms(HistogramChart(title, "Frames (%)", edges, shares, names, colours, only))
        self._show_choices(voice_map, features)

    def _with_overlay(self, clouds: Clouds, voice_map: VoiceMap, models: Models) -> Clouds:
        overlay = self.state.voices.choices.overlay
        speakers = list(clouds.points)
        bank = next((model for model in models.trained.values() if isinstance(model, MixtureBank)), None)
        if overlay == "mixture" and bank:
            note = "Each ring is a component of a speaker's GMM. The fainter it is, the less it weighs."
            return replace(clouds, ellipses=mixture_rings(voice_map, bank, speakers), note=note)
        if overlay == "bins" and voice_map.pair:
            note = "Each box is a pair of HNB's bins. The stronger its colour, the likelier it is."
            boxes = bin_boxes(models, voice_map.pair, speakers, clouds.colours)
            return replace(clouds, ellipses=(), under=boxes, note=note)
        return clouds

    def _show_choices(self, voice_map: VoiceMap, features: tuple[str, ...]) -> None:
        names = self.state.session.names
        choices = self.state.voices.choices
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
