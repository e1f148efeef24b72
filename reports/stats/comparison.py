"""Two or more judges on the same cases, by the difference on each case."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

import pandas as pd
from msgspec import Struct

from adjudication.vocabulary import CUES, ORIGINAL, Provenance, in_cue_order
from reports.stats.common_cases import Side, has_digests, on_common_cases
from reports.stats.energy import DIFFERENCE_SPAN, energies
from reports.stats.evidence import evidence_of, graded
from reports.stats.figures import figures_of, outcome_counts, samples_of
from reports.stats.gate import MIN_UNITS
from reports.stats.intervals import ALPHA
from reports.stats.pairs import pair_up
from reports.stats.results import METHOD_VERSION, Calls, Evidence, Figures, Measure, Range
from reports.stats.samples import Sample
from reports.stats.verdicts import UNKNOWN, gather


class Difference(Struct, kw_only=True):
    """Side `first` less side `second`. `better` is None when they cannot be told apart."""

    first: int
    second: int
    measure: Measure | None
    deciding_interval: Range | None = None  # widened for the number of differences looked at
    better: int | None = None


class CueComparison(Struct, kw_only=True):
    cue: str
    sides: list[Figures]
    energy: list[Range | None]
    differences: list[Difference]  # in energy, of which less is better


class SideResult(Struct, kw_only=True):
    name: str
    label: Provenance
    cases_left_out: int
    calls: Calls
    evidence: Evidence


class Comparison(Struct, kw_only=True):
    """Every figure is on the common cases alone."""

    cases: int
    sides: list[SideResult]
    cues: list[CueComparison]
    accuracy: list[Difference]  # in the share of cases decided rightly, of which more is better
    not_tested: list[str]
    texts_checked: bool  # False when some case could be matched only by its id
    method_version: int = METHOD_VERSION


class Reckoning:
    """One side's calls on the common cases, gathered once."""

    def __init__(self, side: Side) -> None:
        self.side, self.pairwise = side, side.table.pairwise
        self.items = gather(side.table, side.rules)
        self.pairs = pair_up(self.items, side.rules, is_pairwise=self.pairwise)

    def figures(self, cue: str) -> Figures:
        planned, gated = self.pairs[self.pairs["cue"] == cue], self._gated(cue)
        samples = samples_of(gated, is_pairwise=self.pairwise)
        return figures_of(cue, planned, gated, samples, self.side.rules)

    def energies(self, cue: str) -> pd.DataFrame:
        return energies(self.items, self._gated(cue), ties=self.pairwise)

    def correctness(self) -> pd.DataFrame:
        rows = pd.concat(graded(self.items, is_pairwise=self.pairwise).values())
        right = rows["first_gated"] == rows["right"]
        ends = pd.DataFrame({"low": right, "high": right | (rows["first_gated"] == UNKNOWN)})
        return ends.groupby(rows["case"].astype(str)).mean()

    def result(self, whole: Side) -> SideResult:
        floor = self.side.rules.accuracy_floor
        return SideResult(
            name=whole.name,
            label=whole.table.provenance,
            cases_left_out=len(_units(whole)) - len(_units(self.side)),
            calls=Calls(planned=len(self.side.table.calls), outcomes=outcome_counts(self.items)),
            evidence=evidence_of(self.items, floor=floor, is_pairwise=self.pairwise),
        )

    def _gated(self, cue: str) -> pd.DataFrame:
        return self.pairs[(self.pairs["cue"] == cue) & self.pairs["gated"]]


def compare(sides: Sequence[Side], cues: Collection[str] = ()) -> Comparison:
    """With `cues`, on those alone. Raises NotComparable, naming each difference that forbids it."""
    common = on_common_cases(sides, cues)
    reckonings, units = list(map(Reckoning, common)), _units(common[0])
    pairs = reckonings[0].pairs
    tested = in_cue_order(pairs.loc[pairs["gated"], "cue"])
    alpha = ALPHA / (len(sides) * (len(sides) - 1) / 2)
    correctness = [reckoning.correctness() for reckoning in reckonings]
    return Comparison(
        cases=len(units),
        sides=[r.result(whole) for r, whole in zip(reckonings, sides, strict=True)],
        cues=[_compare_cue(cue, reckonings, units, alpha / len(tested)) for cue in tested],
        accuracy=list(_differences(correctness, units, (-1, 1), alpha, less_is_better=False)),
        not_tested=[cue for cue in CUES if cue not in tested],
        texts_checked=all(map(has_digests, common)),
    )


def _units(side: Side) -> pd.Series:
    originals = side.table.items[side.table.items["cue"] == ORIGINAL]
    return originals["group"].set_axis(originals["case"].astype(str))


def _compare_cue(
    cue: str, reckonings: list[Reckoning], units: pd.Series, alpha: float
) -> CueComparison:
    by_side = [reckoning.energies(cue) for reckoning in reckonings]
    samples = [_sample(ends, units, DIFFERENCE_SPAN) for ends in by_side]
    return CueComparison(
        cue=cue,
        sides=[reckoning.figures(cue) for reckoning in reckonings],
        energy=[sample.measure().estimate if sample else None for sample in samples],
        differences=list(_differences(by_side, units, DIFFERENCE_SPAN, alpha, less_is_better=True)),
    )


def _sample(ends: pd.DataFrame, units: pd.Series, span: Range) -> Sample | None:
    low, high = ends.to_numpy(float).T
    return Sample.by_unit(units[ends.index], low, high, span)


def _differences(
    by_side: list[pd.DataFrame],
    units: pd.Series,
    span: Range,
    alpha: float,
    *,
    less_is_better: bool,
) -> Iterator[Difference]:
    for (first, a), (second, b) in combinations(enumerate(by_side), 2):
        ends = pd.DataFrame({"low": a["low"] - b["high"], "high": a["high"] - b["low"]})
        sample = _sample(ends, units, span)
        if sample is None:
            yield Difference(first=first, second=second, measure=None)
            continue
        measure, (low, high) = sample.measure(), sample.interval(alpha)
        apart = measure.units >= MIN_UNITS and (low > 0 or high < 0)
        better = first if (high < 0) == less_is_better else second
        yield Difference(
            first=first,
            second=second,
            measure=measure,
            deciding_interval=(low, high),
            better=better if apart else None,
        )
