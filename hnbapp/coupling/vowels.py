"""Pairwise vowel classifiers on Peterson and Barney's formants, tested on speakers that they never heard."""

import csv

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.coupling.heldout import HeldOut
from hnbapp.coupling.learners import train_pairs
from hnbapp.errors import file_errors
from hnbapp.progress import Progress, silent, steps
from hnbapp.resources import ASSETS

WORDS = {"iy": "heed", "ih": "hid", "eh": "head", "ae": "had", "ah": "hud", "aa": "hod", "ao": "hawed",
         "uh": "hood", "uw": "who'd", "er": "heard"}  # fmt: skip
FEATURES = {"f1_f2": ("f1", "f2"), "f0_to_f3": ("f0", "f1", "f2", "f3")}
FEATURE_TITLES = {"f1_f2": "Two formants (F1 and F2)", "f0_to_f3": "Pitch and three formants"}
# Made-up odds, of the kind that a language model would supply; a word not listed has 1.
CONTEXTS = {
    "She nodded her …": {"head": 30, "hood": 3},
    "Have you … the news?": {"heard": 25, "had": 8},
    "He pulled up his …": {"hood": 25, "head": 8, "hod": 2},
    "They ran and …": {"hid": 25, "had": 6, "heard": 4},
}
_FOLDS = 4
_SPEAKER_TYPES = {"m": "a man", "w": "a woman", "c": "a child"}


def context_priors(context: str) -> list[float]:
    return [CONTEXTS[context].get(word, 1) for word in WORDS.values()]


def read_vowels() -> list[dict[str, str]]:
    path = ASSETS / "vowels" / "peterson_barney.csv"
    with file_errors(path, "read"), path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def held_out_vowels(learner: str, features: str = "f1_f2", progress: Progress = silent) -> HeldOut:
    rows = read_vowels()
    truth = np.array([list(WORDS).index(row["vowel"]) for row in rows])
    speakers = np.array([int(row["speaker"]) for row in rows])
    hertz = np.array([[float(row[column]) for column in FEATURES[features]] for row in rows])
    return HeldOut(
        names=tuple(WORDS.values()),
        logits=logits_by_speaker(np.log(hertz), truth, speakers, learner, progress),
        truth=truth,
        places=np.array([[float(row["f2"]), float(row["f1"])] for row in rows]),
        axes=("F2 (Hz)", "F1 (Hz)"),
        captions=[
            f"“{WORDS[row['vowel']]}” from speaker {row['speaker']}, {_SPEAKER_TYPES[row['type']]}"
            for row in rows
        ],
        protocol=f"Peterson and Barney (1952) measured these {len(rows):,} vowels. "
        "Each is tested by classifiers that were trained without its speaker.",
        trained=np.full(len(WORDS), 1 / len(WORDS)),
        groups=speakers,
        reversed_axes=True,  # as phoneticians draw it, so that the plane is a map of the mouth
    )


def logits_by_speaker(
    rows: Floats, truth: Ints, speakers: Ints, learner: str, progress: Progress = silent
) -> Floats:
    """Each row's matrix, from classifiers trained on the other folds of speakers."""
    classes = int(truth.max()) + 1
    # Speakers are numbered men, women, children, so dealing them out in turn balances the folds.
    folds = np.unique(speakers, return_inverse=True)[1] % _FOLDS
    logits = np.empty((len(rows), classes, classes))
    for fold, fold_progress in steps(range(_FOLDS), progress):
        examples = [rows[(folds != fold) & (truth == label)] for label in range(classes)]
        logits[folds == fold] = train_pairs(examples, learner, fold_progress).logits(rows[folds == fold])
    return logits
