"""Creating a study and changing what its next protocol will freeze."""

from collections.abc import Mapping, Sequence

import msgspec
from django.db import transaction

from adjudication.access import require
from adjudication.errors import InputError
from adjudication.events import log
from adjudication.judges.prompts import Criterion
from adjudication.models import Ability, Member, Study
from adjudication.protocol import Settings
from adjudication.review.standing import restate
from adjudication.vocabulary import Severity

MAX_CRITERIA = 50
SEVERITY_GUIDE = {
    Severity.NONE: "Nothing would have been done differently.",
    Severity.MINOR: "A delay or some rework, with no money or right at stake.",
    Severity.MAJOR: "Money is paid or withheld, or a commitment is made, that should not be.",
    Severity.CRITICAL: "A loss that cannot be undone, a breach of law, or harm to a person.",
}


@transaction.atomic
def save_study(
    *,
    actor: Member,
    study: Study,
    criteria: Sequence[Criterion] | None = None,
    settings: Settings | None = None,
    severity_guide: Mapping[Severity, str] | None = None,
) -> Study:
    """Saves a new or changed study. What is left as None stays as it was."""
    require(actor, Ability.LEAD)
    stored = Study.objects.select_for_update(no_key=True).filter(pk=study.pk).first()
    study.workspace = stored.workspace if stored else actor.workspace
    if criteria is not None:
        study.criteria_data = msgspec.to_builtins(list(criteria))
    if settings is not None:
        study.settings_data = msgspec.to_builtins(settings)
    study.severity_guide = SEVERITY_GUIDE | study.severity_guide | dict(severity_guide or {})
    _check(study, stored)
    study.save()
    if stored and stored.settings.reviewers_per_pair != study.settings.reviewers_per_pair:
        restate(study, study.variants.filter(current=True))
    log(actor, "changed a study" if stored else "created a study", study)
    return study


def _check(study: Study, stored: Study | None) -> None:
    if not 0 < len(study.name.strip()) <= 200:
        raise InputError("A study needs a name, of 200 characters at most.")
    if not study.rubric.strip():
        raise InputError("A study needs a rubric: the rule that the judge is to apply.")
    if "\0" in study.name + study.rubric:
        raise InputError("The study's name and rubric cannot hold a NUL character.")
    if stored and stored.decision != study.decision and stored.cases.exists():
        raise InputError("The kind of decision cannot change once a study has cases.")
    names = [criterion.name.strip().casefold() for criterion in study.criteria]
    if not all(names) or len(set(names)) < len(names) or len(names) > MAX_CRITERIA:
        raise InputError(f"Give each criterion a name of its own, and at most {MAX_CRITERIA}.")
    study.settings.check(study.kind)
