"""The protocol and the judge's settings, as lists of facts."""

import msgspec
from msgspec.structs import fields

from adjudication.plurals import plural
from adjudication.vocabulary import Provenance, Severity
from reports.packs.contents import Contents
from reports.packs.documents.blocks import clipped, moment, named

_SETTINGS = {"kind": "Connection", "url": "Address", "extra_body": "Further settings"}


def protocol_facts(contents: Contents) -> list[tuple[str, str]]:
    about, terms, settings = contents.about, contents.terms, contents.terms.settings
    registered = about.label is not Provenance.IMPORTED
    facts = {
        "Frozen": moment(about.frozen_at) if registered else "Not before the calls",
        "Hash": about.protocol_digest,
        "Decision": terms.decision.label,
        "Lowest score that passes": "" if settings.threshold is None else f"{settings.threshold:g}",
        "Rubric": terms.rubric,
        **{f"Criterion: {clipped(each.name, 60)}": each.description for each in terms.criteria},
        **{f"Severity: {word}": terms.severity_guide.get(word, "") for word in Severity},
        "Escalation": f"Any change from {settings.escalate_from}, and a false approval from "
        f"{settings.escalate_false_approvals_from}",
    }
    if registered:
        facts |= {
            "How cases were chosen": settings.selection or "Not stated",
            "Expected verdicts checked by": settings.expected_checked_by or "Not stated",
            "Equivalence": f"{plural(settings.reviewers_per_pair, 'blind opinion')} a "
            f"pair. {settings.equivalence_rules}",
            "Calls": f"{settings.original_calls} on each original and {settings.variant_calls} on "
            f"each variant, shuffled by seed {settings.seed}",
        }
    return [(name, said) for name, said in facts.items() if said]


def judge_facts(contents: Contents) -> list[tuple[str, str]]:
    rule, run = contents.rule, contents.report.run
    facts = {"Name": contents.about.judge, "Vendor": contents.about.vendor}
    if run and run.served_models:
        served = (f"{name} ({plural(n, 'call')})" for name, n in run.served_models.items())
        facts["Served by"] = "; ".join(served)
    for field in fields(contents.config) if contents.config else ():
        value = getattr(contents.config, field.name)
        if value != field.default or field.name == "kind":
            facts[_SETTINGS.get(field.name, named(field.name))] = _plain(msgspec.to_builtins(value))
    facts["Verdicts came in"] = "; ".join(
        f"{f.name} (SHA-256 {f.sha256})" for f in contents.sources
    )
    markers = ", ".join(f"“{text}” is {verdict}" for text, verdict in rule.markers.items())
    facts["Reading replies"] = f"Parser {rule.version}. {markers}"
    return [(name, said) for name, said in facts.items() if said]


def _plain(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name}: {_plain(inner)}" for name, inner in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(_plain, value))
    return ("no", "yes")[value] if isinstance(value, bool) else str(value)
