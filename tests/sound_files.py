"""The sample voices and those in tests/voices, written in the formats that phones and recorders use."""

import io
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import av
import numpy as np
import soxr

from hnbapp.audio import RATE
from hnbapp.audio.files import read_audio
from hnbapp.speech.classes import sample_class
from hnbapp.speech.features.voice import Voice

VOICES = ("allison", "carlo", "june", "russian", "john", "cori")
_FOLDER = Path(__file__).parent / "voices"

# The container and codec that each suffix stands for.
FORMATS = {
    "wav": ("wav", "pcm_s16le"),
    "flac": ("flac", "flac"),
    "mp3": ("mp3", "libmp3lame"),
    "ogg": ("ogg", "vorbis"),
    "opus": ("ogg", "libopus"),
    "m4a": ("ipod", "aac"),
    "aac": ("adts", "aac"),
    "aiff": ("aiff", "pcm_s16be"),
    "caf": ("caf", "pcm_s16le"),
    "webm": ("webm", "libopus"),
    "wma": ("asf", "wmav2"),
}
_LAYOUTS = {1: "mono", 2: "stereo", 4: "quad", 6: "5.1", 8: "7.1"}


def clip_path(voice):
    return sample_class.clip_path(voice) if voice in sample_class.CLIPS else _FOLDER / f"{voice}-clip.flac"


def enrolment_path(voice):
    if voice in sample_class.ENROLLED:
        return sample_class.enrolment_path(voice)
    return _FOLDER / f"{voice}-enrol.flac"


@cache
def enrolled_voice(voice, features):
    return Voice.from_samples(_whole(enrolment_path(voice)), features)


@cache
def _whole(path):
    return read_audio(path)


def speech(voice, seconds, start=0.0):
    """A stretch of what this voice enrols with."""
    return _whole(enrolment_path(voice))[round(start * RATE) : round((start + seconds) * RATE)].copy()


def clip(voice, seconds):
    """Other words by the same voice."""
    return _whole(clip_path(voice))[: round(seconds * RATE)].copy()


def encoded(samples, kind, *, rate=48_000, channels=None, codec=None, streamed=False, options=None):
    """A file's bytes. A ``streamed`` one was written to a pipe, so its header was never corrected."""
    container, usual = FORMATS[kind]
    channels = channels or (2 if kind == "ogg" else 1)  # FFmpeg's own Vorbis encoder is stereo only.
    mono = samples if rate == RATE else soxr.resample(samples, RATE, rate)
    sink = io.BytesIO()
    with av.open(SimpleNamespace(write=sink.write) if streamed else sink, "w", container, options) as out:
        stream = out.add_stream(codec or usual, rate, {"strict": "-2"}, layout=_LAYOUTS[channels])
        stream.codec_context.bit_rate = 32_000 if rate < RATE else 64_000 * min(channels, 2)
        if len(mono):
            frame = av.AudioFrame.from_ndarray(np.repeat(mono, channels)[None], "flt", _LAYOUTS[channels])
            frame.rate, frame.pts = rate, 0
            out.mux(stream.encode(frame))
        out.start_encoding()
        out.mux(stream.encode(None))
    return sink.getvalue()


def write(path, samples, **how):
    path.parent.mkdir(parents=True, exist_ok=True)
    how = how if how or path.suffix not in (".wav", ".flac") else {"rate": RATE}
    path.write_bytes(encoded(samples, path.suffix.lower()[1:], **how))
    return path
