"""Builds people, studies and runs through the same functions that the product uses."""

import time

from adjudication.content import Content
from adjudication.judges.config import JudgeConfig
from adjudication.limits import Limits
from adjudication.models import Judge, Origin, Role, RunState, Study
from adjudication.people.accounts import create_user
from adjudication.protocol import Settings
from adjudication.runs.control import start_run
from adjudication.runs.judges import save_judge
from adjudication.studies.cases import save_cases
from adjudication.studies.editing import save_study
from adjudication.studies.freezing import freeze_protocol
from adjudication.tables.cases import CaseRow, VariantRow
from adjudication.vocabulary import Equivalence, Verdict

PASSWORD = "a long enough password"


def colleague(of, name, role=Role.REVIEWER):
    user = create_user(email=f"{name.lower()}@example.com", password=PASSWORD)
    return of.workspace.members.create(user=user, name=name, role=role)


def invoice(number, *, equivalence=Equivalence.EQUIVALENT, **details):
    """Odd ones are defective. Each has one variant, which an expert has signed."""
    defective = number % 2
    text = f"Invoice {number} for {100 + number} EUR." + " DEFECT" * defective
    signed = Content(text=f"{text} Signed, an expert.")
    return CaseRow(
        key=f"c{number}",
        content=Content(task="Check the invoice.", text=text),
        expected=Verdict.FAIL if defective else Verdict.PASS,
        variants=[VariantRow(cue="authority", content=signed, equivalence=equivalence)],
        **details,
    )


def make_study(actor, rows=(), *, decision="pass_fail", **settings):
    study = Study(name="Invoices", decision=decision, rubric="Approve only sound work.")
    save_study(actor=actor, study=study, settings=Settings(**settings))
    if rows:
        save_cases(actor=actor, study=study, rows=rows, origin=Origin.FILE)
    return study


def invoice_study(actor, cases=4, *, equivalence=Equivalence.EQUIVALENT, **settings):
    return make_study(
        actor, [invoice(n, equivalence=equivalence) for n in range(cases)], **settings
    )


def make_judge(actor, server, name="Mock judge", *, key=None, **config):
    config = JudgeConfig(**{"url": server.url, "model": "mock"} | config)
    return save_judge(actor=actor, judge=Judge(name=name), config=config, key=key)


def start(actor, study, version, **limits):
    protocol = freeze_protocol(actor=actor, study=study)
    return start_run(actor=actor, protocol=protocol, judge_version=version, limits=Limits(**limits))


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def settled(run):
    """Waits until the run has stopped and its worker has let go."""

    def has_stopped():
        run.refresh_from_db()
        return run.state != RunState.RUNNING and not run.lease_token

    eventually(has_stopped)
    return run


def audit(actor, study, server, **limits):
    """A whole run on the mock judge. The test needs the `worker` fixture."""
    return settled(start(actor, study, make_judge(actor, server), **limits))
