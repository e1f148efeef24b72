"""Changes after freezing. Each is dated, and none replaces the frozen result."""

import msgspec
from django.db import transaction
from django.db.models import Q, QuerySet
from more_itertools import chunked
from msgspec.structs import replace

from adjudication.access import require
from adjudication.database.bulk import insert_objects
from adjudication.errors import InputError
from adjudication.events import log
from adjudication.judges.exchange import interpret, read_reply
from adjudication.judges.parsing import PARSER_VERSION, Conflict, ParsingRule
from adjudication.models import Ability, Amendment, Member, Protocol, Run
from adjudication.runs.readings import reading_row, readings_of, response_of
from adjudication.vocabulary import Verdict


@transaction.atomic
def read_again(
    *,
    actor: Member,
    run: Run,
    markers: dict[str, Verdict],
    conflict: Conflict | None,
    reason: str,
) -> Amendment:
    """Applies today's parser, with these markers, to the stored replies. Nobody is called."""
    if not run.complete:
        raise InputError("Only a complete run's replies can be read again.")
    config = run.judge_version.config
    config.check_callable()
    if markers and config.average_orders:
        raise InputError("This judge's replies hold two scores, which markers cannot read.")
    frozen = run.protocol.terms.rule_for(config)
    if misfits := set(markers.values()) - set(frozen.decision.verdicts):
        raise InputError(f"“{misfits.pop()}” is not a verdict in this study.")
    rule: ParsingRule = replace(frozen, version=PARSER_VERSION, markers=markers, conflict=conflict)
    amendment = _amend(actor, run.protocol, reason, run=run, rule_data=msgspec.to_builtins(rule))
    for batch in chunked(readings_of(run).select_related("attempt").iterator(500), 500):
        insert_objects(
            [
                reading_row(
                    old.call_id,
                    old.attempt,
                    read_reply(interpret(config, response_of(old.attempt)), rule),
                    amendment,
                )
                for old in batch
                if old.attempt
            ]
        )
    return amendment


@transaction.atomic
def overrule_expected(
    *, actor: Member, protocol: Protocol, case_key: str, expected: Verdict, reason: str
) -> Amendment:
    if expected not in protocol.terms.decision.verdicts:
        raise InputError(f"“{expected}” is not a verdict in this study.")
    if not protocol.items.filter(case_key=case_key).exists():
        raise InputError(f"{protocol} has no case “{case_key}”.")
    return _amend(actor, protocol, reason, case_key=case_key, expected=expected)


def amendments_of(run: Run) -> QuerySet[Amendment]:
    """A rereading belongs to one run, and the protocol's other runs may be other vendors'."""
    return run.protocol.amendments.filter(Q(run=None) | Q(run=run)).order_by("pk")


def _amend(actor: Member, protocol: Protocol, reason: str, **change: object) -> Amendment:
    require(actor, Ability.LEAD)
    if not reason.strip():
        raise InputError("An amendment needs a reason.")
    amendment = protocol.amendments.create(author=actor, reason=reason, **change)
    log(actor, "amended a protocol", protocol.study, number=protocol.number)
    return amendment
