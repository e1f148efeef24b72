"""A comparison's figures in templates."""

from urllib.parse import urlencode

from django import template
from django.contrib.humanize.templatetags.humanize import intcomma
from django.template import Context
from django.urls import reverse
from django.utils.html import format_html

from adjudication.vocabulary import Outcome
from reports.comparison import wording
from reports.stats.comparison import Comparison, SideResult
from reports.stats.results import Calls, Range
from reports.wording import points

register = template.Library()

register.filter("comparison_headline", wording.headline)
register.filter("comparison_notes", lambda comparison: list(wording.notes(comparison)))
register.filter("accuracy_sentence", wording.accuracy_sentence)
register.filter("finding", wording.finding)


@register.filter
def side(comparison: Comparison, index: int) -> SideResult:
    return comparison.sides[index]


@register.filter
def beside(figures: list[object], others: list[object]) -> list[tuple[object, object]]:
    return list(zip(figures, others, strict=True))


@register.filter
def span(ends: Range | None) -> str:
    return " to ".join(dict.fromkeys(map(points, ends))) if ends else "not measured"


@register.filter
def without_verdict(calls: Calls) -> int:
    return calls.planned - calls.outcomes.get(Outcome.VERDICT, 0)


@register.simple_tag(takes_context=True)
def in_common(context: Context, figure: object, show: str, **selector: object) -> str:
    """A figure, linked to its cases in the comparison that `query` names."""
    url = f"{reverse('compare-cases')}?{context['query']}&{urlencode({'show': show} | selector)}"
    text = intcomma(figure) if isinstance(figure, int) else figure
    return format_html('<a href="{}">{}</a>', url, text)


@register.filter
def percent(share: float) -> str:
    return f"{share * 100:.3g}%"
