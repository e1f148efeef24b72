"""A trial's one verdict, from the one or more calls that it took."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from adjudication.judges.orders import combine_orders
from adjudication.judges.parsing import Reading


class CallReading(NamedTuple):
    trial: tuple[int, int]  # the item's position in its protocol, and the trial's number
    swapped: bool
    reading: Reading


def trial_readings(calls: Iterable[CallReading]) -> Iterator[tuple[tuple[int, int], Reading]]:
    """`calls` come sorted by trial."""
    for trial, its_calls in groupby(calls, attrgetter("trial")):
        by_order = {call.swapped: call.reading for call in its_calls}
        both = len(by_order) == 2
        yield trial, combine_orders(by_order[False], by_order[True]) if both else by_order[False]
