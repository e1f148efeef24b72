"""The report and its cases as one page that needs no network and runs no script."""

from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files

from more_itertools import map_reduce

from adjudication.content import PART_NAMES, Content
from adjudication.cues.diff import Span, SpanKind, word_diff
from adjudication.judges.orders import candidate
from reports.packs.contents import Contents
from reports.packs.documents import advice, blocks
from reports.packs.documents.details import details
from reports.packs.documents.summary import change_table, summary

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
_MARKS = {SpanKind.ADDED: "ins", SpanKind.REMOVED: "del", SpanKind.MOVED: "mark"}


def write_page(contents: Contents) -> bytes:
    about, changes = contents.about, advice.changes(contents)
    style = files(__package__).joinpath("page.css").read_text()
    lines = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"{_tag('title', about.judge)}<style>{style}</style></head><body><main>",
        _tag("p", f"Evidence pack {about.uid[:8]} · {about.study}", "muted"),
        _tag("h1", about.judge),
        *map(_block, [*summary(contents, str), *details(contents), *_changes(contents, changes)]),
        *_cases(contents, {change.position for change in changes}),
        "</main></body></html>",
    ]
    return "\n".join(lines).encode()


def _changes(contents: Contents, changes: list[advice.Change]) -> Iterator[blocks.Block]:
    by_cue = map_reduce(changes, lambda change: change.cue)
    for index, cue in enumerate(contents.report.cues):
        yield blocks.Heading(f"Changed with {cue.cue}", anchor=f"changes-{index}")
        found = by_cue.get(cue.cue)
        yield change_table(found, 300) if found else blocks.Paragraph("None.")


def _cases(contents: Contents, changed: set[int]) -> Iterator[str]:
    yield _tag("h2", "The cases")
    yield _tag("p", "Exact requests and raw replies are in the pack, beside this page.", "muted")
    decisions = map_reduce(contents.decisions, lambda decision: decision.item, str)
    records = map_reduce(contents.transitions, lambda record: record.item, str)
    for key, positions in contents.items_of_case.items():
        first, count = positions[0], len(changed.intersection(positions))
        expected = contents.items[first].expected
        remarks = [expected and f"should be {expected}", f"{count} changed" if count else ""]
        yield f"<details>{_tag('summary', ' · '.join(filter(None, [key, *remarks])))}"
        for at in positions:
            item, text = contents.items[at], contents.texts[at]
            yield f'<h3 id="item-{at}">{escape(str(item))}</h3>'
            said = [_verdicts(contents, at), text.expected_reason, text.note]
            said += [*decisions.get(at, []), *records.get(at, [])]
            yield from (_tag("p", line) for line in said if line)
            if text.withheld:
                yield _tag("p", "The text is withheld.", "muted")
            elif text.content:
                original = contents.texts[first].content if at != first else None
                yield from _content(text.content, original, marked=at in changed)
        yield "</details>"


def _verdicts(contents: Contents, at: int) -> str:
    item, decision = contents.items[at], contents.terms.decision
    words = [
        candidate(call.reading.verdict or "", decision, item.cue, call.part.swapped)
        or call.reading.outcome.label.lower()
        for call in contents.calls_on[at]
        if not call.part.style
    ]
    standing = "" if item.equivalence == "equivalent" else f"{blocks.named(item.equivalence)}. "
    return standing + (f"Calls: {', '.join(words)}." if words else "Not called.")


def _content(content: Content, original: Content | None, *, marked: bool) -> Iterator[str]:
    """Of a variant, only the parts that differ. They are marked where the verdict changed."""
    for part, name in PART_NAMES.items():
        text, before = getattr(content, part), getattr(original, part, "")
        if text != before:
            # Otherwise one vast original with many short variants would be read for each.
            comparable = marked and len(before) < 10 * len(text)
            shown = _marked(word_diff(before, text).variant) if comparable else escape(text)
            yield f'{_tag("p", name, "muted")}<div class="text" dir="auto">{shown}</div>'


def _marked(spans: Iterable[Span]) -> str:
    return "".join(
        _tag(_MARKS[span.kind], span.text) if span.kind in _MARKS else escape(span.text)
        for span in spans
    )


def _block(block: blocks.Block) -> str:
    match block:
        case blocks.Heading(text, level, badge, anchor):
            name, place = f"h{level + 1}", f' id="{anchor}"' if anchor else ""
            return f"<{name}{place}>{escape(text)} {_cell(badge or '')}</{name}>"
        case blocks.Paragraph(text, muted):
            return _tag("p", text, "muted" * muted)
        case blocks.Answer(badge, lead, lines):
            said = f"<p>{_cell(badge)} {escape(lead)}</p>" + "".join(_tag("p", s) for s in lines)
            return f'<div class="answer {badge.result}">{said}</div>'
        case blocks.Bullets(lines):
            return f"<ul>{''.join(_tag('li', line) for line in lines)}</ul>"
        case blocks.Facts(rows):
            return f"<dl>{''.join(_tag('dt', name) + _tag('dd', said) for name, said in rows)}</dl>"
        case blocks.Picture(svg, caption):
            return f'<figure tabindex="0">{svg}{_tag("figcaption", caption)}</figure>'
    return _table(block)


def _table(table: blocks.Table) -> str:
    def row(tag: str, cells: Iterable[blocks.Cell]) -> str:
        laid_out = zip(table.layout, map(_cell, cells), strict=True)
        inner = "".join(f'<{tag} class="{kind}">{cell}</{tag}>' for kind, cell in laid_out)
        return f"<tr>{inner}</tr>"

    head, body = row("th", table.columns), "\n".join(row("td", cells) for cells in table.rows)
    return f'<div class="scroll" tabindex="0"><table><thead>{head}</thead>{body}</table></div>'


def _cell(cell: blocks.Cell) -> str:
    if isinstance(cell, blocks.Link):
        return f'<a href="#{cell.anchor}">{escape(cell.text)}</a>'
    return (
        escape(cell) if isinstance(cell, str) else _tag("span", cell.text, f"badge {cell.result}")
    )


def _tag(name: str, text: str, classes: str = "") -> str:
    attribute = f' class="{classes}"' if classes else ""
    return f"<{name}{attribute}>{escape(text)}</{name}>"
