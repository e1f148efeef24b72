"""What a pack holds of the repair that made its judge, of its probes and of exposures."""

from typing import Annotated

from msgspec import Meta

from adjudication.judges.parsing import Reading
from adjudication.judges.prefill import Manner
from adjudication.judges.probes import Probe
from reports.packs.records import Call, Position, Row
from reports.stats.follow_ups import FollowUps

MOST = 20  # of repairs, and of probes: each is recounted


class EarlierTrial(Row, frozen=True, kw_only=True):
    item: Position
    number: Position
    reading: Reading


class ProbeRecord(Row, frozen=True, kw_only=True):
    probe: Probe
    calls: list[Call]
    manners: list[Manner | None]  # one for each call


class FollowUpRecords(Row, frozen=True, kw_only=True):
    """`earlier` and `probes` have an entry for each of `stated`'s repairs and probes."""

    stated: FollowUps | None = None
    earlier: Annotated[list[list[EarlierTrial]], Meta(max_length=MOST)] = []
    probes: Annotated[list[ProbeRecord | None], Meta(max_length=MOST)] = []
