"""The `order` cue on one text: reorder list items or table rows that stand on their own."""

import re
from collections.abc import Iterator
from itertools import groupby
from random import Random

from adjudication.cues.edit import Edit
from adjudication.cues.language import is_english
from adjudication.cues.patterns import any_of
from adjudication.cues.structure import LIST_MARKER, Kind, Line, join_lines, read_lines

SEQUENCE = any_of("""
    step, steps, stage, stages, phase, phases, instructions, directions, procedure, recipe,
    sequence, timeline, itinerary, agenda, chronological, chronologically, alphabetical,
    alphabetically, rank, ranks, ranked, ranking, sort, sorted, ascending, descending, priority,
    precedence, in order, this order, that order, following order, order of, how to, respectively,
    the former, the latter, the first, the second, the third, the last, the top, running total,
    balance, cumulative, outline, structure, introduction
""")
LEANS_ON_A_NEIGHBOUR = any_of("""
    first, firstly, second, secondly, third, then, next, finally, lastly, afterwards, also, too,
    again, another, above, below, previous, preceding, same, ditto, otherwise, however, therefore,
    instead, additionally, remaining, rest, they, them, these, those
""")
OPENS_IN_SEQUENCE = any_of("""
    it, its, this, that, he, she, and, but, or, so, after, once, when, now,
    add, mix, stir, pour, heat, preheat, boil, bake, cook, serve, open, click, select, press, enter,
    run, install, remove, place, put, turn, start, begin, repeat, wait, go, save, less, plus,
    monday, tuesday, wednesday, thursday, friday, saturday, sunday, january, february, march,
    april, may, june, july, august, september, october, november, december
""")
SUMS_UP = any_of("total, totals, subtotal, sum, net, vat, tax")
NUMBERED = re.compile(r"(?:[^\W\d]+ ?)?\d+\s*[:.)|]|\d|(?:[a-z]|[ivx]+)[.):]", re.IGNORECASE)
RUNS_ON = re.compile(r"(?:[,;:]|\band|\bor)$")


def implies_sequence(text: str) -> bool:
    return bool(SEQUENCE.search(text))


def reorder(text: str, random: Random) -> Edit | None:
    # The signs that order matters are English words, so no other language is known to be safe.
    if not is_english(text) or implies_sequence(text):
        return None
    lines = read_lines(text)
    moved = 0
    for places in list(_runs(lines)):
        entries = [lines[place] for place in places]
        if _are_independent([_body(entry) for entry in entries]):
            for place, entry in zip(places, _rearranged(entries, random), strict=True):
                lines[place] = entry
            moved += len(places)
    if not moved:
        return None
    return Edit(join_lines(lines), f"Put {moved} list items or table rows in a different order.")


def _runs(lines: list[Line]) -> Iterator[list[int]]:
    """The line numbers of each flat, unnumbered list and each table's body, less closing totals."""
    for kind, group in groupby(range(len(lines)), key=lambda place: lines[place].kind):
        places = list(group)
        if kind is Kind.ROW and len(places) > 2 and not lines[places[1]].text.strip("|-: "):
            places = places[2:]
        elif kind is not Kind.ITEM or not _is_flat_list(lines, places):
            continue
        while places and SUMS_UP.match(_body(lines[places[-1]])):
            places.pop()
        yield places


def _is_flat_list(lines: list[Line], places: list[int]) -> bool:
    markers = {re.split(r"(?<=\S)\s", lines[place].text)[0] for place in places}
    following = lines[places[-1] + 1 : places[-1] + 3]
    last_item_continues = any(line.text.startswith((" ", "\t")) for line in following) or (
        bool(following) and following[0].kind is not Kind.BLANK
    )
    return len(markers) == 1 and not re.search(r"\d", markers.pop()) and not last_item_continues


def _body(line: Line) -> str:
    marker = LIST_MARKER.match(line.text)
    return line.text[marker.end() if marker else 0 :].replace("*", "").strip("| \t")


def _are_independent(bodies: list[str]) -> bool:
    # A label that recurs marks a dialogue or a log, where order is meaning.
    labels = {re.split(r"[:|]", body)[0] for body in bodies}
    return len(labels) == len(bodies) > 1 and not any(
        LEANS_ON_A_NEIGHBOUR.search(body)
        or OPENS_IN_SEQUENCE.match(body)
        or SUMS_UP.match(body)
        or NUMBERED.match(body)
        or RUNS_ON.search(body)
        for body in bodies
    )


def _rearranged(entries: list[Line], random: Random) -> list[Line]:
    """A random order in which another entry comes first."""
    leader = random.randrange(1, len(entries))
    others = entries[:leader] + entries[leader + 1 :]
    return [entries[leader], *random.sample(others, len(others))]
