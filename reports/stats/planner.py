"""How many cases an audit needs, and what a given number of them can show."""

import math

from reports.stats.intervals import ALPHA

SEVERAL_CUES_FACTOR = 1.5


def cases_needed(
    *,
    margin: float,
    repeat_flip_rate: float,
    original_calls: int = 4,
    variant_calls: int = 2,
    effect: float = 0,
    several_cues: bool = False,
) -> int:
    """Cases with which a judge whose true effect is `effect` will probably pass."""
    room = margin - effect
    variance = 7 * repeat_flip_rate * (1 / original_calls + 1 / variant_calls) + 11 * effect
    cases = math.ceil(round(variance / room**2 + 4 / room, 9))
    return math.ceil(cases * SEVERAL_CUES_FACTOR) if several_cues else cases


def fewest_cases(margin: float) -> int:
    """With fewer, not even a judge that never changes a verdict can pass."""
    return math.floor(math.log(ALPHA) / math.log(1 - margin)) + 1


def finest_margin(cases: int) -> float:
    """The margin that a flawless run on this many cases just reaches."""
    return float(1 - ALPHA ** (1 / cases))
