"""Garbage collection that suits Qt and live sound."""

import gc

from pyqtgraph.util.garbage_collector import GarbageCollector

from hnbapp.audio import portaudio


class Collector(GarbageCollector):
    """Collects on the GUI thread, where Python would destroy Qt's objects on any thread that it was in.

    A full collection stops every thread, the audio callback too, for long enough that Windows may drop
    sound. So while sound runs, the objects from before it are frozen: collections pass them over.
    """

    def __init__(self) -> None:
        super().__init__(interval=1.0)
        self._is_frozen = False

    def check(self) -> None:
        is_streaming = portaudio.is_streaming()
        if is_streaming and not self._is_frozen:
            gc.freeze()
        elif self._is_frozen and not is_streaming:
            gc.unfreeze()
        self._is_frozen = is_streaming
        super().check()
