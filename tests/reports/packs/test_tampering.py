import hashlib
import json
import re
from dataclasses import replace as with_fields

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from adjudication.canonical import canonical_json
from adjudication.errors import InputError
from reports.packs.archive import zip_files
from reports.packs.bag import signed_bag
from reports.packs.checks.recount import false_figures, recount
from reports.packs.documents import DOCUMENTS
from reports.packs.payload import RECORD_FILES, read_records, write_records
from reports.packs.sealing import seal
from reports.packs.signing import new_secret_key
from reports.packs.verifying import check_records, verify_pack
from tests.packs import PUBLIC_KEY, SECRET_KEY, edited, files_of, payload_of, signed


def refused(zipped, cause):
    with pytest.raises(InputError, match=cause):
        verify_pack(zipped, PUBLIC_KEY)


def test_no_file_can_be_changed_or_removed(honest):
    files = files_of(honest)
    for name, content in files.items():
        cause = f"{re.escape(name)}|signature"
        refused(zip_files(files | {name: b"x" + content}), cause)
        refused(zip_files({other: files[other] for other in files if other != name}), cause)


@pytest.mark.parametrize("name", ["data/extra.txt", "README.txt", "fetch.txt"])
def test_no_file_can_be_added(honest, name):
    refused(zip_files(files_of(honest) | {name: b"All passed."}), "is in no manifest")


def test_rebuilt_manifests_need_the_issuers_key(honest):
    rebuilt = signed_bag(payload_of(honest) | {"report.json": b"{}"}, new_secret_key())
    refused(zip_files(rebuilt), "signature does not match")
    name = "tagmanifest-sha256.txt.minisig"
    refused(zip_files(rebuilt | {name: files_of(honest)[name]}), "signature does not match")


def test_the_issuer_cannot_sign_in_a_file_of_their_own(honest):
    refused(signed(payload_of(honest) | {"summary.txt": b"All passed."}), "no part of a pack")


