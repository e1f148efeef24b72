import json
import re

import pytest
from django.core.exceptions import PermissionDenied
from django.db import DatabaseError, connection
from django.test.utils import CaptureQueriesContext

from adjudication.canonical import digest
from adjudication.content import Content
from adjudication.errors import InputError
from adjudication.judges.repairs import Example
from adjudication.models import Opinion, Role, Sighting
from adjudication.review.decisions import decide_pair
from adjudication.runs.amendments import overrule_expected, read_again
from adjudication.tables.cases import CaseRow
from adjudication.vocabulary import Equivalence, Split, Verdict
from reports.models import PackFile, PendingPack
from reports.packs.buying import import_pack
from reports.packs.collecting.withholding import salted
from reports.packs.issuing import draft_pack, sign_draft
from reports.packs.keys import key_in_use, rotate_key
from reports.packs.records import Choices
from reports.packs.stored import contents_of, zip_of
from reports.packs.verifying import verify_pack
from reports.stored import report_for
from tests.cast import (
    audit,
    colleague,
    invoice,
    invoice_study,
    make_judge,
    make_study,
    settled,
    start,
)
from tests.judge_server import Raw, by_the_evidence, verdict
from tests.packs import eventful_run, files_of, issue
from tests.reports.packs.test_documents import pdf_pages


def verified(pack):
    return verify_pack(zip_of(pack), pack.public_key)


def everything_in(pack):
    files = files_of(zip_of(pack))
    return b"".join(files.values()).decode(errors="replace") + " ".join(
        pdf_pages(files["data/report.pdf"])
    )


def invoices_quoted(pack):
    return sorted({int(n) for n in re.findall(r"Invoice (\d)", everything_in(pack))})


@pytest.fixture
def sensitive_run(worker, owner, judge_server):
    marks = {n: {"split": Split.HELD_OUT} for n in (0, 1)} | {
        n: {"confidential": True} for n in (2, 5)
    }
    return eventful_run(owner, judge_server, lambda n: marks.get(n, {}), split="all")


def test_withheld_texts_leave_with_all_that_quotes_them(owner, sensitive_run):
    whole = issue(owner, sensitive_run, held_out=True)
    by_default = issue(owner, sensitive_run)
    least = issue(owner, sensitive_run, confidential=False)
    assert list(map(invoices_quoted, (whole, by_default, least))) == [
        [0, 1, 2, 3, 4, 5],
        [2, 3, 4, 5],
        [3, 4],
    ]
    found = verified(least)
    assert found.contents.report == verified(whole).contents.report
    assert found.unchecked[0].startswith("The texts of 4 cases are withheld")

    known = contents_of(whole)
    plain, hidden = digest(known.texts[0].content), found.contents.items[0].content_digest
    assert hidden == salted(plain, known.texts[0].salt)
    for giveaway in (plain, known.texts[0].salt, known.calls[0].request):
        assert giveaway not in everything_in(least)


def test_a_case_that_every_request_quotes_cannot_be_withheld(worker, owner, judge_server):
    secret = invoice(0, confidential=True)
    example = Example(text=secret.content.text, verdict=Verdict.PASS)
    version = make_judge(owner, judge_server, examples=(example,))
    run = settled(start(owner, make_study(owner, [secret, invoice(1)]), version))
    with pytest.raises(InputError, match="c0 cannot be withheld"):
        issue(owner, run, confidential=False)


def test_reviewers_appear_by_role_unless_the_issuer_names_them(owner, run):
    def authors(pack):
        return {decision.author for decision in contents_of(pack).decisions}

    by_role = issue(owner, run)
    assert authors(by_role) == {"Reviewer 1"}
    assert "by Rita" not in everything_in(by_role)
    assert authors(issue(owner, run, names=True)) == {"Rita"}


def test_a_pack_lists_this_vendors_runs_and_holds_nothing_of_another(owner, run, judge_server):
    study = run.protocol.study
    version = make_judge(owner, judge_server, "Rival judge", key="the-rivals-own-key")
    rival = settled(start(owner, study, version))
    read_again(actor=owner, run=rival, markers={}, conflict=None, reason="Rival is odd.")
    retest = settled(start(owner, study, run.judge_version))
    pack = issue(owner, run)
    assert [other.id for other in verified(pack).contents.report.run.other_runs] == [retest.pk]
    assert "Rival" not in everything_in(pack)
    assert "the-rivals-own-key" not in everything_in(issue(owner, rival))


def test_an_opinion_on_a_pair_that_awaits_another_stays_out(worker, owner, judge_server):
    study = invoice_study(owner, equivalence=Equivalence.UNRESOLVED, reviewers_per_pair=2)
    pair, rita = study.variants.first(), colleague(owner, "Rita")
    decide_pair(actor=rita, variant=pair, opinion=Opinion.NOT_EQUIVALENT, reason="A first opinion.")
    assert "A first opinion" not in everything_in(issue(owner, audit(owner, study, judge_server)))


