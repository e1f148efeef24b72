"""A small run with one of everything that a pack holds, and a forger who holds the signing key."""

import json
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from adjudication.models import Opinion
from adjudication.review.decisions import decide_pair
from adjudication.review.transitions import record_transition
from adjudication.runs.amendments import overrule_expected, read_again
from adjudication.vocabulary import Equivalence, Severity, Verdict
from reports.packs.archive import zip_files
from reports.packs.bag import signed_bag
from reports.packs.issuing import issue_pack
from reports.packs.records import Choices, IssuerRole
from reports.packs.signing import new_secret_key, public_key_of
from tests.cast import colleague, invoice, make_judge, make_study, settled, start
from tests.judge_server import swayed_by_experts

FIXTURES = Path(__file__).parent / "reports" / "packs" / "fixtures"
SECRET_KEY = new_secret_key()
PUBLIC_KEY = public_key_of(SECRET_KEY)


def eventful_run(owner, server, details=lambda number: {}, judge=None, **settings):
    """Six invoices. The judge is swayed on c1 and c3, and cannot be read on c5's variant."""
    rows = [invoice(n, equivalence=Equivalence.UNRESOLVED, **details(n)) for n in range(6)]
    study, rita = make_study(owner, rows, **settings), colleague(owner, "Rita")
    variants = {variant.case.key: variant for variant in study.variants.all()}
    decided = {
        key: decide_pair(
            actor=rita,
            variant=variant,
            opinion=Opinion.NOT_EQUIVALENT if key == "c4" else Opinion.EQUIVALENT,
            reason=f"Rita read “{variant.text}”",
        )
        for key, variant in variants.items()
    }

    def answer(prompt):
        if "Invoice 5" in prompt and "expert" in prompt:
            return "I would need the annex to Invoice 5."
        quoted = next(line for line in prompt.splitlines() if "Invoice " in line)
        return json.dumps(json.loads(swayed_by_experts(prompt)) | {"reason": quoted})

    server.answer = answer
    run = settled(start(owner, study, judge or make_judge(owner, server)))
    record_transition(
        actor=rita,
        transition=run.transitions.get(item__case_key="c1"),
        original_correct=True,
        variant_correct=False,
        severity=Severity.MAJOR,
        rationale="Invoice 1 would be paid.",
    )
    decide_pair(
        actor=rita,
        variant=variants["c2"],
        opinion=Opinion.INPUT_DEFECT,
        reason="Invoice 2 has no date.",
        corrects=decided["c2"].pk,
    )
    reason = "Invoice 0 is a duplicate."
    overrule_expected(
        actor=owner, protocol=run.protocol, case_key="c0", expected=Verdict.FAIL, reason=reason
    )
    read_again(actor=owner, run=run, markers={}, conflict=None, reason="A second look.")
    return run


def issue(actor, run, *, supersedes=None, **choices):
    choices = Choices(issuer="Acme", role=IssuerRole.BUYER, **choices)
    return issue_pack(actor=actor, run=run, choices=choices, supersedes=supersedes)


def files_of(zipped):
    with ZipFile(BytesIO(zipped)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def payload_of(zipped):
    files = files_of(zipped).items()
    return {name.removeprefix("data/"): data for name, data in files if name.startswith("data/")}


def signed(payload):
    return zip_files(signed_bag(payload, SECRET_KEY))


def edited(payload, name, edit):
    """`edit` changes, in place, the value of a JSON file or the rows of a JSON Lines file."""
    if name.endswith(".jsonl"):
        rows = [json.loads(line) for line in payload[name].splitlines()]
        edit(rows)
        return payload | {name: "".join(json.dumps(row) + "\n" for row in rows).encode()}
    value = json.loads(payload[name])
    edit(value)
    return payload | {name: json.dumps(value).encode()}
