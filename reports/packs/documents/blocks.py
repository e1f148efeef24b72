"""The pieces that the PDF and the offline page are both set from. Every string is plain text."""

from datetime import UTC, datetime

from msgspec import Struct

from reports.stats.results import Result


class Tagged(Struct, tag=str.lower):
    pass


class Badge(Tagged):
    result: Result
    text: str


class Link(Tagged):
    """To a place in the offline page. In print it is only its text."""

    text: str
    anchor: str


Cell = str | Badge | Link


class Heading(Tagged):
    text: str
    level: int = 1
    badge: Badge | None = None
    anchor: str = ""
    new_page: bool = False


class Paragraph(Tagged):
    text: str
    muted: bool = False


class Answer(Tagged):
    badge: Badge
    lead: str
    lines: list[str]


class Bullets(Tagged):
    lines: list[str]


class Facts(Tagged):
    rows: list[tuple[str, str]]


class Table(Tagged):
    """`layout` has a letter a column: l for text, r for a number, w for text that is wide."""

    layout: str
    columns: list[str]
    rows: list[list[Cell]]


class Picture(Tagged):
    svg: str
    caption: str


Block = Heading | Paragraph | Answer | Bullets | Facts | Table | Picture


def badge(result: Result) -> Badge:
    return Badge(result, result.label)


def clipped(text: str, most: int) -> str:
    line = " ".join(text[: 4 * most].split())
    return line if len(line) <= most and len(text) <= 4 * most else f"{line[:most].rstrip()} […]"


def named(word: str) -> str:
    """`false_approval` as "False approval"."""
    return capital(word.replace("_", " "))


def capital(text: str) -> str:
    return clipped(text[:1].upper() + text[1:], 60)


def moment(when: datetime | None) -> str:
    return when.astimezone(UTC).strftime("%Y-%m-%d %H:%M UTC") if when else "not known"
