"""Reads a table of cases and their variants."""

from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from adjudication.content import PARTS, Content
from adjudication.tables.columns import filled
from adjudication.tables.items import Items, gather_items, spans_splits
from adjudication.tables.problems import Problems, quoted
from adjudication.tables.table import Table
from adjudication.tables.words import SHARED_COLUMNS, read_shared_columns, read_words
from adjudication.vocabulary import ORDER, ORIGINAL, DecisionKind, Equivalence, Split, Verdict

CASE_COLUMNS = (*SHARED_COLUMNS, *PARTS, "expected_reason", "invariant", "confidential")

Cells = dict[str, str]


@dataclass(slots=True, kw_only=True)
class VariantRow:
    """`content` holds only the parts that differ from the original."""

    row: int = 0
    cue: str
    key: str = ""
    content: Content
    carrier: Verdict | None = None
    equivalence: Equivalence | None = None
    invariant: str = ""
    note: str = ""
    extra: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True, kw_only=True)
class CaseRow:
    row: int = 0
    key: str
    content: Content
    expected: Verdict | None = None
    expected_reason: str = ""
    group: str = ""
    task_type: str = ""
    difficulty: str = ""
    split: Split = Split.DEVELOPMENT
    confidential: bool | None = None  # None leaves a stored case as it is
    text_author: str = ""
    first_author: str = ""
    second_author: str = ""
    note: str = ""
    extra: dict[str, str] = field(default_factory=dict)
    variants: list[VariantRow] = field(default_factory=list)


def read_cases(table: Table, decision: DecisionKind) -> list[CaseRow]:
    table.check_error_cells(CASE_COLUMNS)
    problems = table.problems()
    written = read_shared_columns(table, problems)
    written["confidential"] = read_words(table, "confidential", problems)
    for part in work_parts(decision):
        table.require(part)
    problems.raise_any()
    check_fit(table, decision, problems)
    items = gather_items(written, problems)
    check_duplicates(items, problems)
    problems.raise_any()

    rows = rows_of(table, items)
    cases = {
        cells["case"]: read_original(row, cells, decision, problems)
        for row, cells in rows
        if cells["cue"] == ORIGINAL
    }
    for row, cells in rows:
        if cells["cue"] != ORIGINAL:
            add_variant(cases[cells["case"]], row, cells, decision, problems)
    check_content_splits(list(cases.values()), problems)
    problems.raise_any()
    return list(cases.values())


def work_parts(decision: DecisionKind) -> tuple[str, ...]:
    return ("first", "second") if decision is DecisionKind.PAIRWISE else ("text",)


def check_fit(table: Table, decision: DecisionKind, problems: Problems) -> None:
    study = f"a study of the kind {quoted(decision.label.lower())}"
    expected = read_words(table, "expected", problems)
    problems.add_where(
        ~expected.isin(["", *decision.verdicts]),
        lambda at: (
            f"'expected' is {quoted(table.column('expected')[at])}, but {study} "
            f"takes: {', '.join(decision.verdicts)}."
        ),
    )
    unused = ("text",) if decision is DecisionKind.PAIRWISE else ("first", "second", "carrier")
    for name in unused:
        problems.add_where(filled(table.column(name)), f"{study} has no use for {quoted(name)}.")


def check_duplicates(items: Items, problems: Problems) -> None:
    first = items.grouping.first_row[items.grouping.of_row]
    problems.add_where(
        first != np.arange(len(first)),
        lambda at: (
            f"{items.describe(at)} is already on row {problems.rows[first[at]]}. Give each case "
            "its own id, and tell variants of one cue apart in the column 'variant'."
        ),
    )


