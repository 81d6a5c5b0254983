"""The short lists of words that a file's titles and cells are matched against, and what one cell says."""

import re
import unicodedata
from functools import lru_cache

from hnbapp.tables.reading.cells import category, loosely
from hnbapp.tables.reading.text import parse_number

Words = frozenset[str]


def _list(text: str) -> Words:
    return frozenset(text.split())


# What tells the two sides of a game apart. A side with no such word faces an opponent.
HOME_AND_AWAY = (
    _list("home h host heim local mandante domicile thuis"),
    _list("away a visitor visiting v road guest gast auswarts visitante exterieur uit"),
)
WINNER_AND_LOSER = _list("winner winning w sieger gewinner"), _list("loser losing l verlierer")
TEAM_AND_OPPONENT = _list("for"), _list("opponent opp against")
FIRST_AND_SECOND = _list("1 one first a i left row"), _list("2 two second b j right col column")
COLOURS = (_list("white w"), _list("black b")), (_list("red r"), _list("blue b"))
SIDES = (HOME_AND_AWAY, WINNER_AND_LOSER, TEAM_AND_OPPONENT, FIRST_AND_SECOND, *COLOURS)

COMPETITOR = _list("team player club squad fighter model system item sample option class name mannschaft")
FILLER = COMPETITOR | _list("id side match game final full time ft total neutral scored number of the by is")
SCORE = _list("score scores goals goal g points pts runs sets tore placar goles buts")
RESULT = _list("result res ft ftr outcome ergebnis resultado resultat")
WIN = _list("win wins won winner winning w victor sieger gewinner ganador vencedor vainqueur")
WIN |= _list("chosen choice preferred preference selected better vote votes label")
LOSS = _list("loss losses lost lose loser losing l verlierer")
DRAW = _list("draw draws drawn drew d tie ties tied unentschieden remis empate")
COUNT = _list("count counts n frequency freq times anzahl")
PERHAPS_COUNT = _list("games matches trials wins votes weight")
TALLY = _list("wins w votes")
PAIR_VALUE = _list("p r prob probability value")
STATUS = _list("status")
DATE = _list("date day time kickoff datum fecha data jour")
PLAYED = _list("played finished complete completed")
ABOUT_RESULTS = SCORE | RESULT | WIN | LOSS | DRAW | COUNT | STATUS
TOTALS = _list("total totals grandtotal sum all mean average wins won losses points pts score rank")

_KNOWN = FILLER.union(ABOUT_RESULTS, PLAYED, *(first | second for first, second in SIDES)) - {"d", "n"}
_SHORT = {"gf": ("goals", "for"), "ga": ("goals", "against")}
_LONGEST_TITLE = 60
_NOTHING = re.compile(r"[-–—−.·*/\\x×]*|n/?a|nan|null|none|#n/a", re.IGNORECASE)
_NO_RESULT = re.compile(r"[-–—−.·*?:\s]*|n/?a|nan|null|none|#n/a|vs?|tb[acd]|p-p", re.IGNORECASE)
_NOT_PLAYED = re.compile(
    "(match|game|status)?(postponed|ppd|pst|cancell?ed|canc|abandoned|suspended|scheduled|upcoming|unplayed|"
    "not(yet)?played|notstarted|noresult|nocontest|void|bye)"
)
_WAS_PLAYED = re.compile("(match|game|status)?(played|finished|completed?|final|fulltime|ft|aet|pen|ok|)")
_DRAWN = DRAW | _list("x = 0.5 equal same both neither bothbad bothgood nopreference nodifference")
_YES_OR_NO = {"true": 1.0, "yes": 1.0, "y": 1.0, "t": 1.0, "false": 0.0, "no": 0.0, "n": 0.0, "f": 0.0}
_POINTS = r"(1/2|\d{0,2}½|0|[1-9]\d{0,2}(?:[.,]5)?|0[.,]5)"
_SCORE = re.compile(rf"{_POINTS} ?[-–—−:x] ?{_POINTS}( ?[a-z.]+)?", re.IGNORECASE)
_REMARK = re.compile(r"(?<=\S) *\(.*?\)|^\(\d+\) *(?=\S)|(?<=^[WLDT]),? \d+[-–]\d+.*")
# Short names may differ by case alone, as the vowels i and I do.
_SHORT_NAME = 2
# A long file repeats the same few cells, so each is worked out once.
_remembered = lru_cache(4096)


@_remembered
def words(title: str) -> Words:
    """A title's words, in lower case. "HomeTeam", "home_team" and "hometeam" all give "home" and "team"."""
    plain = "".join(each for each in unicodedata.normalize("NFKD", title) if not unicodedata.combining(each))
    pieces = re.findall(r"\d+|[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z][a-z])", " ", plain).casefold())
    return frozenset(
        word for piece in pieces for word in _SHORT.get(piece) or _run_together(piece) or [piece]
    )


@_remembered
def _run_together(text: str) -> tuple[str, ...]:
    """The known words that spell all of ``text``, or none. So "wind" does not begin with "win"."""
    if text in _KNOWN:
        return (text,)
    for cut in range(len(text) - 1 if len(text) < _LONGEST_TITLE else 0, 0, -1):
        if text[:cut] in _KNOWN and (rest := _run_together(text[cut:])):
            return (text[:cut], *rest)
    return ()


@_remembered
def name_key(name: str) -> str:
    """What the spellings of one competitor's name have in common."""
    name = category(name)
    return loosely(name) if len(name) > _SHORT_NAME else name


@_remembered
def value_key(cell: str) -> str:
    """What the spellings of one result have in common: "Tie" and "tie (both bad)", or "1" and "1.0"."""
    cell = _REMARK.sub("", cell.strip())
    value = number(cell)
    return (loosely(cell) or "(empty)") if value is None else f"{value:g}"


@_remembered
def number(cell: str) -> float | None:
    """A decimal, a percentage or a fraction. Probabilities have no thousands, so any comma is decimal."""
    above, slash, below = re.sub("^½", "0.5", cell).replace("½", ".5").replace(",", ".").partition("/")
    top, bottom = parse_number(above), parse_number(below) if slash else 1.0
    return top / bottom if top is not None and bottom else None


def amount(cell: str) -> float | None:
    """A number, where "yes" and "true" are 1."""
    return _YES_OR_NO.get(value_key(cell), number(_REMARK.sub("", cell)))


def score(cell: str) -> tuple[float, float] | None:
    """Both sides' points from a cell such as "2 - 1", "1/2-1/2" or "(4) 1–1 (3)"."""
    found = _SCORE.fullmatch(_REMARK.sub("", cell.strip()))
    return found and (number(found[1]) or 0, number(found[2]) or 0)


def may_be_serial_date(value: float) -> bool:
    """A spreadsheet stores a date as the days since 1900. These are the years 1954 to 2064."""
    return 20_000 <= value < 60_000


def says_nothing(cell: str) -> bool:
    """Blank, or one of the marks that stand for blank in a square."""
    return bool(_NOTHING.fullmatch(cell))


def says_no_result(cell: str) -> bool:
    return bool(_NO_RESULT.fullmatch(cell.strip())) or says_not_played(cell)


def says_not_played(cell: str) -> bool:
    return bool(_NOT_PLAYED.fullmatch(value_key(cell)))


def says_played(cell: str) -> bool:
    return bool(_WAS_PLAYED.fullmatch(loosely(cell)))


def says_draw(cell: str) -> bool:
    return value_key(cell) in _DRAWN
