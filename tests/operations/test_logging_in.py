import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from allauth.mfa.models import Authenticator
from django.db import connection
from django.test import Client
from django.utils import timezone

from adjudication.custody.belongings import belongings
from adjudication.models import LoginLink, Role, User, Workspace
from adjudication.people.accounts import create_workspace_for, local_owner, reset_two_factor
from adjudication.people.links import create_login_link
from adjudication.people.members import change_role, invite, remove_member
from tests.cast import PASSWORD, colleague
from tests.two_factor import code_for, turn_on_two_factor, who

SECOND_FACTOR = "/accounts/2fa/authenticate/"


def by_password(client, user, password=PASSWORD):
    return client.post("/accounts/login/", {"login": user.email, "password": password})


def by_link(client, user):
    return client.get(create_login_link(user=user))


def all_at_once(request, times=8):
    start = threading.Barrier(times)

    def once(_):
        client = Client()
        start.wait()
        try:
            request(client)
            return who(client)
        finally:
            connection.close()

    with ThreadPoolExecutor(times) as pool:
        return [user for user in pool.map(once, range(times)) if user]


@pytest.mark.parametrize("enter", [by_password, by_link])
def test_no_way_in_skips_the_second_factor(owner, client, enter):
    secret = turn_on_two_factor(owner.user)
    assert secret not in str(Authenticator.objects.get().data)
    assert enter(client, owner.user).url == SECOND_FACTOR
    client.post(SECOND_FACTOR, {"code": code_for(secret, seconds_ahead=300)})
    assert who(client) is None
    client.post(SECOND_FACTOR, {"code": code_for(secret)})
    assert who(client) == owner.user


def test_an_invitation_does_not_open_an_account_that_exists(owner, outsider, client, client_of):
    turn_on_two_factor(owner.user)
    link = invite(actor=outsider, email=owner.user.email, role=Role.VIEWER, site_url="").link
    inviter = client_of(outsider)
    for browser in (client, inviter):
        browser.post(link, {"name": "Oz", "password": "another long password"})
    assert (who(client), who(inviter)) == (None, outsider.user)
    assert outsider.workspace.members.count() == 1


def test_the_operator_can_remove_a_lost_second_factor(owner, client):
    turn_on_two_factor(owner.user)
    reset_two_factor(user=owner.user)
    by_link(client, owner.user)
    assert who(client) == owner.user
    assert owner.workspace.events.filter(action__contains="by the operator").exists()


def test_guessing_codes_is_throttled(owner, client):
    secret = turn_on_two_factor(owner.user)
    by_link(client, owner.user)
    for _ in range(5):
        client.post(SECOND_FACTOR, {"code": code_for(secret, seconds_ahead=300)})
    client.post(SECOND_FACTOR, {"code": code_for(secret)})
    assert who(client) is None


@pytest.mark.parametrize(("failures", "let_in"), [(4, True), (5, False)])
def test_guessing_passwords_is_throttled_from_any_address(owner, client, failures, let_in):
    for number in range(failures):
        by_password(Client(REMOTE_ADDR=f"192.0.2.{number}"), owner.user, "wrong")
    by_password(client, owner.user)
    assert (who(client) is not None) == let_in


def test_a_link_logs_in_one_of_many_who_try_at_once(transactional_db, owner):
    link = create_login_link(user=owner.user)
    assert all_at_once(lambda client: client.get(link)) == [owner.user]


def test_an_invitation_admits_one_of_many_who_try_at_once(transactional_db, owner):
    link = invite(actor=owner, email="rae@example.com", role=Role.REVIEWER, site_url="").link
    joined = all_at_once(lambda client: client.post(link, {"name": "Rae", "password": PASSWORD}))
    assert [user.email for user in joined] == ["rae@example.com"]
    assert owner.workspace.members.count() == 2


def test_an_old_link_opens_nothing(owner, client):
    link = create_login_link(user=owner.user)
    LoginLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert (client.get(link).status_code, who(client)) == (403, None)


def test_an_invitation_gives_no_more_than_its_sender_can_still_give(owner, client):
    other = colleague(owner, "Otto", Role.OWNER)
    link = invite(actor=other, email="friend@example.com", role=Role.OWNER, site_url="").link
    change_role(actor=owner, member=other, role=Role.LEAD)
    client.post(link, {"name": "Friend", "password": PASSWORD})
    assert who(client) is None


def test_nobody_signs_up_or_takes_another_address(owner, client, client_of):
    form = {"email": "ceo@example.com", "password1": PASSWORD, "action_add": ""}
    assert client.post("/accounts/signup/", form).status_code == 404
    assert client_of(owner).post("/accounts/email/", form).status_code == 404
    assert list(User.objects.values_list("email", flat=True)) == ["olive@example.com"]


@pytest.mark.parametrize(("role", "workspaces"), [(Role.OWNER, 2), (Role.LEAD, 1)])
def test_only_an_owner_starts_another_workspace(owner, client_of, role, workspaces):
    client_of(colleague(owner, "Cy", role)).post("/account/?new", {"name": "Cy", "workspace": "B"})
    assert Workspace.objects.count() == workspaces


def test_a_forgotten_password_is_reset_by_mail(owner, client, mailoutbox):
    secret = turn_on_two_factor(owner.user)
    client.post("/accounts/password/reset/", {"email": owner.user.email})
    link = next(word for word in mailoutbox[0].body.split() if "/reset/key/" in word)
    client.post(client.get(link).url, dict.fromkeys(["password1", "password2"], "a new long one"))
    assert who(client) is None
    assert by_password(client, owner.user, "a new long one").url == SECOND_FACTOR
    client.post(SECOND_FACTOR, {"code": code_for(secret)})
    assert who(client) == owner.user


def test_a_spare_invitation_does_not_let_a_removed_person_back_in(owner, client):
    first, spare = (
        invite(actor=owner, email="rae@example.com", role=Role.VIEWER, site_url="").link
        for _ in range(2)
    )
    client.post(first, {"name": "Rae", "password": PASSWORD})
    rae = who(client)
    remove_member(actor=owner, member=rae.memberships.get())
    client.post(spare, {"name": "Rae"})
    assert not rae.memberships.exists()


def test_no_row_of_a_workspace_keeps_the_address_of_someone_anonymised(owner, client):
    link = invite(actor=owner, email="rae@example.com", role=Role.REVIEWER, site_url="").link
    client.post(link, {"name": "Rae", "password": PASSWORD})
    remove_member(actor=owner, member=who(client).memberships.get(), anonymise=True)
    assert "rae@" not in str([list(table.values()) for table in belongings(owner.workspace)])


def test_setting_a_password_leads_back_to_the_account(outsider, client_of):
    twice = dict.fromkeys(["password1", "password2"], PASSWORD)
    assert client_of(outsider).post("/accounts/password/set/", twice).url == "/account/"


def test_a_workspace_for_the_local_address_is_the_command_lines_own(db):
    made = create_workspace_for(email="Owner@localhost", name="Ours")
    assert local_owner() == made
