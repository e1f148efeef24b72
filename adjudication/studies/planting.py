"""Mixes pairs whose meaning differs into the queue. They test reviewers, and never a judge."""

from itertools import islice
from random import Random

from msgspec.structs import asdict, replace

from adjudication.access import require
from adjudication.cues.drafting import draft_content
from adjudication.cues.planting import change_meaning
from adjudication.errors import InputError
from adjudication.models import Ability, Case, Member, Origin, Study, Variant
from adjudication.studies.drafting import store_drafts
from adjudication.vocabulary import CUES, Split

MAX_PLANTED = 200


def plant_pairs(*, actor: Member, study: Study, count: int) -> int:
    """Each looks like a drafted variant, with one figure or condition changed as well."""
    require(actor, Ability.LEAD)
    if not 0 < count <= MAX_PLANTED:
        raise InputError(f"Mix in between 1 and {MAX_PLANTED} pairs at a time.")
    random = Random()
    used = set(study.variants.filter(current=True).values_list("cue", flat=True).distinct())
    cues = [cue for cue in CUES if cue in used]
    cases = study.cases.filter(current=True, split=Split.DEVELOPMENT).order_by("?")[: 10 * count]
    planted = filter(None, (_plant(actor, case, cues, random) for case in cases))
    return len(store_drafts(actor, study, list(islice(planted, count))))


def _plant(actor: Member, case: Case, cues: list[str], random: Random) -> Variant | None:
    part = random.choice([p for p in ("text", "first", "second") if getattr(case, p)])
    edit = change_meaning(getattr(case, part), random)
    if edit is None:
        return None
    altered = replace(case.own_content, **{part: edit.text})
    others = [cue for cue in CUES if cue not in cues]
    for cue in [*random.sample(cues, len(cues)), *others]:
        draft = draft_content(cue, altered, str(random.random()))
        if draft and getattr(draft.content, part):
            return Variant(
                case=case,
                cue=cue,
                key=f"check-{random.getrandbits(24):06x}",
                carrier=draft.carrier or "",
                note=f"Meaning changed on purpose: {edit.note}",
                invariant=draft.invariant,
                planted=True,
                origin=Origin.BUILT_IN,
                author=actor,
                **asdict(draft.content),
            )
    return None
