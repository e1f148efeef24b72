"""Sends a protocol's cases out as workbooks, for a vendor to put to its own system."""

import io
import random
from collections import defaultdict

from django.db import transaction
from django.db.models import Count, QuerySet
from more_itertools import flatten

from adjudication.access import require
from adjudication.content import Content
from adjudication.database.bulk import insert
from adjudication.database.locking import lock
from adjudication.errors import InputError
from adjudication.events import log
from adjudication.models import (
    Ability,
    Item,
    JudgeVersion,
    Member,
    Protocol,
    Reach,
    Resubmission,
    Run,
    RunFile,
    RunState,
    SheetRow,
)
from adjudication.protocol import trials_for
from adjudication.review.sightings import saw_held_out
from adjudication.runs.elsewhere import Place, open_run
from adjudication.tables.vendor_workbook import vendor_sheets
from adjudication.tables.writer import write_workbook
from adjudication.vocabulary import Word

# No vowel, so that no id spells a word, and nothing that looks like another sign.
CODE_SIGNS = "bcdfghjkmnpqrstvwxz23456789"
CODE_LENGTH = 9
MAX_WAVES = 200

# Not the protocol's seed: with that, which packs show, a vendor could undo the shuffle.
_secret = random.SystemRandom()


class Waves(Word):
    ONE = "one"
    BY_VERSION = "by_version"
    BY_ROW = "by_row"

    @property
    def label(self) -> str:
        return {
            "one": "One workbook",
            "by_version": "Waves: no workbook holds two versions of a case",
            "by_row": "More waves: no workbook holds a case twice",
        }[self]


@transaction.atomic
def issue_sheets(
    *, actor: Member, protocol: Protocol, judge_version: JudgeVersion, waves: Waves = Waves.ONE
) -> Run:
    require(actor, Ability.LEAD)
    _check(protocol, judge_version)
    lock(protocol.study)
    for earlier in protocol.runs.filter(judge_version=judge_version, state=RunState.WITH_VENDOR):
        raise InputError(f"{earlier} is with this vendor already. Take it back, or cancel it.")
    dealt = _deal(protocol, waves)
    _secret.shuffle(dealt)
    run, calls = open_run(actor, protocol, judge_version, [place for place, _ in dealt])
    codes = map(_code, _secret.sample(range(len(CODE_SIGNS) ** CODE_LENGTH), len(calls)))
    rows = zip(calls, (wave for _, wave in dealt), codes, strict=True)
    insert(SheetRow, ["call_id", "wave", "code"], rows)
    log(actor, "prepared workbooks for a vendor", run, judge=str(judge_version), rows=len(calls))
    return run


def export_workbook(*, actor: Member, run: Run, wave: int) -> bytes:
    require(actor, Ability.LEAD)
    rows = list(contents_of(rows_of(run).filter(wave=min(wave, MAX_WAVES + 1))).items())
    if not rows or run.state == RunState.CANCELLED:
        raise InputError(f"{run} has no such workbook.")
    file = io.BytesIO()
    write_workbook(file, vendor_sheets(run.protocol.terms.question(Content()), rows))
    with transaction.atomic():
        how = "sent them to a vendor in a spreadsheet"
        saw_held_out(actor, run.protocol.study, how, reach=Reach.ANYONE, run=run)
        log(actor, "downloaded a vendor's workbook", run, wave=wave, rows=len(rows))
    return file.getvalue()


def rows_of(run: Run) -> QuerySet[SheetRow]:
    return SheetRow.objects.filter(call__run=run).order_by("call__position")


def contents_of(rows: QuerySet[SheetRow]) -> dict[str, Content]:
    """What each row shows, by its id."""
    items = Item.objects.filter(pk__in=rows.values("call__trial__item"))
    contents = {item.pk: item.content for item in items.select_related("case", "variant")}
    return {code: contents[item] for code, item in rows.values_list("code", "call__trial__item")}


def wave_sizes(run: Run) -> dict[int, int]:
    return dict(rows_of(run).order_by("wave").values_list("wave").annotate(Count("pk")))


def files_behind(run: Run) -> QuerySet[RunFile]:
    """The files that this run's verdicts came from."""
    for resubmission in Resubmission.objects.filter(run=run):
        return RunFile.objects.filter(pk__in=resubmission.file_ids).order_by("wave")
    firsts = run.files.filter(version=1).order_by("wave")
    # A wave that came back only after the run was closed is not part of it.
    return firsts.exclude(wave__gt=0, created_at__gt=run.ended_at) if run.ended_at else firsts


def _check(protocol: Protocol, version: JudgeVersion) -> None:
    if version.config.kind != "sheet":
        raise InputError(f"{version.judge} does not answer by spreadsheet.")
    protocol.check_runnable()
    if counts_as := protocol.terms.settings.failures_count_as:
        raise InputError(
            f"{protocol} counts an unreadable answer as “{counts_as}”, so a vendor could gain by "
            "giving one. Freeze a protocol without that rule."
        )
    protocol.terms.rule_for(version.config)


def _deal(protocol: Protocol, waves: Waves) -> list[tuple[Place, int]]:
    """Each case's share of the waves is drawn by lot, so that a wave tells nothing of a cue."""
    settings = protocol.terms.settings
    bundles: dict[int, list[list[Place]]] = defaultdict(list)
    for pk, case, cue, equivalence in protocol.items.values_list(
        "pk", "case", "cue", "equivalence"
    ):
        places = [(pk, n + 1) for n in range(trials_for(cue, equivalence, settings))]
        if places:
            bundles[case] += [[place] for place in places] if waves is Waves.BY_ROW else [places]
    if waves is Waves.ONE:
        return [(place, 1) for of_case in bundles.values() for place in flatten(of_case)]
    count = max(map(len, bundles.values()))
    if count > MAX_WAVES:
        raise InputError(f"That would take {count:,} waves, and the limit is {MAX_WAVES}.")
    return [
        (place, wave)
        for of_case in bundles.values()
        for bundle, wave in zip(
            of_case, _secret.sample(range(1, count + 1), len(of_case)), strict=True
        )
        for place in bundle
    ]


def _code(number: int) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number or a date."""
    base = len(CODE_SIGNS)
    return "r" + "".join(CODE_SIGNS[number // base**at % base] for at in range(CODE_LENGTH))
