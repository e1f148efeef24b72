"""Takes in calls that were recorded elsewhere, as a complete run that says so."""

import hashlib
import math
from collections.abc import Callable
from functools import cache

import msgspec
from django.db import transaction
from msgspec import Struct
from msgspec.structs import replace

from adjudication.access import require
from adjudication.database.bulk import insert_objects
from adjudication.database.locking import lock
from adjudication.errors import InputError
from adjudication.events import log
from adjudication.imports.recorded_items import items_of, matching_cases
from adjudication.judges.config import JudgeConfig, check_fit
from adjudication.judges.parsing import Conflict, ParsingRule, Reading, read_text
from adjudication.models import (
    Ability,
    Item,
    Judge,
    JudgeVersion,
    Member,
    Run,
    Study,
    TransitionRecord,
)
from adjudication.progress import Progress, no_progress
from adjudication.protocol import Terms
from adjudication.review.sightings import saw_verdicts
from adjudication.review.transitions import expected_correctness
from adjudication.runs.completion import complete_run
from adjudication.runs.elsewhere import conclude, open_run
from adjudication.runs.judges import save_judge
from adjudication.studies.freezing import store_protocol, terms_of
from adjudication.tables.answers import NEEDS_LETTERS, NEEDS_THRESHOLD, Letters
from adjudication.tables.records import Records, read_records
from adjudication.tables.stored_rows import RecordedCall, read_recorded
from adjudication.tables.table import Table
from adjudication.vocabulary import ORIGINAL, Outcome, Provenance, Verdict

SELECTION = "These cases came with calls that had been made already. Nothing was registered before."
WITHOUT_FLAGS = {
    NEEDS_LETTERS: "A or B on an 'order' row can mean two things. Say what the letters mean.",
    NEEDS_THRESHOLD: "this is a score, and only a scored study has a pass mark for it.",
}


class RecordOptions(Struct, frozen=True, kw_only=True):
    judge: str
    vendor: str = ""
    on_own_cases: bool = True  # an id that the study has too names the same case
    markers: dict[str, Verdict] = {}
    conflict: Conflict | None = None
    letters: Letters | None = None

    @property
    def config(self) -> JudgeConfig:
        return JudgeConfig(kind="recorded", model=self.judge, markers=self.markers)


def records_for(study: Study, table: Table, options: RecordOptions) -> Records:
    check_fit(options.config, study.kind)
    try:
        records = read_records(
            table,
            markers=options.markers,
            conflict=options.conflict,
            threshold=study.settings.threshold,
            letters=options.letters,
        )
    except InputError as error:
        raise InputError(*map(_without_flags, error.problems)) from error
    if records.decision.verdicts != study.kind.verdicts:
        raise InputError(
            f"{table.name}: its verdicts are {', '.join(records.decision.verdicts)}, and this "
            f"study's are {', '.join(study.kind.verdicts)}."
        )
    lowest, highest = study.settings.scale or (-math.inf, math.inf)
    scores = records.calls["score"]
    for score in scores[(scores < lowest) | (scores > highest)].head(1):
        raise InputError(
            f"{table.name}: the score {score:g} is not on this study's scale of "
            f"{lowest:g} to {highest:g}."
        )
    return records


@transaction.atomic
def import_records(
    *,
    actor: Member,
    study: Study,
    records: Records,
    options: RecordOptions,
    name: str,
    data: bytes,
    progress: Progress = no_progress,
) -> Run:
    """`name` and `data` are of the file that `records` came from, which is kept."""
    require(actor, Ability.LEAD)
    lock(study)
    matched = matching_cases(study, records) if options.on_own_cases else set()
    items = items_of(actor, study, records, matched)
    in_order = sorted(items, key=lambda i: (i.case_key, i.cue != ORIGINAL, i.cue, i.variant_key))
    protocol = store_protocol(actor, study, _terms(study, options), in_order, imported=True)
    stored = list(protocol.items.order_by("position").values_list("pk", flat=True))
    for item, pk in zip(in_order, stored, strict=True):
        item.pk = pk

    version, calls = _judge_version(actor, options), records.calls
    places = [
        (items[at].pk, number) for at, number in zip(calls["item"], calls["call"], strict=True)
    ]
    run, ids = open_run(actor, protocol, version, places)
    kept = _keeper(protocol.terms.rule_for(version.config))
    scores = (None if math.isnan(score) else score for score in calls["score"])
    rows = zip(ids, calls["outcome"], calls["verdict"], scores, calls["reply"], strict=True)
    conclude(run, [(call, *kept(*row)) for call, *row in rows], progress)
    complete_run(run)
    recorded = _keep_transition_records(actor, run, records, items)
    fingerprint = hashlib.sha256(data).hexdigest()
    run.files.create(
        name=name,
        digest=fingerprint,
        data=data,
        author=actor,
        warnings=_warnings(records, recorded),
    )
    saw_verdicts(actor, run, "imported them")
    log(actor, "imported calls", run, file=name, sha256=fingerprint, calls=len(ids))
    return run


def _without_flags(problem: str) -> str:
    for with_flag, without in WITHOUT_FLAGS.items():
        problem = problem.replace(with_flag, without)
    return problem


def _terms(study: Study, options: RecordOptions) -> Terms:
    settings = replace(
        study.settings,
        split="all",
        provisional=True,
        conflict=options.conflict,
        failures_count_as=None,
        selection=SELECTION,
    )
    return replace(terms_of(study), settings=settings)


def _judge_version(actor: Member, options: RecordOptions) -> JudgeVersion:
    identity = {"name": options.judge, "vendor": options.vendor, "provenance": Provenance.IMPORTED}
    judge = actor.workspace.judges.filter(**identity).first() or Judge(**identity)
    return save_judge(actor=actor, judge=judge, config=options.config)


def _keeper(rule: ParsingRule) -> Callable[..., tuple[bytes, Reading]]:
    @cache
    def kept(outcome: str, verdict: str, score: float | None, reply: str) -> tuple[bytes, Reading]:
        """Where the reply gives what the table says, the reply alone is kept, to be read again."""
        read = read_text(reply, rule)
        if (read.outcome, read.verdict or "", read.score) == (outcome, verdict, score):
            return msgspec.json.encode(RecordedCall(reply=reply)), read
        stated = Verdict(verdict) if verdict else None
        call = RecordedCall(outcome=Outcome(outcome), verdict=stated, score=score, reply=reply)
        return msgspec.json.encode(call), read_recorded(call, rule)

    return kept


def _keep_transition_records(actor: Member, run: Run, records: Records, items: list[Item]) -> int:
    said = records.items[records.items["severity"] != ""]
    by_item = {
        items[at].pk: (severity, why)
        for at, severity, why in said[["severity", "rationale"]].itertuples()
    }
    kept = []
    for transition in run.transitions.select_related("item").iterator():
        if transition.item_id in by_item:
            before, after = expected_correctness(transition)
            severity, rationale = by_item[transition.item_id]
            kept.append(
                TransitionRecord(
                    transition=transition,
                    author=actor,
                    original_correct=before,
                    variant_correct=after,
                    severity=severity,
                    rationale=rationale,
                )
            )
    insert_objects(kept)
    run.transitions.filter(records__isnull=False).update(is_open=False)
    return len(kept)


def _warnings(records: Records, recorded: int) -> list[str]:
    idle = int((records.items["severity"] != "").sum()) - recorded
    why = "their first verdict did not change, or they are not equivalent"
    return [f"Severities that are only in the file, as {why}: {idle:,}."] if idle else []
