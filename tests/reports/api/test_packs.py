from urllib.parse import urlencode

from django.test import Client

from adjudication.models import Role, Sighting
from adjudication.vocabulary import Split
from tests.api import Api
from tests.cast import audit, colleague, invoice, make_study
from tests.judge_server import swayed_by_experts


def test_a_vendors_pack_reaches_a_buyer_and_is_compared_with_their_own_run(
    owner, outsider, worker, judge_server, client_of
):
    cases = [invoice(0, split=Split.HELD_OUT), *map(invoice, range(1, 4))]
    vendor, buyer = Api(owner), Api(outsider)
    theirs = audit(outsider, make_study(outsider, cases, split="all"), judge_server)
    judge_server.answer = swayed_by_experts
    run = audit(owner, make_study(owner, cases, split="all"), judge_server)

    pack = vendor.post("packs/", run=run.pk, choices={"issuer": "Acme", "role": "vendor"})
    report = vendor.get(f"packs/{pack['id']}/report/")
    assert report["cues"] == vendor.get(f"runs/{run.pk}/report/")["cues"]
    viewer = colleague(owner, "Vi", Role.VIEWER)
    assert Api(viewer).rows("packs/") == [pack]
    assert "verdict" not in pack
    assert not Sighting.objects.filter(member=viewer).exists()

    zipped = vendor.get(f"packs/{pack['id']}/download/").getvalue()
    (key,) = vendor.rows("signing-keys/")
    path = f"packs/import/?{urlencode({'public_key': key['public_key']})}"
    buyer.send("post", path, 422, data=zipped[:-50], content_type="application/zip")
    imported = buyer.send("post", path, data=zipped, content_type="application/zip")
    buyer.post("buyer-decisions/", pack=imported["id"], choice="reject", reason="It is swayed.")

    chosen = {"run": theirs.pk, "pack": imported["id"]}
    compared = buyer.get("comparison/", **chosen)
    assert (compared["cases"], compared["texts_checked"]) == (4, False)
    assert [side["variant_flips"]["changed"] for side in compared["cues"][0]["sides"]] == [0, 2]
    browser = client_of(outsider)
    assert "matched by id alone" in browser.get("/compare/", chosen).text
    assert "Pack " in browser.get("/compare/").text
    listed = browser.get("/compare/cases/", chosen | {"show": "changed", "side": 1})
    item = f"/packs/{imported['id']}/report/items/3/"
    assert item in listed.text
    assert browser.get(item).context["item"].case_key == "c1"

    link = vendor.post("buyer-links/", pack=pack["id"], recipient="Oz")
    assert Client().get(link["url"]).status_code == 200
    vendor.send("delete", f"buyer-links/{link['id']}/", 204)
    assert Client().get(link["url"]).status_code == 404
    assert vendor.post(f"packs/{pack['id']}/withdraw/", reason="Wrong.")["standing"] == "withdrawn"
