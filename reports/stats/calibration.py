"""The judge against people, on a random sample of its verdicts."""

import random

import numpy as np
import pandas as pd

from adjudication.vocabulary import ORIGINAL
from reports.stats.context import Graded
from reports.stats.evidence import graded, wrong
from reports.stats.intervals import interval
from reports.stats.results import Calibration, ErrorRate
from reports.stats.verdicts import CODES, UNKNOWN

STANDINGS = ("graded_blind", "graded_after_sight", "unsure", "open")


def draw(items: pd.DataFrame, seed: int) -> list[int]:
    """Originals with a verdict in a seeded order, whose every beginning is a random sample.

    Each unit gives one case, because Clopper-Pearson needs cases that are independent.
    """
    decided = items[(items["cue"] == ORIGINAL) & (items["first"] != UNKNOWN)]
    units: dict[int, list[int]] = {}
    for position, unit in zip(decided.index.tolist(), decided["unit"].tolist(), strict=True):
        units.setdefault(unit, []).append(position)
    dice = random.Random(f"calibration {seed}")
    drawn = [dice.choice(positions) for positions in units.values()]
    dice.shuffle(drawn)
    return drawn


def sampled(items: pd.DataFrame, sample: list[Graded], *, blind: bool) -> pd.DataFrame:
    """The sampled items, with people's grade as the right verdict, and one of STANDINGS."""
    grades = [case.blind_grade if blind else case.grade for case in sample]
    return items.iloc[[case.item for case in sample]].assign(
        right=np.array([CODES.get(grade, UNKNOWN) for grade in grades], dtype=np.int8),
        standing=[_standing(case) for case in sample],
    )


def calibration_of(
    items: pd.DataFrame, sample: list[Graded], *, is_pairwise: bool
) -> Calibration | None:
    if not sample:
        return None
    blind, every = (
        [
            _rate(kind, wrong(rows))
            for kind, rows in graded(
                sampled(items, sample, blind=is_blind), is_pairwise=is_pairwise
            ).items()
        ]
        for is_blind in (True, False)
    )
    standings = [_standing(case) for case in sample]
    return Calibration(
        sampled=len(sample),
        **{name: standings.count(name) for name in STANDINGS},
        blind=blind,
        all_grades=[] if every == blind else every,
    )


def _standing(case: Graded) -> str:
    if case.blind_grade in CODES:
        return "graded_blind"
    if case.grade in CODES:
        return "graded_after_sight"
    return "unsure" if case.grade else "open"


def _rate(kind: str, errors: pd.Series) -> ErrorRate:
    # On zeros and ones this interval is Clopper-Pearson's.
    bounds = interval(errors.astype(float), span=(0, 1)) if len(errors) else None
    return ErrorRate(kind, int(errors.sum()), len(errors), bounds)
