"""Repairs, probes and held-out cases in templates."""

from collections import Counter
from itertools import groupby
from operator import attrgetter
from typing import Any

from django import template
from django.template import Context

from adjudication.judges.orders import candidate
from adjudication.judges.parsing import Reading
from adjudication.judges.trials import Part, TrialPlan
from adjudication.models import Item, Run
from adjudication.runs.readings import call_readings, readings_of
from reports.charts.contrast import ContrastChart
from reports.follow_ups import wording
from reports.follow_ups.facts import follow_ups_for, open_proposals
from reports.stats.parts import samples_by_question
from reports.stats.probes import Finding
from reports.stats.repair import Status
from reports.stats.results import Report

register = template.Library()

for _name in (
    *("target_name", "condition_name", "aspect_name", "ends", "held_out_sentence"),
    *(
        "repair_headline",
        "repair_sentences",
        "exchange_sentence",
        "probe_sentences",
        "parts_sentences",
    ),
):
    register.filter(_name, getattr(wording, _name))
register.filter("contrast_chart", lambda result: ContrastChart(result))

_TONES = {
    Status.CONFIRMED: "pass",
    Status.NOT_SHOWN: "inconclusive",
    Status.FALLS_SHORT: "fail",
    Finding.EFFECT_SHOWN: "fail",
    Finding.NOT_TESTED: "not_tested",
}


@register.filter
def tone(result: Status | Finding) -> str:
    return _TONES.get(result, "")


@register.inclusion_tag("repairs/on_report.html", takes_context=True)
def follow_ups(context: Context, run: Run, report: Report) -> dict[str, Any]:
    """For a report's page: what it proposes, and all that has followed the run."""
    return {
        **{name: context.get(name) for name in ("actor", "can", "csrf_token", "study")},
        "run": run,
        "follow_ups": follow_ups_for(context["actor"], run, "the report page"),
        "proposals": open_proposals(run, report),
        "callable": run.judge_version.config.callable,
    }


@register.inclusion_tag("repairs/trials.html")
def combined_verdicts(run: Run, item: Item) -> dict[str, Any]:
    """What an item's calls came to, when each verdict took several."""
    config = run.judge_version.config
    plan = run.protocol.terms.plan_for(config) if config.repairs_in_use else None
    if plan is None or len(plan.parts) == 1:
        return {}
    calls = call_readings(readings_of(run).filter(call__trial__item=item))
    trials = [
        (number, _trial(plan, item, {call.part: call.reading for call in its_calls}))
        for (_, number), its_calls in groupby(calls, attrgetter("trial"))
    ]
    return {"trials": trials}


def _trial(plan: TrialPlan, item: Item, readings: dict[Part, Reading]) -> dict[str, Any]:
    def word(reading: Reading, swapped: bool = False) -> str:
        verdict = candidate(reading.verdict or "", plan.rule.decision, item.cue, swapped)
        return verdict or reading.outcome.label.lower()

    def spread(part: Part, samples: list[Reading]) -> str:
        votes = Counter(word(sample, part.swapped) for sample in samples).most_common()
        text = ", ".join(
            f"{name} {n} of {len(samples)}" if samples[1:] else name for name, n in votes
        )
        scores = [sample.score for sample in samples if sample.score is not None]
        span = " to ".join(dict.fromkeys(f"{end(scores):g}" for end in (min, max) if scores))
        text += f" ({'lead' if plan.config.average_orders else 'score'} {span})" if span else ""
        return f"{part.label}: {text}" if part.label else text

    whole = plan.combine(readings)
    questions = samples_by_question({part: readings[part] for part in plan.parts})
    return {
        "verdict": word(whole),
        "score": whole.score,
        "style": word(plan.combine(readings, style=True)) if plan.config.style_apart else "",
        "spread": [spread(part, samples) for part, samples in questions.items()],
    }
