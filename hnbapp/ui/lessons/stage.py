"""A lesson's handle on the real tabs."""

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QObject

from hnbapp.speech.classes.sample_class import CLIPS, clip_path
from hnbapp.speech.evidence.tally import EvidenceOptions
from hnbapp.speech.models.presets import Preset
from hnbapp.speech.study.lesson_figures import Record, measure_samples
from hnbapp.ui.page import Page
from hnbapp.ui.speakers.page import SpeakersPage
from hnbapp.ui.speakers.state import View
from hnbapp.ui.tasks import Worker

if TYPE_CHECKING:
    from hnbapp.ui.datasets.page import DatasetsPage
    from hnbapp.ui.pairwise.page import PairwisePage

_SIZES = (1, 20, 100)


class Stage(QObject):
    def __init__(self, speakers: SpeakersPage, show_page: Callable[[str], Page], parent: QObject) -> None:
        """``show_page`` brings the tab of that title to the front."""
        super().__init__(parent)
        self.state, self.worker = speakers.state, Worker(self)
        self._speakers, self._show_page = speakers, show_page
        self._page: Page = speakers
        self._records: dict[tuple[str, bool], dict[tuple[str, int], Record]] = {}
        self._when_settled: Callable[[], object] | None = None
        self._give_back: Callable[[], None] | None = None

    def settled(self) -> bool:
        """Whether the tab has done all that the step asked of it."""
        if self.worker.busy or self.state.busy or self._page.context.loop.busy:
            return False
        if any(w.busy for w in self._page.findChildren(Worker)):
            return False
        last, self._when_settled = self._when_settled, None
        if last:
            last()
        return True

    def when_settled(self, last_touch: Callable[[], object]) -> None:
        self._when_settled = last_touch

    def hear(
        self, key: str, preset: Preset, frames: int, *, raw: bool = False, view: View = "evidence"
    ) -> None:
        """Weigh a sample clip against the sample class, and hold the views after so many frames."""
        state = self.state
        self._page = self._show_page("Speakers")
        self._borrow()
        if state.editor.path:
            state.editor.open_sample()
        state.set_preset(preset)
        state.session.restore_assumptions()
        state.session.set_options(**vars(EvidenceOptions()))
        state.session.set_raw(raw)
        state.set_display(log_odds=False, plus_shown=True)
        state.show(view)
        state.session.play(clip_path(key), CLIPS[key], aloud=False)
        self.when_settled(lambda: state.replay.go_to(frames))
        if (wanted := (preset.key, raw)) not in self._records:
            self.worker.start(
                "Measuring",
                lambda progress: measure_samples(preset, _SIZES, progress, raw=raw),
                lambda records: self._records.update({wanted: records}),
            )

    def record(self, preset: Preset, method: str, frames: int, *, raw: bool = False) -> Record:
        """How a method does on all the sample clips. ``hear`` has measured it."""
        return self._records[preset.key, raw][method, frames]

    def datasets(self) -> "DatasetsPage":
        self._page = self._show_page("Datasets")
        return cast("DatasetsPage", self._page)

    def pairwise(self) -> "PairwisePage":
        self._page = self._show_page("Pairwise")
        return cast("PairwisePage", self._page)

    def leave(self) -> None:
        """Return the Speakers tab to the user's class and settings."""
        self.worker.drop()
        self._when_settled = None
        if self._give_back:
            self._give_back()
            self._give_back = None

    def _borrow(self) -> None:
        state = self.state
        if self._give_back:
            return
        path, preset, options = state.editor.path, state.trainer.preset, state.session.options
        raw = state.session.raw

        def give_back() -> None:
            state.borrowed = False
            state.set_preset(preset)
            state.session.set_options(**vars(options))
            state.session.set_raw(raw)
            if path and not state.editor.path:
                state.session.discard()
                state.editor.open(path)

        self._give_back, state.borrowed = give_back, True
        self._speakers.notice.clear()
