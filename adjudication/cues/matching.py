"""Line up two sequences in time that grows with their length, whatever they hold."""

from collections.abc import Hashable, Iterator, Sequence
from math import ceil

from rapidfuzz.distance import LCSseq

# An exact match takes time and memory in the product of the two lengths.
LONGEST_SLICE = 12_000


def common_subsequence(
    old: Sequence[Hashable], new: Sequence[Hashable]
) -> Iterator[tuple[int, int]]:
    """The places of matching items: the most possible, or nearly so past `LONGEST_SLICE`."""
    if old == new:
        yield from enumerate(range(len(old)))
        return
    # rapidfuzz compares hashes, which can collide. Small integers cannot.
    codes = {item: code for code, item in enumerate({*old, *new})}
    slices = ceil(max(len(old), len(new)) / LONGEST_SLICE)
    old_size, new_size = ceil(len(old) / slices), ceil(len(new) / slices)
    for number in range(slices):
        old_start, new_start = number * old_size, number * new_size
        edits = LCSseq.editops(
            [codes[item] for item in old[old_start : old_start + old_size]],
            [codes[item] for item in new[new_start : new_start + new_size]],
        )
        for block in edits.as_matching_blocks():
            for offset in range(block.size):
                yield old_start + block.a + offset, new_start + block.b + offset
