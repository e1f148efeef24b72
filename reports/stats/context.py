"""What a report reads beside its own run's calls. A pack carries it, for the recount."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

MAX_CHECKS = 366


class Graded(Struct, frozen=True):
    """A sampled case with a person's grade: a verdict, "unsure", or blank while there is none."""

    item: int
    blind_grade: str  # the last that was given before its author had seen any verdict on the case
    grade: str


class Baseline(Struct, frozen=True, kw_only=True):
    """The run that a scheduled rerun is compared with."""

    run: int
    ended_at: datetime
    check: int
    checks_planned: Annotated[int, Meta(ge=1, le=MAX_CHECKS)]
    served_models: list[str]
    calls: list[tuple[int, int, str, str]]  # on originals: item, call, outcome, verdict


class Context(Struct, frozen=True, kw_only=True):
    judge_family: str = ""
    sample: list[Graded] = []
    baseline: Baseline | None = None
