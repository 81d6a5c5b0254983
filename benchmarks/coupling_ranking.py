"""Ranking a million games beside choix, and how often the intervals cover the true strengths.

python -m benchmarks.coupling_ranking [speed] [coverage]
"""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import choix
import numpy as np

from benchmarks.measure import best_seconds, show
from hnbapp.coupling.logits import normalised
from hnbapp.coupling.ranking import rank_games
from hnbapp.errors import InputError
from hnbapp.limits import MAX_COMPETITORS, MAX_GAMES
from tests.coupling.seasons import simulated

# Teams, meetings of each pair, the spread of the log strengths, and the chance of a draw between equals.
_SEASONS = [(4, 6, 0.7, 0), (6, 2, 1, 0), (10, 1, 1, 0), (8, 10, 1, 0.45), (20, 1, 1, 0), (20, 2, 0.7, 0.28),
            (20, 2, 1.5, 0), (12, 4, 2, 0), (60, 0.3, 1, 0), (300, 0.2, 1, 0.1)]  # fmt: skip
_INTERVALS = 2400


def _couple(path: Path) -> tuple[str, float, float]:
    """What the whole command prints, with its processor seconds and its peak megabytes. Unix only."""
    # A small launcher measures the command, as a child starts with its parent's peak.
    launcher = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:]); "
        "used = resource.getrusage(resource.RUSAGE_CHILDREN); "
        "print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    command = [sys.executable, "-m", "hnbapp", "couple", str(path), "--counts", "--json"]
    done = subprocess.run(
        [sys.executable, "-c", launcher, *command], capture_output=True, text=True, check=True
    )
    *printed, figures = done.stdout.splitlines()
    seconds, peak = map(float, figures.split())
    return "".join(printed) or done.stderr, seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)


def speed(folder: Path) -> None:
    random = np.random.default_rng(0)
    scores = random.normal(size=MAX_COMPETITORS)
    home = random.integers(MAX_COMPETITORS, size=MAX_GAMES)
    away = (home + random.integers(1, MAX_COMPETITORS, size=MAX_GAMES)) % MAX_COMPETITORS
    home_won = random.logistic(size=MAX_GAMES) < scores[home] - scores[away]
    games = list(
        zip(np.where(home_won, home, away).tolist(), np.where(home_won, away, home).tolist(), strict=True)
    )
    theirs = []
    peer = best_seconds(lambda: theirs.append(choix.ilsr_pairwise(MAX_COMPETITORS, games)), repeats=1)
    show("choix.ilsr_pairwise, on games that are already in memory", peer, "s")
    fewer = random.integers(4, size=MAX_GAMES)
    goals = zip(
        home.tolist(), away.tolist(), (fewer + home_won).tolist(), (fewer + ~home_won).tolist(), strict=True
    )
    files = {
        "winner and loser": "winner,loser\n" + "".join(f"Team {a},Team {b}\n" for a, b in games),
        "fixtures with scores": "Match Number,Date,Location,Home Team,Away Team,Result\n"
        + "".join(
            f"{n},16/08/2024 20:00,Ground {a},Team {a},Team {b},{x} - {y}\n"
            for n, (a, b, x, y) in enumerate(goals)
        ),
    }
    path = folder / "games.csv"
    for title, text in files.items():
        path.write_text(text)
        printed, seconds, megabytes = _couple(path)
        ours = {int(row["name"].split()[1]): row["strength"] for row in json.loads(printed)["ranking"]}
        error = np.abs(normalised(theirs[0]) - [ours[team] for team in sorted(ours)]).max()
        show(f"{title}: the whole command", seconds, "s")
        show(f"{title}: against choix", seconds / peer, "times", most=1)
        show(f"{title}: peak memory", megabytes, "MB", most=500)
        show(f"{title}: largest difference from choix", float(error), "")
    too_many = {
        "games": "A,B\nB,A\n" * MAX_GAMES,
        "competitors": "".join(f"t{n},t{n + 1}\n" for n in range(MAX_GAMES)),
    }
    for title, text in too_many.items():
        path.write_text("winner,loser\n" + text)
        printed, seconds, _ = _couple(path)
        show(
            f"refusing too many {title} ({printed.split('. ')[0].split('at most ')[1]})", seconds, "s", most=2
        )


def coverage() -> None:
    for teams, meetings, spread, draws in _SEASONS:
        random, covered = np.random.default_rng(2026), list[bool]()
        while len(covered) < _INTERVALS:
            with suppress(InputError):  # A sparse season may fall into groups that never met.
                truth, problem = simulated(random, teams, meetings, spread=spread, draws=draws)
                covered += [
                    each.low <= truth[each.name] <= each.high for each in rank_games(problem).standings
                ]
        share = 100 * float(np.mean(covered))
        title = f"{teams} teams meet {meetings} times, spread {spread}, draws {draws}: covered"
        show(title, share, "%", least=90 if share < 94 else None, most=98 if share >= 94 else None)


def main() -> None:
    parts = sys.argv[1:] or ["speed", "coverage"]
    if "speed" in parts:
        show("load on the machine", os.getloadavg()[0], "")
        with tempfile.TemporaryDirectory() as folder:
            speed(Path(folder))
    if "coverage" in parts:
        coverage()


if __name__ == "__main__":
    main()
