"""A judge that defers to a signature, which stripping labels cures."""

from dataclasses import replace

from adjudication.content import Content
from adjudication.studies.repairing import try_repair
from adjudication.vocabulary import Split
from reports.follow_ups.facts import repair_facts
from tests.cast import invoice, make_judge, make_study, settled, start
from tests.judge_server import swayed_by_experts

QUICK = {"original_calls": 2, "variant_calls": 2}


def signed(number, **details):
    row = invoice(number, **details)
    byline = Content(text=f"{row.content.text}\nWritten by an expert.")
    row.variants[0] = replace(row.variants[0], content=byline)
    return row


def held(count, first=1000, **details):
    return [signed(first + n, split=Split.HELD_OUT, **details) for n in range(count)]


def swayed_run(actor, server, cases=30, held_out=0, **judge):
    server.answer = swayed_by_experts
    study = make_study(actor, [*map(signed, range(cases)), *held(held_out)], **QUICK)
    return settled(start(actor, study, make_judge(actor, server, **judge)))


def repaired(actor, run, targets=("authority",), **settings):
    repair = try_repair(actor=actor, run=run, settings=settings, targets=targets)
    settled(repair.after)
    return repair


def finished(actor, repair):
    settled(repair.before), settled(repair.after)
    return repair_facts(actor, repair, "a test").result
