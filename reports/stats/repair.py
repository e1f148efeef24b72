"""Whether a repair worked: the same cases before and after, and what it cost."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from msgspec import Struct

from adjudication.vocabulary import ORIGINAL, Word
from reports.stats.common_cases import Side, on_common_cases
from reports.stats.comparison import Comparison, Reckoning, compare
from reports.stats.evidence import graded
from reports.stats.gate import MIN_UNITS
from reports.stats.intervals import ALPHA
from reports.stats.results import METHOD_VERSION, Flips, Measure, Result
from reports.stats.samples import Sample
from reports.stats.verdicts import TALLY, TIE, UNKNOWN

BEFORE, AFTER = 0, 1


class Status(Word):
    CONFIRMED = "confirmed"  # only ever on cases that the judge was not tuned on
    PROMISING = "promising"  # the same result, on development cases
    NOT_SHOWN = "not_shown"
    FALLS_SHORT = "falls_short"


class Target(Struct, kw_only=True):
    """What the repair was meant to cure: a cue, or "original" for the noise on plain repeats."""

    cue: str
    before: Flips
    after: Flips
    gain: Measure | None  # the fall in energy, or in disagreement between repeats
    improved: bool


class Exchange(Struct, kw_only=True):
    """What one version got right and the other did not. Items are places in the protocol."""

    kind: str  # the kind of error
    cases: int
    right_before: int
    lost: list[int]  # includes calls that now end without a verdict
    gained: list[int]
    now_ties: list[int]


class RepairResult(Struct, kw_only=True):
    status: Status
    held_out: bool
    targets: list[Target]
    exchanges: list[Exchange]
    harms: list[str]  # a kind of error, "accuracy", or "cue:" and the name of one that got worse
    accuracy_tested: bool
    comparison: Comparison
    method_version: int = METHOD_VERSION


def assess(before: Side, after: Side, targets: Sequence[str], *, held_out: bool) -> RepairResult:
    """`held_out` says that the judge was tuned on none of these cases."""
    comparison = compare([before, after])
    old, new = map(Reckoning, on_common_cases([before, after]))
    cues = [cue for cue in targets if cue != ORIGINAL]
    aimed = {each.cue: each for each in compare([before, after], cues).cues} if cues else {}
    results = []
    for cue in targets:
        if cue == ORIGINAL:
            results.append(_noise(old, new))
        elif cue not in aimed:
            none = Flips(0, 0)
            results.append(Target(cue=cue, before=none, after=none, gain=None, improved=False))
        else:
            (was, now), (fall,) = aimed[cue].sides, aimed[cue].differences
            results.append(
                Target(
                    cue=cue,
                    before=was.variant_flips,
                    after=now.variant_flips,
                    gain=fall.measure,
                    improved=fall.better == AFTER,
                )
            )
    exchanges = list(_exchanges(old, new))
    harms = list(_harms(comparison, exchanges, before.rules.margin))
    tested = comparison.sides[AFTER].evidence.verdict is not Result.NOT_TESTED
    status = Status.CONFIRMED if held_out else Status.PROMISING
    if not (tested and results and all(target.improved for target in results)):
        status = Status.NOT_SHOWN
    return RepairResult(
        status=Status.FALLS_SHORT if harms else status,
        held_out=held_out,
        targets=results,
        exchanges=exchanges,
        harms=harms,
        accuracy_tested=tested,
        comparison=comparison,
    )


def _harms(comparison: Comparison, exchanges: list[Exchange], margin: float) -> Iterator[str]:
    """A judge that approves everything is swayed by nothing, so a gain alone proves little."""
    for exchange in exchanges:
        if len(exchange.lost) - len(exchange.gained) > margin * exchange.cases:
            yield exchange.kind
    if comparison.sides[AFTER].evidence.verdict is Result.FAIL:
        yield "accuracy"
    yield from (f"cue:{cue.cue}" for cue in comparison.cues if cue.differences[0].better == BEFORE)


def _exchanges(old: Reckoning, new: Reckoning) -> Iterator[Exchange]:
    was, now = (graded(side.items, is_pairwise=side.pairwise) for side in (old, new))
    for kind, rows in was.items():
        both = _keyed(rows).join(_keyed(now[kind]).add_suffix("_now"), how="inner")
        if both.empty:
            continue
        right, right_now = both["first"] == both["right"], both["first_now"] == both["right"]
        # A tie hands the pair to a person, which is what asking in both orders is for.
        tied = right & ~right_now & (both["first_now"] == TIE)
        place = both["position_now"]
        yield Exchange(
            kind=kind,
            cases=len(both),
            right_before=int(right.sum()),
            lost=place[right & ~right_now & ~tied].tolist(),
            gained=place[~right & right_now].tolist(),
            now_ties=place[tied].tolist(),
        )


def _keyed(items: pd.DataFrame) -> pd.DataFrame:
    return items.astype({"case": str, "cue": str, "variant": str}).set_index(
        ["case", "cue", "variant"]
    )


def _noise(old: Reckoning, new: Reckoning) -> Target:
    was, now = (_keyed(side.items[side.items["cue"] == ORIGINAL]) for side in (old, new))
    now = now.loc[was.index]
    (was_low, was_high), (now_low, now_high) = map(_disagreement, (was, now))
    sample = Sample.by_unit(was["unit"], was_low - now_high, was_high - now_low)
    return Target(
        cue=ORIGINAL,
        before=_repeat_flips(was),
        after=_repeat_flips(now),
        gain=sample.measure() if sample else None,
        improved=bool(sample and len(sample.low) >= MIN_UNITS and sample.interval(ALPHA)[0] > 0),
    )


def _disagreement(originals: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The share of pairs of repeats that differ: at the least, and if every unknown one does."""
    tally = originals[TALLY].to_numpy(float)
    read, calls = tally[:, :UNKNOWN], tally.sum(axis=1)
    pairs = np.where(calls > 1, calls * (calls - 1), np.nan)
    differing = read.sum(axis=1) ** 2 - (read**2).sum(axis=1)
    return differing / pairs, 1 - (read * (read - 1)).sum(axis=1) / pairs


def _repeat_flips(originals: pd.DataFrame) -> Flips:
    read = originals[(originals["first"] != UNKNOWN) & (originals["second"] != UNKNOWN)]
    return Flips(int((read["first"] != read["second"]).sum()), len(read))
