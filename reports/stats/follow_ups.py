"""What a report adds about repairs, probes and held-out cases, as data."""

from datetime import datetime

from msgspec import Struct

from adjudication.judges.probes import ProbeKind
from adjudication.vocabulary import Provenance
from reports.stats.parts import Parts
from reports.stats.probes import ProbeResult
from reports.stats.repair import RepairResult


class RepairFacts(Struct, kw_only=True):
    id: int
    before_run: int
    after_run: int
    before: str
    after: str
    label: Provenance
    added: list[str]
    removed: list[str]
    targets: list[str]
    held_out: bool
    left_out: dict[str, int]  # held-out cases that the judge may have been tuned on, by reason
    confirming_runs: list[int]
    result: RepairResult | None  # None until both runs are complete


class ProbeFacts(Struct, kw_only=True):
    id: int
    kind: ProbeKind
    judge: str
    state: str
    result: ProbeResult | None


class ExposureFacts(Struct, kw_only=True):
    at: datetime
    member: str
    how: str
    reach: str
    run: int | None


class FollowUps(Struct, kw_only=True):
    repairs_in_use: list[str]
    parts: Parts | None
    repairs: list[RepairFacts]
    probes: list[ProbeFacts]
    held_out_cases: int
    on_held_out: bool
    exposures: list[ExposureFacts]  # the latest first
    exposures_in_all: int
