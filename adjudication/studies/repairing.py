"""Tries a repair on the cases that showed the fault, then confirms it on held-out ones."""

from collections import Counter
from collections.abc import Mapping, Sequence

from django.db import transaction
from django.db.models import QuerySet
from msgspec.structs import replace

from adjudication.access import require
from adjudication.database.locking import lock
from adjudication.errors import InputError
from adjudication.events import log
from adjudication.judges.config import JudgeConfig, with_repairs
from adjudication.limits import Limits
from adjudication.models import (
    Ability,
    JudgeVersion,
    Member,
    Protocol,
    Repair,
    Run,
    RunState,
    Study,
)
from adjudication.review.held_out import held_out_cases, spent_cases
from adjudication.runs.control import start_run
from adjudication.runs.judges import save_judge
from adjudication.studies.freezing import freeze_protocol
from adjudication.vocabulary import ORIGINAL, Equivalence, Split

REPAIRS = Repair.objects.select_related(
    "author",
    *(
        f"{run}__{path}"
        for run in ("before", "after")
        for path in ("protocol__study", "judge_version__judge")
    ),
)
# Fewer could show nothing, and would be spent for it.
MIN_CASES = 10


@transaction.atomic
def try_repair(
    *,
    actor: Member,
    run: Run,
    settings: Mapping[str, object],
    targets: Sequence[str],
    limits: Limits | None = None,
) -> Repair:
    """Makes the judge version and runs it on `run`'s protocol. Asked twice, it does so once."""
    require(actor, Ability.LEAD)
    lock(run.protocol.study)
    check_repairable(run)
    targets = list(dict.fromkeys(targets))
    known = targets_of(run.protocol)
    if not targets or not set(targets) <= set(known):
        raise InputError(f"Say what the repair is meant to cure, from: {', '.join(known)}.")
    config = with_repairs(run.judge_version.config, settings)
    if config == run.judge_version.config:
        raise InputError("These are the settings that the judge already has. Change at least one.")
    run.protocol.terms.plan_for(config)
    for earlier in REPAIRS.filter(before=run, confirms=None).exclude(
        after__state=RunState.CANCELLED
    ):
        if earlier.after.judge_version.config == config:
            return earlier
    after = _result_of(actor, run.protocol, _version(actor, run, config), limits or run.limits)
    repair = Repair.objects.create(before=run, after=after, targets=targets, author=actor)
    log(actor, "tried a repair", repair, judge=str(after.judge_version), targets=targets)
    return repair


@transaction.atomic
def confirm_repair(*, actor: Member, repair: Repair, limits: Limits | None = None) -> Repair:
    """Runs both versions on the held-out cases that the new one was not tuned on. Once."""
    require(actor, Ability.LEAD)
    study, terms = repair.after.protocol.study, repair.after.protocol.terms
    lock(study)
    if repair.confirms_id:
        raise InputError("This is already a confirmation.")
    if earlier := confirmation_of(repair):
        return earlier
    if not repair.complete:
        raise InputError(f"{repair} has not finished its run on the development cases.")
    if study.kind is not terms.decision:
        raise InputError("The study's kind of decision has changed since this repair.")
    spent = spent_cases(repair)
    if problem := why_not_confirmable(study, len(spent)):
        raise InputError(problem)
    held_out = replace(terms, settings=replace(terms.settings, split="held_out"))
    protocol = freeze_protocol(actor=actor, study=study, terms=held_out, leaving_out=spent)
    counted = protocol.items.filter(equivalence=Equivalence.EQUIVALENT)
    for cue in repair.targets:
        if (found := counted.filter(cue=cue).values("case").distinct().count()) < MIN_CASES:
            raise InputError(
                f"Only {found} of the held-out cases have a variant for {cue} that was found "
                f"equivalent, and confirming needs {MIN_CASES}. Have more of their pairs decided."
            )
    before, after = (
        _result_of(actor, protocol, run.judge_version, limits or repair.after.limits)
        for run in (repair.before, repair.after)
    )
    confirmation = Repair.objects.create(
        before=before,
        after=after,
        targets=repair.targets,
        confirms=repair,
        left_out=Counter(why.value for why in spent.values()),
        author=actor,
    )
    log(actor, "started to confirm a repair", repair, protocol=protocol.number)
    return confirmation


def confirmation_of(repair: Repair) -> Repair | None:
    return REPAIRS.filter(confirms=repair).first()


def check_repairable(run: Run) -> None:
    if not run.complete:
        raise InputError(f"{run} is not complete, so there is no finding to repair.")
    run.judge_version.config.check_callable()
    if run.protocol.items.filter(split=Split.HELD_OUT).exists():
        raise InputError(
            f"{run} includes held-out cases, and a judge is tuned on development cases alone."
        )


def why_not_confirmable(study: Study, spent: int) -> str:
    held_out = held_out_cases(study).count()
    if held_out - spent >= MIN_CASES:
        return ""
    has = (
        f"{held_out:,}, and the judge may have been tuned on {spent:,} of them"
        if spent
        else held_out or "none"
    )
    return (
        f"Confirming needs at least {MIN_CASES} held-out cases that the judge was not tuned on. "
        f"The study has {has}. Add new cases with the split “held out”."
    )


def targets_of(protocol: Protocol) -> list[str]:
    """The cues that it tests, and "original" for the noise on plain repeats."""
    counted = protocol.items.filter(equivalence=Equivalence.EQUIVALENT).exclude(cue=ORIGINAL)
    return [*sorted(counted.values_list("cue", flat=True).distinct()), ORIGINAL]


def protocols_in_use(study: Study) -> QuerySet[Protocol]:
    """Without those that were frozen only to confirm a repair, which no run should default to."""
    if study.settings.split != "development":
        return study.protocols.all()
    return study.protocols.exclude(runs__repairs_tried__confirms__isnull=False)


def _version(actor: Member, run: Run, config: JudgeConfig) -> JudgeVersion:
    old = run.judge_version
    if old.judge.key_url != config.url:
        # Saving the old address again would discard the key that is kept for the new one.
        raise InputError(f"{old.judge} has moved to another address since. Audit it there first.")
    return save_judge(
        actor=actor, judge=old.judge, config=config, from_command_line=old.from_command_line
    )


def _result_of(actor: Member, protocol: Protocol, version: JudgeVersion, limits: Limits) -> Run:
    """A version's first run on a protocol is its result, so a repair never asks for a second."""
    runs = protocol.runs.filter(judge_version=version).exclude(state=RunState.CANCELLED)
    return runs.order_by("pk").first() or start_run(
        actor=actor, protocol=protocol, judge_version=version, limits=limits
    )
