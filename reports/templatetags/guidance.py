"""What to look at, or to do, next."""

from typing import Any

from django import template

from adjudication.models import Member, Repair, Run, RunState, Study
from reports import wording
from reports.models import Pack
from reports.stored import report_for

register = template.Library()
register.filter(wording.remedy)


@register.filter
def verdict_for(result: Run | Pack, actor: Member) -> str:
    if isinstance(result, Pack):
        return result.verdict
    return report_for(actor, result, "a comparison").verdict


@register.filter
def current_pack(result: Run | Pack) -> Pack | None:
    """The pack on which a decision about this result is recorded."""
    if isinstance(result, Pack):
        return result
    return result.packs.filter(withdrawal=None, successor=None).order_by("pk").last()


@register.inclusion_tag("studies/tour.html")
def tour(study: Study) -> dict[str, Any]:
    """The sights of the demo's study, whose first runs are the steady and the swayed vendor's."""
    runs = Run.objects.filter(protocol__study=study, state=RunState.COMPLETE).order_by("pk")
    confirmed = Repair.objects.filter(after__protocol__study=study, confirms__isnull=False)
    return {"runs": list(runs[:2]), "repair": confirmed.order_by("pk").first()}
