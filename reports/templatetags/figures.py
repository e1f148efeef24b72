"""A report's figures in templates."""

from urllib.parse import urlencode

from django import template
from django.contrib.humanize.templatetags.humanize import intcomma
from django.template import Context
from django.utils.html import format_html

from adjudication.cues.descriptions import DESCRIPTIONS
from reports import wording
from reports.charts.cues import Chart
from reports.stats.results import Report
from reports.wording import cells

register = template.Library()

for _name in (
    *("points", "fraction", "estimate", "bounds", "in_100", "headline", "notes"),
    *("errors_sentence", "scope_sentence", "calls_sentence", "cue_sentence", "measure_names"),
):
    register.filter(_name, getattr(wording, _name))
register.filter(cells.accuracy)
register.filter(cells.scores)


@register.filter
def description(cue: str) -> str:
    return DESCRIPTIONS.get(cue, "")


@register.filter
def chart(report: Report) -> Chart:
    return Chart(report)


@register.simple_tag(takes_context=True)
def behind(context: Context, figure: object, show: str, **selector: object) -> str:
    """A figure, linked to its cases under `results_url`. Without that it is plain text."""
    text = intcomma(figure) if isinstance(figure, int) else figure
    if not context.get("results_url"):
        return format_html("{}", text)
    whose = {name: context.get(f"selected_{name}") for name in ("by", "group", "provisional")}
    query = {name: value for name, value in (whose | selector).items() if value}
    url = f"{context['results_url']}cases/?{urlencode({'show': show} | query)}"
    return format_html('<a href="{}">{}</a>', url, text)
