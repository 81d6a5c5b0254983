"""Enrolling at the microphone: a name, a passage to read, and progress in seconds of speech."""

from PySide6.QtWidgets import QLineEdit, QProgressBar, QWidget

from hnbapp import limits
from hnbapp.speech.classes.enrolment import ADVISED_SECONDS
from hnbapp.speech.classes.roster import clean_name, named
from hnbapp.ui import theme
from hnbapp.ui.speakers.level_meter import LevelMeter
from hnbapp.ui.speakers.state import SpeakersState
from hnbapp.ui.speakers.toolbar import AUDIO_FILTER
from hnbapp.ui.widgets.basics import button, column, label, panel, row, scrolled
from hnbapp.ui.widgets.files import ask_open_many
from hnbapp.ui.widgets.notice import Notice

PASSAGE = (
    "On Thursday morning a young zoologist cycled along the river, with a box of fresh peaches and a very "
    "old map. She was looking for a shy blue heron that nobody had photographed. The path grew narrow, the "
    "wind rose, and five noisy geese blocked the bridge. Should she turn back, or join them? She measured "
    "her chances, offered each goose a crumb, and walked on. Just beyond the mill, among the yellow rushes, "
    "something tall and grey stood perfectly still. It was only a fence post; but the heron, she noticed "
    "with pleasure, was sitting on top of it."
)
_STEPS_PER_SECOND = 10


class EnrolView(QWidget):
    def __init__(self, state: SpeakersState, notice: Notice) -> None:
        super().__init__()
        self._state, self._notice, take = state, notice, state.take
        self.name = QLineEdit(placeholderText="The speaker's name", maxLength=limits.MAX_NAME_LENGTH)
        self.name.setAccessibleName("Name")
        self.name.setFont(theme.font(1.25))
        self.name.returnPressed.connect(self.toggle_recording)
        self.name.textChanged.connect(self._refresh)
        self.files = button("Use audio files…", self._import)
        passage = label(PASSAGE, wrap=True)
        passage.setFont(theme.font(1.6))
        self.record = button("Record", self.toggle_recording, "primary")
        self.record.setMinimumWidth(120)
        self.listen_back = button("Listen back", take.toggle_listening_back)
        self.redo = button("Redo", take.redo, tip="Drop this recording and record again")
        self.next = button("Next speaker", lambda: self.begin(""))
        self.done = button("Done", lambda: state.show("evidence"))
        self.progress = QProgressBar(maximum=ADVISED_SECONDS * _STEPS_PER_SECOND, textVisible=False)
        self.progress.setAccessibleName("Speech recorded")
        self.amount, self.status = label(), label(role="heading", wrap=True)
        self.amount.setMinimumWidth(self.fontMetrics().horizontalAdvance("00.0 s of speech; 20 s advised "))
        privacy = label(
            "Each recording is saved as it ends, and never leaves this computer.", "muted", wrap=True
        )
        self.setLayout(
            column(
                label("Enrol a speaker", "title"),
                row((self.name, 1), self.files),
                label("Read this aloud in your usual voice, or just talk, in any language:", "muted"),
                (scrolled(panel(column(passage, None))), 1),
                self.status,
                row(label("Level"), (LevelMeter(take.feed, take.player), 1), self.amount, (self.progress, 2)),
                row(self.record, self.listen_back, self.redo, None, self.next, self.done),
                privacy,
                gap=theme.MARGIN,
            )
        )
        take.changed.connect(self._refresh)
        state.editor.changed.connect(self._refresh)
        self._refresh()

    def begin(self, name: str) -> None:
        self._state.begin_enrolment()
        self.name.setText(name)
        (self.record if name else self.name).setFocus()

    def toggle_recording(self) -> None:
        if self._state.take.recording:
            self._state.take.stop()
            return
        self._notice.clear()
        with self._notice.catching():
            self._state.take.record(self.name.text())
            self.record.setFocus()

    def _import(self) -> None:
        with self._notice.catching():
            name = clean_name(self.name.text())
            if paths := ask_open_many(self, f"Recordings of {name}", AUDIO_FILTER):
                self._state.import_files(name, paths)

    def _refresh(self) -> None:
        take = self._state.take
        known = named(self._state.editor.speakers, self.name.text()) is not None
        self.record.setText("Stop" if take.recording else "Record more" if known else "Record")
        self.listen_back.setText("Stop playing" if take.player.source else "Listen back")
        self.name.setReadOnly(take.recording)
        for each in (self.listen_back, self.redo):
            each.setEnabled(take.has_sound and not take.saving)
        for each in (self.files, self.next):
            each.setEnabled(not take.recording)
        self.progress.setValue(min(self.progress.maximum(), round(take.seconds * _STEPS_PER_SECOND)))
        self.amount.setText(f"{take.seconds:.1f} s of speech; {ADVISED_SECONDS} s advised")
        if take.recording:
            enough = take.seconds >= ADVISED_SECONDS
            status = take.feed.level_warning or ("That is enough. Press Stop." if enough else "Recording…")
        elif take.saved:
            status = f"Saved {take.seconds:.0f} s of speech for {take.name}."
        else:
            status = "Saving…" if take.saving else "Type a name, then press Record."
        self.status.setText(status)
