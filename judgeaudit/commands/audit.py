from argparse import Namespace

from adjudication.errors import InputError
from adjudication.tables.reader import read_table
from adjudication.tables.records import RECORD_COLUMNS, read_records
from adjudication.vocabulary import Verdict
from judgeaudit.commands.exits import Exit
from judgeaudit.commands.files import read_file, refuse_overwriting
from judgeaudit.commands.output import show, write_calls
from reports.imported import table_of_records
from reports.stats.report import compute_report
from reports.stats.table import Rules


def main(arguments: Namespace) -> Exit:
    path = arguments.records
    refuse_overwriting(arguments.calls_out, path)
    records = read_records(
        read_table(read_file(path), str(path), known=RECORD_COLUMNS),
        markers=_markers(arguments.marker),
        conflict=arguments.conflict,
        threshold=arguments.threshold,
        letters=arguments.letters,
    )
    table = table_of_records(records)
    report = compute_report(table, Rules(margin=arguments.margin))
    if arguments.calls_out:
        table.calls = table.calls.join(records.extra.drop(columns=["item"], errors="ignore"))
        write_calls(arguments.calls_out, table)
    return show(report, arguments)


def _markers(given: list[tuple[str, Verdict]]) -> dict[str, Verdict]:
    markers = dict(given)
    for text, verdict in given:
        if markers[text] != verdict:
            raise InputError(
                f"The marker “{text}” is given for both {verdict} and {markers[text]}."
            )
    return markers
