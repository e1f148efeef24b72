"""Pick out of a text, statement by statement, the details that its meaning hangs on."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from msgspec import Struct

from adjudication.cues.amounts import (
    AMOUNT,
    CURRENCIES_AND_RATES,
    CURRENCY_SIGNS,
    MEASURES,
    amount_value,
)
from adjudication.cues.dates import DATE, date_value
from adjudication.cues.structure import sentences
from adjudication.cues.wording import WORDING

# Each is replaced by a space: list numbering and bullets, keycap emoji, Markdown's signs, and
# the "No." before a number, which is no negation.
LAYOUT = re.compile(
    r"""
    ^(?:[\s#>*_]*+(?:[-+•–]|\(?\d{1,3}[.)]|(?i:step)\ \d{1,2}[.:]?)[*_]*(?=\s+\S)){1,2}
    | \d\ufe0f?\u20e3 | \# | \b[Nn]o\.(?=\ ?\d)
    """,
    re.VERBOSE,
)
EMPHASIS = re.compile(r"(?<!\d)[*`]|[*`](?!\d)|(?<!\w)_{1,3}|_{1,3}(?!\w)")
CONTRACTIONS = {"can't": "cannot", "won't": "will not", "shan't": "shall not"}
CONTRACTION = re.compile(r"\b(\w+)n['’]t\b", re.IGNORECASE)
REFERENCE = re.compile(r"\b(?!(?:USD|EUR|GBP|CHF)\d)[A-Z]{1,8}[-/]?\d[\dA-Z]*(?:[-/][\dA-Z]+)*\b")
WORD = re.compile(r"[^\W\d_]+")
SIGN = re.compile(f"[{''.join(CURRENCY_SIGNS)}]")


class Fact(Struct, frozen=True):
    """`value` is the same however the fact is written; `shown` is how it was written."""

    kind: str
    value: str
    shown: str
    start: int


class Statement(Struct, frozen=True):
    """A sentence, list item or table row. `rest` is its text with the facts blanked out."""

    rest: str
    facts: list[Fact]
    kinds: set[str]
    words: tuple[str, ...]


def read_statements(*texts: str) -> list[list[Statement]]:
    """Each text's statements. Versions of one text share most, and those are read once."""
    read, split = cache(_read), cache(lambda line: list(sentences(_without_layout(line))))
    return [
        [read(sentence) for line in text.splitlines() for sentence in split(line) if sentence]
        for text in texts
    ]


def words_of(text: str) -> list[str]:
    return WORD.findall(text.casefold())


def _without_layout(line: str) -> str:
    plain = EMPHASIS.sub("", LAYOUT.sub(" ", line))
    return CONTRACTION.sub(_spelt_out, re.sub(r"[ \t]+", " ", plain)).strip()


def _spelt_out(match: re.Match[str]) -> str:
    return CONTRACTIONS.get(f"{match[1].lower()}n't", f"{match[1]} not")


def _read(sentence: str) -> Statement:
    facts: list[Fact] = []
    rest = sentence

    def take(kind: str, pattern: re.Pattern[str], value: Callable[[re.Match[str]], str]) -> None:
        """Blank out what is taken, so that a date's day is not also an amount."""
        nonlocal rest

        def blank(match: re.Match[str]) -> str:
            facts.append(Fact(kind, value(match), match[0], match.start()))
            return "\0" * len(match[0])

        rest = pattern.sub(blank, rest)

    take("date", DATE, date_value)
    take("reference", REFERENCE, lambda match: match[0])
    take("amount", AMOUNT, amount_value)
    facts += list(_units(sentence, facts))
    take("unit", CURRENCIES_AND_RATES.pattern, CURRENCIES_AND_RATES.meaning)
    for kind, wording in WORDING.items():
        take(kind, wording.pattern, wording.meaning)
    facts.sort(key=lambda fact: fact.start)
    return Statement(rest, facts, {fact.kind for fact in facts}, tuple(words_of(rest)))


def _units(sentence: str, facts: list[Fact]) -> Iterator[Fact]:
    for sign in SIGN.finditer(sentence):
        yield Fact("unit", CURRENCY_SIGNS[sign[0]], sign[0], sign.start())
    for amount in (fact for fact in facts if fact.kind == "amount"):
        end = amount.start + len(amount.shown)
        following = sentence[end : end + 24].lstrip(" °-\u00a0")
        if unit := MEASURES.pattern.match(following):
            yield Fact("unit", MEASURES.meaning(unit), unit[0], end)
