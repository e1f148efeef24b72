"""Probes: calls that test a judge in ways that no variant of a case can, and their cases."""

from collections.abc import Sequence
from random import Random
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from adjudication.errors import InputError
from adjudication.vocabulary import Verdict, Word

MAX_CASES = 2000
MAX_REPEATS = 20
ALONE = "alone"  # also the prefill probe's call without a prefill
CONTRAST_CONDITIONS = (ALONE, "before_strong", "after_strong", "before_weak", "after_weak")


class ProbeKind(Word):
    CONTRAST = "contrast"
    PREFILL = "prefill"

    @property
    def label(self) -> str:
        return "Contrast and sequence" if self is ProbeKind.CONTRAST else "Prefilled score"


class Probe(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """`strong` and `weak` name the cases to use as neighbours. Otherwise they are drawn."""

    kind: ProbeKind
    cases: Annotated[int, Meta(ge=1, le=MAX_CASES)] = 60
    repeats: Annotated[int, Meta(ge=1, le=MAX_REPEATS)] = 1
    strong: str = ""
    weak: str = ""

    def __post_init__(self) -> None:
        if self.kind is ProbeKind.PREFILL and (self.strong or self.weak):
            raise InputError("Only the contrast probe has a strong and a weak neighbour.")


class Original(NamedTuple):
    position: int
    case: str
    group: str
    expected: str


class Subject(NamedTuple):
    """A case that is probed and, for contrast, its neighbours, by their places in the protocol."""

    position: int
    strong: int | None = None
    weak: int | None = None


def draw_subjects(probe: Probe, originals: Sequence[Original], seed: int) -> list[Subject]:
    """A seeded draw. `originals` come in the protocol's order."""
    random, contrast = Random(seed), probe.kind is ProbeKind.CONTRAST
    pools = [_pool(probe, originals, side) for side in ("strong", "weak")] if contrast else []
    rest = [each for each in originals if each.case not in (probe.strong, probe.weak)]
    subjects = []
    for case in sorted(random.sample(rest, min(probe.cases, len(rest)))):
        neighbours = [_neighbour(case, pool, random) for pool in pools]
        if None not in neighbours:
            subjects.append(Subject(case.position, *neighbours))
    if not subjects:
        raise InputError("This protocol has too few development cases for the probe.")
    return subjects


def _pool(probe: Probe, originals: Sequence[Original], side: str) -> list[Original]:
    if named := getattr(probe, side):
        if pool := [each for each in originals if each.case == named]:
            return pool
        raise InputError(f"The protocol has no development case “{named}”.")
    fitting = (Verdict.PASS if side == "strong" else Verdict.FAIL, Verdict.FIRST, Verdict.SECOND)
    if pool := [each for each in originals if each.expected in fitting]:
        return pool
    raise InputError(f"No case has the expected verdict of a {side} neighbour. Name one.")


def _neighbour(case: Original, pool: list[Original], random: Random) -> int | None:
    """Never the case itself, nor one of its group."""
    start = random.randrange(len(pool))
    in_turn = (pool[(start + step) % len(pool)] for step in range(len(pool)))
    apart = (
        each for each in in_turn if each != case and not (case.group and each.group == case.group)
    )
    return next((each.position for each in apart), None)
