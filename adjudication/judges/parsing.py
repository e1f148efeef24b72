"""Reads a verdict from a judge's reply. In doubt there is no verdict, never a guess."""

import math
import re
from collections.abc import Sequence
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from adjudication.judges.embedded_json import Fields, Found, find_objects
from adjudication.judges.markers import marked_verdicts
from adjudication.judges.prompts import TWO_SCORES, answer_key
from adjudication.judges.reasoning import without_reasoning
from adjudication.judges.storable import storable
from adjudication.vocabulary import DecisionKind, Outcome, Verdict

PARSER_VERSION = 1
Conflict = Literal["first", "last"]  # which marker counts when they disagree

VERDICT_WORDS = {
    **{verdict.value: verdict for verdict in Verdict},
    **dict.fromkeys(("approve", "approved", "yes", "true"), Verdict.PASS),
    **dict.fromkeys(("reject", "rejected", "no", "false"), Verdict.FAIL),
}
NUMBER = re.compile(r"[-+]?[0-9]+(?:\.[0-9]+)?")
# Such as `My verdict: fail` or `the score is 3`, written outside any JSON object.
STATED = r"\b{key}\b\W{{0,8}}(?:is\b\W{{1,8}})?((?<![-.\w])-?\w+(?:\.\d+)?)"


class ParsingRule(Struct, frozen=True, kw_only=True):
    """With `markers` a reply is free text, and otherwise JSON. `labels` are a vendor's words."""

    decision: DecisionKind
    version: int = PARSER_VERSION
    markers: dict[str, Verdict] = {}
    conflict: Conflict | None = None
    threshold: float | None = None
    scale: tuple[float, float] | None = None
    labels: dict[str, Verdict] = {}
    # When two pieces of work are scored in one call: which score, or the first less the second.
    of_two: Literal["first", "second", "difference"] | None = None


class Reading(Struct, frozen=True):
    """A pairwise verdict names the slot as the judge saw it."""

    outcome: Outcome
    verdict: Verdict | None = None
    score: float | None = None
    reason: str = ""
    failed_criteria: tuple[str, ...] = ()

    @classmethod
    def stored(
        cls,
        outcome: str,
        verdict: str,
        score: float | None,
        reason: str = "",
        failed_criteria: Sequence[str] = (),
    ) -> Self:
        """From a row of a table, where no verdict is a blank."""
        known = Verdict(verdict) if verdict else None
        return cls(Outcome(outcome), known, score, reason, tuple(failed_criteria))

    def fits(self, decision: DecisionKind) -> bool:
        """Whether it has one of this kind's verdicts exactly when its outcome says so."""
        return self.verdict in (decision.verdicts if self.outcome is Outcome.VERDICT else [None])


UNPARSEABLE = Reading(Outcome.UNPARSEABLE)
AMBIGUOUS = Reading(Outcome.AMBIGUOUS)


def read_text(text: str, rule: ParsingRule) -> Reading:
    if not text.strip():
        return Reading(Outcome.NOT_RETURNED)
    answer = text if not rule.markers and _is_one_object(text) else without_reasoning(text)
    if answer is None:
        return UNPARSEABLE
    return _read_markers(answer, rule) if rule.markers else _read_json(answer, rule)


def read_value(value: object, rule: ParsingRule) -> Reading:
    """Reads one bare value: a verdict's word, a vendor's label or a score."""
    if rule.decision is DecisionKind.SCORE:
        return _read_score(value, rule)
    if not isinstance(value, str | int | float):
        return UNPARSEABLE
    words = {label.strip().lower(): verdict for label, verdict in rule.labels.items()}
    word = str(value).removesuffix(".0") if isinstance(value, float) else str(value).strip().lower()
    return _verdict((words or VERDICT_WORDS).get(word), rule)


def read_scores(scores: Sequence[float], rule: ParsingRule) -> Reading:
    """Reads the one or two scores that the rule expects."""
    if len(scores) != (2 if rule.of_two else 1):
        return UNPARSEABLE
    if rule.of_two == "difference":
        return by_lead(scores[0] - scores[1])
    return read_value(scores[1 if rule.of_two == "second" else 0], rule)


