"""The processor time of training and of listening, against the last release in the same run.

python -m benchmarks.speech_cost CORPORA
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from benchmarks.last_release import CHECKOUT, last_release
from benchmarks.measure import show

_TURNS = 3
# Both releases run this, so it uses only what they share.
_WORK = """
import json, sys
from pathlib import Path
import numpy as np
from benchmarks.measure import best_seconds
from hnbapp.audio.files import read_audio
from hnbapp.speech.evidence.run import Run
from hnbapp.speech.evidence.tally import EvidenceOptions
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.models.presets import TUNED
from hnbapp.speech.models.trained import Models

folders = sorted(path for path in Path(sys.argv[1]).iterdir() if path.is_dir())[:10]
recordings = [read_audio(min(folder.iterdir())) for folder in folders]
speech = read_audio(max(folders[0].iterdir()))[: 5 * 16_000]

def train(recordings):
    models = Models.quick([Voice.from_samples(samples, TUNED.features) for samples in recordings], TUNED)
    while models.pending:
        models = models.with_next()
    trained[:] = [models]

def listen():
    run = Run(trained[0], EvidenceOptions())
    for block in np.array_split(speech, 150):
        run.feed(block)

seconds = {}
trained = []
for size in (5, 10):
    some = recordings[:size]
    seconds[f"{size} speakers: training from their sound"] = best_seconds(lambda: train(some), repeats=1)
    quick = Models.quick(trained[0].voices, TUNED)
    seconds[f"{size} speakers: HNB+ and its held-out test alone"] = best_seconds(quick.with_next, repeats=2)
    seconds[f"{size} speakers: listening to 5 s"] = best_seconds(listen, repeats=2)
print(json.dumps(seconds))
"""


def timed(source: Path, readers: Path) -> dict[str, float]:
    command = [sys.executable, "-c", _WORK, str(readers)]
    environment = os.environ | {"PYTHONPATH": str(source)}
    done = subprocess.run(command, cwd=source, env=environment, check=True, stdout=subprocess.PIPE)
    seconds: dict[str, float] = json.loads(done.stdout)
    return seconds


def main(corpora: str) -> None:
    readers = Path(corpora).resolve() / "speech" / "readers"
    with last_release() as old:
        turns = [[timed(source, readers) for source in (CHECKOUT, old)] for _ in range(_TURNS)]
    for title in turns[0][0]:
        now, before = np.min([[seconds[title] for seconds in turn] for turn in turns], axis=0)
        show(title, now, "s")
        show(f"{title}: ratio", now / before, "×", most=1.1)


if __name__ == "__main__":
    main(*sys.argv[1:])
