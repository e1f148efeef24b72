from django.db.models import Model

from adjudication.models import Event, Member


def log(actor: Member, action: str, subject: Model | str, **details: object) -> None:
    """Adds a line to the audit log. Call it inside the transaction that makes the change."""
    Event.objects.create(
        workspace_id=actor.workspace_id,
        actor=actor,
        action=action,
        subject=str(subject),
        details=details,
    )
