"""The shape of a text: its kinds of line, its sentences, and the parts to keep verbatim."""

import re
from enum import Enum, auto

from msgspec import Struct

FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})")
LIST_MARKER = re.compile(r"[ \t]*(?:[-*+•–]|\d{1,3}[.)])[ \t]+(?=\S)")
LOOKS_LIKE_CODE = re.compile(
    r"""
    (?:\t|\ {4}) | \s*(?:[{}\[\]]\s*$|[{\[]["{\[\d]|</?[A-Za-z!?][^<>]*>|//|/\*|\#[!a-z]|\$\ )
    | (?:def|class|function|func|fn)\ \w+\s*[(:{] | (?:import|from\ \S+\ import)\ [\w*{]
    | (?:SELECT|FROM|WHERE|INSERT|UPDATE|CREATE)\  | =[A-Z]+\(
    | \s*(?:(?:var|let|const)\ )?[a-z_][\w.\[\]]*(?:\ ?[-+]?=\ ?\S|\(.*\)$)
    | .*(?:[{}]|\);)\s*$
    """,
    re.VERBOSE,
)
VERBATIM = re.compile(
    r"""
    `[^`]+` | "[^"]*" | “[^“”]*” | „[^„“”]*[“”] | «[^«»]*» | 「[^「」]*」
    | (?<!\w)['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w))+['’](?!\w)
    | \[[^\[\]\n]*\](?:\([^()\n]*\))? | <[^<>\n]+> | \{[^{}\n]*\} | \$[^\s\d$][^$\n]*\$
    | (?<!\S)\S*?(?:://|\w[.@/\\_=]\w)\S*
    """,
    re.VERBOSE,
)
SENTENCE_GAP = re.compile(r"(?<=[.!?])[ \t]+(?=\S)|(?<=[。！？])(?=[^\s」』”）])")
ABBREVIATION = re.compile(
    r"(?:^|[\s(.])(?:[^\W\d]|\d{1,2}(?=\.\s+(?:Jan|Feb|Mär|Apr|Mai|Ju[nl]|Aug|Sep|Okt|Nov|Dez))"
    r"|Mrs?|Ms|Dr|Prof|St|Mt|Nos?|Nr|Co|Inc|Ltd|Corp|Jr|Sr|Art|Sec|Fig|Vol|Abs|Gen|Rev"
    r"|vs|etc|approx|incl|excl|ca|cf|al|pp|bzw)\.(?=\s)"
)


class Kind(Enum):
    BLANK = auto()
    PROSE = auto()
    ITEM = auto()
    ROW = auto()
    HEADING = auto()
    VERBATIM = auto()


class Line(Struct, frozen=True):
    text: str
    kind: Kind


def read_lines(text: str) -> list[Line]:
    """Code, block quotations and lines inside a longer quotation are `VERBATIM`."""
    lines = []
    fence = ""
    start = 0
    quoted = verbatim_mask(text)
    for line in text.split("\n"):
        end = start + len(line)
        in_quotation = any(quoted[max(start - 1, 0) : start]) or any(quoted[end : end + 1])
        marker = FENCE.match(line)
        kind = Kind.VERBATIM if fence or marker or in_quotation else _kind_of(line)
        lines.append(Line(line, kind))
        if marker and not fence:
            fence = marker[1]
        elif marker and marker[1].startswith(fence):
            fence = ""
        start = end + 1
    return lines


def _kind_of(line: str) -> Kind:
    if not line.strip():
        return Kind.BLANK
    if LIST_MARKER.match(line):
        return Kind.ITEM
    if line.lstrip().startswith("|"):
        return Kind.ROW
    if re.match(r"#{1,6} ", line):
        return Kind.HEADING
    if line.lstrip().startswith(">") or LOOKS_LIKE_CODE.match(line):
        return Kind.VERBATIM
    return Kind.PROSE


def join_lines(lines: list[Line]) -> str:
    return "\n".join(line.text for line in lines)


def is_bare_code(text: str) -> bool:
    """Code or data outside a closed fence, which any added prose would break."""
    fences = sum(bool(FENCE.match(line)) for line in text.split("\n"))
    if fences:
        return fences % 2 == 1
    lines = [line for line in text.split("\n") if line.strip()]
    code = [line for line in lines if LOOKS_LIKE_CODE.match(line) and not LIST_MARKER.match(line)]
    is_json = text.lstrip().startswith(("{", "[")) and text.rstrip().endswith(("}", '"]'))
    return is_json or len(code) * 2 > len(lines)


def verbatim_mask(text: str) -> bytearray:
    """1 for each character of inline code, a quotation, a link, an address or an id."""
    mask = bytearray(len(text))
    for match in VERBATIM.finditer(text):
        mask[match.start() : match.end()] = b"\1" * len(match[0])
    return mask


def sentences(line: str) -> list[str]:
    """Split a line, keeping quotations and abbreviations whole. The parts join back into it."""
    verbatim = verbatim_mask(line)
    abbreviated = {match.end() for match in ABBREVIATION.finditer(line)}
    starts = [0] + [
        gap.end()
        for gap in SENTENCE_GAP.finditer(line)
        if not (verbatim[gap.start()] or gap.start() in abbreviated or line[gap.end()].islower())
    ]
    return [line[start:end] for start, end in zip(starts, [*starts[1:], len(line)], strict=True)]
