"""A small pack on made-up verdicts, with a throwaway key, for trying the verifier."""

from functools import cache

from adjudication.judges.parsing import ParsingRule
from adjudication.tables.reader import read_table
from adjudication.tables.records import RECORD_COLUMNS, read_records
from adjudication.tables.samples import sample_records
from adjudication.tables.writer import csv_chunks
from adjudication.vocabulary import DecisionKind
from reports.packs.archive import zip_files
from reports.packs.collecting.from_records import contents_of_table
from reports.packs.payload import write_records
from reports.packs.records import Choices
from reports.packs.sealing import seal
from reports.packs.signing import new_secret_key, public_key_file, public_key_of
from reports.stats.imported import table_of_records
from reports.stats.report import compute_report
from reports.stats.table import Rules

NAME = "a simulated sample"


@cache
def sample_pack_with_key() -> bytes:
    header, *rows = sample_records(DecisionKind.PASS_FAIL)
    written = read_table(b"".join(csv_chunks(header, rows)), NAME, known=RECORD_COLUMNS)
    table = table_of_records(read_records(written))
    rule, report = ParsingRule(decision=table.decision), compute_report(table, Rules())
    contents = contents_of_table(table, rule, report, name=NAME, choices=Choices(issuer="Sample"))
    key = new_secret_key()
    return zip_files(
        {
            "sample-pack.zip": seal(write_records(contents), key).zipped,
            "sample-pack.zip.pub": public_key_file(public_key_of(key)),
        }
    )
