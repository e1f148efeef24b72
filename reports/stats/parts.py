"""What lies behind the verdicts of a judge that takes several calls for each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from statistics import fmean

import pandas as pd
from more_itertools import map_reduce
from msgspec import Struct

from adjudication.judges.orders import SWAPPED
from adjudication.judges.parsing import Reading
from adjudication.judges.trials import CallReading, Part, TrialPlan
from adjudication.vocabulary import ORIGINAL, Outcome
from reports.stats.pairs import changed, pair_up, readable, repeat_changed, repeated
from reports.stats.results import Calls, Flips
from reports.stats.table import CallTable, Rules
from reports.stats.verdicts import gather


class Spread(Struct, kw_only=True):
    """Over the questions whose every sample was read."""

    samples: int
    questions: int
    by_majority: dict[int, int]  # how many questions had so many samples with the same verdict
    mean_score_range: float | None


class Aspect(Struct, kw_only=True):
    """How often one side of the judgement changed with each cue, and on a plain repeat."""

    criterion: str  # blank for all of correctness, or all of style
    style: bool
    flips: dict[str, Flips]


class Parts(Struct, kw_only=True):
    calls_a_verdict: int
    calls: Calls
    orders_differ: Flips | None
    spread: Spread | None
    aspects: list[Aspect]


def parts_of(
    plan: TrialPlan, calls: Sequence[CallReading], table: CallTable, rules: Rules
) -> Parts:
    """`calls` come sorted by trial. Of `table`, only the items are read."""
    outcomes = Counter(call.reading.outcome for call in calls)
    questions = [
        samples_by_question({call.part: call.reading for call in its_calls})
        for _, its_calls in groupby(calls, attrgetter("trial"))
    ]
    asked = dict.fromkeys((part.style, part.criterion) for part in plan.parts)
    wholes = dict.fromkeys((style, "") for style, _ in asked)
    return Parts(
        calls_a_verdict=len(plan.parts),
        calls=Calls(len(calls), {word.value: outcomes[word] for word in Outcome if outcomes[word]}),
        orders_differ=_orders_differ(plan, questions) if plan.parts[-1].swapped else None,
        spread=_spread(plan.config.samples, questions) if plan.config.samples > 1 else None,
        aspects=[
            _aspect(plan, calls, table, rules, style, criterion)
            for style, criterion in sorted(wholes | asked, key=lambda aspect: aspect[0])
            if len(wholes | asked) > 1
        ],
    )


def samples_by_question(readings: dict[Part, Reading]) -> dict[Part, list[Reading]]:
    """A trial's readings, under the first sample of the question that each answers."""
    return dict(map_reduce(readings, lambda part: part._replace(sample=1), readings.__getitem__))


def _all_read(samples: list[Reading]) -> bool:
    return all(sample.verdict for sample in samples)


def _spread(samples: int, trials: list[dict[Part, list[Reading]]]) -> Spread:
    read = [each for questions in trials for each in questions.values() if _all_read(each)]
    majorities = Counter(max(Counter(s.verdict for s in each).values()) for each in read)
    scores = ([s.score for s in each if s.score is not None] for each in read)
    ranges = [max(each) - min(each) for each in scores if each]
    return Spread(
        samples=samples,
        questions=len(read),
        by_majority=dict(sorted(majorities.items(), reverse=True)),
        mean_score_range=round(fmean(ranges), 9) if ranges else None,
    )


def _orders_differ(plan: TrialPlan, trials: list[dict[Part, list[Reading]]]) -> Flips:
    def differences() -> Iterator[bool]:
        for questions in trials:
            for part, as_shown in questions.items():
                swapped = questions[part._replace(swapped=True)]
                if not (part.swapped or part.style) and _all_read(as_shown + swapped):
                    other = plan.voted(swapped).verdict
                    yield plan.voted(as_shown).verdict is not (other and SWAPPED[other])

    differing = list(differences())
    return Flips(sum(differing), len(differing))


def _aspect(
    plan: TrialPlan,
    calls: Sequence[CallReading],
    table: CallTable,
    rules: Rules,
    style: bool,
    criterion: str,
) -> Aspect:
    rows = [
        (*trial, read.outcome.value, str(read.verdict or ""), read.score)
        for trial, read in plan.trial_readings(calls, style=style, criterion=criterion)
    ]
    frame = pd.DataFrame(rows, columns=["item", "call", "outcome", "verdict", "score"])
    items = gather(replace(table, calls=frame.astype({"score": float})), rules)
    pairs = pair_up(items, rules, is_pairwise=table.pairwise)
    pairs = pairs[pairs["gated"]]
    flips = {
        str(cue): Flips(int(changed(rows).sum()), int(readable(rows).sum()))
        for cue, rows in pairs.groupby("cue")
    }
    cases = pairs[pairs["leads_case"]].drop_duplicates("original")
    flips[ORIGINAL] = Flips(int(repeat_changed(cases).sum()), int(repeated(cases).sum()))
    return Aspect(criterion=criterion, style=style, flips=flips)
