"""The row of views, the model, where the sound comes from, and the Options menu."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QMenu, QToolButton

from hnbapp.ui import theme
from hnbapp.ui.actions import Actions
from hnbapp.ui.speakers.state.ladder import step_of
from hnbapp.ui.speakers.state.tab import VIEWS, SpeakersState
from hnbapp.ui.speakers.views.level_meter import LevelMeter
from hnbapp.ui.widgets.basics import menu_button, panel, row
from hnbapp.ui.widgets.job_bar import JobBar
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.widgets.view_tabs import ViewTabs
from hnbapp.ui.wording import menu_text, tooltip

_MOST_SAVED_RUNS = 8
_FEATURES_IN_A_MENU = 12


class Toolbar(Observer):
    def __init__(self, state: SpeakersState, commands: Actions) -> None:
        super().__init__(state.changed)
        self._state = state
        self._commands = commands
        self.views = ViewTabs(VIEWS, state.show)
        self.listen = commands.button("listen", "primary")
        self.sounds = QMenu(self)
        self.sounds.aboutToShow.connect(self._list_sounds)
        self.sample = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        self.sample.setText("Play a sample")
        self.sample.setProperty("role", "split")
        self.sample.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.sample.setToolTip(tooltip(f"{commands.table['sample'].tip} (P)"))
        self.sample.clicked.connect(lambda: commands.run("sample"))
        self.sample.setMenu(self.sounds)

        models = commands.fill(QMenu(self), inside="Model/")
        self.features = models.addMenu("Another feature only")
        self.features.aboutToShow.connect(self._list_features)
        self.model = menu_button("Model", models)
        self.model.setToolTip(tooltip("Each step repairs an assumption of the one before (T and Shift+T)"))

        options = QMenu(self)
        self.microphones = options.addMenu("Microphone")
        self.microphones.aboutToShow.connect(self._list_microphones)
        for group in ("weigh", "This run/", "More/"):
            commands.fill(
                options, [key for key, each in commands.table.items() if each.group.startswith(group)]
            )
        self.options = menu_button("Options", options)

        self._meter = LevelMeter(state.session.feed)
        self._sources = panel(row(self._meter, self.model, self.listen, self.sample))
        self.jobs = JobBar(*state.runners)
        self._rows = row(
            row(self.views, None), (row(None, (self.jobs, 3), self._sources, self.options), 1), gap=2
        )
        self.setLayout(self._rows)
        self.setMinimumWidth(1)

    def resizeEvent(self, event: object) -> None:
        needed = sum(each.sizeHint().width() for each in (self.views, self._sources, self.options))
        direction = QBoxLayout.Direction
        self._rows.setDirection(
            direction.LeftToRight if self.width() > needed + 20 else direction.TopToBottom
        )

    def refresh(self) -> None:
        state = self._state
        self.views.select(state.view)
        self.listen.setText("Stop" if state.session.feed.source else "Listen")
        self.listen.setMinimumWidth(theme.pixels(76))
        self._meter.setFixedWidth(theme.pixels(60))
        self._meter.setVisible(state.session.feed.listening)
        self._sources.setVisible(state.view != "enrol")
        self.model.setText(f"Model: {step_of(state.preset_shown).title}")
        self.features.setEnabled(bool(state.weighable_features))

    def _list_sounds(self) -> None:
        self.sounds.clear()
        for sample in self._state.samples.available():
            self.sounds.addAction(menu_text(sample.name), partial(self._state.play_sample, sample))
        self.sounds.addSeparator()
        for run in self._state.saved_runs.present()[:_MOST_SAVED_RUNS]:
            title = menu_text(f"Saved run: {run.path.stem}")
            self.sounds.addAction(title, partial(self._state.play, run.path))
        self.sounds.addActions([self._commands["open_audio"], self._commands["mystery"]])

    def _list_features(self) -> None:
        for old in self.features.findChildren(QMenu):
            old.deleteLater()
        self.features.clear()
        self._offer_feature(self.features, None)
        names = self._state.weighable_features
        for start in range(0, len(names), _FEATURES_IN_A_MENU):
            some = names[start : start + _FEATURES_IN_A_MENU]
            menu = self.features if some == names else self.features.addMenu(f"{some[0]} to {some[-1]}")
            for name in some:
                self._offer_feature(menu, name)

    def _offer_feature(self, menu: QMenu, name: str | None) -> None:
        action = menu.addAction(menu_text(name or "All features"), partial(self._state.weigh_only, name))
        action.setCheckable(True)
        action.setChecked(name == self._state.only_feature)
        if name:
            action.setToolTip(tooltip(self._state.trainer.preset.features.describe(name)))
            menu.setToolTipsVisible(True)

    def _list_microphones(self) -> None:
        devices = self._state.devices
        self.microphones.clear()
        for name in ["", *devices.names]:
            choose = partial(self._state.choose_microphone, name)
            title = name or "The system's default"
            if name and name == devices.in_use:
                title += " (in use)"
            action = self.microphones.addAction(menu_text(title), choose)
            action.setCheckable(True)
            action.setChecked(name == devices.chosen)
        self.microphones.addSeparator()
        self.microphones.addAction(self._commands["rescan"])
