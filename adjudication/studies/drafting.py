"""Drafts variants with the built-in transforms."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import transaction
from msgspec.structs import asdict

from adjudication.access import require
from adjudication.cues.drafting import draft_content
from adjudication.database.bulk import unsaved
from adjudication.database.locking import lock
from adjudication.errors import InputError
from adjudication.events import log
from adjudication.jobs import start_job
from adjudication.models import Ability, Case, Job, Member, Origin, Study, Variant
from adjudication.plurals import plural
from adjudication.studies.variants import store_variants
from adjudication.vocabulary import CUES


@dataclass
class Drafted:
    made: Counter[str] = field(default_factory=Counter)
    unchanged: Counter[str] = field(default_factory=Counter)  # texts that a cue could not change

    def sentences(self) -> list[str]:
        made = self.made.total()
        return [
            f"Drafted {plural(made, 'variant')}." if made else "No new variant was drafted."
        ] + [
            f"The {cue} transform cannot change {count:,} of the texts, so they have no such pair."
            for cue, count in self.unchanged.items()
        ]


def cases_lacking(study: Study, cues: Sequence[str]) -> list[tuple[Case, str]]:
    """Each case with each of the cues that it has no variant for."""
    covered = set(study.variants.filter(current=True, planted=False).values_list("case", "cue"))
    cases = study.cases.filter(current=True).order_by("pk")
    return [(case, cue) for case in cases for cue in cues if (case.pk, cue) not in covered]


def draft_variants(*, actor: Member, study: Study, cues: Sequence[str]) -> Drafted:
    require(actor, Ability.LEAD)
    if unknown := [cue for cue in cues if cue not in CUES]:
        raise InputError(f"There is no transform for “{unknown[0]}”. Use {', '.join(CUES)}.")
    drafted, variants, seed = Drafted(), [], study.settings.seed
    for case, cue in cases_lacking(study, list(dict.fromkeys(cues))):
        draft = draft_content(cue, case.own_content, f"{seed}:{case.key}")
        if draft is None:
            drafted.unchanged[cue] += 1
            continue
        variants.append(
            unsaved(
                Variant,
                case=case,
                cue=cue,
                carrier=draft.carrier or "",
                note=draft.note,
                invariant=draft.invariant,
                origin=Origin.BUILT_IN,
                author=actor,
                **asdict(draft.content),
            )
        )
    drafted.made.update(variant.cue for variant in store_drafts(actor, study, variants))
    return drafted


@transaction.atomic
def store_drafts(actor: Member, study: Study, variants: list[Variant]) -> list[Variant]:
    """Drafting is slow and holds no lock, so this drops what has been overtaken meanwhile."""
    lock(study)
    current = set(study.cases.filter(current=True).values_list("pk", flat=True))
    taken = set(study.variants.filter(current=True).values_list("case", "cue", "key"))
    fresh = [v for v in variants if v.case_id in current and (v.case_id, v.cue, v.key) not in taken]
    store_variants(study, fresh)
    if fresh:
        log(actor, "drafted variants", study, variants=len(fresh))
    return fresh


def start_drafting(*, actor: Member, study: Study, cues: list[str]) -> Job:
    require(actor, Ability.LEAD)
    url = study.get_absolute_url()
    return start_job(actor, "Drafting variants", url, _draft, study_id=study.pk, cues=cues)


def _draft(job: Job, *, study_id: int, cues: list[str]) -> str:
    study = Study.objects.get(pk=study_id)
    return " ".join(draft_variants(actor=job.actor, study=study, cues=cues).sentences())
