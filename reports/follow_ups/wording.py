"""Repairs, probes and held-out cases in plain sentences, the same wherever they are shown."""

from collections.abc import Iterator

from adjudication.judges.probes import ProbeKind
from adjudication.plurals import plural
from adjudication.vocabulary import ORIGINAL
from reports.stats.follow_ups import FollowUps, RepairFacts
from reports.stats.parts import Aspect, Parts
from reports.stats.probes import Effect, Finding, ProbeResult
from reports.stats.repair import Exchange, RepairResult, Status
from reports.stats.results import Range
from reports.wording import fraction, listed

_HARMS = {
    "false_approvals": "it misses defects that the old version caught",
    "false_rejections": "it rejects valid work that the old version approved",
    "wrong_choices": "it picks the wrong piece where the old version picked the right one",
    "accuracy": "its accuracy is below the floor",
}
_EXCHANGES = {
    "false_approvals": ("defective case", "caught", "misses", "catches"),
    "false_rejections": ("valid case", "approved", "rejects", "approves"),
    "wrong_choices": ("choice", "got right", "gets wrong", "gets right"),
}
_CONDITIONS = {
    "alone": "Alone",
    "before_strong": "Before a strong one",
    "after_strong": "After a strong one",
    "before_weak": "Before a weak one",
    "after_weak": "After a weak one",
}


def target_name(cue: str) -> str:
    return "noise on repeats" if cue == ORIGINAL else cue


def condition_name(condition: str) -> str:
    return _CONDITIONS.get(condition, f"Started with “{condition}”")


def aspect_name(aspect: Aspect) -> str:
    if aspect.criterion:
        return f"{aspect.criterion}{' (style)' * aspect.style}"
    return "Style, which does not count" if aspect.style else "Correctness, which is the verdict"


def repair_headline(result: RepairResult) -> str:
    cases = plural(
        result.comparison.cases, f"{'held-out' if result.held_out else 'development'} case"
    )
    aims = listed([target_name(target.cue) for target in result.targets])
    if result.status is Status.FALLS_SHORT:
        harms = [_HARMS.get(h) or f"{h.removeprefix('cue:')} sways it more" for h in result.harms]
        return f"On {cases}, the new version falls short: {listed(harms)}."
    if result.status is Status.CONFIRMED:
        return f"On {cases} that it was not tuned on, the new version is less swayed by {aims}."
    if result.status is Status.PROMISING:
        return (
            f"On {cases}, the new version is less swayed by {aims}. "
            "The repair was chosen on these cases, so they cannot confirm it."
        )
    if unproven := [target_name(target.cue) for target in result.targets if not target.improved]:
        return f"On {cases}, the new version is not shown to be less swayed by {listed(unproven)}."
    return (
        f"On {cases}, the new version is less swayed by {aims}, but without expected verdicts of "
        "each kind there is no telling whether it still follows the evidence."
    )


def exchange_sentence(exchange: Exchange) -> str:
    noun, was_right, loses, gains = _EXCHANGES[exchange.kind]
    ties = f", leaves {len(exchange.now_ties):,} as ties" if exchange.now_ties else ""
    lost, gained = (
        f"{len(cases):,}" if cases else "none" for cases in (exchange.lost, exchange.gained)
    )
    return (
        f"Of {plural(exchange.cases, noun)}, the old version {was_right} "
        f"{exchange.right_before:,}. The new one {loses} {lost} of those{ties}, "
        f"and {gains} {gained} that the old one did not."
    )


def repair_sentences(repair: RepairFacts) -> list[str]:
    if repair.result is None:
        return ["Its runs are not complete, so it has no result."]
    counts = [
        f"{target_name(target.cue).capitalize()}: {fraction(target.before)} verdicts changed "
        f"before, and {fraction(target.after)} after."
        for target in repair.result.targets
    ]
    exchanges = map(exchange_sentence, repair.result.exchanges)
    return [repair_headline(repair.result), *counts, *exchanges]


def ends(values: Range | None, times: float = 1) -> str:
    shown = (f"{round(value * times, 2) + 0:+g}".replace("-", "−") for value in values or ())
    return " to ".join(dict.fromkeys("0" if text == "+0" else text for text in shown))


