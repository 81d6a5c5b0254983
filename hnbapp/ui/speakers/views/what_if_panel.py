"""Break the assumptions, on the run just heard."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from hnbapp.bayes.rules import RULES
from hnbapp.ui.actions import Actions
from hnbapp.ui.speakers.state.session import Session
from hnbapp.ui.widgets.basics import Choice, button, check_box, column, label, row

_NOISE = {"": "None"} | {str(db): f"{db} dB signal to noise" for db in (25, 15, 10, 5, 0)}
_RIVALS = {key: rule.title for key, rule in RULES.items() if key != "hnb"}
_ADVICE = "The speech just heard is weighed again. The faint curves show it as it was."


class WhatIfPanel(QWidget):
    def __init__(self, session: Session, commands: Actions) -> None:
        super().__init__()
        self._session = session
        self._listed: dict[str, str] = {}
        self.noise = Choice("White noise", _NOISE, self._add_noise)
        self.second = Choice("Second speaker", {"": "Nobody"}, self._mix_in)
        self.shuffle = check_box("Shuffle the frames", self._shuffle)
        self.rival = Choice("Rule beside HNB", _RIVALS, self._choose_rival)
        for choice in (self.noise, self.second):
            choice.limit_width(8)
        self.go_back = commands.button("go_back", "primary")
        close = button("Close", lambda: commands.run("break"), "quiet")
        self.setLayout(
            column(
                row(label("Break it", "heading"), None, close),
                label(_ADVICE, "muted", wrap=True),
                column(label("Add white noise"), self.noise, gap=3),
                column(label("Mix in a second speaker"), self.second, gap=3),
                self.shuffle,
                column(label("Rule in place of voting"), self.rival, gap=3),
                self.go_back,
                None,
                gap=10,
            )
        )
        session.changed.connect(self._refresh)
        self._refresh()

    def _add_noise(self, key: str) -> None:
        self._session.what_if = replace(self._session.what_if, noise_db=float(key) if key else None)

    def _mix_in(self, key: str) -> None:
        self._session.what_if = replace(self._session.what_if, second_speaker=int(key) if key else None)

    def _shuffle(self, on: bool) -> None:
        self._session.what_if = replace(self._session.what_if, shuffle=on)

    def _choose_rival(self, key: str) -> None:
        self._session.options = replace(self._session.options, rival=key)

    def _refresh(self) -> None:
        session = self._session
        what_if = session.what_if
        listed = dict(zip(map(str, session.hearing.speaker_ids), session.names, strict=True))
        if listed != self._listed:
            self._listed = listed
            self.second.set_options({"": "Nobody"} | listed)
        self.noise.select("" if what_if.noise_db is None else f"{what_if.noise_db:g}")
        self.second.select(str(what_if.second_speaker))
        self.shuffle.setChecked(what_if.shuffle)
        self.rival.select(session.options.rival)
