from argparse import Namespace
from contextlib import closing

from adjudication.people.accounts import local_owner
from adjudication.sweeping import sweep
from judgeaudit import embedded
from judgeaudit.commands.exits import Exit
from judgeaudit.commands.run import follow
from judgeaudit.commands.serve import prepare, serve
from judgeaudit.demo.loading import record_transitions, sample_runs, start_vendors
from reports import wording
from reports.stored import report_for


def main(arguments: Namespace) -> Exit:
    listener = prepare(arguments.port)
    owner = local_owner()
    with closing(start_vendors(owner)) as vendors:
        runs = sample_runs(owner, vendors.url)
        with embedded.worker(sweep):
            print("Auditing two simulated vendors on a fictional study.", flush=True)
            for run in runs:
                follow(run)
            record_transitions(runs[-1].protocol.study)
            for run in runs:
                report = report_for(owner, run, "the demo")
                print(f"\n{run.judge_version.judge}: {report.verdict.upper()}")
                print(wording.headline(report), wording.errors_sentence(report), sep="\n")
            print()
            serve(listener, owner.user, runs[-1].get_absolute_url())
    return Exit.OK
