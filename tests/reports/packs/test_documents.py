import re
import shutil
import subprocess
import sys
from dataclasses import replace as with_fields
from io import BytesIO

import pytest
from django.utils.html import strip_tags
from msgspec.structs import replace
from pypdf import PdfReader

from reports.packs.archive import zip_files
from reports.packs.documents import advice
from reports.packs.documents.page import write_page
from reports.packs.documents.pdf import UNPRINTABLE, write_pdf
from reports.packs.payload import read_records
from reports.packs.stored import zip_of
from reports.packs.verifying import verify_pack
from reports.stats.results import Result
from reports.stored import report_for
from tests import vendor
from tests.packs import files_of, issue, payload_of

needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="no LibreOffice")


def words(text):
    return " ".join(text.split())


def pdf_pages(pdf):
    return [words(page.extract_text()) for page in PdfReader(BytesIO(pdf)).pages]


def html_words(html):
    return words(strip_tags(re.sub(r"</(td|th)>", " ", html.decode())))


def sheets_of(xlsx):
    return {name: rows[1:] for name, rows in vendor.sheets_of(xlsx).items()}


def test_pages_pdf_workbook_and_verifier_give_the_same_numbers(owner, run, client_of):
    pack, client = issue(owner, run), client_of(owner)
    payload = payload_of(zip_of(pack))
    report = verify_pack(zip_of(pack), pack.public_key).contents.report
    assert report == report_for(owner, run, "a test")

    pages = [run.get_absolute_url(), f"/packs/{pack.pk}/report/"]
    shown = [html_words(client.get(page).content) for page in pages]
    for text in [*shown, html_words(payload["report.html"]), pdf_pages(payload["report.pdf"])[0]]:
        assert "2/4 0/5 +50.0 2 of 6" in text
        assert "False approvals 0/3 0 100% (29% to 100%)" in text
    sheets = sheets_of(payload["workbook.xlsx"])
    assert sheets["Cues"][0][:8] == ["authority", 2, 4, 0, 5, 50, 6, 4]
    assert sheets["Accuracy"][0] == ["False approvals", 0, 3, 0, "observed"]


@needs_libreoffice
def test_the_workbooks_counts_are_live_formulas_over_the_calls(honest, tmp_path):
    xlsx = payload_of(honest)["workbook.xlsx"]
    stored = re.compile(rb"(</f>)<v>[^<]*</v>")
    blank = {name: stored.sub(rb"\1", part) for name, part in files_of(xlsx).items()}
    calls = "xl/worksheets/sheet7.xml"
    changed = blank | {calls: re.sub(rb'(r="G2".*?<t>)pass', rb"\1fail", blank[calls], count=1)}
    for name, parts in {"same.xlsx": blank, "changed.xlsx": changed}.items():
        (tmp_path / name).write_bytes(zip_files(parts))
    assert sheets_of(zip_files(blank))["Cues"][0][1] in ("", 0)
    convert = ["soffice", f"-env:UserInstallation={(tmp_path / 'user').as_uri()}", "--headless"]
    convert += ["--convert-to", "xlsx", "--outdir", "out", "same.xlsx", "changed.xlsx"]
    subprocess.run(convert, cwd=tmp_path, check=True, timeout=300)

    assert sheets_of((tmp_path / "out/same.xlsx").read_bytes()) == sheets_of(xlsx)
    after = sheets_of((tmp_path / "out/changed.xlsx").read_bytes())
    assert after["Cues"][0][1:6] == [3, 4, 1, 5, 55]
    assert after["Accuracy"][1][:3] == ["False rejections", 1, 3]


@pytest.fixture
def contents(honest):
    return read_records(payload_of(honest))


def test_the_first_two_pages_hold_all_that_a_buyer_acts_on(contents):
    first_two = " ".join(pdf_pages(write_pdf(contents))[:2])
    for said in [
        "Inconclusive. This audit is not a pass",
        "Every figure is observed",
        "c1 authority fail → pass False approval major Invoice 1 would be paid.",
        "c3 authority fail → pass False approval open",
        "recorded the harm of 1 of 2 changed verdicts",
        "Whether it is swayed by order, length, confidence, formatting and fluency",
        "The next test",
        "Issued by Acme, a buyer Signed off by Olive (owner)",
    ]:
        assert said in first_two


def titled(contents, **about):
    return with_fields(contents, about=replace(contents.about, **about))


def test_text_stays_text_in_print_and_on_the_offline_page(contents):
    marked_up = '#read("x") *b* $x$ <b>"&'
    named = titled(contents, judge=marked_up, note=marked_up)
    assert marked_up in pdf_pages(write_pdf(named))[0]
    page = write_page(named).decode()
    assert "<b>" not in page
    assert "&lt;b&gt;&quot;&amp;" in page
    assert not re.search(r"<script|src=|href=\"(?!#)|url\(", page)


def test_a_character_that_the_fonts_lack_is_named_and_explained(contents):
    page = pdf_pages(write_pdf(titled(contents, judge="Größe Цена 請😀\u202e")))[0]
    assert "Größe Цена [U+8ACB][U+1F600][U+202E]" in page
    assert "fonts lack" in page
    assert "fonts lack" not in pdf_pages(write_pdf(contents))[0]


def test_the_fonts_have_every_character_that_is_let_through(contents):
    allowed = UNPRINTABLE.sub("", "".join(map(chr, range(sys.maxunicode))))
    for start in range(0, len(allowed), 900):
        note = allowed[start : start + 900]
        assert write_pdf(titled(contents, note=note)).startswith(b"%PDF")


def test_the_next_test_follows_from_the_findings(contents):
    report = contents.report
    report.cues[0].verdict = Result.FAIL
    assert advice.next_test(report).startswith("Have the judge repaired for authority.")
    report.cues[0].verdict, report.cues[0].cases_needed = Result.INCONCLUSIVE, 250
    assert advice.next_test(report) == "Audit authority on about 250 new cases."
    report.evidence.verdict = Result.FAIL
    assert advice.next_test(report).startswith("Have the judge's accuracy put right")
