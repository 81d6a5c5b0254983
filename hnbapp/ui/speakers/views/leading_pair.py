"""The two leading speakers' histograms, which both pictures of one frame's features draw."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF

from hnbapp.arrays import Floats


@dataclass(frozen=True)
class LeadingPair:
    names: Sequence[str] = ("", "")
    colours: Sequence[int] = (0, 0)
    features: Sequence[str] = ()
    histograms: Sequence[Floats] = ()
    """Each feature's shares of frames, as ``[bin, 2]``."""

    def bin_under(self, point: QPointF, boxes: Sequence[tuple[int, QRectF]]) -> str:
        """The speakers' shares of the bin at a point. ``boxes`` say where some of the features are drawn."""
        for feature, box in boxes:
            if box.contains(point):
                shares = self.histograms[feature]
                place = min(len(shares) - 1, int(len(shares) * (point.x() - box.left()) / box.width()))
                heights = [
                    f"{name}: {share:.3g}" for name, share in zip(self.names, shares[place], strict=True)
                ]
                return "\n".join([f"{self.features[feature]}, share of frames in bin {place + 1}", *heights])
        return ""
