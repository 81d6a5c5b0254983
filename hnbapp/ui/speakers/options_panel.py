"""How the evidence is weighed and shown."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from hnbapp.speech.evidence.tally import FOLLOW_FRAMES
from hnbapp.ui.speakers.state import SpeakersState
from hnbapp.ui.widgets.basics import check_box, column, label, row, slider
from hnbapp.ui.wording import tooltip

_SENSITIVITY_STEPS = 20


class OptionsPanel(QWidget):
    def __init__(self, state: SpeakersState) -> None:
        super().__init__()
        self._state, session = state, state.session
        self.follow = check_box(
            "Follow changing speakers",
            lambda on: session.set_options(follow=on),
            tip=f"Weigh only the last {FOLLOW_FRAMES} frames, and show who spoke when (F)",
        )
        self.raw = check_box("Raw product", session.set_raw, tip="The bars without calibration (X)")
        self.log_odds = check_box("Curves as log-odds", lambda on: state.set_display(log_odds=on), tip="(O)")
        self.plus = check_box(
            "Show HNB+",
            lambda on: state.set_display(plus_shown=on),
            tip="HNB with a frame model that keeps correlations. It gives the verdict. (H)",
        )
        self.sensitivity = slider(
            "Sensitivity to strangers",
            0,
            _SENSITIVITY_STEPS,
            lambda step: session.set_options(someone_new=min(step / _SENSITIVITY_STEPS, 0.99)),
        )
        self.sensitivity.setToolTip(tooltip("How readily the verdict is “Nobody enrolled”. Far left: never."))
        strangers = row(label("off", "muted"), (self.sensitivity, 1), label("strict", "muted"), gap=6)
        self.setLayout(
            column(
                self.follow,
                self.log_odds,
                self.raw,
                self.plus,
                label("Sensitivity to strangers"),
                strangers,
                gap=5,
            )
        )
        for changed in (session.changed, state.view_changed):
            changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        state, options = self._state, self._state.session.options
        calibrated = state.trainer.preset.calibrated
        self.follow.setChecked(options.follow)
        self.log_odds.setChecked(state.log_odds)
        self.raw.setChecked(state.session.raw or not calibrated)
        self.plus.setChecked(state.plus_shown and calibrated)
        with QSignalBlocker(self.sensitivity):
            self.sensitivity.setValue(round(options.someone_new * _SENSITIVITY_STEPS))
        for control in (self.raw, self.plus, self.sensitivity):
            control.setEnabled(calibrated)
