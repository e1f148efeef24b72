from contextlib import closing

from environ import Env
from playwright.sync_api import expect

from adjudication import heartbeats
from adjudication.models import Role, Workspace
from adjudication.people.accounts import create_workspace_for
from adjudication.people.members import invite
from judgeaudit.settings.sign_on import sign_on_settings
from tests.cast import PASSWORD, audit, eventually, invoice_study
from tests.identity_provider import CLIENT_ID, CLIENT_SECRET, IdentityProvider
from tests.two_factor import code_for


def press(page, name):
    page.locator("main").locator("button, a").filter(has_text=name).first.click()


def test_a_first_owner_sets_up_a_second_factor_and_a_password(page_of, inspect):
    page = page_of(create_workspace_for(email="fay@example.com", name="First"), "/account/")
    inspect(page, "account")
    press(page, "Two-factor login")
    inspect(page, "two-factor")
    press(page, "Activate")
    inspect(page, "two-factor-activate")
    secret = page.get_by_label("Authenticator secret").input_value()
    page.get_by_label("Authenticator code").fill(code_for(secret))
    press(page, "Activate")
    expect(page.get_by_label("Unused codes")).to_be_visible()
    inspect(page, "two-factor-codes")
    page.locator(".who").click()
    press(page, "Set a password")
    inspect(page, "set-password")
    page.locator("[name=password1]").fill(PASSWORD)
    page.locator("[name=password2]").fill(PASSWORD)
    press(page, "Set Password")
    page.locator(".who").click()
    expect(page.locator("main")).to_contain_text("Two-factor login is on")
    press(page, "Log out")

    inspect(page, "login")
    page.get_by_label("Email").fill("fay@example.com")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Log in")
    inspect(page, "two-factor-ask")
    page.get_by_label("Code").fill(code_for(secret, seconds_ahead=30))
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Workspace", exact=True).click()
    expect(page.locator("tbody")).to_contain_text("turned two-factor login on")


def test_an_invited_person_joins_through_the_companys_provider(
    worker, owner, live_server, new_page, inspect, settings, monkeypatch
):
    with closing(IdentityProvider()) as provider:
        provider.claims = {"sub": "7", "email": "rae@example.com", "email_verified": True}
        monkeypatch.setenv("OIDC_ISSUER", provider.url)
        monkeypatch.setenv("OIDC_CLIENT_ID", CLIENT_ID)
        monkeypatch.setenv("OIDC_CLIENT_SECRET", CLIENT_SECRET)
        for name, value in sign_on_settings(Env()).items():
            setattr(settings, name, value)
        page = new_page()
        page.goto(live_server.url)
        inspect(page, "login-with-provider")
        invited = invite(
            actor=owner, email="rae@example.com", role=Role.REVIEWER, site_url=live_server.url
        )
        page.goto(invited.link)
        inspect(page, "invitation-with-provider")
        press(page, "Log in with single sign-on")
        page.get_by_label("Your name").fill("Rae")
        press(page, "Join")
        expect(page.locator(".who")).to_have_text("Rae · Acme")


def test_an_owner_reads_the_log_exports_and_deletes(owner, page_of, inspect, judge_server):
    audit(owner, invoice_study(owner), judge_server)
    heartbeats.beat(heartbeats.this_worker())
    page = page_of(owner, "/workspace/")
    inspect(page, "audit-log")
    press(page, "Workers")
    inspect(page, "workers")
    press(page, "Export or delete")
    inspect(page, "workspace-data")
    press(page, "Export everything")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the export of").click()
    assert download.value.suggested_filename.endswith(".zip")
    page.get_by_label("Type the name").fill("Acme")
    press(page, "Delete Acme")
    expect(page.locator(".notice")).to_contain_text("Acme is being deleted")
    inspect(page, "workspace-deleted")
    eventually(lambda: not Workspace.objects.exists())