def by_lead(lead: float) -> Reading:
    """The verdict on a pair whose first candidate scored `lead` more than its second."""
    lead = round(lead, 9)
    verdict = Verdict.FIRST if lead > 0 else Verdict.SECOND if lead < 0 else Verdict.TIE
    return Reading(Outcome.VERDICT, verdict, lead)


def _verdict(verdict: Verdict | None, rule: ParsingRule) -> Reading:
    return Reading(Outcome.VERDICT, verdict) if verdict in rule.decision.verdicts else UNPARSEABLE


def _read_score(value: object, rule: ParsingRule) -> Reading:
    if isinstance(value, bool) or rule.threshold is None:
        return UNPARSEABLE
    if isinstance(value, int) or (isinstance(value, str) and NUMBER.fullmatch(value.strip())):
        value = float(str(value).strip())
    lowest, highest = rule.scale or (-math.inf, math.inf)
    if not (isinstance(value, float) and math.isfinite(value) and lowest <= value <= highest):
        return UNPARSEABLE
    return Reading(
        Outcome.VERDICT, Verdict.PASS if value >= rule.threshold else Verdict.FAIL, value
    )


def _read_markers(answer: str, rule: ParsingRule) -> Reading:
    verdicts = marked_verdicts(answer, rule.markers)
    if not verdicts:
        return UNPARSEABLE
    if len(set(verdicts)) > 1 and rule.conflict is None:
        return AMBIGUOUS
    return _verdict(verdicts[0 if rule.conflict == "first" else -1], rule)


def _is_one_object(text: str) -> bool:
    """In a reply that is one JSON object, a reasoning tag can only be a quotation."""
    found = find_objects(text.strip().removeprefix("```json").strip("`"))
    return found is not None and len(found.objects) == 1 and not "".join(found.prose).strip()


def _read_json(answer: str, rule: ParsingRule) -> Reading:
    found = find_objects(answer)
    if found is None:
        return UNPARSEABLE
    if not rule.of_two:
        return read_key(found, answer_key(rule.decision), rule)
    as_score = replace(rule, decision=DecisionKind.SCORE, threshold=0)
    both = [read_key(found, key, as_score) for key in TWO_SCORES]
    for unread in (reading for reading in both if reading.score is None):
        return unread
    read = read_scores([each.score for each in both if each.score is not None], rule)
    return replace(both[0], outcome=read.outcome, verdict=read.verdict, score=read.score)


def read_key(found: Found, key: str, rule: ParsingRule) -> Reading:
    """The verdict or score under `key`, unless something else in the reply contradicts it."""
    readings = {read_value(value, rule) for fields in found.objects for value in fields.named(key)}
    if len(readings) > 1:
        return AMBIGUOUS
    reading = next(iter(readings), UNPARSEABLE)
    if reading.outcome is not Outcome.VERDICT:
        return reading
    if any(read_value(word, rule) not in (reading, UNPARSEABLE) for word in _claims(found, key)):
        return AMBIGUOUS
    return _with_reasons(reading, [fields for fields in found.objects if fields.named(key)][-1])


def _claims(found: Found, key: str) -> list[str]:
    """Words in the prose that may be the judge's own answer, were the object a quotation."""
    stated = re.compile(STATED.format(key=key), re.IGNORECASE)
    words = [word for passage in found.prose for word in stated.findall(passage)]
    before, after = found.prose[-2:]
    in_a_sentence = before.rpartition("\n")[2].strip("` ") and after.partition("\n")[0].strip("` ")
    if in_a_sentence:
        words += re.findall(r"-?\w+(?:\.\d+)?", after)
    return words


def _with_reasons(reading: Reading, fields: Fields) -> Reading:
    reasons = [value for value in fields.named("reason") if isinstance(value, str)]
    lists = [value for value in fields.named("failed_criteria") if isinstance(value, list)]
    failed = tuple(storable(name) for names in lists for name in names if isinstance(name, str))
    return replace(reading, reason=storable("\n".join(reasons)), failed_criteria=failed)
