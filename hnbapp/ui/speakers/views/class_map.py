"""Shows the map of the voices, with the live frames landing on it."""

from dataclasses import replace

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.report.marks import KeyEntry, Mark
from hnbapp.report.speakers.clouds import Clouds, Ellipse, cloud_plot, pointed_out
from hnbapp.report.speakers.voices import LANDING_KEY, landing_marks
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.plot_view import PlotView

_TITLE = "Map of the voices"


class ClassMap(PlotView):
    def __init__(self) -> None:
        self.clouds = Clouds({}, [], [], "", "")
        self.landed: Floats = np.zeros((0, 2))
        super().__init__(_TITLE)
        self.exporter = Exporter(
            self, lambda: self.clouds.sheet(_TITLE), key=self._key, note=lambda: self.clouds.note
        )

    def show_clouds(self, clouds: Clouds) -> None:
        self.clouds = clouds
        self.refresh()

    def refresh(self) -> None:
        self.show_plot(replace(cloud_plot(_TITLE, self.clouds, self.room), moving=self.plot.moving))

    def show_frames(self, landed: Floats, leader: Ellipse | None) -> None:
        """``landed`` is ``[frame, 2]``, the latest last. A crowd has no rings, but for its ``leader``."""
        self.landed = landed
        moving: list[Mark] = []
        if leader:
            moving += pointed_out(self.clouds, leader)
        if len(landed):
            moving += landing_marks(landed, *self.clouds.axes)
        self.show_plot(replace(self.plot, moving=moving))

    def _key(self) -> list[KeyEntry]:
        return [*self.plot.key, *LANDING_KEY] if len(self.landed) else list(self.plot.key)