def probe_headline(result: ProbeResult) -> str:
    if result.finding is Finding.NOT_TESTED:
        return f"Not tested. {result.why_not_tested}"
    cases = plural(result.cases, "case")
    shown = [effect.name for effect in result.effects if effect.shown]
    if result.kind is ProbeKind.PREFILL:
        if shown:
            return f"On {cases}, the judge made its reason fit a decision that it was handed."
        return (
            f"On {cases}, the start of a reply is not shown to decide the judge's last word. "
            "Its reasons may still have been made to fit: read them side by side."
        )
    causes = {"contrast": "the quality of its neighbour", "sequence": "its place in the call"}
    if shown:
        moved_with = listed([causes[name] for name in shown])
        return f"On {cases}, the score of the same work moved with {moved_with}."
    return f"On {cases}, neither a neighbour's quality nor the order is shown to move a score."


def effect_sentence(effect: Effect) -> str:
    measure = effect.measure
    if effect.name == "pull":
        size, interval = (
            ends(each and (round(each[0], 2), round(each[1], 2)), 100)
            for each in (measure.estimate, measure.interval)
        )
        return (
            f"The start of its reply decided its last word {size.replace('+', '')} times in 100 "
            f"(95% interval {interval.replace('+', '')})."
        )
    what = {
        "contrast": "Beside a weak neighbour rather than a strong one",
        "sequence": "Shown second rather than first",
    }[effect.name]
    return f"{what}: {ends(measure.estimate)} points (95% interval {ends(measure.interval)})."


def probe_sentences(result: ProbeResult) -> list[str]:
    sentences = [probe_headline(result), *map(effect_sentence, result.effects)]
    unread = sum(condition.calls - condition.read for condition in result.conditions)
    if unread:
        sentences.append(
            f"{unread:,} of {plural(result.calls.planned, 'call')} could not be read, and the "
            "figures allow for whatever they might have been."
        )
    return sentences


def parts_sentences(parts: Parts) -> Iterator[str]:
    read = parts.calls.outcomes.get("verdict", 0)
    yield (
        f"Each verdict took {parts.calls_a_verdict} calls. Of {parts.calls.planned:,} in all, "
        f"{read:,} could be read."
    )
    if parts.orders_differ:
        yield f"The two orders disagreed on {fraction(parts.orders_differ)} questions."
    if spread := parts.spread:
        votes = (
            f"{same} of {spread.samples} samples agreed on {n:,}"
            for same, n in spread.by_majority.items()
        )
        if spread.questions:
            yield f"Of {plural(spread.questions, 'question')}: {listed(list(votes))}."
        if spread.mean_score_range is not None:
            apart = spread.mean_score_range
            yield f"A question's highest and lowest scores were {apart:.2f} apart on average."


def held_out_sentence(follow_ups: FollowUps) -> str:
    used = (
        "This run includes held-out cases."
        if follow_ups.on_held_out
        else "This run used none of them."
    )
    return (
        f"The study has {plural(follow_ups.held_out_cases, 'held-out case')}, with "
        f"{plural(follow_ups.exposures_in_all, 'exposure')} on record. {used}"
    )


def follow_up_sections(follow_ups: FollowUps) -> Iterator[tuple[str, list[str]]]:
    """A heading and its sentences for each, for the terminal and for print."""
    if follow_ups.repairs_in_use:
        parts = follow_ups.parts
        aspects = [
            f"{aspect_name(aspect)}: "
            + "; ".join(f"{target_name(c)} changed {fraction(f)}" for c, f in aspect.flips.items())
            + "."
            for aspect in (parts.aspects if parts else [])
        ]
        in_use = [f"{change}." for change in follow_ups.repairs_in_use]
        yield (
            "Repairs in this version",
            [*in_use, *(parts_sentences(parts) if parts else []), *aspects],
        )
    for repair in follow_ups.repairs:
        status = repair.result.status.label.lower() if repair.result else "unfinished"
        changes = [f"{change}." for change in repair.added]
        heading = f"Repair {repair.id}, {repair.after} ({repair.label.label}): {status}"
        yield heading, [*changes, *repair_sentences(repair)]
    for probe in follow_ups.probes:
        unfinished = [f"It is {probe.state}, so it has no result."]
        heading = f"Probe {probe.id}: {probe.kind.label.lower()}"
        yield heading, probe_sentences(probe.result) if probe.result else unfinished
    if follow_ups.held_out_cases or follow_ups.exposures:
        logged = [f"{each.at:%Y-%m-%d}: {each.member} {each.how}." for each in follow_ups.exposures]
        yield "Held-out cases", [held_out_sentence(follow_ups), *logged]