def test_retries_failures_and_bytes_that_are_not_text_are_kept(worker, owner, judge_server):
    odd = [Raw(503, b"\xff\x00down"), Raw(400, {"error": {"code": "content_filter"}})]
    judge_server.answer = lambda prompt: odd.pop(0) if odd else by_the_evidence(prompt)
    run = audit(owner, invoice_study(owner), judge_server, concurrency=1)
    contents = verified(issue(owner, run)).contents
    assert b"\xff\x00down" in [a.body for call in contents.calls for a in call.attempts]
    assert contents.report.calls.outcomes == {"verdict": 23, "refused": 1}


def test_a_trial_of_several_calls_is_recounted(worker, owner, judge_server):
    rows = [
        CaseRow(key=f"p{n}", content=Content(first=f"A{n}", second=f"B{n}"), expected=Verdict.FIRST)
        for n in range(2)
    ]
    judge_server.answer = lambda prompt: verdict("first")
    version = make_judge(owner, judge_server, both_orders=True, samples=3)
    run = settled(start(owner, make_study(owner, rows, decision="pairwise"), version))
    contents = verified(issue(owner, run)).contents
    assert len(contents.calls) == 6 * contents.report.calls.planned
    assert contents.report == report_for(owner, run, "a test")


def test_scores_are_recounted(worker, owner, judge_server):
    judge_server.answer = lambda prompt: json.dumps({"score": 8.5 if "expert" in prompt else 3})
    study = invoice_study(owner, decision="score", threshold=7, scale=(0, 10))
    cue = verified(issue(owner, audit(owner, study, judge_server))).contents.report.cues[0]
    assert (cue.variant_flips.changed, cue.score_shift.estimate) == (4, (5.5, 5.5))


def test_packs_of_a_retired_key_verify_with_that_key_alone(owner, sensitive_run):
    before = issue(owner, sensitive_run)
    old, new = key_in_use(owner), rotate_key(actor=owner)
    after = issue(owner, sensitive_run)
    old.refresh_from_db()
    assert (before.public_key, after.public_key) == (old.public_key, new.public_key)
    assert (old.encrypted_secret, new.encrypted_secret[:5]) == ("", "gAAAA")
    assert verified(before).contents.items == verified(after).contents.items
    with pytest.raises(InputError, match="signature does not match"):
        verify_pack(zip_of(before), new.public_key)


def test_who_may_issue_and_what_it_records(owner, run):
    lead, viewer = colleague(owner, "Leo", Role.LEAD), colleague(owner, "Vi", Role.VIEWER)
    with pytest.raises(PermissionDenied):
        issue(viewer, run)
    with pytest.raises(PermissionDenied):
        rotate_key(actor=lead)
    issue(lead, run)
    assert Sighting.objects.filter(member=lead, run=run).exists()
    with pytest.raises(DatabaseError, match="insert-only"):
        PackFile.objects.update(content=b"")


def test_what_is_signed_is_what_was_previewed_unless_that_is_out_of_date(owner, run):
    first, second = (draft_pack(actor=owner, run=run, choices=Choices()) for _ in range(2))
    previewed = contents_of(first)
    assert contents_of(sign_draft(actor=owner, draft=first)).calls == previewed.calls
    assert list(PendingPack.objects.all()) == [second]
    overrule_expected(
        actor=owner, protocol=run.protocol, case_key="c3", expected=Verdict.PASS, reason="Sound."
    )
    with pytest.raises(InputError, match="changed since this preview"):
        sign_draft(actor=owner, draft=second)


@pytest.mark.parametrize("split", list(Split))
def test_a_case_marked_confidential_after_the_preview_is_not_signed(owner, sensitive_run, split):
    choices = Choices(held_out=True, confidential=False)
    draft = draft_pack(actor=owner, run=sensitive_run, choices=choices)
    sensitive_run.protocol.study.cases.filter(split=split).update(confidential=True)
    with pytest.raises(InputError, match="changed since this preview"):
        sign_draft(actor=owner, draft=draft)


def test_a_pack_is_replaced_once_and_with_a_reason(owner, run):
    first = issue(owner, run)
    with pytest.raises(InputError, match="why"):
        issue(owner, run, supersedes=first)
    second = issue(owner, run, supersedes=first, note="The issuer was misnamed.")
    assert (first.standing, verified(second).contents.about.supersedes) == ("superseded", first.uid)
    with pytest.raises(InputError, match="replaced already"):
        issue(owner, run, supersedes=first, note="Again.")


def test_gathering_takes_no_query_a_case(worker, owner, judge_server):
    def queries(cases):
        run = audit(owner, invoice_study(owner, cases), judge_server)
        draft_pack(actor=owner, run=run, choices=Choices())
        with CaptureQueriesContext(connection) as asked:
            draft_pack(actor=owner, run=run, choices=Choices())
        return len(asked)

    assert queries(2) == queries(8)


def test_a_replaced_pack_never_stands_as_current_whichever_is_imported_first(owner, outsider, run):
    first = issue(owner, run)
    second = issue(owner, run, supersedes=first, note="The issuer was misnamed.")
    import_pack(actor=outsider, content=zip_of(second), public_key=second.public_key)
    with pytest.raises(InputError, match=f"replaced this pack by {second}"):
        import_pack(actor=outsider, content=zip_of(first), public_key=first.public_key)
