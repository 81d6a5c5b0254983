"""Huang and Hsu's (2002) Tables IV to VIII: Mandarin speech (TCC-300), LPC-12, random frames."""

_SMALL_SIZES = (2, 5, 10, 20, 50, 100)
_TABLE_IV = {
    (2, "hnb"): (90.34, 98.70, 100, 100, 100, 100),
    (2, "voting"): (80.02, 94.75, 97.80, 100, 100, 100),
    (5, "hnb"): (70.97, 89.32, 97.28, 99.68, 100, 100),
    (5, "voting"): (58.77, 78.18, 90.44, 97.04, 99.40, 100),
    (10, "hnb"): (50.29, 72.91, 87.00, 96.04, 99.40, 100),
    (10, "voting"): (37.97, 54.62, 67.40, 78.92, 87.40, 88.00),
    (15, "hnb"): (42.68, 65.50, 81.84, 93.47, 98.20, 99.33),
    (15, "voting"): (30.37, 44.91, 57.65, 70.32, 79.46, 82.80),
}
_LARGE_SIZES = (1, 20, 50, 100, 200, 300, 400, 500, 600)
_TABLE_V = {
    (16, "hnb"): (31.43, 92.90, 97.93, 99.13, 99.50, 99.58, 100, 100, 100),
    (16, "gmm"): (52.31, 99.42, 100, 100, 100, 100, 100, 100, 100),
    (30, "hnb"): (24.31, 94.43, 98.93, 99.53, 99.60, 99.78, 99.85, 100, 100),
    (30, "gmm"): (44.23, 99.68, 99.93, 100, 100, 100, 100, 100, 100),
}
_TABLE_VII = {
    16: (19.70, 14.27, 14.10, 14.34, 14.79, 15.00, 15.00, 15.30, 15.34),
    30: (15.52, 15.20, 15.31, 15.78, 16.13, 16.39, 16.44, 16.57, 16.00),
}

PERCENT = {
    (speakers, size, method): float(value)
    for table, sizes in ((_TABLE_IV, _SMALL_SIZES), (_TABLE_V, _LARGE_SIZES))
    for (speakers, method), values in table.items()
    for size, value in zip(sizes, values, strict=True)
}
"""Accuracy by ``(speakers, set size, method)``."""

METHODS = {method for _, _, method in PERCENT}

SPEEDUP_OF = ("gmm", "hnb")
SPEEDUP: dict[tuple[int, int | None], float] = {(16, None): 335.03, (30, None): 335.51} | {
    (speakers, size): value
    for speakers, values in _TABLE_VII.items()
    for size, value in zip(_LARGE_SIZES, values, strict=True)
}
"""The GMM's time over HNB's by ``(speakers, set size)``; a size of None is training."""

FRAMES_TO_PERFECT = {(16, "hnb"): 400, (16, "gmm"): 50, (30, "hnb"): 500, (30, "gmm"): 100}
