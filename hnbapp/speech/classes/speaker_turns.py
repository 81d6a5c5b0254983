"""Where the voice changes in a stretch of speech. No class is needed, so it works for strangers too.

The speech is cut into blocks of a quarter of a second. A turn scores the summed likeness of its blocks to
each other, over their number, less a penalty. Dynamic programming finds the turns with the best total.
The penalty is low, as cutting one person's speech in two costs less than joining two people's. For a
correction, neighbours are joined again while the log-odds of two voices stay under ``joining_log_odds``.
"""

from itertools import pairwise

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.speech.classes.same_voice import LEAST_FRAMES, Constants, Voiceprint, clues

BLOCK_FRAMES = 25
_LEAST_BLOCKS = 4
# How much the covariances count beside the means. The fitted penalty depends on it.
_PRODUCTS_WEIGHT = 0.6
# Added to each variance, for sound so regular that its covariance has no inverse.
_FLOOR = 1e-6
_LONGEST_PAUSE_FRAMES = 150


def find_turns(rows: Floats, constants: Constants) -> list[slice]:
    """The turns, as slices that cover ``rows``."""
    blocks = len(rows) // BLOCK_FRAMES
    if blocks < _LEAST_BLOCKS:
        return [slice(0, len(rows))]
    starts = _best_starts(_likeness(rows[: blocks * BLOCK_FRAMES], constants), constants.turn_penalty)
    cuts = [*(start * BLOCK_FRAMES for start in starts), len(rows)]
    return [slice(*ends) for ends in pairwise(cuts)]


def turn_around(frame: int, rows: Floats, positions: Ints, constants: Constants) -> slice:
    """The frames that can safely be taken as spoken by whoever speaks at ``frame``. There may be none.

    ``positions`` are the frames' places in time. A long pause ends a turn, and a block is given up at any
    other change of voice, whose place is known only roughly.
    """
    pauses = 1 + np.flatnonzero(np.diff(positions) > _LONGEST_PAUSE_FRAMES)
    turns = _joined(find_turns(rows, constants), rows, constants)
    turn = next(each for each in turns if frame < each.stop)
    start = turn.start + BLOCK_FRAMES if turn.start > 0 else 0
    stop = turn.stop - BLOCK_FRAMES if turn.stop < len(rows) else len(rows)
    start = max([start, *pauses[pauses <= frame].tolist()])
    stop = min([stop, *pauses[pauses > frame].tolist()])
    return slice(start, max(start, stop))


def oddest_turn(rows: Floats, constants: Constants) -> tuple[slice, float] | None:
    """The turn that is least like the longest, with the log-odds that they are two voices."""
    turns = [turn for turn in find_turns(rows, constants) if turn.stop - turn.start >= LEAST_FRAMES]
    if len(turns) < 2:
        return None
    longest, *others = sorted(turns, key=lambda turn: turn.start - turn.stop)
    main = Voiceprint.of(rows[longest], constants)
    prints = [Voiceprint.of(rows[turn], constants) for turn in others]
    log_odds = [float(clues(main, each) @ constants.weights_within) for each in prints]
    return others[int(np.argmax(log_odds))], max(log_odds)


def _joined(turns: list[slice], rows: Floats, constants: Constants) -> list[slice]:
    """The likeliest pair of neighbours is joined first."""
    if len(turns) < 2:
        return turns
    prints = [Voiceprint.of(rows[turn], constants) for turn in turns]
    while len(turns) > 1:
        log_odds = [clues(one, other) @ constants.weights_within for one, other in pairwise(prints)]
        first = int(np.argmin(log_odds))
        if log_odds[first] >= constants.joining_log_odds:
            break
        turns[first : first + 2] = [slice(turns[first].start, turns[first + 1].stop)]
        prints[first : first + 2] = [Voiceprint.of(rows[turns[first]], constants)]
    return turns


def _likeness(rows: Floats, constants: Constants) -> Floats:
    """``[block, block]``: how alike two blocks are in their means and in their covariances."""
    features = rows.shape[1]
    centred = (rows - rows.mean(axis=0)) @ constants.whitening
    means = (centred @ constants.steady).reshape(-1, BLOCK_FRAMES, features).mean(axis=1)

    values, vectors = np.linalg.eigh(np.cov(centred.T))
    blocks = (centred @ vectors / np.sqrt(np.maximum(values, 0) + _FLOOR)).reshape(-1, BLOCK_FRAMES, features)
    first, second = np.triu_indices(features)
    products = (blocks.transpose(0, 2, 1) @ blocks)[:, first, second]
    products = (products - products.mean(axis=0)) / (products.std(axis=0) + _FLOOR)

    likeness: Floats = means @ means.T + _PRODUCTS_WEIGHT * products @ products.T
    # A block and its neighbours are alike because they share a syllable, whoever speaks.
    places = np.arange(len(likeness))
    is_apart = np.abs(places[:, None] - places) > 1
    # The rest must average zero, or short speech would gain by being cut, whoever speaks.
    return np.where(is_apart, likeness - likeness[is_apart].mean(), 0)


def _best_starts(likeness: Floats, penalty: float) -> list[int]:
    """The first block of each turn."""
    count = len(likeness)
    sums = np.pad(likeness.cumsum(axis=0).cumsum(axis=1), (1, 0))
    # For the blocks before each end: their best total, and where their last turn then starts.
    best = np.zeros(count + 1)
    last_start = np.zeros(count + 1, int)
    for end in range(1, count + 1):
        starts = np.arange(end)
        within = sums[end, end] - 2 * sums[starts, end] + sums[starts, starts]
        totals = best[:end] + within / (end - starts) - penalty
        best[end] = totals.max()
        last_start[end] = totals.argmax()
    found = [int(last_start[count])]
    while found[-1] > 0:
        found.append(int(last_start[found[-1]]))
    return found[::-1]
