"""Runs saved as sound files. Each goes into the record of places, with what it was weighed under."""

import io
import wave
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hnbapp import saving
from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.speech.classes import places
from hnbapp.speech.classes.places import Place
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.state.messages import Messages
from hnbapp.ui.state.shared import Dialogs

_SUFFIX = saving.WAV.suffix


@dataclass(frozen=True)
class SavedRun:
    path: Path
    preset: str
    follow: bool

    @staticmethod
    def of(place: Place) -> "SavedRun":
        return SavedRun(place.path, str(place.details.get("preset", "")), bool(place.details.get("follow")))


class SavedRuns:
    def __init__(self, jobs: Jobs, dialogs: Dialogs, messages: Messages) -> None:
        """``jobs`` are the class editor's, so that Forget everyone waits for a run that is being saved."""
        self._jobs = jobs
        self._dialogs = dialogs
        self._messages = messages

    def present(self) -> list[SavedRun]:
        """Newest first."""
        saved_at: dict[SavedRun, float] = {}
        for place in places.recorded():
            if place.kind is places.RUN:
                with suppress(OSError):
                    saved_at[SavedRun.of(place)] = place.path.stat().st_mtime
        return sorted(saved_at, key=lambda run: saved_at[run], reverse=True)

    def at(self, path: Path) -> SavedRun | None:
        place = places.at(path)
        return SavedRun.of(place) if place and place.kind is places.RUN else None

    def ask_to_save(self, samples: Floats, preset: str, follow: bool) -> None:
        path = self._dialogs.save_file("Save the run with its sound", "run", _SUFFIX)
        if path is None:
            return
        if path.suffix.lower() != _SUFFIX:
            self._messages.error(f"A run is saved as sound. Give it a name that ends in {_SUFFIX}.")
            return
        run = SavedRun(path, preset, follow)
        done = "The run is saved, and listed under Play a sample. Forget everyone erases it too."
        self._jobs.submit(
            Job(
                "Saving the run",
                lambda _: write_run(run, samples),
                lambda _: self._messages.say(done),
                writes=True,
            )
        )


def write_run(run: SavedRun, samples: Floats) -> None:
    """32 bits a sample, so that the run comes out the same when it is opened again."""
    scale = (2.0**31 - 256) / max(1.0, float(np.abs(samples).max()))
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as sound:
        sound.setparams((1, 4, RATE, 0, "NONE", ""))
        sound.writeframes((samples * scale).astype("<i4").tobytes())
    content = buffer.getvalue()
    with places.writing(run.path, places.RUN, content, {"preset": run.preset, "follow": run.follow}):
        saving.write_file(run.path, content, saving.WAV)
