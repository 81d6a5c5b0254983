"""Random seasons, and the layouts in which sites, programs and people write them."""

import csv
import io
import random
from typing import NamedTuple

import choix
import numpy as np

from hnbapp.coupling.counts import WinCounts
from hnbapp.coupling.problem import Problem

TEAMS = ["Ash", "Birch Rovers", "Cedar", "Dill, Old", "Elm", "Fír", "Gorse 04"]


class Game(NamedTuple):
    first: str
    second: str
    ours: int
    theirs: int

    def pick(self, won, lost, drawn):
        return won if self.ours > self.theirs else lost if self.ours < self.theirs else drawn

    @property
    def winner(self):
        return self.pick(self.first, self.second, "draw")

    @property
    def loser(self):
        return self.pick(self.second, self.first, "draw")


def season(chance, draws):
    """Every team beats every other at least once, so that the likelihood has a maximum."""
    teams = chance.sample(TEAMS, chance.randint(3, 6))
    games = [
        Game(a, b, 3, 1) if chance.random() < 0.5 else Game(b, a, 0, 2)
        for a in teams
        for b in teams
        if a != b
    ]
    for _ in range(chance.randint(10, 40)):
        first, second = chance.sample(teams, 2)
        ours, theirs = (chance.randint(0, 2 + teams.index(team)) for team in (first, second))
        if draws or ours != theirs:
            games.append(Game(first, second, ours, theirs))
    chance.shuffle(games)
    return games


def strengths_by_choix(games):
    teams = sorted({game.first for game in games} | {game.second for game in games})
    wins = np.zeros((len(teams), len(teams)))
    for game in games:
        i, j = teams.index(game.first), teams.index(game.second)
        wins[[i, j], [j, i]] += game.pick((1, 0), (0, 1), (0.5, 0.5))
    strengths = np.exp(choix.ilsr_pairwise_dense(wins, tol=1e-12))
    return dict(zip(teams, strengths / strengths.sum(), strict=True))


def sides(first, second):
    return {first: lambda game: game.first, second: lambda game: game.second}


def scores(first, second):
    return {first: lambda game: game.ours, second: lambda game: game.theirs}


def coded(title, *codes):
    return {title: lambda game: game.pick(*codes)}


def in_one_cell(title, dash):
    return {title: lambda game: f"{game.ours}{dash}{game.theirs}"}


def listed(winner, loser):
    return {
        winner: lambda game: game.pick(game.first, game.second, game.first),
        loser: lambda game: game.pick(game.second, game.first, game.second),
    }


WINNER, LOSER = (lambda game: game.winner), (lambda game: game.loser)
CLEAR = {
    "football-data": sides("HomeTeam", "AwayTeam") | scores("FTHG", "FTAG") | coded("FTR", "H", "A", "D"),
    "fixtures": sides("Home Team", "Away Team") | in_one_cell("Result", " - "),
    "full time": sides("Team 1", "Team 2") | in_one_cell("FT", "–"),
    "visitors": sides("home", "visitor") | scores("hgoal", "vgoal"),
    "mixed titles": sides("home", "away") | scores("home score", "visitor score"),
    "numbered scores": sides("team1", "team2") | scores("score1", "score2"),
    "german": sides("Heim", "Gast") | scores("Tore Heim", "Tore Gast"),
    "pools": sides("Home", "Away") | coded("Result", "1", "2", "X"),
    "words": sides("home_team", "away_team") | coded("outcome", "Home Win", "Away Win", "Draw"),
    "loser": sides("home", "away") | {"loser": LOSER},
    "chess": sides("White", "Black") | coded("Result", "1-0", "0-1", "½-½"),
    "chess points": sides("white", "black") | coded("score", "1.0", "0.0", "0.5"),
    "chess colours": sides("white_id", "black_id") | coded("winner", "white", "black", "draw"),
    "arena": sides("model_a", "model_b") | coded("winner", "model_a", "model_b", "tie (bothbad)"),
    "arena marks": sides("model_a", "model_b")
    | coded("winner_model_a", 1, 0, 0)
    | coded("winner_model_b", 0, 1, 0)
    | coded("winner_tie", 0, 0, 1),
    "crowd": sides("left", "right") | coded("winner", "left", "right", "tie"),
    "tasting": sides("wine_a", "wine_b") | coded("preferred", "A", "B", "no preference"),
    "cricket": sides("team1", "team2") | {"winner": WINNER},
    "opponent": sides("Team", "Opponent") | coded("Result", "W", "L", "D"),
    "for and against": sides("Team", "Opponent") | scores("GF", "GA"),
    "draw mark": listed("winner", "loser") | coded("draw", "FALSE", "FALSE", "TRUE"),
    "draw word": listed("Winner", "Loser") | coded("how", "resigned", "time", "draw"),
    "unknown sides": sides("north", "south") | {"Winner": WINNER},
}
CLEAR_WITHOUT_DRAWS = {
    "tennis": listed("winner_name", "loser_name") | {"score": lambda game: "6-4 3-6 7-5"},
    "basketball": listed("WTeam", "LTeam")
    | {"WScore": lambda game: max(game[2:]), "LScore": lambda game: min(game[2:])},
    "chosen": sides("sample_a", "sample_b") | coded("b_chosen", "no", "yes", ""),
}
UNCLEAR = {
    "unknown winner": sides("home", "away") | {"champ": WINNER},
    "unknown loser": sides("home", "away") | {"knocked out": LOSER},
    "unknown scores": sides("home", "away") | scores("home baskets", "away baskets"),
    "unknown codes": sides("first", "second") | coded("result", "up", "down", "level"),
    "index": sides("a", "b") | coded("label", 0, 1, 2),
    "signs": sides("home", "away") | coded("result", 1, -1, 0),
    "margin": sides("home", "away") | {"result": lambda game: game.ours - game.theirs},
    "unknown cell": sides("gazda", "oaspete") | in_one_cell("scor", ":"),
}


