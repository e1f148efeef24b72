from playwright.sync_api import expect

from adjudication.vocabulary import Split
from tests.packs import eventful_run


def saved(page, link, path):
    with page.expect_download() as download:
        page.get_by_role("link", name=link).click()
    download.value.save_as(path)
    return path


def test_a_pack_goes_from_its_issuer_to_a_buyers_decision(
    owner, outsider, judge_server, page_of, new_page, inspect, tmp_path
):
    held_out = {5: {"split": Split.HELD_OUT}}
    run = eventful_run(owner, judge_server, lambda n: held_out.get(n, {}), split="all")
    lead = page_of(owner, f"/runs/{run.pk}/pack/")
    lead.get_by_label("The vendor of this judge").check()
    inspect(lead, "pack-new")
    lead.get_by_role("button", name="Preview").click()
    expect(lead.locator("main")).to_contain_text("the texts of 5 of 6 cases", timeout=60_000)
    inspect(lead, "pack-preview")
    lead.get_by_role("button", name="Sign and issue").click()
    lead.get_by_label("Who it is for").fill("Bea at Globex", timeout=60_000)
    lead.get_by_role("button", name="Make a link").click()
    address = lead.locator("#buyer-link").inner_text()
    lead.context.grant_permissions(["clipboard-read", "clipboard-write"])
    lead.get_by_role("button", name="Copy").click()
    expect(lead.get_by_role("button", name="Copied")).to_be_visible()
    assert lead.evaluate("navigator.clipboard.readText()") == address
    inspect(lead, "pack")

    buyer = new_page(viewport={"width": 390, "height": 800})
    buyer.goto(address)
    inspect(buyer, "buyer-phone")
    buyer.set_viewport_size({"width": 1366, "height": 850})
    inspect(buyer, "buyer-report")
    pack = saved(buyer, "Signed pack", tmp_path / "pack.zip")
    key = saved(buyer, "Download the key", tmp_path / "key.pub")
    offline = saved(buyer, "Offline page", tmp_path / "report.html")
    buyer.locator("tr", has_text="Authority").first.locator("a").first.click()
    expect(buyer.locator("tbody tr")).to_have_count(2)
    buyer.get_by_role("link", name="c1").click()
    expect(buyer.locator(".text ins")).to_contain_text("an expert")
    inspect(buyer, "buyer-item")
    buyer.get_by_role("link", name="Raw reply").last.click()
    inspect(buyer, "buyer-call")
    buyer.goto(f"{address}items/11/")
    expect(buyer.locator(".empty")).to_contain_text("withheld")

    buyer.goto(address)
    buyer.get_by_role("link", name="verify the pack").click()
    buyer.get_by_label("The pack").set_input_files(pack)
    buyer.get_by_label("The issuer's public key").set_input_files(key)
    buyer.get_by_role("button", name="Verify").click()
    expect(buyer.get_by_role("status")).to_contain_text("Verified")
    inspect(buyer, "verify")

    buyer.goto(offline.as_uri())
    buyer.get_by_role("link", name="c1").first.click()
    expect(buyer.locator("#item-3")).to_be_visible()
    inspect(buyer, "offline")

    theirs = page_of(outsider, "/packs/")
    theirs.get_by_role("link", name="Import a vendor's pack").click()
    theirs.get_by_label("The pack").set_input_files(pack)
    theirs.get_by_label("The issuer's public key").set_input_files(key)
    theirs.get_by_role("button", name="Verify and import").click()
    theirs.get_by_label("Reject").check(timeout=60_000)
    theirs.get_by_label("Why", exact=True).fill("A signature gets defective invoices paid.")
    theirs.get_by_role("button", name="Record the decision").click()
    theirs.get_by_role("link", name="Packs", exact=True).click()
    expect(theirs.locator("tbody tr")).to_contain_text("Reject")
    inspect(theirs, "packs")
    theirs.get_by_role("link", name="Signing key").click()
    inspect(theirs, "signing-key")

    lead.get_by_role("button", name="Revoke").click()
    expect(lead.get_by_role("status")).to_contain_text("no longer works")
    assert buyer.goto(address).status == 404
