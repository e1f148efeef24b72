"""What one feature must not do to another."""

import pytest
from msgspec.structs import replace

from adjudication.content import Content
from adjudication.errors import InputError
from adjudication.judges.repairs import Example
from adjudication.models import Opinion, Role, Run
from adjudication.people.members import remove_member
from adjudication.review.decisions import decide_pair
from adjudication.runs.amendments import read_again
from adjudication.runs.control import cancel_run
from adjudication.studies.editing import save_study
from adjudication.tables.cases import CaseRow
from adjudication.vocabulary import Equivalence
from reports.stored import report_for
from tests.adjudication.views import test_vendor_sheets as sheets
from tests.api import Api
from tests.cast import (
    audit,
    colleague,
    invoice,
    invoice_study,
    make_judge,
    make_study,
    settled,
    start,
)
from tests.packs import issue
from tests.reports.test_every_way import imported_again

pytestmark = pytest.mark.usefixtures("worker")


def test_no_judge_is_run_or_probed_on_cases_that_came_without_texts(owner, judge_server):
    run = audit(owner, invoice_study(owner, 2), judge_server)
    textless = imported_again(owner, run, make_study(owner)).protocol
    asked = {"protocol": textless.pk, "judge": run.judge_version.judge_id}
    for path, more in (("runs/", {}), ("probes/", {"probe": {"kind": "contrast"}})):
        assert "Freeze the study first" in str(Api(owner).post(path, 422, **asked, **more))
    assert Run.with_probes.filter(protocol=textless).count() == 1


def test_an_amended_report_follows_the_number_of_reviewers(owner, judge_server):
    study = invoice_study(owner, 2, equivalence=Equivalence.UNRESOLVED, provisional=True)
    run = audit(owner, study, judge_server)
    decide_pair(
        actor=colleague(owner, "Rita"), variant=study.variants.first(), opinion=Opinion.EQUIVALENT
    )
    assert report_for(owner, Run.objects.get(pk=run.pk), "a test").amended
    save_study(actor=owner, study=study, settings=replace(study.settings, reviewers_per_pair=2))
    assert report_for(owner, Run.objects.get(pk=run.pk), "a test").amended is None


def test_a_report_lists_no_rereading_of_another_run(owner, client_of, judge_server):
    study = invoice_study(owner, 2)
    ours, theirs = (audit(owner, study, judge_server) for _ in range(2))
    read_again(actor=owner, run=theirs, markers={}, conflict=None, reason="Their own words.")
    pages = [client_of(owner).get(run.get_absolute_url()).text for run in (ours, theirs)]
    assert ["Their own words." in page for page in pages] == [False, True]


def test_a_case_is_not_withheld_if_an_example_quotes_its_source(owner, judge_server):
    content = Content(task="Check the invoice.", source="The secret contract.", text="A bill.")
    study = make_study(owner, [invoice(0), CaseRow(key="k", content=content, confidential=True)])

    def pack_with(**parts):
        example = Example(text="Another bill.", verdict="pass", **parts)
        run = settled(start(owner, study, make_judge(owner, judge_server, examples=(example,))))
        return issue(owner, run, confidential=False)

    assert pack_with(task=content.task)
    with pytest.raises(InputError, match="Case k cannot be withheld"):
        pack_with(source=content.source)


def test_a_run_does_not_keep_the_name_of_someone_who_is_anonymised(owner):
    run, lena = sheets.issue(owner, invoice_study(owner, 2)), colleague(owner, "Lena", Role.LEAD)
    cancel_run(actor=lena, run=run)
    remove_member(actor=owner, member=lena, anonymise=True)
    assert "Lena" not in str(Api(owner).get(f"runs/{run.pk}/"))
