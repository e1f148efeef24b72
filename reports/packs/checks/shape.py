"""Whether a pack's records fit together at all. Every later check relies on this."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, product

from adjudication.judges.parsing import PARSER_VERSION
from adjudication.vocabulary import ORIGINAL
from reports.packs.contents import Contents
from reports.stats.results import METHOD_VERSION

MAX_CUES = 50
YEARS = range(1970, 3000)


def misfits(contents: Contents) -> Iterator[str]:
    checks = (_versions, _items, _references, _calls, _dates)
    return chain.from_iterable(check(contents) for check in checks)


def _versions(contents: Contents) -> Iterator[str]:
    rules = [contents.rule, *(each.rule for each in contents.amendments if each.rule)]
    for version in {contents.terms.parser_version, *(rule.version for rule in rules)}:
        if not 1 <= version <= PARSER_VERSION:
            yield f"The pack needs parser {version}, which this judgeaudit does not have."
    if (version := contents.report.method_version) != METHOD_VERSION:
        yield f"The pack needs method {version}, which this judgeaudit does not have."
    if any(rule.decision is not contents.terms.decision for rule in rules):
        yield "A parsing rule is for another kind of decision than the protocol."


def _items(contents: Contents) -> Iterator[str]:
    items = contents.items
    if not (items and contents.calls):
        yield "The pack has no cases, or no calls."
    if len(contents.texts) != len(items):
        yield f"The protocol has {len(items):,} items, but there are {len(contents.texts):,} texts."
    if len({item.cue for item in items} - {ORIGINAL}) > MAX_CUES:
        yield f"A pack holds up to {MAX_CUES} cues."
    if len({(item.case_key, item.cue, item.variant_key) for item in items}) < len(items):
        yield "The protocol has an original or variant twice."
    originals = Counter(item.case_key for item in items if item.cue == ORIGINAL)
    for key in contents.items_of_case:
        if originals[key] != 1:
            yield f"Case {key} has {originals[key]} originals."
    expected = {item.expected for item in items} | {each.expected for each in contents.amendments}
    if strange := expected - {"", *contents.terms.decision.verdicts}:
        yield f"“{min(strange)}” is expected, but is no verdict in this kind of study."


def _references(contents: Contents) -> Iterator[str]:
    rows = (contents.calls, contents.decisions, contents.standings, contents.transitions)
    positions = [row.item for each in (*rows, contents.context.sample) for row in each]
    if baseline := contents.context.baseline:
        originals = [at for at, item in enumerate(contents.items) if item.cue == ORIGINAL]
        numbers = range(1, contents.terms.settings.original_calls + 1)
        if [call[:2] for call in baseline.calls] != list(product(originals, numbers)):
            yield "The earlier run's calls are not those that the protocol plans."
    if contents.config and not contents.report.run:
        yield "The report leaves out what it should say of the run."
    if not all(0 <= position < len(contents.items) for position in positions):
        yield "A record is about an item that the protocol does not have."


def _calls(contents: Contents) -> Iterator[str]:
    calls, decision = contents.calls, contents.terms.decision
    if len({call.position for call in calls}) < len(calls):
        yield "Two calls have one position."
    if len({(call.item, call.number, call.part) for call in calls}) < len(calls):
        yield "A call is there twice."
    rereadings = {line for line, amendment in enumerate(contents.amendments) if amendment.rule}
    for call in calls:
        if call.answer is not None and call.answer >= len(call.attempts):
            yield f"Call {call.position} was read from an attempt that is not there."
        if set(call.rereadings) != (set() if call.answer is None else rereadings):
            yield f"Call {call.position} was not read again as the amendments say."
        if not all(read.fits(decision) for read in [call.reading, *call.rereadings.values()]):
            yield f"Call {call.position} has a verdict that its outcome or the study rules out."


def _dates(contents: Contents) -> Iterator[str]:
    about, run, baseline = contents.about, contents.report.run, contents.context.baseline
    said = (contents.decisions, contents.transitions, contents.amendments)
    stated, probes = contents.follow_ups.stated, filter(None, contents.follow_ups.probes)
    calls = chain(contents.calls, *(probe.calls for probe in probes))
    dates = [
        *(source.received_at for source in contents.sources),
        *(exposure.at for exposure in (stated.exposures if stated else ())),
        *(about.issued_at, about.frozen_at, about.completed_at),
        baseline.ended_at if baseline else None,
        *(row.created_at for rows in said for row in rows),
        *(attempt.sent_at for call in calls for attempt in call.attempts),
        *(other.started_at for other in (run.other_runs if run else ())),
    ]
    for date in filter(None, dates):
        if date.year not in YEARS or date.tzinfo is None:
            yield f"The date {date.isoformat()} is out of range, or has no time zone."
