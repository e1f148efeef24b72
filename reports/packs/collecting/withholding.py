"""Takes cases' texts out of a pack, with everything that could quote them."""

import hashlib
import hmac
from collections.abc import Collection, Mapping
from dataclasses import replace as with_fields

import msgspec
from msgspec.structs import astuple, replace

from adjudication.canonical import canonical_json
from adjudication.content import Content
from adjudication.errors import InputError
from reports.packs import records
from reports.packs.contents import Contents


def salt_of(content_digest: str, secret: str) -> str:
    """Each text has its own, so that disclosing one helps nobody to guess another."""
    return hmac.new(secret.encode(), content_digest.encode(), "sha256").hexdigest()


def salted(content_digest: str, salt: str) -> str:
    return hashlib.sha256(f"{salt}{content_digest}".encode()).hexdigest()


def without_withheld(contents: Contents, why: Mapping[str, records.Withheld]) -> Contents:
    """`why` has the keys of the cases to withhold. Their texts carry their salts."""
    hidden = {
        at: why[item.case_key] for at, item in enumerate(contents.items) if item.case_key in why
    }
    if not hidden:
        return contents
    _check_examples(contents, hidden)
    protocol = msgspec.json.decode(contents.protocol_json)["value"]
    for at in hidden:
        if plain := contents.items[at].content_digest:
            protocol["items"][at]["content_digest"] = salted(plain, contents.texts[at].salt)
    calls = [bare_call(call) if call.item in hidden else call for call in contents.calls]
    sent = {call.request for call in calls}
    return with_fields(
        contents,
        protocol_json=canonical_json(protocol),
        texts=[
            records.Text(withheld=hidden[at], origin=text.origin) if at in hidden else text
            for at, text in enumerate(contents.texts)
        ],
        calls=calls,
        requests=[request for request in contents.requests if request.digest in sent],
        decisions=[replace(d, reason="") if d.item in hidden else d for d in contents.decisions],
        transitions=[
            replace(record, rationale="", correction_reason="") if record.item in hidden else record
            for record in contents.transitions
        ],
        # Whoever has replies read again may quote any of them as the reason.
        amendments=[
            replace(each, reason="") if each.rule or each.case_key in why else each
            for each in contents.amendments
        ],
    )


def _check_examples(contents: Contents, hidden: Collection[int]) -> None:
    """A part that another case shows anyway, such as a task that all share, is no secret."""
    examples = contents.config.examples if contents.config else ()
    quoted = {part for each in examples for part in astuple(each.content)} - {""}
    if not quoted:
        return
    parts = [set(astuple(text.content or Content())) for text in contents.texts]
    secret = quoted.difference(*(own for at, own in enumerate(parts) if at not in hidden))
    for at in hidden:
        if parts[at] & secret:
            raise InputError(
                f"Case {contents.items[at].case_key} cannot be withheld: it is in one of the "
                "judge's examples, so every request quotes it."
            )


def bare_call(call: records.Call) -> records.Call:
    return replace(
        call,
        request="",
        attempts=[
            replace(a, headers={}, reply="", reply_base64=b"", error="") for a in call.attempts
        ],
        reading=records.bare(call.reading),
        rereadings={line: records.bare(reading) for line, reading in call.rereadings.items()},
    )
