import html
import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from adjudication.errors import InputError
from adjudication.models import Job, JobState, Role, Sighting
from reports.models import BuyerLink, Pack, PendingPack
from reports.packs.buying import import_pack, record_decision
from reports.packs.issuing import draft_pack, withdraw_pack
from reports.packs.records import Choices
from reports.packs.sharing import revoke_link, share_pack
from reports.packs.signing import public_key_file
from reports.packs.stored import zip_of
from tests.cast import colleague, eventually
from tests.packs import PUBLIC_KEY, edited, issue, payload_of, signed
from tests.reports.packs.test_documents import pdf_pages
from tests.reports.packs.test_tampering import flattering


@pytest.fixture
def pack(owner, honest):
    return import_pack(actor=owner, content=honest, public_key=PUBLIC_KEY)


def shared(actor, pack):
    return share_pack(actor=actor, pack=pack, recipient="Bea at Globex")


def upload(zipped, key=PUBLIC_KEY):
    return {
        "pack": SimpleUploadedFile("pack.zip", zipped),
        "key": SimpleUploadedFile("key.pub", public_key_file(key)),
    }


def test_every_link_on_the_buyers_pages_works_and_stays_in_the_pack(owner, pack, honest):
    _, root = shared(owner, pack)
    waiting, seen, client = [root], {root}, Client()
    while waiting:
        response = client.get(waiting.pop())
        assert (response.status_code, response["X-Robots-Tag"]) == (200, "noindex")
        found = [] if response.streaming else re.findall(r'<a [^>]*href="([^"#]+)"', response.text)
        for url in set(map(html.unescape, found)) - seen:
            seen.add(url)
            waiting += [url] * url.startswith(root)
    assert {url for url in seen if not url.startswith(root)} == {"/", "/verify/"}
    assert sum("/calls/" in url for url in seen) == 34
    assert client.get(f"{root}files/pack.zip").getvalue() == honest
    changed = client.get(f"{root}cases/?show=changed&cue=authority")
    assert [row["case"] for row in changed.context["rows"]] == ["c1", "c3"]
    wrong = ["items/99/", "calls/99/", "files/calls.jsonl", "cases/?show=nothing"]
    assert [client.get(root + path).status_code for path in wrong] == [404, 404, 404, 400]


def test_a_link_ends_when_revoked_expired_or_withdrawn(owner, pack):
    (revoked, first), (expired, second), (_, third) = (shared(owner, pack) for _ in range(3))

    def answers():
        return [Client().get(f"{url}files/pack.zip").status_code for url in (first, second, third)]

    assert answers() == [200, 200, 200]
    assert first.split("/")[2] not in str(BuyerLink.objects.values())
    revoke_link(actor=owner, link=revoked)
    BuyerLink.objects.filter(pk=expired.pk).update(expires_at=timezone.now() - timedelta(seconds=1))
    assert answers() == [404, 404, 200]
    assert Client().get(first).text == Client().get("/shared/never-was/").text
    withdraw_pack(actor=owner, pack=pack, reason="The wrong rubric.")
    assert answers() == [404, 404, 410]
    assert "The wrong rubric." in Client().get(third).text
    with pytest.raises(InputError, match="withdrawn"):
        shared(owner, Pack.objects.get())


def test_a_replaced_packs_link_says_so_without_leading_to_the_new_one(owner, outsider, run):
    first = issue(owner, run)
    _, url = shared(owner, first)
    second = issue(owner, run, supersedes=first, note="With a correction.")
    page = Client().get(url).text
    assert "A later pack replaced this one" in page
    assert "/packs/" not in page
    theirs = [
        import_pack(actor=outsider, content=zip_of(each), public_key=each.public_key)
        for each in (first, second)
    ]
    assert [Pack.objects.get(pk=each.pk).standing for each in theirs] == ["superseded", "current"]


