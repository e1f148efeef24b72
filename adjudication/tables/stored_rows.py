"""What is kept of a call that was made elsewhere, and how that is read. A verifier reads it too."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from adjudication.judges.config import JudgeConfig
from adjudication.judges.parsing import (
    AMBIGUOUS,
    UNPARSEABLE,
    ParsingRule,
    Reading,
    read_text,
    read_value,
)
from adjudication.tables.headers import normalise
from adjudication.tables.scores import to_number
from adjudication.tables.words import VERDICTS
from adjudication.vocabulary import DecisionKind, Outcome, Verdict

UNCLEAR = "unclear"


class VendorRow(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """
    `answer` is as the vendor wrote it. Where that alone does not decide, `taken_as` is the verdict
    that the study lead gave to the word, or `UNCLEAR`.
    """

    row: int
    id: str
    answer: str = ""
    reason: str = ""
    taken_as: str = ""


class RecordedCall(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Without an `outcome`, the table gave only the reply."""

    outcome: Outcome | None = None
    verdict: Verdict | None = None
    score: float | None = None
    reply: str = ""


def read_stored(config: JudgeConfig, body: bytes, rule: ParsingRule) -> Reading | None:
    """None if `body` is not what an attempt of this kind of judge holds."""
    try:
        if config.kind == "sheet":
            return read_vendor_rows(msgspec.json.decode(body, type=list[VendorRow]), rule)
        return read_recorded(msgspec.json.decode(body, type=RecordedCall), rule)
    except msgspec.DecodeError:
        return None


def read_recorded(call: RecordedCall, rule: ParsingRule) -> Reading:
    if call.outcome is None:
        return read_text(call.reply, rule)
    return Reading(call.outcome, call.verdict, call.score)


def read_vendor_rows(rows: Sequence[VendorRow], rule: ParsingRule) -> Reading:
    """All the rows that carry one id. Those that are filled in have to agree."""
    answered = [row for row in rows if row.answer.strip()]
    if not answered:
        return Reading(Outcome.NOT_RETURNED)
    first, *others = (read_answer(row, rule) for row in answered)
    if any(other != first for other in others):
        return AMBIGUOUS
    return replace(first, reason=answered[0].reason)


def read_answer(row: VendorRow, rule: ParsingRule) -> Reading:
    if row.taken_as == UNCLEAR:
        return AMBIGUOUS
    if rule.decision is DecisionKind.SCORE:
        return read_value(to_number(row.answer.strip().replace("−", "-")), rule)
    labels = {normalise(label): verdict for label, verdict in rule.labels.items()}
    words, word = VERDICTS | labels, normalise(row.answer)
    verdict = row.taken_as or words.get(word) or words.get(word.rstrip(".!"))
    if verdict not in rule.decision.verdicts:
        return UNPARSEABLE
    return Reading(Outcome.VERDICT, Verdict(verdict))
