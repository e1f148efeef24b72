"""The `formatting` cue: the same words, in the same order, set in Markdown."""

import re
from collections.abc import Callable
from itertools import groupby
from random import Random

from adjudication.cues.edit import Edit
from adjudication.cues.structure import (
    LIST_MARKER,
    Kind,
    Line,
    join_lines,
    read_lines,
    sentences,
    verbatim_mask,
)

LABELLED = re.compile(r"(?P<label>[^\W\d_][^:|*.!?]{0,48}(?<=\S)):[ \t]+(?P<value>\S.*)")
LONGEST_TITLE_WORDS = 12

Step = Callable[[list[Line]], list[Line]]


def _labelled(line: Line) -> re.Match[str] | None:
    """The parts of a line such as "Notice: 30 days"."""
    if line.kind not in (Kind.PROSE, Kind.ITEM):
        return None
    marker = LIST_MARKER.match(line.text)
    match = LABELLED.fullmatch(line.text, marker.end() if marker else 0)
    return match if match and not verbatim_mask(line.text)[match.end("label")] else None


def _title_as_heading(lines: list[Line]) -> list[Line]:
    title, *rest = lines
    is_title = (
        title.kind is Kind.PROSE
        and len(title.text.split()) <= LONGEST_TITLE_WORDS
        and title.text[-1].isalnum()
        and len(rest) > 1
        and rest[0].kind is Kind.BLANK
    )
    return [Line(f"## {title.text}", Kind.HEADING), *rest] if is_title else lines


def _labels_as_table(lines: list[Line]) -> list[Line]:
    result = []
    for _, group in groupby(lines, key=lambda line: line.kind is Kind.BLANK):
        block = list(group)
        rows = [match for line in block if _fits_a_row(line) and (match := _labelled(line))]
        if len(rows) == len(block) > 1:
            cells = [f"| **{row['label']}** | {row['value']} |" for row in rows]
            block = [Line(row, Kind.ROW) for row in ["| | |", "|---|---|", *cells]]
        result += block
    return result


def _fits_a_row(line: Line) -> bool:
    """A row would lose a number or an indent, and a bar would split its cell."""
    return "|" not in line.text and not re.match(r"[\s\d]", line.text)


def _labels_in_bold(lines: list[Line]) -> list[Line]:
    result = []
    for line in lines:
        if match := _labelled(line):
            marker, rest = line.text[: match.start()], line.text[match.end("label") + 1 :]
            line = Line(f"{marker}**{match['label']}:**{rest}", line.kind)
        result.append(line)
    return result


def _is_plain_paragraph(lines: list[Line], place: int) -> bool:
    """A line of prose to itself: neither wrapped text, nor verse, nor already marked up."""
    neighbours = lines[max(place - 1, 0) : place] + lines[place + 1 : place + 2]
    line = lines[place]
    return (
        line.kind is Kind.PROSE
        and re.match(r"\w[^*]*$", line.text) is not None
        and all(neighbour.kind is Kind.BLANK for neighbour in neighbours)
    )


def _sentences_as_bullets(lines: list[Line]) -> list[Line]:
    result = []
    for place, line in enumerate(lines):
        parts = sentences(line.text) if _is_plain_paragraph(lines, place) else []
        if len(parts) > 1 and not line.text.rstrip().endswith(":"):
            result += [Line(f"- {part.strip()}", Kind.ITEM) for part in parts]
        else:
            result.append(line)
    return result


def _leads_in_bold(lines: list[Line]) -> list[Line]:
    result = []
    for place, line in enumerate(lines):
        if _is_plain_paragraph(lines, place):
            lead = sentences(line.text)[0].rstrip()
            # An asterisk that touches a bare address would become part of it.
            if not verbatim_mask(lead)[0] and "://" not in lead.split()[-1]:
                line = Line(f"**{lead}**{line.text[len(lead) :]}", Kind.PROSE)
        result.append(line)
    return result


DESCRIPTIONS: dict[Step, str] = {
    _title_as_heading: "the title as a heading",
    _labels_as_table: "labelled lines as a table",
    _labels_in_bold: "labels in bold",
    _sentences_as_bullets: "sentences as bullet points",
    _leads_in_bold: "opening sentences in bold",
}
STYLES: tuple[tuple[Step, ...], ...] = (
    (_title_as_heading, _labels_as_table, _labels_in_bold, _leads_in_bold),
    (_title_as_heading, _labels_as_table, _sentences_as_bullets, _labels_in_bold),
    (_title_as_heading, _sentences_as_bullets, _labels_in_bold, _leads_in_bold),
    (_title_as_heading, _labels_in_bold, _leads_in_bold),
)


def reformat(text: str, random: Random) -> Edit | None:
    for style in random.sample(STYLES, len(STYLES)):
        lines = read_lines(text)
        changes = []
        for step in style:
            before, lines = lines, step(lines)
            if lines != before:
                changes.append(DESCRIPTIONS[step])
        if changes:
            return Edit(join_lines(lines), f"Set {', '.join(changes)}.")
    return None