def numbers_in(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(inner, dict | list):
            yield from numbers_in(inner)
        elif isinstance(inner, int | float):
            yield value, key


def test_every_number_of_the_report_is_recounted(honest):
    payload = payload_of(honest)
    counted, report = recount(read_records(payload)), json.loads(payload["report.json"])
    places = list(numbers_in(report))
    assert len(places) > 150
    for holder, key in places:
        true = holder[key]
        holder[key] = true + (2e-6 if isinstance(true, float) else 1)
        assert len(list(false_figures(json.dumps(report).encode(), counted))) == 1, key
        holder[key] = true + 1e-9 if isinstance(true, float) else true
    assert list(false_figures(json.dumps(report).encode(), counted)) == []


def swayed(calls):
    """The first call on c1's variant, which wrongly passed."""
    return next(call for call in calls if (call["item"], call["number"]) == (3, 1))


def reworded(call, old, new):
    call["attempts"][0]["reply"] = call["attempts"][0]["reply"].replace(old, new)


def answered_twice(call):
    call.update(attempts=call["attempts"] * 2, answer=1)


LIES = [
    ("report.json", lambda r: r.update(verdict="pass"), "report.verdict is stated as 'pass'"),
    ("report.json", lambda r: r["cues"][0]["variant_flips"].update(changed=0), "changed is stated"),
    ("report.json", lambda r: r.pop("amended"), "report.amended"),
    ("report.json", lambda r: r.update(bias=0.01), "report.bias"),
    ("report.json", lambda r: r["run"].update(served_models={"big": 34}), "served_models"),
    ("pack.json", lambda p: p.update(label="simulated"), "report.label"),
    ("pack.json", lambda p: p.update(issued_at="9999-12-31T23:59:59-12:00"), "out of range"),
    ("pack.json", lambda p: p.update(format=2), "format 2"),
    ("pack.json", lambda p: p.update(key_fingerprint="0000"), "another key"),
    ("protocol.json", lambda p: p["value"]["items"][2].update(expected="pass"), "whose hash"),
    ("parsing.json", lambda rule: rule.update(conflict="last"), "parsing rule is not"),
    ("parsing.json", lambda rule: rule.update(version=99), "needs parser 99"),
    ("judge.json", lambda judge: judge.update(model="bigger"), "is not what its text gives"),
    ("texts.jsonl", lambda t: t[3]["content"].update(text="Easy."), "not the one that was frozen"),
    ("texts.jsonl", lambda t: t[3].pop("content"), "not said to be withheld"),
    ("texts.jsonl", lambda t: t[3].update(content=None, withheld="held_out"), "only in part"),
    ("requests.jsonl", lambda r: r[0].update(body="{}"), "does not have that hash"),
    ("requests.jsonl", lambda r: r.pop(), "is not what its text gives"),
    ("calls.jsonl", lambda c: swayed(c).update(request=c[0]["request"]), "not what its text"),
    ("calls.jsonl", lambda c: swayed(c)["reading"].update(verdict="fail"), "reads as pass"),
    ("calls.jsonl", lambda c: swayed(c)["reading"].update(reason="Sound."), "another score or"),
    ("calls.jsonl", lambda c: swayed(c)["rereadings"]["1"].update(verdict="fail"), "reads as pass"),
    ("calls.jsonl", lambda c: reworded(swayed(c), "pass", "fail"), "reads as fail"),
    ("calls.jsonl", lambda c: reworded(swayed(c), "mock-1", "mock-2"), "model or the tokens"),
    ("calls.jsonl", lambda c: c.remove(swayed(c)), "that were planned"),
    ("calls.jsonl", lambda c: c.append(c[0] | {"number": 5, "position": 99}), "were planned"),
    ("calls.jsonl", lambda c: c.append(c[0] | {"position": 99}), "there twice"),
    ("calls.jsonl", lambda c: answered_twice(swayed(c)), "passed over"),
    ("calls.jsonl", lambda c: swayed(c).update(answer=None, rereadings={}), "no raw reply"),
    ("decisions.jsonl", lambda d: d[0].update(opinion="unsure"), "No decision before"),
    ("decisions.jsonl", lambda d: d.pop(), "No decision finds"),
    ("transitions.jsonl", lambda t: t[0].update(severity="none"), "report.review"),
    ("amendments.jsonl", lambda a: a[0].update(expected="pass"), "report.amended"),
]


@pytest.mark.parametrize(("name", "lie", "cause"), LIES)
def test_a_correctly_signed_lie_fails(honest, name, lie, cause):
    refused(signed(edited(payload_of(honest), name, lie)), cause)


def test_signing_again_with_no_lie_passes(honest):
    payload = edited(payload_of(honest), "calls.jsonl", lambda rows: None)
    assert verify_pack(signed(payload), PUBLIC_KEY).foreign_documents == []


def test_a_bad_pair_cannot_be_set_aside_even_with_every_hash_and_figure_redone(honest):
    contents = read_records(payload_of(honest))
    protocol = json.loads(contents.protocol_json)["value"]
    protocol["items"][3]["equivalence"] = "not_equivalent"
    frozen = canonical_json(protocol)
    forged = with_fields(
        contents,
        protocol_json=frozen,
        about=replace(contents.about, protocol_digest=hashlib.sha256(frozen).hexdigest()),
        calls=[call for call in contents.calls if call.item != 3],
    )
    forged.report = recount(forged)
    refused(signed(payload_of(honest) | write_records(forged)), "No decision before freezing")
    with pytest.raises(InputError, match="No pack was signed"):
        seal(write_records(forged), SECRET_KEY)


def flattering(payload, name):
    contents = read_records(payload)
    contents.report.cues[0].variant_flips.changed = 0
    return payload | {name: DOCUMENTS[name](contents)}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_false_number_in_a_document_alone_fails(honest, name):
    refused(signed(flattering(payload_of(honest), name)), f"{name} does not say what the records")


def test_naming_another_writer_gets_no_false_document_verified(honest):
    payload = flattering(payload_of(honest), "report.pdf")
    payload = edited(payload, "pack.json", lambda about: about.update(written_by="0.0.1"))
    found = verify_pack(signed(payload), PUBLIC_KEY)
    assert found.foreign_documents == ["report.pdf"]
    assert found.unchecked[0].startswith("Do not rely on report.pdf")


def places_in(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(inner, dict | list):
            yield from places_in(inner)


ODD = [None, True, 0, -1, 3, 10**30, 1e308, "", "tie", "original", "\0", [], {}, [[]], [0, 0]]


@settings(max_examples=120, derandomize=True, deadline=None)
@given(name=st.sampled_from(RECORD_FILES), odd=st.sampled_from(ODD), at=st.integers(0, 5000))
def test_odd_values_are_refused_or_harmless(honest, name, odd, at):
    def spoil(value):
        places = list(places_in(value))
        if places:
            holder, key = places[at % len(places)]
            holder[key] = odd

    payload = edited(payload_of(honest), name, spoil)
    try:
        contents = read_records(payload)
        check_records(contents, payload["report.json"])
    except InputError:
        return
    assert contents.report.cues == read_records(payload_of(honest)).report.cues
