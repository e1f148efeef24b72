"""Takes a vendor's answers onto the record. The first are the result, and later ones a retest."""

import hashlib
from collections.abc import Iterable

import msgspec
from django.db import transaction
from more_itertools import map_reduce

from adjudication.access import require
from adjudication.database.locking import lock
from adjudication.errors import InputError
from adjudication.events import log
from adjudication.models import Ability, Member, Resubmission, Run, RunFile, RunState
from adjudication.review.sightings import saw_verdicts
from adjudication.runs.completion import complete_run
from adjudication.runs.elsewhere import conclude, open_run
from adjudication.sheets.issuing import files_behind, rows_of
from adjudication.sheets.previews import Returned, ReturnedWave, rule_of
from adjudication.tables.stored_rows import VendorRow, read_vendor_rows

_HOW = "the vendor's spreadsheet"


@transaction.atomic
def take_back(*, actor: Member, run: Run, returned: Returned, name: str, data: bytes) -> Run:
    """Returns the run that the file went into: `run` itself, or a retest."""
    require(actor, Ability.LEAD)
    lock(run)
    if run.state == RunState.CANCELLED:
        raise InputError(f"{run} is cancelled.")
    fresh = [wave for wave in returned.waves if _keep(actor, run, wave, returned, name, data)]
    if not fresh:
        raise InputError("This very file has been taken in already.")
    for wave in fresh:
        still_open = rows_of(run).filter(wave=wave.number, call__done=False)
        _answer(run, still_open.values_list("call", "code"), wave.rows)
    saw_verdicts(actor, run, _HOW)
    return _move_on(actor, run)


@transaction.atomic
def close_without_the_rest(*, actor: Member, run: Run) -> Run:
    """Every row that has not come back is `not_returned`, which counts against the vendor."""
    require(actor, Ability.LEAD)
    lock(run)
    if run.state != RunState.WITH_VENDOR:
        raise InputError(f"{run} is not with a vendor.")
    missing = list(rows_of(run).filter(call__done=False).values_list("call", "code"))
    _answer(run, missing, [])
    log(actor, "closed a run without all its answers", run, missing=len(missing))
    return _move_on(actor, run)


def _keep(
    actor: Member, run: Run, wave: ReturnedWave, returned: Returned, name: str, data: bytes
) -> bool:
    """Whether it is new."""
    content = {
        "digest": hashlib.sha256(data).hexdigest(),
        "rows_json": msgspec.json.encode(wave.rows).decode(),
    }
    earlier = run.files.filter(wave=wave.number)
    version = earlier.count() + 1
    if earlier.filter(version=version - 1, **content).exists():
        return False
    run.files.create(
        wave=wave.number,
        version=version,
        name=name,
        data=data,
        cover=returned.cover,
        warnings=returned.warnings,
        author=actor,
        **content,
    )
    log(
        actor,
        "took back a vendor's sheet",
        run,
        wave=wave.number,
        version=version,
        sha256=content["digest"],
    )
    return True


def _answer(run: Run, calls: Iterable[tuple[int, str]], rows: Iterable[VendorRow]) -> None:
    rule, by_id = rule_of(run), map_reduce(rows, lambda row: row.id)
    given = [(call, by_id.get(code, [])) for call, code in calls]
    conclude(
        run, [(call, msgspec.json.encode(own), read_vendor_rows(own, rule)) for call, own in given]
    )


def _move_on(actor: Member, run: Run) -> Run:
    if run.calls_done < run.calls_planned:
        return run
    if not run.complete:
        complete_run(run)
    latest = dict(run.files.order_by("version").values_list("wave", "pk"))
    if set(latest.values()) == set(files_behind(run).values_list("pk", flat=True)):
        return run
    return _retest(actor, run, sorted(latest.values()))


def _retest(actor: Member, run: Run, file_ids: list[int]) -> Run:
    sent = list(rows_of(run).values_list("call__trial__item", "call__trial__number", "code"))
    retest, calls = open_run(actor, run.protocol, run.judge_version, [row[:2] for row in sent])
    kept = RunFile.objects.filter(pk__in=file_ids).values_list("rows_json", flat=True)
    rows = [row for each in kept for row in msgspec.json.decode(each, type=list[VendorRow])]
    _answer(retest, zip(calls, (code for *_, code in sent), strict=True), rows)
    Resubmission.objects.create(run=retest, of=run, file_ids=file_ids)
    complete_run(retest)
    saw_verdicts(actor, retest, _HOW)
    log(actor, "recorded a resubmission", retest, of=str(run))
    return retest