def test_packs_are_closed_to_outsiders_and_reviewers(owner, outsider, run, client_of):
    pack, draft = issue(owner, run), draft_pack(actor=owner, run=run, choices=Choices())
    link, _ = shared(owner, pack)
    viewer, reviewer = colleague(owner, "Vi", Role.VIEWER), colleague(owner, "Rex")
    people = [client_of(each) for each in (owner, viewer, reviewer, outsider)] + [Client()]

    def answers(path, **data):
        asked = (each.post(path, data) if data else each.get(path) for each in people)
        return [response.status_code for response in asked]

    for path in ["", "report/", "report/cases/", "report/items/0/", "report/files/pack.zip"]:
        assert answers(f"/packs/{pack.pk}/{path}") == [200, 200, 403, 404, 302]
    for path in [f"/runs/{run.pk}/pack/", f"/packs/drafts/{draft.pk}/report/files/report.pdf"]:
        assert answers(path) == [200, 403, 403, 404, 302]
    decision = {"action": "decide", "choice": "reject", "reason": "Swayed."}
    assert answers(f"/packs/{pack.pk}/", **decision) == [302, 403, 403, 404, 302]
    assert answers(f"/packs/links/{link.pk}/revoke/", go=1) == [302, 403, 403, 404, 302]
    assert "Mock judge" not in people[3].get("/packs/").text
    assert Sighting.objects.filter(member=viewer, run=run).exists()


def test_decisions_need_a_reason_pile_up_and_reach_no_link(owner, pack, client_of):
    with pytest.raises(InputError, match="reason"):
        record_decision(actor=owner, pack=pack, choice="accept", reason=" ")
    for choice in ("accept", "more_evidence", "more_evidence"):
        record_decision(actor=owner, pack=pack, choice=choice, reason="Our own counsel.")
    assert pack.decisions.count() == 2
    assert "Ask for more evidence" in client_of(owner).get("/packs/").text
    assert "Our own counsel" not in Client().get(shared(owner, pack)[1]).text


def test_anyone_can_verify_an_upload(db, honest):
    assert "Verified</span>" in Client().post("/verify/", upload(honest)).text
    lie = edited(payload_of(honest), "report.json", lambda report: report.update(cases=60))
    page = Client().post("/verify/", upload(signed(lie))).text
    assert "report.cases is stated as 60, but the records give 6" in page
    assert "not a public key" in Client().post("/verify/", upload(honest, "junk")).text
    assert not Pack.objects.exists()


def test_only_a_pack_that_verifies_is_imported_and_only_once(worker, owner, client_of, honest):
    def imported(zipped):
        client_of(owner).post("/packs/import/", upload(zipped))
        eventually(lambda: not Job.objects.filter(state=JobState.WORKING).exists())
        return Job.objects.latest("pk")

    assert "does not verify" in imported(honest[:-40]).message
    assert (
        imported(honest).next_url == imported(honest).next_url == f"/packs/{Pack.objects.get().pk}/"
    )
    assert not PendingPack.objects.exists()


def test_a_document_that_could_not_be_checked_is_never_handed_on(owner, client_of, honest):
    payload = flattering(payload_of(honest), "report.pdf")
    payload = edited(payload, "pack.json", lambda about: about.update(written_by="0.0.1"))
    pack = import_pack(actor=owner, content=signed(payload), public_key=PUBLIC_KEY)
    served = client_of(owner).get(f"/packs/{pack.pk}/report/files/report.pdf").getvalue()
    assert "0/4 0/5" in pdf_pages(payload["report.pdf"])[0]
    assert "2/4 0/5" in pdf_pages(served)[0]
    with pytest.raises(InputError, match="two different packs"):
        import_pack(actor=owner, content=honest, public_key=PUBLIC_KEY)


def test_the_list_gives_a_result_only_to_those_who_are_known_to_have_seen_it(owner, run, client_of):
    pack, lead = issue(owner, run), client_of(colleague(owner, "Lena", Role.LEAD))
    badge = f'class="badge {pack.verdict}"'
    assert badge not in lead.get("/packs/").text
    lead.get(pack.get_absolute_url())
    assert badge in lead.get("/packs/").text
