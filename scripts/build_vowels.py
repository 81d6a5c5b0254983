"""Rebuild assets/vowels/peterson_barney.csv from the table that is built into Praat.

Run it in an environment of its own with ``praat-parselmouth``, which is GPL and no dependency of the app.
"""

import csv
import io
from collections import Counter
from pathlib import Path

from parselmouth import praat

TARGET = Path(__file__).parent.parent / "assets" / "vowels" / "peterson_barney.csv"


def main() -> None:
    table = praat.call("Create formant table (Peterson & Barney 1952)")
    rows = csv.DictReader(io.StringIO(praat.call(table, "List", False)), delimiter="\t")
    said: Counter[tuple[str, str]] = Counter()
    with TARGET.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["type", "sex", "speaker", "vowel", "repetition", "f0", "f1", "f2", "f3"])
        for row in rows:
            token = row["Speaker"], row["Vowel"]
            said[token] += 1
            writer.writerow([row["Type"], row["Sex"], *token, said[token], *(row[f"F{n}"] for n in range(4))])


if __name__ == "__main__":
    main()
