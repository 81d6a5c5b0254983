"""The replay controls over the plots of the sound."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QWidget

from hnbapp.ui.speakers.sound_plots import Spectrogram, SpectrumPlot, WaveformPlot
from hnbapp.ui.speakers.state import SpeakersState
from hnbapp.ui.widgets.basics import Choice, button, column, label, row, slider

_SPEEDS = {"1": "1×", "0.25": "¼×", "0.05": "1/20×"}


class SoundCard(QWidget):
    def __init__(self, state: SpeakersState) -> None:
        super().__init__()
        self._state, replay = state, state.replay
        self.play = button("Replay", replay.toggle, tip="Pause, go on, or replay from the start (K)")
        self.play.setMinimumWidth(76)
        self.back = button("‹", lambda: replay.step(-1), tip="One frame back (Left)")
        self.forward = button("›", lambda: replay.step(1), tip="One frame on (Right)")
        for each in (self.back, self.forward):
            each.setAccessibleName("Previous frame" if each is self.back else "Next frame")
            each.setAutoRepeat(True)
        self.scrubber = slider("Frame", 0, 0, replay.go_to)
        self.counter = label(role="muted")
        self.counter.setFixedWidth(self.fontMetrics().horizontalAdvance("Frame 000000 of 000000"))
        self.counter.setAlignment(Qt.AlignmentFlag.AlignCenter)
        speed = Choice("Replay speed", _SPEEDS, lambda key: replay.set_speed(float(key)))
        self.why = button("Why?", self._toggle_why, tip="See what this one frame added (W)")
        self.why.setCheckable(True)
        self.spectrogram, self.waveform, self.spectrum = Spectrogram(), WaveformPlot(), SpectrumPlot()
        controls = row(
            self.play, self.back, self.forward, (self.scrubber, 1), self.counter, speed, self.why, gap=6
        )
        plots = row((self.spectrogram, 2), (self.waveform, 1), (self.spectrum, 1))
        self.setLayout(column(controls, (plots, 1), gap=0))

    def draw(self) -> None:
        session, replay = self._state.session, self._state.replay
        run, cursor = session.run, replay.cursor
        self.why.setChecked(self._state.view == "why")
        self.waveform.setVisible(self._state.view == "why")
        if run is None:
            return
        finished = cursor == run.count and not session.paused and not session.feed.source
        self.play.setText("Pause" if replay.moving else "Replay" if finished else "Go on")
        for control in (self.play, self.back, self.forward, self.scrubber):
            control.setEnabled(run.count > 0 or session.paused)
        with QSignalBlocker(self.scrubber):
            self.scrubber.setRange(run.first, run.count)
            self.scrubber.setValue(cursor)
        self.counter.setText(f"Frame {cursor} of {run.count}")
        self.spectrogram.show_run(run, None if replay.at_the_front else run.position(cursor))
        window = run.window(run.position(cursor)) if cursor else None
        self.spectrum.show_spectrum(None if window is None else run.models.preset.features.spectrum(window))
        if self.waveform.isVisibleTo(self):
            self.waveform.show_window(window)

    def _toggle_why(self) -> None:
        self._state.show("evidence" if self._state.view == "why" else "why")
