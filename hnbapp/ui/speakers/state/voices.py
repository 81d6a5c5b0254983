"""What the Voices view shows: the class on a plane, and where the frames just heard have landed."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.models.set_model import FOLLOW_FRAMES
from hnbapp.speech.models.voice_map import VoiceMap
from hnbapp.ui.speakers.state.cursor import Cursor
from hnbapp.ui.speakers.state.session import Session
from hnbapp.ui.state.events import Event

Overlay = Literal["", "mixture", "bins"]


@dataclass(frozen=True)
class MapChoices:
    pair: tuple[int, int] | None = None
    """Two features as axes, or None for the discriminants."""
    overlay: Overlay = ""
    only: int | None = None
    """The one speaker whose model is drawn; None draws everyone's."""


class Voices:
    def __init__(self, session: Session, cursor: Cursor) -> None:
        self.changed = Event[()]()
        self.choices = MapChoices()
        self._session, self._cursor = session, cursor
        self._made: tuple[object, VoiceMap] | None = None
        self._landed: tuple[Run, VoiceMap, int, Floats] | None = None
        session.changed.connect(self._follow_session)

    def choose(self, **changes: Any) -> None:
        self.choices = replace(self.choices, **changes)
        # Everyone's models at once are a blur, so a new overlay starts with the leader's.
        if changes.get("overlay") and "only" not in changes and self.choices.only is None:
            verdict = self._session.run and self._session.run.verdict(self._cursor.frame)
            self.choices = replace(self.choices, only=verdict.leader if verdict else 0)
        elif changes == {"overlay": ""}:
            self.choices = replace(self.choices, only=None)
        # HNB's bins are boxes along the features, which only a plane of two features can show.
        if self.choices.overlay == "bins" and self.choices.pair is None and (voice_map := self.map):
            pair = voice_map.ranked_features[0], voice_map.ranked_features[1]
            self.choices = replace(self.choices, **({"overlay": ""} if "pair" in changes else {"pair": pair}))
        self.changed.emit()

    def restore(self, choices: MapChoices) -> None:
        self.choices = choices
        self.changed.emit()

    @property
    def map(self) -> VoiceMap | None:
        if (run := self._session.run) is None:
            return None
        voices, pair = run.models.voices, self.choices.pair
        if pair and max(pair) >= voices[0].rows.shape[1]:
            pair = None
        if self._made is None or self._made[0] is not voices or self._made[1].pair != pair:
            self._made = voices, VoiceMap.of([voice.rows for voice in voices], pair)
        return self._made[1]

    def landed(self) -> Floats:
        """The frames that count at the cursor, on the plane: ``[frame, 2]``, the latest last."""
        run, voice_map, frame = self._session.run, self.map, self._cursor.frame
        if run is None or voice_map is None or not frame:
            return np.zeros((0, 2))
        known = self._landed
        is_usable = known and known[0] is run and known[1] is voice_map and known[2] >= run.features.start
        done, points = known[2:] if known and is_usable else (run.features.start, np.zeros((0, 2)))
        if done < run.count:
            points = np.concatenate([points, voice_map.plane.project(run.features.between(done, run.count))])
        points = points[run.features.start - run.count :]
        self._landed = run, voice_map, run.count, points
        return points[: frame - run.features.start][-FOLLOW_FRAMES if run.options.follow else 0 :]

    def caption(self, mean: Floats | None) -> str:
        """``mean`` is that of the frames that have landed."""
        run, voice_map, names = self._session.run, self.map, self._session.names
        if run is None or voice_map is None:
            return ""
        if mean is None:
            text = "Each dot is one frame of an enrolment."
            if not run.count:
                text += " Listen or play a sample, and new frames land here."
            return text
        nearest, verdict = voice_map.nearest(mean), run.verdict(self._cursor.frame)
        text = (
            f"Single frames scatter, but their running mean (⊕) settles. It is nearest to {names[nearest]}."
        )
        if verdict is None or (verdict.leader == nearest and not verdict.stranger):
            return text
        return (
            f"The running mean (⊕) is nearest to {names[nearest]}, but the model favours "
            f"{'someone new' if verdict.stranger else names[verdict.leader]}. The map is only a shadow of "
            f"the model: it shows 2 of its {len(voice_map.ranked_features)} dimensions."
        )

    def _follow_session(self) -> None:
        run = self._session.run
        if self._landed and self._landed[0] is not run:
            self._landed = None
        if self._made and not (run and self._made[0] is run.models.voices):
            self._made = None
        if self.choices.only is not None and self.choices.only >= len(self._session.names):
            self.choices = replace(self.choices, only=None)
