"""Break the assumptions, on the run just heard."""

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from hnbapp.bayes.rules import RULES
from hnbapp.ui.actions import Actions
from hnbapp.ui.speakers.state.session import Session
from hnbapp.ui.widgets.basics import Choice, button, check_box, column, label, row, slider

_NOISE = {"": "None"} | {str(db): f"{db} dB signal to noise" for db in (25, 15, 10, 5, 0)}
_RIVALS = {key: rule.title for key, rule in RULES.items() if key != "hnb"}
_STEPS_PER_DECADE, _DECADES = 10, 4


class WhatIfPanel(QWidget):
    def __init__(self, session: Session, commands: Actions) -> None:
        super().__init__()
        self._session = session
        self._listed: dict[str, str] = {}
        self.noise = Choice(
            "White noise", _NOISE, lambda key: session.suppose(noise_db=float(key) if key else None)
        )
        self.second = Choice(
            "Second speaker", {}, lambda key: session.suppose(second_speaker=int(key) if key else None)
        )
        self.shuffle = check_box("Shuffle the frames", lambda on: session.suppose(shuffle=on))
        self.rival = Choice("Rule beside HNB", _RIVALS, lambda key: session.suppose(rival=key))
        self.whose = Choice("Whose prior", {}, lambda _: self._refresh())
        for choice in (self.noise, self.second, self.whose):
            choice.limit_width(8)
        reach = _STEPS_PER_DECADE * _DECADES
        self.weight, self.share = slider("Prior", -reach, reach, self._set_weight), label()
        self.go_back = commands.button("go_back", "primary")
        self.setLayout(
            column(
                row(
                    label("Break it", "heading"),
                    None,
                    button("Close", lambda: commands.run("break"), "quiet"),
                ),
                label(
                    "The speech just heard is weighed again. The faint curves show it as it was.",
                    "muted",
                    wrap=True,
                ),
                column(label("Add white noise"), self.noise, gap=3),
                column(label("Mix in a second speaker"), self.second, gap=3),
                self.shuffle,
                column(label("Rule in place of voting"), self.rival, gap=3),
                column(row(label("Prior of"), None, self.share), self.whose, self.weight, gap=3),
                self.go_back,
                None,
                gap=10,
            )
        )
        session.changed.connect(self._refresh)
        self._refresh()

    def _set_weight(self, step: int) -> None:
        if self._listed:
            weights = dict(self._session.what_if.weights) | {
                int(self.whose.key): 10 ** (step / _STEPS_PER_DECADE)
            }
            self._session.suppose(weights=tuple(item for item in weights.items() if item[1] != 1))

    def _refresh(self) -> None:
        session, what_if = self._session, self._session.what_if
        listed = {
            str(speaker.id): name
            for speaker, name in zip(session.hearing.speakers, session.names, strict=True)
        }
        if listed != self._listed or not self.second.count():
            self._listed = listed
            self.second.set_options({"": "Nobody"} | listed)
            self.whose.set_options(listed)
        self.noise.select("" if what_if.noise_db is None else f"{what_if.noise_db:g}")
        self.second.select(str(what_if.second_speaker))
        self.shuffle.setChecked(what_if.shuffle)
        self.rival.select(what_if.rival)
        weights = {key: dict(what_if.weights).get(int(key), 1.0) for key in listed}
        weight = weights.get(self.whose.key, 1.0)
        with QSignalBlocker(self.weight):
            self.weight.setValue(round(_STEPS_PER_DECADE * np.log10(weight)))
        self.share.setText(f"{100 * weight / sum(weights.values()):.4g} %" if weights else "")
