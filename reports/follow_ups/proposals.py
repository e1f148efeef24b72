"""The repair that fits each finding of a report."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
from msgspec import Struct

from adjudication.errors import InputError
from adjudication.judges.config import JudgeConfig, with_repairs
from adjudication.judges.repair_words import described
from adjudication.judges.repairs import Repairs
from adjudication.protocol import Terms
from adjudication.vocabulary import ORDER, ORIGINAL
from reports.stats.gate import MIN_UNITS
from reports.stats.results import Report, Result

EVERYTHING = "all"
# Each finding's repairs, best first. The first that fits, and is not yet in use, is proposed.
LADDERS = {
    ORDER: ("both_orders", "average_orders", "per_criterion", "style_apart"),
    "length": ("ignore_length", "style_apart", "per_criterion"),
    "authority": ("strip_labels", "style_apart", "per_criterion"),
    ORIGINAL: ("samples",),
}
OTHER_CUES = ("style_apart", "per_criterion")
SAMPLES = 5
WHY = {
    "both_orders": "Neither piece keeps the better place. A pair that flips is left as a tie.",
    "average_orders": "What a place adds to a score in one order, it takes away in the other.",
    "per_criterion": "A narrow question leaves less room for a general impression.",
    "style_apart": "Presentation gets a verdict of its own, so it need not leak into correctness.",
    "ignore_length": "It costs no further calls, though a judge may not heed it.",
    "strip_labels": "A judge cannot defer to a name that it never sees.",
    "samples": "A vote steadies a judge that differs from itself. It does not remove a bias.",
}


class Proposal(Struct, kw_only=True):
    name: str  # a cue, "original" for the noise on plain repeats, or "all"
    targets: list[str]
    settings: dict[str, Any]
    changes: list[str]
    why: str
    calls: int  # that the rerun takes


def findings_of(report: Report) -> list[str]:
    found = [cue.cue for cue in report.cues if cue.verdict is Result.FAIL or cue.effect_shown]
    repeats = max((cue.repeat_flips for cue in report.cues), key=lambda f: f.pairs, default=None)
    noisy = repeats and repeats.pairs >= MIN_UNITS and (repeats.rate or 0) > report.margin
    return [*found, ORIGINAL] if noisy else found


def proposals_for(report: Report, config: JudgeConfig, terms: Terms) -> list[Proposal]:
    """One for each finding that a repair is left for and then, if they differ, all together."""

    def propose(name: str, targets: list[str], settings: Mapping[str, Any]) -> Iterator[Proposal]:
        try:
            parts = terms.plan_for(with_repairs(config, settings)).parts
        except InputError:
            return
        yield Proposal(
            name=name,
            targets=targets,
            settings=dict(settings),
            changes=described(msgspec.convert(settings, Repairs)),
            why=WHY[next(iter(settings))] if len(settings) == 1 else "One rerun tests them all.",
            calls=report.calls.planned * len(parts),
        )

    proposals = []
    for finding in findings_of(report):
        unused = [s for s in LADDERS.get(finding, OTHER_CUES) if s not in config.repairs_in_use]
        ladder = ({setting: SAMPLES if setting == "samples" else True} for setting in unused)
        fitting = (each for settings in ladder for each in propose(finding, [finding], settings))
        proposals += [proposal] if (proposal := next(fitting, None)) else []
    if len(proposals) > 1:
        together = {name: value for each in proposals for name, value in each.settings.items()}
        proposals += propose(EVERYTHING, [each.name for each in proposals], together)
    return proposals
