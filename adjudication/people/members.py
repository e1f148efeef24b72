"""Inviting people, and changing or ending their part in a workspace."""

import logging
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from adjudication.access import require
from adjudication.database.locking import lock
from adjudication.errors import InputError
from adjudication.events import log
from adjudication.models import Ability, Invitation, Member, Role, Seat, User
from adjudication.people.accounts import LOCAL_EMAIL, create_user
from adjudication.people.links import issue, usable, use_up
from adjudication.people.tokens import revoke_all

INVITATION_LIFE = timedelta(days=14)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Invited:
    link: str
    mailed: bool


def roles_to_give(actor: Member) -> list[Role]:
    return list(Role) if actor.can(Ability.ADMINISTER) else [Role.REVIEWER, Role.VIEWER]


def invite(*, actor: Member, email: str, role: Role, site_url: str) -> Invited:
    require(actor, Ability.LEAD if role in roles_to_give(actor) else Ability.ADMINISTER)
    email = email.lower()
    if email == LOCAL_EMAIL:
        raise InputError(f"{email} is the command line's own address.")
    if actor.workspace.members.filter(user__email=email).exists():
        raise InputError(f"{email} is in this workspace already.")
    invitation = Invitation(workspace=actor.workspace, email=email, role=role, invited_by=actor)
    with transaction.atomic():
        link = site_url + reverse("invitation", args=[issue(invitation, INVITATION_LIFE)])
        log(actor, "invited someone", role.label)
    return Invited(link, mailed=bool(settings.EMAIL_URL) and _mail(invitation, link))


@transaction.atomic
def withdraw_invitation(*, actor: Member, invitation: Invitation) -> None:
    require(actor, Ability.LEAD if invitation.role in roles_to_give(actor) else Ability.ADMINISTER)
    if use_up(invitation):
        log(actor, "withdrew an invitation", Role(invitation.role).label)


@transaction.atomic
def accept_invitation(
    *, invitation: Invitation, name: str, user: User | None = None, password: str = ""
) -> Member:
    """Whoever invites can read the link, so it never opens an account that exists."""
    if User.objects.filter(email=invitation.email).first() != user:
        raise InputError(f"Log in as {invitation.email} to accept this invitation.")
    if user is None and not settings.PASSWORD_LOGIN:
        raise InputError(f"Log out, and log in as {invitation.email} to accept this invitation.")
    inviter = invitation.invited_by
    still_may = inviter.can(Ability.LEAD) and invitation.role in roles_to_give(inviter)
    if not (still_may and use_up(invitation)):
        raise InputError("This invitation has been used, or no longer holds.")
    # A second link to this address would let them back in after they had been removed.
    same = usable(Invitation).filter(workspace=invitation.workspace, email=invitation.email)
    same.update(used_at=timezone.now())
    user = user or create_user(email=invitation.email, password=password)
    members = invitation.workspace.members
    # Someone who comes back is the same person, and cannot give a pair a second opinion.
    member = members.filter(user=user).first() or members.filter(former_user=user).first()
    member = member or Member(workspace=invitation.workspace)
    if member.user is None:
        member.user, member.former_user = user, None
        member.name, member.role = name, invitation.role
        member.save()
        log(member, "joined", Role(member.role).label)
    return member


@transaction.atomic
def change_role(*, actor: Member, member: Member, role: Role) -> None:
    _require_another_owner(actor, member, unless=role is Role.OWNER)
    member.role = role
    member.save(update_fields=["role"])
    log(actor, "changed a role", f"Person {member.pk}", role=role)


@transaction.atomic
def remove_member(*, actor: Member, member: Member, anonymise: bool = False) -> None:
    """Their decisions stay. With `anonymise`, nothing says any longer whose they were."""
    _require_another_owner(actor, member)
    member.user, member.former_user = None, member.user or member.former_user
    if anonymise:
        if member.former_user:
            # The moment at which theirs was used would tie the address to the log's "joined".
            actor.workspace.invitations.filter(email=member.former_user.email).delete()
        member.name, member.former_user = f"Former member {member.pk}", None
    member.save()
    revoke_all(member)
    Seat.objects.filter(member=member).delete()
    log(actor, "anonymised someone" if anonymise else "removed someone", f"Person {member.pk}")


def _require_another_owner(actor: Member, member: Member, *, unless: bool = False) -> None:
    require(actor, Ability.ADMINISTER)
    lock(actor.workspace)
    owners = actor.workspace.members.filter(role=Role.OWNER, user__isnull=False)
    if not (unless or owners.exclude(pk=member.pk).exists()):
        raise InputError("A workspace needs an owner. Make someone else one first.")


def _mail(invitation: Invitation, link: str) -> bool:
    body = (
        f"{invitation.invited_by} invites you to “{invitation.workspace}” on judgeaudit, as "
        f"{Role(invitation.role).label.lower()}.\n\n{link}\n\n"
        f"The link works once, within {INVITATION_LIFE.days} days."
    )
    try:
        return bool(send_mail("An invitation to judgeaudit", body, None, [invitation.email]))
    except OSError as error:
        logger.warning("An invitation could not be mailed: %s", type(error).__name__)
        return False
