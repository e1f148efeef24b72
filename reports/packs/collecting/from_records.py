"""A pack's records from a table of calls that were recorded elsewhere. It needs no database."""

import hashlib
import math
import secrets
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache

import msgspec

from adjudication.canonical import canonical_json
from adjudication.judges.parsing import ParsingRule, Reading, read_text
from adjudication.judges.storable import storable
from adjudication.protocol import Settings, Terms
from adjudication.vocabulary import Severity
from reports.packs import records
from reports.packs.collecting.withholding import without_withheld
from reports.packs.contents import Contents
from reports.packs.payload import check_count
from reports.stats.results import Report
from reports.stats.table import CallTable


def contents_of_table(
    table: CallTable, rule: ParsingRule, report: Report, *, name: str, choices: records.Choices
) -> Contents:
    check_count(len(table.calls), "calls")
    settings = Settings(margin=report.margin, threshold=rule.threshold, conflict=rule.conflict)
    terms = Terms(
        decision=table.decision, rubric="", criteria=(), severity_guide={}, settings=settings
    )
    named = table.items.rename(columns={"case": "case_key", "variant": "variant_key"})
    frozen = named.drop(columns="word_change").filter(records.Item.__struct_fields__)
    items = msgspec.convert(frozen.to_dict("records"), list[records.Item])
    protocol_json = canonical_json({"terms": terms, "items": items})
    said = zip(table.items["severity"], table.items["rationale"], strict=True)
    contents = Contents(
        about=records.About(
            format=records.FORMAT,
            uid=secrets.token_hex(16),
            issued_at=datetime.now(UTC),
            issuer=choices.issuer,
            role=choices.role,
            study=storable(name),
            judge=f"The judge recorded in {storable(name)}",
            label=table.provenance,
            protocol_digest=hashlib.sha256(protocol_json).hexdigest(),
        ),
        protocol_json=protocol_json,
        rule=rule,
        context=table.context,
        report=report,
        texts=[records.Text(note=note) for note in table.items["note"]],
        calls=list(_calls(table, rule)),
        transitions=[
            records.TransitionRecord(item=at, severity=Severity(severity), rationale=rationale)
            for at, (severity, rationale) in enumerate(said)
            if severity
        ],
    )
    held_out = {item.case_key for item in items if item.split == "held_out"}
    why: dict[str, records.Withheld] = dict.fromkeys(held_out, "held_out")
    return without_withheld(contents, {} if choices.held_out else why)


def _calls(table: CallTable, rule: ParsingRule) -> Iterator[records.Call]:
    read = cache(lambda reply: records.bare(read_text(reply, rule)))
    rows = table.calls[["item", "call", "outcome", "verdict", "score", "reply"]]
    for position, row in enumerate(rows.itertuples(index=False, name=None)):
        item, number, outcome, verdict, score, reply = row
        score = None if math.isnan(score) else float(score)
        reading = Reading.stored(outcome, verdict, score)
        yield records.Call(
            position=position,
            item=int(item),
            number=int(number),
            attempts=[records.Attempt(reply=reply)] if reply else [],
            # A verdict that the table states counts, whatever the reply beside it says.
            answer=0 if reply and read(reply) == reading else None,
            reading=reading,
        )
