"""The report of a finished run, for whoever may see it."""

from collections.abc import Callable
from importlib.metadata import version
from typing import TypeVar

import msgspec
from django.core.cache import cache
from django.db.models import Exists, OuterRef, Q

from adjudication.access import owned, require
from adjudication.errors import InputError
from adjudication.models import (
    Ability,
    DriftCheck,
    EquivalenceDecision,
    Grade,
    Member,
    Protocol,
    Run,
    TransitionRecord,
    Variant,
)
from adjudication.review.sightings import require_unhidden, saw_verdicts
from adjudication.runs.amendments import amendments_of
from adjudication.sheets.notes import file_notes
from adjudication.vocabulary import ORIGINAL
from reports.context import answers_of, served_models
from reports.models import StoredFigures
from reports.record import amended_table, frozen_table, rules_of
from reports.stats.report import compute_report
from reports.stats.results import METHOD_VERSION, OtherRun, Report, RunFacts

T = TypeVar("T")

# A release may add figures without changing the method, so it uses none that another has stored.
_COMPUTED_BY = f"{version('judgeaudit')}, method {METHOD_VERSION}"


def open_results(actor: Member, run: Run, how: str) -> None:
    """Every way to a run's verdicts passes here, which is how later decisions know of it."""
    require(actor, Ability.READ_RESULTS)
    if not run.complete:
        raise InputError(f"{run} is not complete, and an unfinished run has no results.")
    require_unhidden(actor, run)
    saw_verdicts(actor, run, how)


def report_for(actor: Member, run: Run, how: str) -> Report:
    open_results(actor, run, how)
    report = stored_report(run)
    assert report.run
    # These can change without the figures changing, so they are not stored with them.
    report.run.study, report.run.judge = run.protocol.study.name, str(run.judge_version)
    report.run.vendor = run.judge_version.judge.vendor
    others = _other_runs(actor, run)
    report.run.retest = any(_is_first_result(other, run) for other in others)
    report.run.other_runs = [
        OtherRun(
            o.pk, str(o.judge_version), f"{o.protocol.study}: {o.protocol}", o.state, o.started_at
        )
        for o in others
    ]
    return report


def stored_report(run: Run) -> Report:
    """For work that no person is looking at. Anything shown to one goes through `report_for`."""
    return stored_figures(run, "report", Report, lambda: _compute(run), _revision(run))


def stored_figures(
    run: Run, name: str, kind: type[T], compute: Callable[[], T], revision: str = ""
) -> T:
    """Worked out once for each `revision`, which must change whenever what they read does."""
    key = {"run": run, "name": name, "revision": f"{_COMPUTED_BY}: {revision}"}
    if stored := StoredFigures.objects.filter(**key).first():
        return msgspec.json.decode(stored.figures_json, type=kind)
    figures = compute()
    StoredFigures.objects.bulk_create(
        [StoredFigures(figures_json=msgspec.json.encode(figures), **key)],
        update_conflicts=True,
        update_fields=["revision", "figures_json"],
        unique_fields=["run", "name"],
    )
    return figures


def _revision(run: Run) -> str:
    """Changes whenever anything that a finished run's report reads could have."""
    protocol = run.protocol
    # Not a join, which the database would start from the study's many variants.
    in_study = Variant.objects.filter(pk=OuterRef("variant"), study=protocol.study_id)
    sources = [
        TransitionRecord.objects.filter(transition__run=run),
        amendments_of(run),
        run.sampled_cases.all(),
        Grade.objects.filter(sampled__run=run),
        DriftCheck.objects.filter(run=run),
        EquivalenceDecision.objects.filter(Exists(in_study), created_at__gt=protocol.frozen_at),
    ]
    panel = protocol.study.settings.reviewers_per_pair  # it says what later decisions come to
    return ":".join(map(str, [panel, *(rows.count() for rows in sources)]))


def _compute(run: Run) -> Report:
    table, rules = frozen_table(run), rules_of(run)
    report = compute_report(table, rules)
    if amended := amended_table(run, table):
        report.amended = compute_report(amended, rules)
    report.run = RunFacts(
        id=run.pk,
        protocol=run.protocol.number,
        protocol_digest=run.protocol.digest,
        served_models=served_models(run),
        suspected_cuts=answers_of(run).filter(suspected_cut=True).count(),
        notes=file_notes(run),
    )
    return report


def _other_runs(actor: Member, run: Run) -> list[Run]:
    """Every run of this vendor on any of these cases, whatever the version, protocol or end."""
    judge = run.judge_version.judge
    same_vendor = Q(judge_version__judge=judge)
    if judge.vendor:
        same_vendor |= Q(judge_version__judge__vendor__iexact=judge.vendor)
    runs = owned(actor, Run).filter(same_vendor).exclude(pk=run.pk).order_by("pk")
    others = list(runs.select_related("judge_version__judge", "protocol__study"))
    sharing = {p: _share_a_case(run.protocol, p) for p in {other.protocol for other in others}}
    return [other for other in others if sharing[other.protocol]]


def _share_a_case(ours: Protocol, theirs: Protocol) -> bool:
    texts = ours.items.filter(cue=ORIGINAL).values("content_digest")
    shared = theirs.items.filter(content_digest__in=texts)
    # Their hashes cover their texts, so the answer never changes.
    key = f"shared:{ours.digest}:{theirs.digest}"
    return ours == theirs or bool(cache.get_or_set(key, shared.exists, None))


def _is_first_result(other: Run, run: Run) -> bool:
    same_judge = other.judge_version.digest == run.judge_version.digest
    return bool(
        same_judge
        and other.complete
        and other.ended_at
        and run.ended_at
        and other.ended_at < run.ended_at
    )
