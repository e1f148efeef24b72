"""Authors, calibration and drift in templates."""

from typing import Any

from django import template
from django.template import Context

from adjudication.models import Study
from reports.monitoring import wording
from reports.monitoring.alerts import open_alerts
from reports.stats.results import Drift, Result, WinRate
from reports.stats.win_rates import ORDERS

register = template.Library()

for _name in (
    *("percent", "drift_answer", "drift_sentences", "calibration_sentences"),
    *("self_preference_sentences", "win_rate_sentence"),
):
    register.filter(_name, getattr(wording, _name))


@register.filter
def share(chance: float | None) -> str:
    return "none" if chance is None else f"{chance:.1%}".replace("-", "−")


@register.filter
def tone(drift: Drift) -> Result:
    return Result.FAIL if drift.drifted else drift.date.verdict


@register.filter
def state(drift: Drift) -> str:
    return {Result.FAIL: "Drifted", Result.PASS: "Steady"}.get(tone(drift), "Not settled")


@register.filter
def standings(match: WinRate) -> list[tuple[str, Any]]:
    return [(order, getattr(match, order)) for order in ORDERS]


@register.inclusion_tag("monitoring/alerts.html", takes_context=True)
def drift_alerts(context: Context, study: Study) -> dict[str, Any]:
    return {"alerts": open_alerts(study)[:5], "can": context["can"]}
