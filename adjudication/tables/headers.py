"""Finds the header row among title rows, and gives each column its name."""

import re
import unicodedata
from collections.abc import Collection, Sequence

WORD = re.compile(r"[^\s_\-\ufeff\u200b]+")


def normalise(text: str) -> str:
    """Headers and fixed words ignore letter case and spacing: " Task Type" is `task_type`."""
    return "_".join(WORD.findall(unicodedata.normalize("NFKC", text).lower()))


def letters_of(header: str) -> str:
    """What is compared with a known name, so that "TaskType" and "task.type" are recognised."""
    return re.sub(r"[_.*:]", "", normalise(header))


def count_known(row: Sequence[str], known: Collection[str]) -> int:
    return len(set(map(letters_of, row)) & set(map(letters_of, known)))


def find_header(rows: Sequence[Sequence[str]], known: Collection[str]) -> int:
    """The position of the row that names most known columns, or else of the first wide row."""
    # A single known word may as well be a title or a value.
    matches = [count_known(row, known) for row in rows]
    if max(matches) > 1:
        return matches.index(max(matches))
    widths = [sum(1 for cell in row if cell.strip()) for row in rows]
    return next(
        at for at, width in enumerate(widths) if width > max(widths) // 2 or not any(widths)
    )


def name_columns(headers: Sequence[str], known: Collection[str]) -> list[str]:
    spellings = {letters_of(name): name for name in known}
    return [
        spellings.get(letters_of(header)) or normalise(header) or f"column_{number}"
        for number, header in enumerate(headers, 1)
    ]
