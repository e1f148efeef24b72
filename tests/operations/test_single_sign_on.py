from contextlib import closing

import pytest
import requests
from django.test import Client
from environ import Env

from adjudication.models import Role, User
from adjudication.people.members import invite
from judgeaudit.settings.sign_on import sign_on_settings
from tests.cast import PASSWORD
from tests.identity_provider import CLIENT_ID, CLIENT_SECRET, IdentityProvider
from tests.two_factor import turn_on_two_factor, who


@pytest.fixture
def provider(owner, settings, monkeypatch):
    def configure(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        for name, value in sign_on_settings(Env()).items():
            setattr(settings, name, value)

    with closing(IdentityProvider()) as server:
        configure(
            OIDC_ISSUER=server.url, OIDC_CLIENT_ID=CLIENT_ID, OIDC_CLIENT_SECRET=CLIENT_SECRET
        )
        server.configure = configure
        yield server


def sign_on(provider, email, *, client=None, query="", **claims):
    client = client or Client()
    provider.claims = {"sub": email, "email": email, "email_verified": True} | claims
    there = client.get(f"/accounts/oidc/sso/login/{query}").url
    back = requests.get(there, allow_redirects=False).headers["Location"]
    return client, client.get(back)


def test_an_invited_person_joins_without_a_password(owner, provider):
    link = invite(actor=owner, email="rae@example.com", role=Role.REVIEWER, site_url="").link
    client, reply = sign_on(provider, "Rae@example.com", query=f"?next={link}")
    assert reply.url == link
    client.post(link, {"name": "Rae"})
    rae = owner.workspace.members.get(name="Rae")
    assert (rae.role, rae.user.email) == ("reviewer", "rae@example.com")
    assert not rae.user.has_usable_password()
    assert who(sign_on(provider, "Rae@example.com")[0]) == rae.user


def test_the_providers_word_alone_makes_no_account(provider):
    client, reply = sign_on(provider, "stranger@example.com")
    assert (reply.status_code, who(client), User.objects.count()) == (403, None, 1)


def test_a_member_is_recognised_and_a_password_that_another_may_know_ends(owner, provider):
    client, _ = sign_on(provider, owner.user.email)
    assert who(client) == owner.user
    assert not who(client).has_usable_password()


@pytest.mark.parametrize(
    "claims",
    [{"email_verified": False}, {"aud": "another"}, {"iss": "http://127.0.0.1/other"}, {"exp": 1}],
)
def test_a_doubtful_token_opens_nothing(owner, provider, claims):
    assert who(sign_on(provider, owner.user.email, **claims)[0]) is None


def test_the_operator_can_vouch_for_a_provider_that_never_says_verified(owner, provider):
    provider.configure(OIDC_TRUST_EMAIL="true")
    assert who(sign_on(provider, owner.user.email, email_verified=None)[0]) == owner.user


def test_another_identity_cannot_be_tied_to_an_account(owner, provider, client_of):
    invite(actor=owner, email="rae@example.com", role=Role.REVIEWER, site_url="")
    _, reply = sign_on(
        provider, "rae@example.com", client=client_of(owner), query="?process=connect"
    )
    assert reply.status_code == 403
    assert not owner.user.socialaccount_set.exists()


def test_the_second_factor_is_still_asked_for(owner, provider):
    turn_on_two_factor(owner.user)
    client, reply = sign_on(provider, owner.user.email)
    assert (reply.url, who(client)) == ("/accounts/2fa/authenticate/", None)


def test_passwords_can_be_turned_off(owner, provider, client):
    provider.configure(OIDC_ONLY="true")
    client.post("/accounts/login/", {"login": owner.user.email, "password": PASSWORD})
    link = invite(actor=owner, email="rae@example.com", role=Role.REVIEWER, site_url="").link
    client.post(link, {"name": "Rae", "password": PASSWORD})
    assert (who(client), User.objects.count()) == (None, 1)
    assert who(sign_on(provider, owner.user.email)[0]) == owner.user