def extra_columns(chance, games):
    """Harmless and misleading ones, each as a list of cells."""

    def numbers(least, most):
        return [chance.randint(least, most) for _ in games]

    def a_side():
        return [chance.choice(game[:2]) for game in games]

    return {
        "Match Number": list(range(1, len(games) + 1)),
        "Round": [1 + n // 3 for n in range(len(games))],
        "Date": [f"2025-03-{day:02}" for day in numbers(1, 28)],
        "Time": [f"{hour}:30" for hour in numbers(12, 20)],
        "Season": ["2024-25"] * len(games),
        "wind": numbers(0, 9),
        "county": numbers(1, 4),
        "winning margin": [abs(game.ours - game.theirs) for game in games],
        "neutral": numbers(0, 1),
        "toss_winner": a_side(),
        "country": a_side(),
        "WhiteElo": numbers(1400, 1900),
        "BlackElo": numbers(1400, 1900),
        "HTHG": numbers(0, 2),
        "HTAG": numbers(0, 2),
        "HTR": [chance.choice("HDA") for _ in games],
        "half time score": [f"{a}-{b}" for a, b in zip(numbers(0, 2), numbers(0, 2), strict=True)],
        "home shots": numbers(3, 20),
        "away shots": numbers(3, 20),
        "prob1": [f"{chance.random():.2f}" for _ in games],
        "Referee": [chance.choice(["M Dean", "A Taylor"]) for _ in games],
        "status": ["Finished"] * len(games),
        "notes": [""] * len(games),
    }


def written(chance: random.Random, games, layout, *, shuffled, extras):
    columns = {title: [cell(game) for game in games] for title, cell in layout.items()}
    titles, others = list(columns), extra_columns(chance, games)
    if shuffled:
        chance.shuffle(titles)
    for title in chance.sample(sorted(others), extras):
        titles.insert(chance.randint(0, len(titles)), title)
    out = io.StringIO()
    writer = csv.writer(out, delimiter=chance.choice(",,;\t"))
    writer.writerows([titles, *zip(*((others | columns)[title] for title in titles), strict=True)])
    return out.getvalue()


def simulated(
    random: np.random.Generator, teams: int, meetings: float, *, spread: float, draws: float = 0.0
) -> tuple[dict[str, float], Problem]:
    """True strengths, and games drawn from them. ``draws`` is the chance of a draw between equals."""
    strengths = np.exp(random.normal(0, spread, teams))
    expected = strengths[:, None] / (strengths[:, None] + strengths)
    level = 4 * draws * expected * (1 - expected)
    games = np.triu(np.floor(meetings + random.random((teams, teams))), 1).astype(int)
    drawn = random.binomial(games, level)
    won = random.binomial(games - drawn, (expected - level / 2) / (1 - level))
    names = [f"team {n}" for n in range(teams)]
    wins = won + (games - drawn - won).T + (drawn + drawn.T) / 2
    counts = WinCounts.of(wins, names, drawn=drawn + drawn.T)
    return dict(zip(names, strengths / strengths.sum(), strict=True)), Problem.of(names, counts)
