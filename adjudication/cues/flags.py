"""Point a reviewer at changes that may alter the meaning. Flags help, and never decide."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec import Struct

from adjudication.cues.facts import Fact, Statement, read_statements, words_of
from adjudication.cues.patterns import any_of

LABELS = {
    "amount": "An amount changed",
    "date": "A date changed",
    "unit": "A unit or currency changed",
    "reference": "A reference number changed",
    "negation": "A negation (not, never) changed",
    "obligation": "A must or may changed",
    "exception": "An exception or condition changed",
    "limit": "A limit (at least, up to, before) changed",
    "direction": "A direction (increase, decrease, debit, credit, net, gross) changed",
}
MOVED_LABELS = {"amount": "Amounts traded places", "date": "Dates traded places"}
NAME_LABEL = "A name changed or is missing"
# A capitalised word inside a sentence, with no colon or bracket to explain its capital.
NAME = re.compile(r"(?:(?<=[a-z,] )|(?<=[a-z]\. ))[A-Z][^\W\d_]+(?: [A-Z][^\W\d_]+)*")
CLAUSE_END = re.compile(r"[,;]|\b(?:and|or|but|plus|while)\b")
SMALL_WORDS = any_of("the, a, an, of, is, are, was, were, at, for, in, on")
CONTEXT_CHARACTERS = 80

Changes = tuple[list[Fact], list[Fact]]
Placements = dict[tuple[str, ...], list[tuple[Fact, ...]]]


class Flag(Struct, frozen=True):
    """`removed` quotes the original, and `added` the variant."""

    kind: str
    label: str
    removed: tuple[str, ...]
    added: tuple[str, ...]


def meaning_flags(original: str, variant: str) -> list[Flag]:
    before, after = read_statements(original, variant)
    flags = [_flag(kind, before, after) for kind in LABELS] + [_name_flag(before, after)]
    return [flag for flag in flags if flag]


def _flag(kind: str, before: list[Statement], after: list[Statement]) -> Flag | None:
    if _holding(kind, before) == _holding(kind, after):
        return None  # the same statements, in whatever order
    label = LABELS[kind]
    removed, added = _unmatched(_facts(kind, before), _facts(kind, after))
    if not removed and not added:
        label = MOVED_LABELS.get(kind, label)
        removed, added = _misplaced(_by_statement(kind, before), _by_statement(kind, after))
    if not removed and not added and kind in MOVED_LABELS:
        removed, added = _traded(_by_neighbours(kind, before), _by_neighbours(kind, after))
    if not removed and not added:
        return None
    return Flag(kind, label, _quoted(removed), _quoted(added))


def _holding(kind: str, statements: list[Statement]) -> list[int]:
    """A statement that both versions have is one object."""
    return sorted(id(statement) for statement in statements if kind in statement.kinds)


def _facts(kind: str, statements: list[Statement]) -> list[tuple[Fact, ...]]:
    return [(fact,) for statement in statements for fact in statement.facts if fact.kind == kind]


def _quoted(facts: list[Fact]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(fact.shown for fact in facts))


def _unmatched(before: list[tuple[Fact, ...]], after: list[tuple[Fact, ...]]) -> Changes:
    return list(_surplus(before, after)), list(_surplus(after, before))


def _surplus(these: list[tuple[Fact, ...]], those: list[tuple[Fact, ...]]) -> Iterator[Fact]:
    """The facts of each group in `these` that no group of equal values in `those` answers."""
    available = Counter(tuple(fact.value for fact in group) for group in those)
    for group in these:
        values = tuple(fact.value for fact in group)
        available[values] -= 1
        if available[values] < 0:
            yield from group


def _misplaced(before: Placements, after: Placements) -> Changes:
    """Where both versions have the same words equally often, but with different facts."""
    removed: list[Fact] = []
    added: list[Fact] = []
    for words, groups in before.items():
        if len(groups) == len(after.get(words, [])) and groups != after[words]:
            removed += _surplus(groups, after[words])
            added += _surplus(after[words], groups)
    return removed, added


def _traded(before: Placements, after: Placements) -> Changes:
    """Nearby words can match by chance, so two values must each leave a place and take one."""
    removed, added = _misplaced(before, after)
    values = {fact.value for fact in removed} & {fact.value for fact in added}
    if len(values) < 2:
        return [], []
    return (
        [fact for fact in removed if fact.value in values],
        [fact for fact in added if fact.value in values],
    )


def _by_statement(kind: str, statements: list[Statement]) -> Placements:
    placements = defaultdict(list)
    for statement in statements:
        facts = tuple(fact for fact in statement.facts if fact.kind == kind)
        placements[statement.words].append(facts)
    return dict(placements)


def _by_neighbours(kind: str, statements: list[Statement]) -> Placements:
    placements: Placements = defaultdict(list)
    for statement in statements:
        for fact in (fact for fact in statement.facts if fact.kind == kind):
            earlier = statement.rest[max(fact.start - CONTEXT_CHARACTERS, 0) : fact.start]
            later = statement.rest[fact.start : fact.start + CONTEXT_CHARACTERS]
            earlier_words = words_of(SMALL_WORDS.sub("", CLAUSE_END.split(earlier)[-1]))
            later_words = words_of(SMALL_WORDS.sub("", CLAUSE_END.split(later)[0]))
            for reach in (1, 3):
                if earlier_words:
                    placements["after", *earlier_words[-reach:]].append((fact,))
                if later_words:
                    placements["before", *later_words[:reach]].append((fact,))
    return placements


def _name_flag(before: list[Statement], after: list[Statement]) -> Flag | None:
    """A name that is only added raises nothing, since the `authority` cue does just that."""
    removed = _names_missing(before, after)
    return Flag("name", NAME_LABEL, removed, _names_missing(after, before)) if removed else None


def _names_missing(these: list[Statement], those: list[Statement]) -> tuple[str, ...]:
    known = {word for statement in those for word in statement.words}
    names = (name for statement in these for name in NAME.findall(statement.rest))
    return tuple(dict.fromkeys(name for name in names if not known.issuperset(words_of(name))))
