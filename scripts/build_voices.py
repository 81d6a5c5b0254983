"""Rebuild assets/voices: a recording to enrol and a clip to play for each sample voice.

Needs Debian's asterisk-core-sounds-{en,fr,it,ru}-g722 and ``pip install piper-tts huggingface_hub``.
Piper is GPL, so it serves this script and is no dependency of the app.

    python -m scripts.build_voices [FOLDER OF ASTERISK'S SOUNDS]
"""

import sys
from pathlib import Path

import av
import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice

from hnbapp.arrays import Floats
from hnbapp.audio import RATE
from hnbapp.audio.convert import resample, to_pcm
from hnbapp.resources import ASSETS

PEOPLE = {
    "allison": "en_US_f_Allison",
    "june": "fr_CA_f_June",
    "carlo": "it_IT_m_Carlo",
    "russian": "ru_RU_f_IvrvoiceRU",
}
SYNTHETIC = {
    "john": "en/en_US/john/medium/en_US-john-medium",
    "cori": "en/en_GB/cori/high/en_GB-cori-high",
    "stranger": "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
}
PROMPTS = {"enrol": ("demo-congrats", 28), "clip": ("demo-echotest", 12)}
TEXTS = {
    "enrol": (
        "The harbour was quiet when the first ferry came in, and a thin fog lay over the water. "
        "Joy unlocked the bakery, measured the flour, and watched the gulls quarrel over a crust. "
        "By eight the square was full of bicycles, school bags and shouted good mornings. "
        "A judge in yellow boots bought five oranges and a very large cheese. "
        "Nobody noticed the church clock, which had been six minutes slow since the great storm. "
        "Why should they? The tide kept better time, and it never needed winding."
    ),
    "clip": (
        "One short slice of my voice tells you almost nothing about me. "
        "But keep listening, and multiply the chances together, slice after slice. "
        "Before this sentence ends, you should know whether we have met."
    ),
}


def recorded(path: Path, seconds: int) -> Floats:
    with av.open(str(path), format="g722") as source:
        samples = np.concatenate([frame.to_ndarray()[0] for frame in source.decode(audio=0)])
    kept = samples[: seconds * RATE].astype(np.float32)
    kept[-RATE // 10 :] *= np.linspace(1, 0, RATE // 10)
    return kept


def spoken(model: str, text: str) -> Floats:
    files = [hf_hub_download("rhasspy/piper-voices", model + end) for end in (".onnx", ".onnx.json")]
    voice = PiperVoice.load(*files)
    pause = np.zeros(voice.config.sample_rate // 4, np.float32)
    parts = [part for chunk in voice.synthesize(text) for part in (pause, chunk.audio_float_array)]
    return resample(np.concatenate(parts), voice.config.sample_rate, RATE)


def write(name: str, samples: Floats) -> None:
    frame = av.AudioFrame.from_ndarray(to_pcm(samples)[None, :], format="s16", layout="mono")
    frame.sample_rate = RATE
    with av.open(str(ASSETS / "voices" / f"{name}.flac"), "w") as target:
        stream = target.add_stream("flac", rate=RATE, layout="mono")
        assert isinstance(stream, av.AudioStream)
        target.mux([*stream.encode(frame), *stream.encode(None)])


def main(sounds: str = "/usr/share/asterisk/sounds") -> None:
    for use, (prompt, seconds) in PROMPTS.items():
        for name, folder in PEOPLE.items():
            write(f"{name}-{use}", recorded(Path(sounds) / folder / f"{prompt}.g722", seconds))
        for name, model in SYNTHETIC.items():
            if (name, use) != ("stranger", "enrol"):
                write(f"{name}-{use}", spoken(model, TEXTS[use]))


if __name__ == "__main__":
    main(*sys.argv[1:])
