"""Under the live views: the sound, and the controls that move through it."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QMenu

from hnbapp.plurals import counted
from hnbapp.ui import theme
from hnbapp.ui.actions import Actions
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.speakers.views.live import LiveView
from hnbapp.ui.speakers.views.spectrogram import Spectrogram
from hnbapp.ui.widgets.basics import column, menu_button, panel, row, slider

_STRIP_HEIGHT = 58


class Transport(LiveView):
    def __init__(self, state: SpeakersState, commands: Actions, names: QMenu) -> None:
        super().__init__(state)
        self.play, self.catch_up = commands.button("pause"), commands.button("catch_up", "primary")
        steps = commands.button("back", text="‹"), commands.button("forward", text="›")
        for each, name in zip(steps, ("Previous frame", "Next frame"), strict=True):
            each.setAccessibleName(name)
            each.setAutoRepeat(True)
        self.scrubber = slider("Frame", 0, 0, state.cursor.go_to)
        self.name = menu_button("That was…", names)
        self.release, self.again = (
            commands.button("release", "primary"),
            commands.button("mystery", "primary", text="Next round"),
        )
        self.reveal = commands.button("reveal", text="Reveal")
        self._of_run = panel(row(commands.button("reset")))
        self._of_round = panel(
            row(self.release, self.reveal, self.again, commands.button("end_round"), gap=6)
        )
        controls = row(
            self.play,
            *steps,
            (self.scrubber, 1),
            self.catch_up,
            self.name,
            self._of_run,
            self._of_round,
            gap=6,
        )
        self.spectrogram = Spectrogram()
        self.spectrogram.frame_picked.connect(state.cursor.go_to)
        self.setLayout(column(self.spectrogram, controls, gap=2))

    def place(self) -> object:
        run = self.state.session.run
        return self.state.cursor.frame, run and run.spectrogram.end

    def refresh(self) -> None:
        state, session, cursor, mystery = (
            self.state,
            self.state.session,
            self.state.cursor,
            self.state.mystery,
        )
        is_hidden = session.round is not None and not session.round.revealed
        finished = cursor.frame == cursor.end and not session.paused and not session.feed.source
        self.play.setText("Pause" if cursor.moving else "Replay" if finished else "Go on")
        self.play.setMinimumWidth(theme.pixels(72))
        self.spectrogram.setVisible(not state.shown.covered)
        self.spectrogram.setFixedHeight(theme.pixels(_STRIP_HEIGHT))
        self.catch_up.setVisible(cursor.slowed and not session.round)
        self.name.setVisible(state.shown.covered or not session.round)
        self.name.setEnabled(state.can_name_speaker)
        self.name.setText("The room guesses…" if session.round else "That was…")
        self._of_run.setVisible(state.is_live)
        self._of_round.setVisible(session.round is not None)
        self.again.setVisible(not is_hidden)
        for each in (self.release, self.reveal):
            each.setVisible(is_hidden)
        batch = mystery.next_batch
        self.release.setText(
            f"Hear {counted(batch - cursor.end, 'frame')}" if batch else "All frames are out"
        )
        super().refresh()

    def draw(self) -> None:
        cursor, run = self.state.cursor, self.state.session.run
        if run is None:
            return
        with QSignalBlocker(self.scrubber):
            self.scrubber.setRange(min(run.first, cursor.end), cursor.end)
            self.scrubber.setValue(cursor.frame)
        end = run.position(cursor.end) + bool(cursor.end) if self.state.session.round else run.spectrogram.end
        is_live = cursor.at_the_front or (cursor.moving and not cursor.end)
        self.spectrogram.show_run(run, None if is_live else run.position(cursor.frame), end)
