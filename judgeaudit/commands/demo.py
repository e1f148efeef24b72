from argparse import Namespace
from contextlib import closing

from adjudication.broker import stand_in_for_beat
from adjudication.jobs import start_job
from adjudication.models import Job, Run
from adjudication.people.accounts import local_owner
from judgeaudit import embedded
from judgeaudit.commands.exits import Exit
from judgeaudit.commands.progress import follow
from judgeaudit.commands.serve import prepare, serve
from judgeaudit.demo.loading import record_transitions, sample_repair, sample_runs, start_vendors
from judgeaudit.demo.packs import sample_packs
from reports import wording
from reports.follow_ups.facts import repair_facts
from reports.follow_ups.wording import repair_sentences
from reports.stored import report_for


def main(arguments: Namespace) -> Exit:
    listener = prepare(arguments.port)
    owner = local_owner()
    with closing(start_vendors(owner)) as vendors:
        runs = sample_runs(owner, vendors.url)
        with embedded.worker(stand_in_for_beat):
            print("Auditing two simulated vendors on a fictional study.", flush=True)
            for run in runs:
                follow(run)
            print("Repairing the swayed one, and confirming that on held-out cases.", flush=True)
            confirmation = sample_repair(owner, runs[-1], follow)
            record_transitions(runs[-1].protocol.study)
            for run in runs:
                report = report_for(owner, run, "the demo")
                print(f"\n{run.judge_version.judge}: {report.verdict.upper()}")
                print(wording.headline(report), wording.errors_sentence(report), sep="\n")
            repaired = repair_sentences(repair_facts(owner, confirmation, "the demo"))
            print(f"\n{confirmation.after.judge_version}, repaired:", *repaired, "", sep="\n")
            start_job(
                owner,
                "Issuing the sample's packs",
                "/",
                _issue_packs,
                run_ids=[run.pk for run in runs],
            )
            serve(listener, owner.user, runs[-1].get_absolute_url())
    return Exit.OK


def _issue_packs(job: Job, *, run_ids: list[int]) -> str:
    packs = sample_packs(job.actor, list(Run.objects.filter(pk__in=run_ids).order_by("pk")))
    return f"Issued {len(packs)} packs."
