from argparse import Namespace
from importlib import import_module

from adjudication.errors import InputError
from adjudication.tables.mapping import mapping_from_flags
from adjudication.tables.records import RECORD_COLUMNS, read_records
from adjudication.vocabulary import Verdict
from judgeaudit.commands.exits import Exit
from judgeaudit.commands.files import refuse_overwriting
from judgeaudit.commands.output import show, write_calls
from judgeaudit.commands.table_file import read_table_file
from reports.stats.context import Context
from reports.stats.imported import table_of_records
from reports.stats.report import compute_report
from reports.stats.table import Rules


def main(arguments: Namespace) -> Exit:
    path = arguments.records
    refuse_overwriting(arguments, path)
    mapping = mapping_from_flags(arguments.column, arguments.value, arguments.encoding)
    records = read_records(
        read_table_file(path, RECORD_COLUMNS, mapping),
        markers=_markers(arguments.marker),
        conflict=arguments.conflict,
        threshold=arguments.threshold,
        letters=arguments.letters,
    )
    table = table_of_records(records)
    table.context = Context(judge_family=arguments.judge_family)
    report = compute_report(table, Rules(margin=arguments.margin))
    if arguments.pack:
        # Loaded only now, as typesetting and signing would slow every other audit's start.
        import_module("judgeaudit.commands.packing").pack_records(table, report, arguments)
    if arguments.calls_out:
        write_calls(arguments.calls_out, table, records.extra)
    return show(report, arguments)


def _markers(given: list[tuple[str, Verdict]]) -> dict[str, Verdict]:
    markers = dict(given)
    for text, verdict in given:
        if markers[text] != verdict:
            raise InputError(
                f"The marker “{text}” is given for both {verdict} and {markers[text]}."
            )
    return markers
