"""Who has seen verdicts and held-out cases, and when. It decides what was blind."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from adjudication.access import require
from adjudication.database.prepared import prepared
from adjudication.errors import InputError
from adjudication.events import log
from adjudication.models import (
    Ability,
    Case,
    Exposure,
    Item,
    JudgeVersion,
    Member,
    Origin,
    Reach,
    Run,
    Sighting,
    Study,
    Trial,
)
from adjudication.vocabulary import Split

_ASKED = "asked to see them"


def saw_verdicts(actor: Member, run: Run, how: str) -> None:
    if not Sighting.objects.filter(member=actor, run=run).exists():
        sighting = Sighting(member=actor, study_id=run.protocol.study_id, run=run, how=how)
        with transaction.atomic():
            Sighting.objects.bulk_create([sighting], ignore_conflicts=True)
            saw_held_out(actor, run.protocol.study, f"saw their results, through {how}", run=run)


def saw_held_out(
    actor: Member, study: Study, how: str, *, reach: Reach = Reach.MEMBER, run: Run | None = None
) -> None:
    """Logs an exposure of the run's held-out cases, or else of all the study's, if it has any.

    The same sight of the same cases is logged once. What leaves the workspace is logged each time.
    """
    if run:
        held_out = run.protocol.items.filter(split=Split.HELD_OUT).aggregate(newest=Max("case"))
    else:
        held_out = study.cases.filter(split=Split.HELD_OUT).aggregate(newest=Max("pk"))
    if held_out["newest"] is None:
        return
    exposure = {"member": actor, "how": how, "run": run, "newest_case": held_out["newest"]}
    if reach is Reach.ANYONE or not study.exposures.filter(**exposure).exists():
        study.exposures.create(reach=reach, **exposure)


def seen_with_verdicts(actor: Member, variant_ids: Collection[int]) -> set[int]:
    """Those of the variants that were called in a run whose verdicts the person has seen."""
    runs = _runs_seen(member=actor.pk)
    if not runs:
        return set()
    called = Exists(Trial.objects.filter(run__in=runs, item=OuterRef("pk")))
    items = Item.objects.filter(called, variant__in=variant_ids)
    return set(items.values_list("variant", flat=True))


@prepared
def _runs_seen(*, member: int) -> QuerySet:
    return Sighting.objects.filter(member=member).values_list("run", flat=True)


def may_read_text(actor: Member, case: Case) -> bool:
    """A held-out text is shown to whoever typed it, and to whoever has asked on the record."""
    return not case.held_out or Case.objects.filter(text_is_readable(actor), pk=case.pk).exists()


def text_is_readable(actor: Member | int, case: str = "") -> Q:
    """`may_read_text` for many rows at once. `case` is their path to it, such as "case__"."""
    asked = Exposure.objects.filter(
        member=actor,
        how=_ASKED,
        study=OuterRef(f"{case}study"),
        newest_case__gte=OuterRef(f"{case}pk"),
    )
    typed = Q((f"{case}author", actor), (f"{case}origin", Origin.FORM))
    return Q((f"{case}split", Split.DEVELOPMENT)) | typed | Q(Exists(asked))


def is_spared_held_out(actor: Member, study: Study) -> bool:
    """Held-out cases stay out of a lead's queue, unless the study is set to audit on them."""
    return actor.can(Ability.LEAD) and study.settings.split == "development"


def results_are_hidden(actor: Member, run: Run) -> bool:
    """Whoever tunes judges does not come upon held-out results by chance.

    They see those of a confirming run and of a run that they started, and others once they ask.
    """
    if run.started_by_id == actor.pk or not actor.can(Ability.LEAD):
        return False
    held_out = run.protocol.items.filter(split=Split.HELD_OUT)
    return (
        held_out.exclude(text_is_readable(actor, "case__")).exists()
        and JudgeVersion.objects.filter(author=actor).exists()
        and not (run.repairs.all() | run.repairs_tried.all()).exclude(confirms=None).exists()
    )


def require_unhidden(actor: Member, run: Run) -> None:
    if results_are_hidden(actor, run):
        raise InputError(
            f"{run} is on held-out cases, and you tune judges here. To see its results, ask on "
            "the study's Held-out page. Those cases then cannot confirm a repair that you make."
        )


@transaction.atomic
def reveal_held_out(*, actor: Member, study: Study) -> None:
    require(actor, Ability.LOG_CASES, Ability.READ_RESULTS)
    saw_held_out(actor, study, _ASKED)
    log(actor, "asked to see held-out cases", study)
