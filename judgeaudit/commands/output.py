"""What `audit` and `run` do with a report."""

from argparse import Namespace
from pathlib import Path

import msgspec
import pandas as pd

from adjudication.tables.writer import csv_chunks
from judgeaudit.commands.exits import Exit
from judgeaudit.commands.files import whole_file
from judgeaudit.commands.printing import plain, print_json
from judgeaudit.commands.terminal import print_report
from reports.exports.calls import records_frame, rows_of
from reports.follow_ups.wording import follow_up_sections
from reports.stats.follow_ups import FollowUps
from reports.stats.results import Report, Result
from reports.stats.table import CallTable

_GATE = {Result.PASS: Exit.OK, Result.FAIL: Exit.FAIL, Result.INCONCLUSIVE: Exit.INCONCLUSIVE}


def write_calls(path: Path, table: CallTable, extra: pd.DataFrame | None = None) -> None:
    """`extra` has further columns, row for row with the calls."""
    frame = pd.concat([records_frame(table), extra], axis=1)
    with whole_file(path) as file:
        file.writelines(csv_chunks(list(frame.columns), rows_of(frame)))


def show(report: Report, arguments: Namespace, follow_ups: FollowUps | None = None) -> Exit:
    if arguments.json:
        print_json(msgspec.to_builtins(report) | ({"follow_ups": follow_ups} if follow_ups else {}))
    else:
        print_report(report)
        for heading, sentences in follow_up_sections(follow_ups) if follow_ups else ():
            print(*map(plain, [f"{heading}:", *(f"  {each}" for each in sentences)]), sep="\n")
    return _GATE[report.verdict] if arguments.gate else Exit.OK
