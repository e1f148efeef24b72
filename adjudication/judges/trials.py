"""A trial's parts: the calls that it takes, and the one verdict that they come to."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from statistics import fmean
from typing import NamedTuple

from more_itertools import map_reduce
from msgspec.structs import replace

from adjudication.content import Content
from adjudication.errors import InputError
from adjudication.judges.config import JudgeConfig
from adjudication.judges.exchange import Response, build_request, interpret, read_reply
from adjudication.judges.guidance import repaired
from adjudication.judges.orders import combine_orders
from adjudication.judges.parsing import ParsingRule, Reading, by_lead, read_value
from adjudication.judges.prompts import Question
from adjudication.judges.repairs import repair_misfits
from adjudication.vocabulary import DecisionKind, Outcome, Verdict

NOT_RETURNED = Reading(Outcome.NOT_RETURNED)
LEAD = {Verdict.FIRST: 1, Verdict.TIE: 0, Verdict.SECOND: -1}


class Part(NamedTuple):
    """Which call of its trial a call is. A call stores these under the same names."""

    swapped: bool = False
    sample: int = 1
    criterion: str = ""  # blank for the whole rubric
    style: bool = False  # it asks about style alone, and has no say in the verdict
    condition: str = ""  # in a probe

    @property
    def label(self) -> str:
        """Such as "swapped, Totals, sample 2". Blank for a trial's only call."""
        words = [
            "swapped" if self.swapped else "",
            self.criterion,
            "style only" if self.style else "",
            f"sample {self.sample}" if self.sample > 1 else "",
            self.condition.replace("_", " "),
        ]
        return ", ".join(filter(None, words))


class CallReading(NamedTuple):
    trial: tuple[int, int]  # the item's position in its protocol, and the trial's number
    part: Part
    reading: Reading


@dataclass(frozen=True)
class TrialPlan:
    """How one judge is asked under one protocol. `Terms.plan_for` makes it."""

    config: JudgeConfig
    question: Question  # without content
    rule: ParsingRule

    def __post_init__(self) -> None:
        if problems := list(repair_misfits(self.config, self.question)):
            raise InputError(*problems)

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        config = self.config
        asked = [("", False), *([("", True)] if config.style_apart else [])]
        if config.per_criterion:
            asked = [(name, name in config.style_criteria) for name in self._weights if name]
            asked += [("", True)] if config.style_apart and not config.style_criteria else []
        orders = [False, True] if config.both_orders or config.average_orders else [False]
        return tuple(
            Part(swapped, sample, criterion, style)
            for swapped in orders
            for criterion, style in asked
            for sample in range(1, config.samples + 1)
        )

    def request(self, content: Content, part: Part) -> bytes:
        config = self.config
        if config.seed is not None and part.sample > 1:
            # With one seed, every sample would be the same reply.
            config = replace(config, seed=(config.seed + part.sample - 1) % 2**63)
        question = replace(self.question, content=content.swapped() if part.swapped else content)
        asked = repaired(question, config, criterion=part.criterion, style=part.style)
        return build_request(config, asked)

    def read(self, response: Response) -> Reading:
        """Every part of an audit's trial is read by the same rule."""
        return read_reply(interpret(self.config, response), self.rule)

    def combine(
        self, readings: Mapping[Part, Reading], *, style: bool = False, criterion: str = ""
    ) -> Reading:
        """Samples, then criteria, then orders. If any part has no verdict, the trial has none.

        `style` gives what the calls on style came to, and `criterion` those on that one alone.
        """
        if len(self.parts) == 1:
            return readings.get(self.parts[0], NOT_RETURNED)
        parts = [p for p in self.parts if p.style == style and criterion in ("", p.criterion)]
        read = [readings.get(part, NOT_RETURNED) for part in parts]
        for failed in (reading for reading in read if reading.verdict is None):
            return failed
        as_shown, *swapped = (
            self._weighed({part: readings[part] for part in in_order})
            for _, in_order in groupby(parts, attrgetter("swapped"))
        )
        if not swapped:
            return as_shown
        if not self.config.average_orders:
            return combine_orders(as_shown, swapped[0])
        lead = (self._value(as_shown) - self._value(swapped[0])) / 2
        return Reading(Outcome.VERDICT, by_lead(lead).verdict)

    def trial_readings(
        self, calls: Iterable[CallReading], *, style: bool = False, criterion: str = ""
    ) -> Iterator[tuple[tuple[int, int], Reading]]:
        """`calls` come sorted by trial."""
        for trial, its_calls in groupby(calls, attrgetter("trial")):
            readings = {call.part: call.reading for call in its_calls}
            yield trial, self.combine(readings, style=style, criterion=criterion)

    def voted(self, samples: Sequence[Reading]) -> Reading:
        """The mean of scores, or the most frequent verdict. Pairs with no single such one tie."""
        if len(samples) == 1:
            return samples[0]
        if samples[0].score is not None:
            return self._reading(fmean(map(self._value, samples)))
        (verdict, most), *rest = Counter(sample.verdict for sample in samples).most_common()
        return Reading(Outcome.VERDICT, Verdict.TIE if rest and rest[0][1] == most else verdict)

    @cached_property
    def _weights(self) -> dict[str, float]:
        return {criterion.name: criterion.weight for criterion in self.question.criteria}

    def _weighed(self, readings: Mapping[Part, Reading]) -> Reading:
        votes = map_reduce(readings, attrgetter("criterion"), readings.__getitem__, self.voted)
        if len(votes) == 1:
            return next(iter(votes.values()))
        weights = [self._weights[name] for name in votes]
        values = [self._value(vote) for vote in votes.values()]
        return self._reading(fmean(values, weights if any(weights) else None))

    def _value(self, reading: Reading) -> float:
        if reading.score is not None:
            return reading.score
        assert reading.verdict
        return LEAD.get(reading.verdict, float(reading.verdict is Verdict.PASS))

    def _reading(self, mean: float) -> Reading:
        mean = round(mean, 9)
        if self.rule.decision is DecisionKind.SCORE:
            return read_value(mean, replace(self.rule, scale=None))
        if self.rule.decision is DecisionKind.PAIRWISE:
            return replace(by_lead(mean), score=mean if self.config.average_orders else None)
        passed = mean >= round(self.config.pass_share, 9)
        return Reading(Outcome.VERDICT, Verdict.PASS if passed else Verdict.FAIL)
