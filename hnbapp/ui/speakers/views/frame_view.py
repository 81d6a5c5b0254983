"""The One frame view: one row from 30 ms of sound to a step in the log-odds."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QStackedWidget

from hnbapp.speech.evidence.explain import FrameStep, explain_step
from hnbapp.speech.evidence.run import Run
from hnbapp.ui import theme
from hnbapp.ui.actions import Actions
from hnbapp.ui.speakers.state.display import MOST_ORDER
from hnbapp.ui.speakers.state.frame_text import step_text
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.speakers.views.feature_grid import FeatureGrid
from hnbapp.ui.speakers.views.feature_steps import FeatureSteps
from hnbapp.ui.speakers.views.frame_stages import SpectrumStage, WaveformStage
from hnbapp.ui.speakers.views.headline import VerdictBanner
from hnbapp.ui.speakers.views.leading_pair import LeadingPair
from hnbapp.ui.speakers.views.live import LiveView
from hnbapp.ui.widgets.basics import ElidedLabel, EmptyState, column, label, panel, row, slider
from hnbapp.ui.wording import tooltip

# At full speed the frames would be a blur, so only some of them are drawn.
_FAST_STRIDE = 25


class FrameView(LiveView):
    def __init__(self, state: SpeakersState, commands: Actions) -> None:
        super().__init__(state)
        self.step: FrameStep | None = None
        self.headline = VerdictBanner(1.5)
        self.waveform = WaveformStage()
        self.spectrum = SpectrumStage()
        self.steps = FeatureSteps()
        self.grid = FeatureGrid()
        self.order = slider("Order of the envelope", 1, MOST_ORDER, state.set_order)
        self.order.setToolTip(tooltip("Changes the envelope that is drawn. The models keep their own order."))
        self.meaning = ElidedLabel(role="muted")
        alone = EmptyState(
            "Log-odds compare two speakers", "Enrol a second speaker to see what this frame adds."
        )
        self._right, self._stack = QStackedWidget(), QStackedWidget()
        for widget in (self.steps, self.grid, alone):
            self._right.addWidget(widget)
        buttons = commands.button("hear_frame"), commands.button("all_features")
        self._controls = panel(
            column(self.meaning, row(buttons[0], label("Order"), (self.order, 1), None, buttons[1]), gap=4)
        )
        self._stages = row((self.waveform, 5), (self.spectrum, 7), (self._right, 13), gap=theme.MARGIN)
        self._stack.addWidget(
            EmptyState(
                "No frame to look at yet",
                "Play a sample or listen. Then step through the frames with the arrow keys.",
                commands.button("sample", "primary"),
            )
        )
        self._stack.addWidget(panel(column(self.headline, (self._stages, 1), self._controls)))
        self.setLayout(column(self._stack))

    def resizeEvent(self, event: object) -> None:
        self.refresh()

    def place(self) -> object:
        cursor = self.state.cursor
        is_fast = cursor.moving and cursor.glide == 1 and cursor.frame > _FAST_STRIDE and cursor.speed == 1
        return cursor.frame // _FAST_STRIDE * _FAST_STRIDE if is_fast else cursor.frame

    def draw(self) -> None:
        state, run, frame = self.state, self.state.session.run, self.state.cursor.frame
        self._stack.setCurrentIndex(bool(frame))
        if run is None or not frame:
            return
        features, display = run.models.preset.features, state.display
        window, order = run.window(run.position(frame)), display.order or features.order
        self.waveform.show_window(window)
        self.spectrum.show_spectrum(
            features.spectrum(window, order), f"{features.envelope_title}, order {order}" if order else ""
        )
        with QSignalBlocker(self.order):
            self.order.setValue(order)
        self._controls.setVisible(not state.presenting)
        self.step = step = explain_step(run, frame)
        self.headline.show_text(
            step_text(state.session, None if display.only_sound else step, frame),
            state.shown.aside if state.cursor.slowed else "",
        )
        self._right.setCurrentIndex(2 if step is None else display.all_features)
        for plot, least_width in ((self.waveform, 780), (self.spectrum, 620)):
            has_room = self.width() >= theme.pixels(least_width) and not display.all_features
            plot.setVisible(step is None or display.only_sound or has_room)
        self._right.setVisible(not display.only_sound)
        if step:
            self._show_step(run, step, frame)

    def _show_step(self, run: Run, step: FrameStep, frame: int) -> None:
        session = self.state.session
        features = run.models.preset.features
        leaders = [step.leader, step.runner_up]
        pair = LeadingPair(
            [session.names[each] for each in leaders],
            [session.colours[each] for each in leaders],
            features.names,
            [run.models.naive.bin_probabilities(each)[:, leaders] for each in range(len(features.names))],
        )
        self.steps.show_step(step, pair, run.features.at(frame - 1))
        self.grid.show_step(step, pair)
        meanings = [
            f"{features.names[each]}: {features.describe(features.names[each])}" for each in self.steps.shown
        ]
        self.meaning.setText("" if self.state.display.only_sound else meanings[0])
        self.meaning.setToolTip(tooltip("\n".join(meanings)))
