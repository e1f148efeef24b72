"""Tells a study's leads what its schedules found: on its page, and by mail."""

import logging
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mass_mail
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from adjudication.access import require
from adjudication.events import log
from adjudication.models import Ability, Alert, Member, Schedule, Study
from adjudication.people.accounts import LOCAL_EMAIL

MAIL_RETRY = timedelta(minutes=10)
MAIL_PATIENCE = timedelta(days=3)

logger = logging.getLogger(__name__)


def raise_alert(schedule: Schedule, topic: str, text: str) -> None:
    """A topic is raised once, however often it is found."""
    mail_due = timezone.now() if settings.EMAIL_URL else None
    alert = Alert(schedule=schedule, topic=topic, text=text, mail_due=mail_due)
    Alert.objects.bulk_create([alert], ignore_conflicts=True)


def open_alerts(study: Study) -> QuerySet[Alert]:
    alerts = Alert.objects.filter(schedule__baseline__protocol__study=study, dismissed_at=None)
    return alerts.select_related("schedule__baseline__judge_version__judge").order_by("-pk")


@transaction.atomic
def dismiss_alert(*, actor: Member, alert: Alert) -> None:
    """Takes it off the study's page. The schedule's own page keeps it."""
    require(actor, Ability.LEAD)
    if Alert.objects.filter(pk=alert.pk, dismissed_at=None).update(dismissed_at=timezone.now()):
        log(actor, "dismissed an alert", alert.schedule, alert=alert.pk)


def mail_alerts() -> None:
    """The claim expires, so a mail that failed, or whose sender died, is tried again."""
    now = timezone.now()
    for alert in list(Alert.objects.filter(mail_due__lte=now).order_by("pk")):
        row = Alert.objects.filter(pk=alert.pk)
        if not row.filter(mail_due=alert.mail_due).update(mail_due=now + MAIL_RETRY):
            continue
        if _mail(alert) or now - alert.created_at > MAIL_PATIENCE:
            row.update(mail_due=None)


def _mail(alert: Alert) -> bool:
    baseline = alert.schedule.baseline
    study = baseline.protocol.study
    subject = " ".join(f"{baseline.judge_version.judge} needs a look, in {study}".split())
    where = (
        settings.PUBLIC_URL + alert.schedule.get_absolute_url()
        if settings.PUBLIC_URL
        else "Open the study in judgeaudit, and choose Monitoring."
    )
    body = (
        f"{baseline.judge_version} ({baseline.label}), in “{study}”:\n\n{alert.text}\n\n{where}\n"
    )
    members = study.workspace.members.select_related("user")
    leads = {m.user.email for m in members if m.user and m.can(Ability.LEAD)} - {LOCAL_EMAIL}
    try:
        send_mass_mail([(subject, body, None, [address]) for address in sorted(leads)])
    except OSError as error:
        logger.warning("An alert could not be mailed: %s", type(error).__name__)
        return False
    return True
