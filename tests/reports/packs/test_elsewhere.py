"""Packs of calls that we did not make."""

import pytest

from adjudication.errors import InputError
from adjudication.imports.recorded import RecordOptions, import_records, records_for
from adjudication.sheets.returns import close_without_the_rest
from adjudication.tables.reader import read_table
from adjudication.tables.records import RECORD_COLUMNS
from reports.packs.payload import read_records
from reports.packs.stored import zip_of
from reports.packs.verifying import check_records, verify_pack
from reports.stored import report_for
from tests import vendor
from tests.adjudication.views import test_imports
from tests.adjudication.views import test_vendor_sheets as sheets
from tests.cast import invoice_study
from tests.packs import edited, issue, payload_of


def refused(payload, cause):
    with pytest.raises(InputError, match=cause):
        check_records(read_records(payload), payload["report.json"])


@pytest.mark.parametrize("waves", [sheets.Waves.ONE, sheets.Waves.BY_VERSION])
def test_a_vendors_sheet_is_recounted_and_cannot_pass_for_observed(owner, client_of, waves):
    client, run = client_of(owner), sheets.issue(owner, invoice_study(owner), waves)
    sheets.hand_in(client, run, vendor.by_the_evidence(sheets.rows(client, run))[1:])
    if not run.complete:
        close_without_the_rest(actor=owner, run=run)
    pack = issue(owner, run)
    found, payload = verify_pack(zip_of(pack), pack.public_key), payload_of(zip_of(pack))
    assert found.contents.report == report_for(owner, run, "a test")
    assert found.contents.sources[0].sha256 == run.files.get().digest
    assert "nothing shows what the judge was asked" in found.unchecked[0]
    assert b"Every figure is vendor-reported" in payload["report.html"]

    def fill_in(calls):
        blank = next(call for call in calls if not call["reading"]["verdict"])
        blank["reading"].update(outcome="verdict", verdict="pass")

    refused(edited(payload, "calls.jsonl", fill_in), "reads as not_returned")
    refused(edited(payload, "pack.json", lambda p: p.update(label="observed")), "do not bear out")


def test_imported_calls_are_recounted_with_or_without_their_texts(owner, client_of):
    study, data = invoice_study(owner, 2), test_imports.RECORDS.encode()
    options = RecordOptions(judge="Theirs")
    records = records_for(study, read_table(data, "r.csv", known=RECORD_COLUMNS), options)
    run = import_records(
        actor=owner, study=study, records=records, options=options, name="r.csv", data=data
    )
    pack = issue(owner, run)
    found = verify_pack(zip_of(pack), pack.public_key)
    assert found.contents.report == report_for(owner, run, "a test")
    assert [bool(text.content) for text in found.contents.texts] == [True, True, False, False]
    assert "no protocol was frozen before them" in found.unchecked[0]
    page = client_of(owner).get(f"/packs/{pack.pk}/report/items/3/")
    assert "recorded without their texts" in page.text
