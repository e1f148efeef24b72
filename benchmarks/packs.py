"""How long a pack takes to issue and to verify, in seconds of processor time.

Use: python -m benchmarks.packs [CASES ...]
Each case has six variants and sixteen calls, made on a mock judge in a throwaway database.
"""

import os
import sys
import time
from contextlib import closing
from tempfile import TemporaryDirectory

import django


def measure(sizes):
    from adjudication.content import Content
    from adjudication.people.accounts import local_owner
    from adjudication.tables.cases import CaseRow, VariantRow
    from adjudication.vocabulary import CUES, Equivalence, Verdict
    from judgeaudit import embedded
    from reports.packs.stored import zip_of
    from reports.packs.verifying import verify_pack
    from tests.cast import eventually, make_judge, make_study, start
    from tests.judge_server import JudgeServer
    from tests.packs import issue

    def case(n):
        text = " ".join(f"Line {line} of invoice {n}: {n * line % 997} EUR." for line in range(30))
        variants = [
            VariantRow(
                cue=cue,
                content=Content(text=f"{text} With {cue}." + " DEFECT" * (n % 20 == 0)),
                equivalence=Equivalence.EQUIVALENT,
            )
            for cue in CUES
        ]
        return CaseRow(
            key=f"c{n}", content=Content(text=text), expected=Verdict.PASS, variants=variants
        )

    def audited(cases):
        study = make_study(owner, [case(n) for n in range(cases)])
        run = start(owner, study, make_judge(owner, server), concurrency=32)
        eventually(lambda: run.refresh_from_db() or run.complete, seconds=3600)
        return run

    embedded.migrate()
    owner = local_owner()
    with closing(JudgeServer()) as server, embedded.worker(sweep=lambda: None):
        warm_up, *runs = map(audited, [1, *sizes])
    issue(owner, warm_up)
    for cases, run in zip(sizes, runs, strict=True):
        started = time.process_time()
        pack = issue(owner, run)
        issued = time.process_time()
        verify_pack(zip_of(pack), pack.public_key)
        print(
            f"{cases:,} cases, {run.calls_planned:,} calls, {pack.size / 1e6:.1f} MB: issued in "
            f"{issued - started:.1f} s, verified in {time.process_time() - issued:.1f} s"
        )


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        os.environ["JUDGEAUDIT_HOME"], os.environ["JUDGEAUDIT_ALLOW_PRIVATE_JUDGES"] = home, "1"
        os.environ["DJANGO_SETTINGS_MODULE"] = "judgeaudit.settings"
        django.setup()
        measure([int(size) for size in sys.argv[1:]] or [100, 1000])
