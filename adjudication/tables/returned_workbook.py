"""Finds the answers in what a vendor sends back: by id, whatever was sorted, renamed or added."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from adjudication.content import Content
from adjudication.judges.parsing import ParsingRule
from adjudication.tables.columns import distinct, where
from adjudication.tables.headers import letters_of
from adjudication.tables.reader import read_every_sheet
from adjudication.tables.scores import MAYBE_THOUSANDS, doubtful_marks
from adjudication.tables.stored_rows import UNCLEAR, VendorRow, read_answer
from adjudication.tables.table import Table
from adjudication.tables.vendor_workbook import COVER, HEADERS, answer_column, pieces
from adjudication.tables.words import as_seen
from adjudication.vocabulary import DecisionKind

KNOWN = ("id", *HEADERS.values(), "verdict", "score", "reason")
MAX_COVER_CHARACTERS = 2000
NOT_PLAIN = re.compile(r"[^a-z0-9]+")


@dataclass(frozen=True)
class AnswerSheet:
    """A table that holds our ids. A blank column name means that it has no such column."""

    table: Table
    id_column: str
    answer_column: str = ""
    reason_column: str = ""

    @property
    def other_columns(self) -> list[str]:
        return [name for name in self.table.frame.columns if name != self.id_column]

    def cells(self, *names: str) -> Iterator[tuple]:
        return zip(self.table.frame.index.tolist(), *map(self.table.column, names), strict=True)


def read_returned(data: bytes, name: str, encoding: str = "") -> list[Table]:
    return read_every_sheet(data, name, known=KNOWN, encoding=encoding)


def code_of(written: str) -> str:
    return as_seen(written).lower()


def answer_sheets(
    tables: Sequence[Table], codes: Collection[str], rule: ParsingRule
) -> list[AnswerSheet]:
    """With the columns that most likely hold the answers and reasons, for a person to confirm."""
    found = []
    for table in tables:
        ids = {
            name: where(table.column(name), lambda cell: code_of(cell) in codes).sum()
            for name in table.frame.columns
        }
        if any(ids.values()):
            id_column = max(ids, key=ids.__getitem__)
            reason = "reason" if "reason" in table.frame else ""
            found.append(
                AnswerSheet(table, id_column, _likely_answers(table, id_column, rule), reason)
            )
    return found


def _likely_answers(table: Table, id_column: str, rule: ParsingRule) -> str:
    ours = answer_column(rule.decision)
    if any(map(str.strip, distinct(table.column(ours)))):
        return ours

    def is_readable(cell: str) -> bool:
        return len(cell) < 100 and bool(
            read_answer(VendorRow(row=0, id="", answer=cell), rule).verdict
        )

    others = [name for name in table.frame.columns if name not in (id_column, *HEADERS.values())]
    readable = {name: where(table.column(name), is_readable).sum() for name in others}
    return max(readable, key=readable.__getitem__) if any(readable.values()) else ""


def vendor_rows(
    sheet: AnswerSheet, rule: ParsingRule, meanings: Mapping[str, str]
) -> list[VendorRow]:
    """`meanings` gives a verdict for words of the vendor's that we do not know, in lower case."""
    rows = [
        VendorRow(row=row, id=code_of(code), answer=answer, reason=reason)
        for row, code, answer, reason in sheet.cells(
            sheet.id_column, sheet.answer_column, sheet.reason_column
        )
    ]
    if rule.decision is DecisionKind.SCORE:
        numbers = [row.answer.strip() for row in rows]
        doubtful = doubtful_marks(numbers)
        meanings = {
            n: UNCLEAR for n in numbers if MAYBE_THOUSANDS.fullmatch(n) and n[-4] in doubtful
        }
    return [replace(row, taken_as=meanings.get(row.answer.strip().lower(), "")) for row in rows]


def altered_rows(sheet: AnswerSheet, sent: Mapping[str, Content]) -> list[int]:
    """Rows whose text is not what went out under their id, as when one column alone is sorted."""
    return sorted(
        {
            row
            for part, header in HEADERS.items()
            for row, code, text in sheet.cells(sheet.id_column, header)
            if text.strip()
            and (content := sent.get(code_of(code)))
            and _differs(text, pieces(getattr(content, part))[0])
        }
    )


def _differs(returned: str, sent: str) -> bool:
    """Saving a sheet again may change line ends, quotes and accents."""
    return returned != sent and NOT_PLAIN.sub("", returned.lower()) != NOT_PLAIN.sub(
        "", sent.lower()
    )


def read_cover(tables: Sequence[Table]) -> dict[str, str]:
    """What stands beside each of our labels."""
    keys = {letters_of(label): key for key, label in COVER.items()}
    cover = {}
    for table in tables:
        for label, *rest in table.frame.head(50).itertuples(index=False, name=None):
            if (key := keys.get(letters_of(label[:100]))) and (said := " ".join(rest).strip()):
                cover[key] = said[:MAX_COVER_CHARACTERS]
    return cover
