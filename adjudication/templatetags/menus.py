from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_tag(takes_context=True)
def tab(context: template.Context, label: str, route: str, *ids: int) -> SafeString:
    """A link in a menu, which is marked while its page is open."""
    url, request = reverse(route, args=ids), context.get("request")
    current = "page" if request and request.path == url else "false"
    within = "within" if request and request.path.startswith(url) else ""
    return format_html(
        '<a href="{}" class="{}" aria-current="{}">{}</a>', url, within, current, label
    )
