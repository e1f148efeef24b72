"""Two versions of a text side by side, with their differences marked."""

import html
import re
from collections import deque
from dataclasses import dataclass

import nh3
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from adjudication.content import PART_NAMES, PARTS, Content
from adjudication.cues.diff import Span, SpanKind, word_diff

_TAGS = {SpanKind.REMOVED: "del", SpanKind.ADDED: "ins", SpanKind.MOVED: "mark"}
_TAG = re.compile(r"(<[^>]*>)")
# Links and images stay as they were written: their addresses are part of what the judge reads.
_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True})
_MARKDOWN.enable(["table"]).disable(["link", "image", "autolink", "reference"])


@dataclass(frozen=True)
class Part:
    name: str
    original: str
    variant: str

    @property
    def changed(self) -> bool:
        return self.original != self.variant

    def raw(self) -> tuple[SafeString, SafeString]:
        return _marked(html.escape(self.original), html.escape(self.variant))

    def rendered(self) -> tuple[SafeString, SafeString]:
        return _marked(render_markdown(self.original), render_markdown(self.variant))


def compare(original: Content, variant: Content) -> list[Part]:
    parts = (Part(PART_NAMES[p], getattr(original, p), getattr(variant, p)) for p in PARTS)
    return [part for part in parts if part.original or part.variant]


def render_markdown(text: str) -> SafeString:
    return mark_safe(nh3.clean(_MARKDOWN.render(text), attributes={"ol": {"start"}}))


def _marked(original: str, variant: str) -> tuple[SafeString, SafeString]:
    """Takes safe HTML, compares the text between its tags, and leaves the tags where they are."""
    old, new = _TAG.split(original), _TAG.split(variant)
    diff = word_diff(*("".join(map(html.unescape, pieces[::2])) for pieces in (old, new)))
    return _with_spans(old, diff.original), _with_spans(new, diff.variant)


def _with_spans(pieces: list[str], spans: list[Span]) -> SafeString:
    remaining, marked = deque(spans), []
    for index, piece in enumerate(pieces):
        if index % 2:
            marked.append(piece)
            continue
        wanted = len(html.unescape(piece))
        while wanted:
            span = remaining.popleft()
            if len(span.text) > wanted:
                remaining.appendleft(Span(span.text[wanted:], span.kind))
            text = span.text[:wanted]
            wanted -= len(text)
            tag = _TAGS.get(span.kind) if text.strip() else None
            marked.append(f"<{tag}>{html.escape(text)}</{tag}>" if tag else html.escape(text))
    return mark_safe("".join(marked))
