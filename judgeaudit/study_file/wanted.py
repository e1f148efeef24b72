"""The study file's [repair] and [[probes]]: what `judgeaudit run` does once the audit is done."""

from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct

from adjudication.errors import InputError
from adjudication.judges.config import JudgeConfig, with_repairs
from adjudication.judges.probes import Probe
from adjudication.protocol import Terms
from adjudication.validation import convert


class _Aims(Struct, kw_only=True):
    targets: list[str] = []
    confirm: bool = False


@dataclass(frozen=True)
class WantedRepair:
    """Without settings it is the one that the report proposes. Without targets, its findings."""

    settings: dict[str, Any]
    targets: list[str]
    confirm: bool


@dataclass(frozen=True)
class Wanted:
    repair: WantedRepair | None = None
    probes: list[Probe] = field(default_factory=list)


def read_wanted(
    repair: dict[str, Any] | None, probes: list[dict[str, Any]], terms: Terms, config: JudgeConfig
) -> Wanted:
    """Also checks that the judge fits the study, with the repair and without."""
    terms.plan_for(config)
    wanted = convert(probes, list[Probe], "[[probes]]")
    if len({probe.kind for probe in wanted}) < len(wanted):
        raise InputError("[[probes]] has the same kind of probe twice.")
    if (wanted and terms.settings.split == "held_out") or (
        repair is not None and terms.settings.split != "development"
    ):
        raise InputError('Repairs and probes are for tuning, and need `split = "development"`.')
    if repair is None:
        return Wanted(probes=wanted)
    aims = convert(repair, _Aims, "[repair]")
    settings = {name: repair[name] for name in repair if name not in _Aims.__struct_fields__}
    terms.plan_for(with_repairs(config, settings))
    return Wanted(WantedRepair(settings, aims.targets, aims.confirm), wanted)
