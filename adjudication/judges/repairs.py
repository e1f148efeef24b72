"""The settings of a judge that repair it, and what is checked about them."""

import math
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from adjudication.content import Content
from adjudication.judges.prompts import Criterion, Question
from adjudication.vocabulary import DecisionKind, Verdict

MAX_SAMPLES = 25
MAX_EXAMPLES = 50
MAX_LABELS = 100


class Example(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A decided piece of work, shown in every call."""

    task: str = ""
    source: str = ""
    text: str = ""
    first: str = ""
    second: str = ""
    verdict: Verdict | None = None
    score: float | None = None
    reason: str = ""

    @property
    def content(self) -> Content:
        return Content(
            task=self.task, source=self.source, text=self.text, first=self.first, second=self.second
        )


class Repairs(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    both_orders: bool = False
    average_orders: bool = False
    samples: int = 1
    per_criterion: bool = False
    pass_share: float = 1.0
    style_apart: bool = False
    style_criteria: tuple[str, ...] = ()
    strip_labels: bool = False
    more_labels: tuple[str, ...] = ()
    ignore_length: bool = False
    examples: tuple[Example, ...] = ()

    @property
    def adds_to_the_rubric(self) -> bool:
        return bool(self.per_criterion or self.style_apart or self.ignore_length or self.examples)

    @property
    def repairs_in_use(self) -> dict[str, object]:
        values = {name: getattr(self, name) for name in REPAIR_SETTINGS}
        return {name: value for name, value in values.items() if value != getattr(NONE, name)}

    def counted(self, criteria: tuple[Criterion, ...]) -> tuple[Criterion, ...]:
        """The criteria that bear on the verdict."""
        return tuple(each for each in criteria if each.name not in self.style_criteria)


NONE = Repairs()
REPAIR_SETTINGS = Repairs.__struct_fields__


def repair_problems(repairs: Repairs) -> Iterator[str]:
    if repairs.both_orders and repairs.average_orders:
        yield "Choose `both_orders` or `average_orders`: each already asks in both orders."
    if not 1 <= repairs.samples <= MAX_SAMPLES:
        yield f"`samples` must be from 1 to {MAX_SAMPLES}."
    if not 0 < repairs.pass_share <= 1:
        yield "`pass_share` must be above 0 and at most 1."
    elif repairs.pass_share != 1 and not repairs.per_criterion:
        yield "`pass_share` needs `per_criterion`."
    if repairs.style_criteria and not repairs.style_apart:
        yield "`style_criteria` needs `style_apart`."
    if repairs.more_labels and not repairs.strip_labels:
        yield "`more_labels` needs `strip_labels`."
    if len(repairs.more_labels) > MAX_LABELS or not all(map(str.strip, repairs.more_labels)):
        yield f"`more_labels` takes up to {MAX_LABELS} labels, none of them blank."
    if len(repairs.examples) > MAX_EXAMPLES:
        yield f"A judge can have {MAX_EXAMPLES} `examples` at most."


def repair_misfits(repairs: Repairs, question: Question) -> Iterator[str]:
    """Why these repairs cannot be used in the study that `question` comes from."""
    decision = question.decision
    if repairs.samples % 2 == 0 and decision is DecisionKind.PASS_FAIL:
        yield "`samples` must be odd when the verdict is pass or fail, or the vote could tie."
    if repairs.pass_share != 1 and decision is not DecisionKind.PASS_FAIL:
        yield "`pass_share` is only for studies whose verdict is pass or fail."
    names = Counter(criterion.name for criterion in question.criteria)
    for name in repairs.style_criteria:
        if name not in names:
            yield f"`style_criteria` names “{name}”, which is not a criterion of this study."
    if repairs.per_criterion:
        if not sum(criterion.weight for criterion in repairs.counted(question.criteria)) > 0:
            yield "`per_criterion` needs a study with a weighted criterion that is not about style."
        if any(count > 1 or not name for name, count in names.items()):
            yield "`per_criterion` needs each of the study's criteria to have a name of its own."
    for number, example in enumerate(repairs.examples, 1):
        if lack := _lack(example, question):
            yield f"Example {number} needs {lack}."


def _lack(example: Example, question: Question) -> str:
    decision = question.decision
    if decision is DecisionKind.PAIRWISE and not (example.first and example.second):
        return "a `first` and a `second`"
    if decision is not DecisionKind.PAIRWISE and not example.text:
        return "a `text`"
    if decision is DecisionKind.SCORE:
        lowest, highest = question.scale or (-math.inf, math.inf)
        fits = example.score is not None and lowest <= example.score <= highest
        return "" if fits else f"a `score` from {lowest:g} to {highest:g}"
    return (
        ""
        if example.verdict in decision.verdicts
        else f"a `verdict`: {' or '.join(decision.verdicts)}"
    )
