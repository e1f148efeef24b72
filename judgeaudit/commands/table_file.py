import sys
from collections.abc import Collection
from pathlib import Path

from adjudication.tables.mapping import ColumnMapping
from adjudication.tables.reader import read_table
from adjudication.tables.table import Table
from judgeaudit.commands.files import read_file


def read_table_file(path: Path, known: Collection[str], mapping: ColumnMapping | None) -> Table:
    """Says which code page it guessed, because a wrong guess alters the texts."""
    table = read_table(read_file(path), str(path), known=known, mapping=mapping)
    if table.code_page and not (mapping and mapping.encoding):
        print(
            f"{path} is not UTF-8, and was read as {table.code_page}. If that is wrong, "
            "save it as CSV UTF-8 or name its encoding.",
            file=sys.stderr,
        )
    return table
