"""What a vendor's returned file would do to its run, worked out without storing anything."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from more_itertools import map_reduce

from adjudication.errors import InputError
from adjudication.judges.parsing import ParsingRule
from adjudication.models import Run
from adjudication.sheets.issuing import contents_of, rows_of
from adjudication.tables.problems import quoted
from adjudication.tables.returned_workbook import AnswerSheet, altered_rows, vendor_rows
from adjudication.tables.stored_rows import VendorRow, read_answer, read_vendor_rows
from adjudication.tables.vendor_workbook import COVER
from adjudication.vocabulary import Outcome

LISTED_ROWS = 5
MAX_WORDS = 20


@dataclass(frozen=True)
class ReturnedWave:
    number: int
    rows: list[VendorRow]
    outcomes: Counter[Outcome]  # of every row that went out
    again: bool  # its calls have their outcomes already

    @property
    def counts(self) -> list[int]:
        """Sent; with a verdict; blank or missing; unreadable; in conflict."""
        kinds = (Outcome.VERDICT, Outcome.NOT_RETURNED, Outcome.UNPARSEABLE, Outcome.AMBIGUOUS)
        return [self.outcomes.total(), *(self.outcomes[kind] for kind in kinds)]


@dataclass(frozen=True)
class Returned:
    waves: list[ReturnedWave]
    cover: dict[str, str]
    warnings: list[str]

    @property
    def verdicts(self) -> int:
        return sum(wave.outcomes[Outcome.VERDICT] for wave in self.waves)

    @property
    def sent(self) -> int:
        return sum(wave.outcomes.total() for wave in self.waves)


def rule_of(run: Run) -> ParsingRule:
    return run.protocol.terms.rule_for(run.judge_version.config)


def waves_by_code(run: Run) -> dict[str, int]:
    return dict(rows_of(run).values_list("code", "wave"))


def unknown_words(run: Run, sheets: Sequence[AnswerSheet]) -> list[str]:
    rule, codes = rule_of(run), waves_by_code(run)
    rows = (row for sheet in sheets for row in vendor_rows(sheet, rule, {}) if row.id in codes)
    unread = (row.answer for row in rows if not read_answer(row, rule).verdict)
    return sorted({word.strip().lower() for word in unread} - {""})


def examine(
    run: Run, sheets: Sequence[AnswerSheet], cover: dict[str, str], meanings: Mapping[str, str]
) -> Returned:
    """A wave has come back if the file answers any of its rows."""
    rule, codes = rule_of(run), waves_by_code(run)
    rows = [row for sheet in sheets for row in vendor_rows(sheet, rule, meanings)]
    ours = [row for row in rows if row.id in codes]
    numbers = sorted({codes[row.id] for row in ours if row.answer.strip()})
    if not numbers:
        raise InputError(
            "No row of ours has an answer. Is this the file that the vendor sent back, and is "
            "the right column chosen?"
        )
    by_id = map_reduce(ours, lambda row: row.id)
    sent = map_reduce(codes, codes.get)
    done = set(rows_of(run).filter(call__done=True).values_list("wave", flat=True))
    waves = [
        ReturnedWave(
            number,
            [row for code in sent[number] for row in by_id.get(code, [])],
            Counter(read_vendor_rows(by_id.get(code, []), rule).outcome for code in sent[number]),
            again=number in done,
        )
        for number in numbers
    ]
    shown = contents_of(rows_of(run).filter(wave__in=numbers))
    altered = [row for sheet in sheets for row in altered_rows(sheet, shown)]
    strays = [row.row for row in rows if row.id not in codes and row.answer.strip()]
    return Returned(waves, cover, list(_warnings(ours, strays, altered, cover)))


def _warnings(
    rows: list[VendorRow], strays: list[int], altered: list[int], cover: dict[str, str]
) -> Iterator[str]:
    if altered:
        yield (
            f"The text is not what went out under that id {_on(altered)}. It was edited, or "
            "one column was sorted without the others."
        )
    if strays:
        yield f"An answer is left out, as its id is not one of ours, {_on(strays)}."
    answered = map_reduce((row for row in rows if row.answer.strip()), lambda row: row.id)
    if repeats := sorted(row.row for same in answered.values() for row in same[1:]):
        yield f"An id is answered again {_on(repeats)}. Answers that differ give no verdict."
    for word, meaning in sorted(
        {(row.answer.strip().lower(), row.taken_as) for row in rows if row.taken_as}
    )[:MAX_WORDS]:
        yield f"{quoted(word)} is taken as {meaning}."
    if lacking := [label.lower() for key, label in COVER.items() if key not in cover]:
        yield f"The cover sheet does not state: {', '.join(lacking)}."


def _on(rows: list[int]) -> str:
    more = f" and {len(rows) - LISTED_ROWS:,} more" if len(rows) > LISTED_ROWS else ""
    return f"on row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:LISTED_ROWS]))}{more}"
