"""Filters that every page has."""

from django import template

from adjudication.models import Opinion
from adjudication.views.comparison import Part

register = template.Library()

_LABELS = dict(Opinion.choices())


@register.filter
def label(word: object) -> str:
    """`not_equivalent` as "Not equivalent"."""
    return _LABELS.get(str(word)) or str(word).replace("_", " ").capitalize()


@register.filter
def as_text(stored: bytes | memoryview) -> str:
    return bytes(stored).decode(errors="replace")


@register.filter
def items(mapping: dict[str, object]) -> list[tuple[str, object]]:
    """`mapping.items` would find a user's own key of that name first."""
    return list(mapping.items())


@register.filter
def changed(parts: list[Part]) -> list[Part]:
    return [part for part in parts if part.changed]


@register.filter
def unchanged(parts: list[Part]) -> list[Part]:
    return [part for part in parts if not part.changed]
