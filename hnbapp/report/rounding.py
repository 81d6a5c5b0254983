"""Round numbers for people: percentages, and the ticks of an axis."""

from collections.abc import Sequence

import numpy as np

Ticks = Sequence[tuple[float, str]]


def percent(share: float) -> str:
    """A whole percentage that never rounds up to certainty."""
    return ">99" if 0.995 <= share < 1 else f"{100 * share:.0f}"


def probability_text(r: float, *, roomy: bool = True) -> str:
    """A probability that never rounds to 0 or 1."""
    if not roomy:
        return "≈0" if r < 0.005 else "≈1" if r >= 0.995 else f"{r:.2f}"[1:]
    if 0.00995 <= r <= 0.99005:
        return f"{r:.2f}"
    return "<.001" if r < 0.0005 else ">.999" if r >= 0.9995 else f"{r:.3f}"


def axis_value(value: float, ends: tuple[float, float]) -> str:
    """With about as many decimals as the pixels of an axis between these ends can tell apart."""
    decimals = max(0, 2 - int(np.floor(np.log10(abs(ends[1] - ends[0]) or 1))))
    return f"{value:z,.{decimals}f}".replace("-", "−")


def even_ticks(low: float, high: float, most: int = 5) -> Ticks:
    """Round values from ``low`` to ``high``, with at most ``most`` steps between them."""
    low, high = sorted((low, high))
    least = (high - low) / max(1, most) or 1.0
    decade = 10 ** np.floor(np.log10(least))
    step = next(m * decade for m in (1, 2, 2.5, 5, 10) if m * decade >= least * (1 - 1e-9))
    counts = range(int(np.ceil(low / step - 1e-9)), int(np.floor(high / step + 1e-9)) + 1)
    return [(count * step, f"{count * step:g}".replace("-", "−")) for count in counts]


def log_ticks(low: float, high: float) -> Ticks:
    """``low`` and ``high`` are powers of ten."""
    steps = (1, 1.5, 2, 3, 5, 7) if high - low < 1 else (1, 2, 5) if high - low <= 3 else (1,)
    decades = range(int(np.floor(low)), int(np.ceil(high)) + 1, 1 + int(high - low) // 7)
    values = [step * 10.0**decade for decade in decades for step in steps]
    return [(np.log10(v), f"{v:g}") for v in values if low - 1e-9 <= np.log10(v) <= high + 1e-9]
