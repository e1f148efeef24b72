"""Each person's first sight of verdicts and of held-out text, which decides what was blind."""

from collections.abc import Collection

from django.db.models import Exists, OuterRef, Q

from adjudication.models import Case, Item, Member, Origin, Run, Sighting, Study, Trial

_ASKED = "asked to see them"


def saw_verdicts(actor: Member, run: Run, how: str) -> None:
    if not Sighting.objects.filter(member=actor, run=run).exists():
        sighting = Sighting(member=actor, study_id=run.protocol.study_id, run=run, how=how)
        Sighting.objects.bulk_create([sighting], ignore_conflicts=True)


def saw_held_out(actor: Member, study: Study, how: str) -> None:
    if not Sighting.objects.filter(member=actor, study=study, run=None, how=how).exists():
        sighting = Sighting(member=actor, study=study, how=how)
        Sighting.objects.bulk_create([sighting], ignore_conflicts=True)


def seen_with_verdicts(actor: Member, variant_ids: Collection[int]) -> set[int]:
    """Those of the variants that were called in a run whose verdicts the person has seen."""
    runs = Sighting.objects.filter(member=actor, run__isnull=False).values("run")
    called = Exists(Trial.objects.filter(run__in=runs, item=OuterRef("pk")))
    items = Item.objects.filter(called, variant__in=variant_ids)
    return set(items.values_list("variant", flat=True))


def may_read_text(actor: Member, case: Case) -> bool:
    """A held-out text is shown to whoever typed it, and to whoever has asked on the record."""
    if not case.held_out or (case.author_id == actor.pk and case.origin == Origin.FORM):
        return True
    return Sighting.objects.filter(member=actor, study=case.study_id, how=_ASKED).exists()


def text_is_readable(actor: Member, case: str = "") -> Q:
    """`may_read_text` for many rows at once. `case` is their path to it, such as "case__"."""
    asked = Sighting.objects.filter(member=actor, run=None, how=_ASKED).values("study")
    return (
        Q((f"{case}split", "development"))
        | Q((f"{case}author", actor), (f"{case}origin", Origin.FORM))
        | Q((f"{case}study__in", asked))
    )


def reveal_held_out(*, actor: Member, study: Study) -> None:
    saw_held_out(actor, study, _ASKED)
