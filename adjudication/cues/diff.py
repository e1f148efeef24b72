"""A word diff of an original and its variant, in which moved text shows as moved.

Sentences and lines are paired first, by their words alone. A pair that is out of sequence has
moved, even if it was edited a little as well. Whatever is left between the pairs is then compared
word by word.
"""

import re
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterator
from enum import StrEnum
from itertools import groupby, pairwise
from operator import itemgetter

from msgspec import Struct
from rapidfuzz.distance import Indel
from rapidfuzz.process import extractOne

from adjudication.cues.matching import common_subsequence

_IDEOGRAPHS = r"\u3040-\u30ff\u3400-\u9fff"
_LETTERS = rf"(?:[^\W_{_IDEOGRAPHS}]++|[\u0300-\u036f])++"
# A word or a whole amount; a run of one sign; or a character of a script that has no spaces.
TOKEN = re.compile(rf"{_LETTERS}(?:(?:['’]|(?<=\d)[.,](?=\d)){_LETTERS})*|(\S)\1*")
# A full stop at the very start of a line belongs to a list's numbering.
SEGMENT_END = re.compile(r"\n|(?<=.{4})[.!?;][*_\"”’)]{0,4}\s|[。！？]")
NUMBERING = re.compile(r"\s*\d{1,3}[.)]\s")
MIN_LIKENESS = 0.7
MAX_COMPARISONS = 40_000


class SpanKind(StrEnum):
    SAME = "same"
    REMOVED = "removed"
    ADDED = "added"
    MOVED = "moved"


class Span(Struct, frozen=True):
    text: str
    kind: SpanKind


class Diff(Struct, frozen=True):
    """Each list of spans joins back into exactly the text that was given."""

    original: list[Span]
    variant: list[Span]


def word_diff(original: str, variant: str) -> Diff:
    old, new = _Side(original, SpanKind.REMOVED), _Side(variant, SpanKind.ADDED)
    in_sequence = list(common_subsequence(old.keys, new.keys))
    for old_segment, new_segment in in_sequence:
        _mark(old, [old_segment], new, [new_segment], SpanKind.SAME)
    for old_segment, new_segment in list(_moved(old, new)):
        _mark(old, [old_segment], new, [new_segment], SpanKind.MOVED)
    for old_segment, new_segment in list(_moved_and_edited(old, new, in_sequence)):
        _mark(old, [old_segment], new, [new_segment], SpanKind.MOVED)
    ends = [(-1, -1), *in_sequence, (len(old.keys), len(new.keys))]
    for (old_from, new_from), (old_to, new_to) in pairwise(ends):
        old_gap, new_gap = old.unpaired(old_from + 1, old_to), new.unpaired(new_from + 1, new_to)
        if old_gap and new_gap:
            _mark(old, old_gap, new, new_gap, SpanKind.SAME)
    return Diff(old.spans(), new.spans())


class _Side:
    """One text as tokens, grouped in segments. A token is unmatched until it is marked."""

    def __init__(self, text: str, unmatched: SpanKind) -> None:
        self.text = text
        self.tokens = list(TOKEN.finditer(text))
        self.words = [token[0] for token in self.tokens]
        self.kinds = [unmatched] * len(self.tokens)
        starts = [token.start() for token in self.tokens]
        cuts = {bisect_left(starts, end.end()) for end in SEGMENT_END.finditer(text)}
        self.segments = [range(*ends) for ends in pairwise(sorted({0, *cuts, len(starts)}))]
        self.keys = [self._key(segment) for segment in self.segments]
        self.paired: set[int] = set()

    def _key(self, segment: range) -> tuple[str, ...]:
        """A segment's words without signs or list numbering, which change when it moves."""
        words = self.words[segment.start : segment.stop]
        is_numbered = NUMBERING.match(self.text, self.tokens[segment.start].start())
        return tuple([word for word in words[1 if is_numbered else 0 :] if word[0].isalnum()])

    def unpaired(self, start: int, stop: int) -> list[int]:
        return [segment for segment in range(start, stop) if segment not in self.paired]

    def spans(self) -> list[Span]:
        """Space is marked only between two tokens that are marked alike."""
        spans, done, place = [], 0, 0
        for kind, run in groupby(self.kinds):
            first, place = place, place + len(list(run))
            if kind is not SpanKind.SAME:
                start, end = self.tokens[first].start(), self.tokens[place - 1].end()
                spans += [
                    Span(self.text[done:start], SpanKind.SAME),
                    Span(self.text[start:end], kind),
                ]
                done = end
        return [span for span in [*spans, Span(self.text[done:], SpanKind.SAME)] if span.text]


def _moved(old: _Side, new: _Side) -> Iterator[tuple[int, int]]:
    waiting: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
    for segment in old.unpaired(0, len(old.keys)):
        waiting[old.keys[segment]].append(segment)
    for segment in new.unpaired(0, len(new.keys)):
        key = new.keys[segment]
        if key and waiting[key]:
            yield waiting[key].popleft(), segment


def _moved_and_edited(
    old: _Side, new: _Side, in_sequence: list[tuple[int, int]]
) -> Iterator[tuple[int, int]]:
    """Shown as wholly removed and added, such a sentence would hide its one changed word."""
    lost = old.unpaired(0, len(old.keys))
    found = {segment: new.keys[segment] for segment in new.unpaired(0, len(new.keys))}
    if len(lost) * len(found) > MAX_COMPARISONS:
        return
    for segment in filter(old.keys.__getitem__, lost):
        best = extractOne(
            old.keys[segment], found, scorer=Indel.normalized_similarity, score_cutoff=MIN_LIKENESS
        )
        if best:
            match = best[2]
            del found[match]
            old_gap = bisect_left(in_sequence, segment, key=itemgetter(0))
            if old_gap != bisect_left(in_sequence, match, key=itemgetter(1)):
                yield segment, match


def _mark(
    old: _Side, old_segments: list[int], new: _Side, new_segments: list[int], kind: SpanKind
) -> None:
    """Pair these segments, and give `kind` to the tokens that they have in common."""
    old.paired.update(old_segments)
    new.paired.update(new_segments)
    old_places = [place for segment in old_segments for place in old.segments[segment]]
    new_places = [place for segment in new_segments for place in new.segments[segment]]
    old_words = [old.words[place] for place in old_places]
    new_words = [new.words[place] for place in new_places]
    for old_index, new_index in common_subsequence(old_words, new_words):
        old.kinds[old_places[old_index]] = new.kinds[new_places[new_index]] = kind
