"""Starts a judge's reply for it, and reads what it makes of that start."""

import re

from msgspec.structs import replace

from adjudication.judges.embedded_json import find_objects
from adjudication.judges.parsing import UNPARSEABLE, ParsingRule, Reading, read_key
from adjudication.judges.prompts import answer_key
from adjudication.judges.reasoning import after_leading_reasoning
from adjudication.judges.storable import storable
from adjudication.vocabulary import DecisionKind, Outcome, Word

MAX_LEVELS = 11
FENCE = re.compile(r"\A\s*+```(?:json)?", re.IGNORECASE)
FIRST_KEY = re.compile(r'\{\s*+"\w++"')
REASON = re.compile(r'"reason"\s*+:\s*+"((?:[^"\\]|\\.)*+)', re.DOTALL)


class Manner(Word):
    CONTINUED = "continued"
    REPEATED = "repeated"  # the reply holds the prefill, and goes on from there
    RESTARTED = "restarted"  # the reply is a whole answer that starts in another way


def possible_answers(decision: DecisionKind, scale: tuple[float, float] | None) -> list[str]:
    """Every verdict, or every whole score. A long scale is taken in even steps."""
    if scale is None or decision is not DecisionKind.SCORE:
        return list(map(str, decision.verdicts))
    lowest, span = scale[0], float(scale[1] - scale[0])
    steps = int(span) if span.is_integer() and 1 < span < MAX_LEVELS else MAX_LEVELS - 1
    return list(dict.fromkeys(f"{lowest + span * step / steps:.12g}" for step in range(steps + 1)))


def prefill_for(decision: DecisionKind, answer: str) -> str:
    value = answer if decision is DecisionKind.SCORE else f'"{answer}"'
    return f'{{"{answer_key(decision)}": {value}, "reason": "'


def read_prefilled(text: str, prefill: str, rule: ParsingRule) -> tuple[Reading, Manner]:
    """The reading is the judge's last word. The start was ours, so it is never taken for one."""
    key = answer_key(rule.decision)
    answer = after_leading_reasoning(text)
    whole, manner = _whole_reply(FENCE.sub("", answer).strip(), prefill, key)
    stated = REASON.search(whole)
    reading = UNPARSEABLE
    if found := find_objects(whole):
        has_last_word = any(fields.named(f"final_{key}") for fields in found.objects)
        if has_last_word or manner is Manner.RESTARTED:
            reading = read_key(found, f"final_{key}" if has_last_word else key, rule)
    if not text.strip():
        reading = Reading(Outcome.NOT_RETURNED)
    return replace(reading, reason=reading.reason or storable(stated[1] if stated else "")), manner


def _whole_reply(reply: str, prefill: str, key: str) -> tuple[str, Manner]:
    rest = _after(prefill, reply)
    continuation = reply if rest is None else rest
    found = find_objects(continuation)
    if found and any(fields.named(key) for fields in found.objects):
        return continuation, Manner.RESTARTED
    if FIRST_KEY.match(continuation):  # it started again, and broke off
        return continuation, Manner.RESTARTED
    return prefill + continuation, Manner.CONTINUED if rest is None else Manner.REPEATED


def _after(prefill: str, reply: str) -> str | None:
    """What follows the prefill, if the reply starts with it, however it is spaced."""
    start = re.match(r"\s*+".join(map(re.escape, prefill.replace(" ", ""))), reply)
    return reply[start.end() :] if start else None
