"""The features of a recording, as the models see them: ``hnbapp.features``."""

from dataclasses import dataclass

from hnbapp.arrays import Floats
from hnbapp.audio.channels import Channel
from hnbapp.speech.features.own_features import at_full_scale
from hnbapp.speech.features.speech_rows import SpeechRows, speech_rows
from hnbapp.speech.given_audio import Audio, no_speech, one_recording
from hnbapp.speech.models.presets import Preset, chosen_preset

_MOST_NAMES_SHOWN = 12


@dataclass(frozen=True, eq=False)
class Features:
    """The speech frames of one recording. Silence and noise are left out."""

    values: Floats
    """``[frame, feature]``."""
    names: list[str]
    times: Floats
    """When each frame begins, in seconds."""
    samples: Floats
    """``[frame, 480]``, at 16 kHz, before any window. They are scaled so that the largest is 1 or -1."""
    notes: tuple[str, ...] = ()
    """Any problems with the audio."""

    def __len__(self) -> int:
        return len(self.values)

    def __repr__(self) -> str:
        names = self.names
        if len(names) > _MOST_NAMES_SHOWN:
            names = [*names[:3], "...", *names[-3:]]
        when = f"from {self.times[0]:.2f} to {self.times[-1]:.2f} s"
        summary = f"<Features of {len(self)} speech frames, {when}: {', '.join(names)}>"
        return "\n".join([summary, *self.notes])


def features(
    audio: Audio, rate: float | None = None, *, preset: str | Preset = "tuned", channel: Channel = None
) -> Features:
    """The frames that ``Speakers.identify`` weighs in an audio file, or in samples at ``rate``."""
    feature_set = chosen_preset(preset).features
    source = one_recording(audio, rate, channel)
    pieces = list(speech_rows(source.blocks(), feature_set))
    if not pieces:
        raise no_speech(source.name)
    speech = SpeechRows.joined(pieces)
    pieces.clear()
    return Features(
        values=speech.values,
        names=list(feature_set.names),
        times=speech.times,
        samples=at_full_scale(speech.waveforms),
        notes=tuple(source.notes("channel=")),
    )
