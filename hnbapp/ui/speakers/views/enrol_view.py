"""Enrolling at the microphone: a name, a passage to read, and the voice taking shape as it is counted."""

from PySide6.QtWidgets import QLineEdit, QProgressBar, QStackedWidget

from hnbapp import limits
from hnbapp.report.speakers.histograms import HistogramChart
from hnbapp.report.speakers.voices import clouds_of
from hnbapp.speech.classes.enrolment import ADVISED_SECONDS
from hnbapp.speech.classes.roster import named
from hnbapp.ui import theme
from hnbapp.ui.actions import Actions
from hnbapp.ui.speakers.state.newcomer import ADVISED_FRAMES, enrolment_picture
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.speakers.views.class_map import ClassMap
from hnbapp.ui.speakers.views.histogram_view import HistogramView
from hnbapp.ui.speakers.views.level_meter import LevelMeter
from hnbapp.ui.widgets.basics import EmptyState, column, label, panel, row, scrolled
from hnbapp.ui.widgets.observer import Observer

PASSAGE = (
    "On Thursday morning a young zoologist cycled along the river, with a box of fresh peaches and a very "
    "old map. She was looking for a shy blue heron that nobody had photographed. The path grew narrow, the "
    "wind rose, and five noisy geese blocked the bridge. Should she turn back, or join them? She measured "
    "her chances, offered each goose a crumb, and walked on. Just beyond the mill, among the yellow rushes, "
    "something tall and grey stood perfectly still. It was only a fence post; but the heron, she noticed "
    "with pleasure, was sitting on top of it."
)
_FRAMES_A_PICTURE = 20
_SCALED = f"The other speakers' counts are scaled to {ADVISED_SECONDS} s of speech."


class EnrolView(Observer):
    def __init__(self, state: SpeakersState, commands: Actions) -> None:
        super().__init__(state.take.changed, state.changed)
        self._state, take = state, state.take
        self.name = QLineEdit(placeholderText="The speaker's name", maxLength=limits.MAX_NAME_LENGTH)
        self.name.setAccessibleName("Name")
        self.name.textChanged.connect(take.set_name)
        self.name.returnPressed.connect(lambda: commands.run("record"))
        self.record, self.listen_back = commands.button("record", "primary"), commands.button("listen_back")
        self._passage = label(PASSAGE, wrap=True)
        theme.set_font(self.name, 1.25)
        self.progress = QProgressBar(maximum=ADVISED_FRAMES, textVisible=False)
        self.progress.setAccessibleName("Speech recorded")
        self.amount, self.status = label(), label(role="heading", wrap=True)
        self.advice = label(role="caution", wrap=True)
        self.map = ClassMap()
        self.histograms = [HistogramView(f"Frames counted, feature {number}") for number in (1, 2)]
        for histogram in self.histograms:
            histogram.exporter.note = lambda: _SCALED
        self._picture = QStackedWidget()
        self._picture.addWidget(
            EmptyState("Training is counting", "As you speak, your frames appear here and fill their bins.")
        )
        scaled = label(_SCALED, "muted", wrap=True)
        self._picture.addWidget(panel(column((self.map, 3), (row(*self.histograms), 2), scaled, gap=2)))
        self._review = panel(row(self.listen_back, commands.button("record_again")))
        invitation = label(
            "Read this aloud, or just talk, in any language. Your voice never leaves this computer.",
            "muted",
            wrap=True,
        )
        reading = column(
            row((self.name, 1), commands.button("use_files")),
            invitation,
            (scrolled(panel(column(self._passage, None))), 1),
        )
        self.setLayout(
            column(
                (row((reading, 1), (self._picture, 1), gap=2 * theme.MARGIN), 1),
                self.status,
                self.advice,
                row(label("Level"), (LevelMeter(take.feed, take.player), 1), self.amount, (self.progress, 2)),
                row(
                    self.record, self._review, None, commands.button("next_speaker"), commands.button("done")
                ),
            )
        )
        self._drawn: tuple[object, ...] = ()
        self._phase: tuple[bool, ...] = ()
        take.began.connect(self._place_focus)

    def refresh(self) -> None:
        state, take = self._state, self._state.take
        if self.name.text() != take.name:
            self.name.setText(take.name)
        known = named(state.editor.speakers, take.name) is not None
        self.record.setText("Stop" if take.recording else "Record more" if known else "Record")
        self.record.setMinimumWidth(theme.pixels(110))
        self.listen_back.setText("Stop playing" if take.player.source else "Listen back")
        self.name.setReadOnly(take.recording)
        self._review.setVisible(take.has_sound)
        self.progress.setValue(min(ADVISED_FRAMES, take.frames))
        self.amount.setText(f"{int(take.seconds)} s of speech, of the {ADVISED_SECONDS} s advised")
        self.status.setText(take.status)
        self.advice.setText("\n".join(take.advice))
        self.advice.setVisible(bool(take.advice))
        if (phase := (take.recording, state.presenting)) != self._phase:
            self._phase = phase
            theme.set_font(self._passage, max(1.0, 1.4 / theme.text_scale()))
            if take.recording:
                self.setFocus()
        drawn = (
            take.frames // _FRAMES_A_PICTURE,
            take.recording,
            state.trainer.trained,
            state.session.anonymous,
        )
        if drawn != self._drawn:
            self._drawn = drawn
            self._draw()

    def hideEvent(self, event: object) -> None:
        self._drawn = ()

    def _place_focus(self) -> None:
        (self if self._state.take.name else self.name).setFocus()

    def _draw(self) -> None:
        picture = enrolment_picture(self._state)
        self._picture.setCurrentIndex(picture is not None)
        if picture is None:
            return
        names = picture.names
        colours = picture.colours
        self.map.show_clouds(clouds_of(picture.map, (), names, colours, standing_out=picture.newcomer))
        for plot, each in zip(self.histograms, picture.counted, strict=True):
            plot.show_histograms(
                HistogramChart(
                    f"Feature {each.feature}",
                    "Frames",
                    each.edges,
                    each.frames,
                    names,
                    colours,
                    filled=picture.newcomer,
                    least_top=ADVISED_FRAMES / 5,
                )
            )