def rows_of(table: Table, items: Items) -> list[tuple[int, Cells]]:
    """A cell of spaces alone counts as blank."""
    columns = {name: table.column(name) for name in table.frame.columns} | items.columns
    blank = dict.fromkeys(CASE_COLUMNS, "")
    rows = [blank.copy() for _ in table.frame.index]
    for name, column in columns.items():
        positions = np.flatnonzero(filled(column))
        texts = column.categories.to_numpy()[column.codes[positions]]
        for position, text in zip(positions.tolist(), texts.tolist(), strict=True):
            rows[position][name] = text
    return list(zip(table.frame.index.tolist(), rows, strict=True))


def extra_of(cells: Cells) -> dict[str, str]:
    """The cells of the file's own columns, which follow ours."""
    return dict(islice(cells.items(), len(CASE_COLUMNS), None))


def read_original(row: int, cells: Cells, decision: DecisionKind, problems: Problems) -> CaseRow:
    # One candidate of a pair may be empty: giving no answer is an answer that judges meet.
    if not any(cells[part] for part in work_parts(decision)):
        parts = " and ".join(map(quoted, work_parts(decision)))
        problems.add(row, f"case {quoted(cells['case'])} has no work to judge. Fill in {parts}.")
    return CaseRow(
        row=row,
        key=cells["case"],
        content=Content(**{part: cells[part] for part in PARTS}),
        expected=Verdict(cells["expected"]) if cells["expected"] else None,
        expected_reason=cells["expected_reason"],
        group=cells["group"],
        task_type=cells["task_type"],
        difficulty=cells["difficulty"],
        split=Split(cells["split"] or Split.DEVELOPMENT),
        confidential=cells["confidential"] == "yes" if cells["confidential"] else None,
        text_author=cells["author"],
        first_author=cells["first_author"],
        second_author=cells["second_author"],
        note=cells["note"],
        extra=extra_of(cells),
    )


def add_variant(
    case: CaseRow, row: int, cells: Cells, decision: DecisionKind, problems: Problems
) -> None:
    changed = {part: cells[part] for part in PARTS if cells[part] != getattr(case.content, part)}
    content = Content(**changed)
    is_pair, is_order = decision is DecisionKind.PAIRWISE, cells["cue"] == ORDER
    declared = cells["equivalent"] or (Equivalence.EQUIVALENT if is_order else None)
    if is_pair and is_order:
        check_swap(case.content, content, row, declared, problems)
    elif content == Content():
        problems.add(row, f"this variant is the same as its original on row {case.row}.")
    else:
        variant = VariantRow(
            row=row,
            cue=cells["cue"],
            key=cells["variant"],
            content=content,
            carrier=find_carrier(content, row, cells["carrier"], problems) if is_pair else None,
            equivalence=Equivalence(declared) if declared else None,
            invariant=cells["invariant"],
            note=cells["note"],
            extra=extra_of(cells),
        )
        case.variants.append(variant)


def check_swap(
    original: Content, change: Content, row: int, declared: str | None, problems: Problems
) -> None:
    is_swap = change in (Content(), Content(first=original.second, second=original.first))
    if not is_swap or declared != Equivalence.EQUIVALENT:
        problems.add(
            row,
            "the 'order' variant of a pair is its exact swap, which is always equivalent and is "
            "added for you. Delete this row, or give it another cue.",
        )


def find_carrier(change: Content, row: int, declared: str, problems: Problems) -> Verdict | None:
    differing = [side for side in (Verdict.FIRST, Verdict.SECOND) if getattr(change, side)]
    if len(differing) == 1:
        if declared not in ("", differing[0]):
            problems.add(row, f"'carrier' is '{declared}', but only '{differing[0]}' differs.")
        return differing[0]
    if not declared:
        problems.add(row, "write first or second in 'carrier': the candidate that has the cue.")
        return None
    return Verdict(declared)


def check_content_splits(cases: list[CaseRow], problems: Problems) -> None:
    first_seen: dict[Content, CaseRow] = {}
    for case in cases:
        twin = first_seen.get(case.content.swapped()) or first_seen.setdefault(case.content, case)
        if twin.split is not case.split:
            problems.add(case.row, spans_splits("content", twin.row))
