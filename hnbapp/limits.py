"""How much input the app accepts. docs/files.md gives the reasons."""

from hnbapp.errors import InputError

MAX_SPEAKERS = 300
MAX_NAME_LENGTH = 80
MAX_AUDIO_SECONDS = 2 * 3600
MAX_CLASS_SECONDS = 6 * 3600
HISTORY_SECONDS = 120
MAX_STUDY_FRAMES = 10_000

MAX_MATRIX_CLASSES = 30
MAX_COMPETITORS = 300
MAX_GAMES = 1_000_000
MAX_PAIR_INPUTS = 2_000

MAX_LECTURE_BYTES = 1_000_000
MAX_SCENES = 200

MAX_TABLE_BYTES = 500_000_000
MAX_XLSX_UNPACKED_BYTES = 200_000_000
MAX_TABLE_ROWS = 2_000_000
MAX_TABLE_COLUMNS = 1_000
MAX_TABLE_CELLS = 40_000_000
MAX_TABLE_CLASSES = 200
MAX_TABLES = 200
MAX_BINS = 100
MAX_SMOOTHING = 1000
MAX_AODE_COUNTS = 10_000_000
MAX_NAIVE_COUNTS = 10_000_000
MAX_REPEATS = 1000
MAX_SET_SIZES = 200
MAX_POSTERIORS = 20_000_000


class PastLimit(InputError):
    def __init__(self, message: str, limit: int = 0) -> None:
        super().__init__(message)
        self.limit = limit


def require_within(amount: float, limit: int, what: str, remedy: str) -> None:
    """Refuse an ``amount`` past ``limit``; ``what`` is a plural such as "rows in a table"."""
    if amount > limit:
        raise PastLimit(f"hnbapp takes at most {limit:,} {what}. {remedy}", limit)
