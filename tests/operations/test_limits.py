"""Each limit, tried just past it, in a process that has a cap on its memory and its time."""

import os
import zipfile

import pytest
import xlsxwriter

from adjudication.errors import InputError
from adjudication.imports.uploads import MAX_UPLOAD_BYTES
from adjudication.judges.client import MAX_REPLY_BYTES
from adjudication.limits import MAX_CALLS_PER_ITEM, Limits
from adjudication.models import Run, Upload
from adjudication.tables import limits
from adjudication.validation import convert
from judgeaudit.middleware import MAX_REQUEST_BYTES
from reports.exports.tables import create_feed
from reports.packs.archive import MAX_FILES, PACK_LIMIT
from reports.packs.checks.shape import misfits
from reports.packs.payload import read_records
from tests.api import Api
from tests.cast import invoice_study, make_judge, make_study, start
from tests.judge_server import Raw
from tests.operations.study import write_study
from tests.packs import FIXTURES, edited, payload_of
from tests.pages import upload

CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (1500 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from judgeaudit.cli import main
main()
"""
HEADER = "case,verdict,note\n"
# Any well-formed key will do: these packs are refused before a signature is looked at.
KEY = "untrusted comment: a key\nRWQf6LRCGA9i53mlYecO4IzT51TGPpvWucNSCh1CBM0QTaLn73Y7GFO3\n"


@pytest.fixture
def capped(command):
    command.env["OPENBLAS_NUM_THREADS"] = "1"  # or the cap would depend on the number of cores

    def run(*words):
        process = command.start(*words, program=("-c", CAPPED))
        output = "".join(process.communicate())
        return process.returncode, output

    return run


def text(make):
    return lambda path: path.write_text(make())


def hollow(size):
    def write(path):
        path.write_text(HEADER)
        os.truncate(path, size)

    return write


def zip_of(files, size):
    def write(path):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for number in range(files):
                with archive.open(f"xl/worksheets/sheet{number}.xml", "w") as file:
                    for done in range(0, size, 10**7):
                        file.write(b" " * min(10**7, size - done))

    return write


def sparse_workbook(path):
    with xlsxwriter.Workbook(str(path)) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["case", "verdict"])
        sheet.write(limits.MAX_WORKBOOK_CELLS // 100, 99, "far")


def grid(columns, rows):
    header = ",".join(["case", "verdict", *(f"c{n}" for n in range(columns - 2))])
    return header + "\n" + ("a,pass" + ",1" * (columns - 2) + "\n") * rows


def nested(depth):
    return '{"case": "a", "verdict": "pass", "note": ' + "[" * depth + "]" * depth + "}"


TABLES = {
    "500 MB": hollow(limits.MAX_BYTES + 1),
    "unpack": zip_of(1, limits.MAX_UNPACKED_BYTES + 1),
    "2,000,000 rows": text(lambda: grid(2, limits.MAX_ROWS + 1)),
    "500 columns": text(lambda: grid(limits.MAX_COLUMNS + 1, 1)),
    "40,000,000 cells": text(lambda: grid(400, limits.MAX_CELLS // 400 + 1)),
    "15,000,000 cells": sparse_workbook,
    "2,000,000 characters": text(
        lambda: HEADER + "a,pass," + "x" * (limits.MAX_CELL_CHARACTERS + 1)
    ),
    "200 characters": text(lambda: HEADER + "a" * (limits.MAX_ID_CHARACTERS + 1) + ",pass,"),
    "32 levels": text(lambda: nested(limits.MAX_JSON_DEPTH)),
    "100 calls": text(lambda: grid(2, MAX_CALLS_PER_ITEM + 1)),
}
PACKS = {
    "200 MB": hollow(PACK_LIMIT.zipped + 1),
    "1,000 MB": zip_of(1, PACK_LIMIT.unpacked + 1),
    "100 files": zip_of(MAX_FILES + 1, 1),
}


@pytest.mark.parametrize("cause", TABLES)
def test_a_table_past_a_limit_is_refused(capped, tmp_path, cause):
    TABLES[cause](tmp_path / "table")
    status, output = capped("audit", "table")
    (tmp_path / "table").unlink()
    assert (status, cause in output) == (2, True), output


@pytest.mark.parametrize("cause", PACKS)
def test_a_pack_past_a_limit_is_refused(capped, tmp_path, cause):
    PACKS[cause](tmp_path / "pack.zip")
    (tmp_path / "key.pub").write_text(KEY)
    status, output = capped("verify", "pack.zip", "--key", "key.pub")
    assert (status > 0, cause in output) == (True, True), output


def test_a_judges_reply_past_the_limit_is_never_a_verdict(capped, tmp_path, judge_server):
    judge_server.answer = lambda _: Raw(200, b" " * (MAX_REPLY_BYTES + 1))
    status, output = capped("run", write_study(tmp_path, judge_server))
    assert (status, "larger than 4 MiB" in output) == (5, True), output


@pytest.mark.parametrize("path", ["/accounts/login/", "/api/v1/studies/"])
def test_an_upload_past_the_limit_is_refused_unread(client, path):
    reply = client.post(path, CONTENT_LENGTH=MAX_REQUEST_BYTES + 1)
    assert (reply.status_code, reply.text) == (413, "An upload can be 200 MB at most.")


def test_a_form_past_the_limit_is_refused(owner, client_of, settings):
    body = b"name=" + b"x" * settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    reply = client_of(owner).post("/account/", body, "application/x-www-form-urlencoded")
    assert reply.status_code == 400


def test_logins_past_the_rate_are_refused(db, client):
    statuses = [client.post("/accounts/login/").status_code for _ in range(31)]
    assert statuses == [200] * 30 + [429]


def test_wrong_passwords_for_many_accounts_are_throttled_by_address(db, client):
    forms = ({"login": f"user{n}@example.com", "password": "wrong"} for n in range(11))
    throttled = ["Too many" in client.post("/accounts/login/", form).text for form in forms]
    assert throttled == [False] * 10 + [True]


def test_a_feed_past_its_rate_is_refused(owner, client):
    secret = create_feed(actor=owner, subject=invoice_study(owner, 1), table="cases", days=1)
    statuses = [client.get(f"/feeds/{secret}.csv").status_code for _ in range(31)]
    assert statuses == [200] * 30 + [429]


def test_an_uploaded_table_past_the_limit_is_not_kept(owner, client_of):
    url = f"/studies/{make_study(owner).pk}/cases/import/"
    page = upload(client_of(owner), url, "cases.csv", b"a" * (MAX_UPLOAD_BYTES + 1))
    assert "up to 100 MB" in page.text
    assert not Upload.objects.exists()


def test_a_run_past_the_limit_plans_nothing(owner, judge_server):
    study = invoice_study(owner, 401, original_calls=100, variant_calls=100)
    with pytest.raises(InputError, match="2,005,000 calls, and the limit is 2,000,000"):
        start(owner, study, make_judge(owner, judge_server, samples=25))
    assert not Run.objects.exists()


@pytest.mark.parametrize(("name", "most"), [("concurrency", 1024), ("timeout", 3600)])
def test_a_run_cannot_be_set_past_its_limits(name, most):
    assert convert({name: most}, Limits, "Limits")
    with pytest.raises(InputError, match=f"<= {most}.*{name}"):
        convert({name: most + 1}, Limits, "Limits")


def test_a_pack_with_too_many_calls_or_cues_is_refused():
    payload = payload_of((FIXTURES / "format-1.zip").read_bytes())
    with pytest.raises(InputError, match="up to 500,000 lines"):
        read_records(payload | {"calls.jsonl": b"{}\n" * 500_001})

    def add_cues(protocol):
        items = protocol["value"]["items"]
        items += [items[1] | {"cue": f"cue {number}"} for number in range(50)]

    contents = read_records(edited(payload, "protocol.json", add_cues))
    assert "A pack holds up to 50 cues." in misfits(contents)


def test_the_api_takes_a_table_that_is_larger_than_a_form_may_be(owner, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 1000
    table = "case,text\n" + "".join(f"c{n},Invoice {n} {'in words ' * 50}\n" for n in range(10))
    path = f"studies/{make_study(owner).pk}/import/"
    assert Api(owner).send("post", path, data=table, content_type="text/csv")["new_cases"] == 10
