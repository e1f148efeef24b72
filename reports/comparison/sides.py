"""Compares what a workspace holds: its own runs, and packs that it issued or imported."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from urllib.parse import urlencode

from django.shortcuts import get_object_or_404
from django.urls import reverse

from adjudication.access import owned
from adjudication.errors import InputError
from adjudication.models import Member, Run
from reports.models import Pack
from reports.packs.stored import open_pack
from reports.record import frozen_table
from reports.stats.common_cases import MAX_SIDES, Side
from reports.stats.comparison import Comparison, compare
from reports.stored import open_results

Result = Run | Pack


def compare_results(
    actor: Member, results: Sequence[Result], how: str, cues: Collection[str] = ()
) -> Comparison:
    return compare(sides_of(actor, results, how), cues)


def find_results(actor: Member, *, runs: Sequence[int], packs: Sequence[int]) -> list[Result]:
    if len(runs) + len(packs) > MAX_SIDES:
        raise InputError(f"Choose {MAX_SIDES} results at most.")
    return [
        *(get_object_or_404(owned(actor, Run), pk=pk) for pk in dict.fromkeys(runs)),
        *(get_object_or_404(owned(actor, Pack), pk=pk) for pk in dict.fromkeys(packs)),
    ]


def sides_of(actor: Member, results: Sequence[Result], how: str) -> list[Side]:
    """Each as it was frozen, like the headline of its report."""
    if len(results) < 2:
        raise InputError("Choose at least two results to compare.")
    sides = [_side(actor, result, how) for result in results]
    names = [side.name for side in sides]
    return [
        replace(side, name=f"{side.name} ({result})") if names.count(side.name) > 1 else side
        for side, result in zip(sides, results, strict=True)
    ]


def comparison_query(results: Sequence[Result], cues: Collection[str] = ()) -> str:
    chosen = [("pack" if isinstance(result, Pack) else "run", str(result.pk)) for result in results]
    return urlencode([*chosen, *(("cue", cue) for cue in cues)])


def comparison_url(results: Sequence[Result], cues: Collection[str] = ()) -> str:
    return f"{reverse('compare')}?{comparison_query(results, cues)}"


def _side(actor: Member, result: Result, how: str) -> Side:
    if isinstance(result, Pack):
        contents = open_pack(actor, result, how)
        standing = "" if result.standing == "current" else f" ({result.standing})"
        return Side(result.judge + standing, contents.table, contents.terms)
    open_results(actor, result, how)
    return Side(str(result.judge_version), frozen_table(result), result.protocol.terms)
