"""Reads a table of calls that were recorded elsewhere."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from adjudication.errors import InputError
from adjudication.judges.parsing import Conflict, ParsingRule
from adjudication.tables.answers import Answers, Letters, read_answers
from adjudication.tables.call_numbers import SKIPPED, CallSlots, place_calls
from adjudication.tables.columns import Column, choose, filled
from adjudication.tables.items import CASE_LEVEL, Items, agreed, gather_items
from adjudication.tables.problems import Problems, quoted
from adjudication.tables.replies import Replies, stated_kind
from adjudication.tables.table import Table
from adjudication.tables.words import SHARED_COLUMNS, read_shared_columns, read_words
from adjudication.vocabulary import ORDER, ORIGINAL, DecisionKind, Equivalence, Outcome, Verdict

ANSWER_COLUMNS = ("verdict", "reply", "score", "outcome")
RECORD_COLUMNS = (*SHARED_COLUMNS, "call", *ANSWER_COLUMNS, "severity", "rationale")


@dataclass(frozen=True)
class Records:
    """
    `items` has a row for each original or variant. `calls` is sorted by `item`, a row of `items`,
    and `call`; its verdicts are as shown to the judge. `extra` holds the table's unknown columns,
    row for row with `calls`. Text columns are categorical, and "" when blank.
    """

    decision: DecisionKind
    items: pd.DataFrame
    calls: pd.DataFrame
    extra: pd.DataFrame


def read_records(
    table: Table,
    *,
    markers: Mapping[str, Verdict] = {},
    conflict: Conflict | None = None,
    threshold: float | None = None,
    letters: Letters | None = None,
) -> Records:
    check_options(markers, threshold)
    table.check_error_cells(RECORD_COLUMNS)
    problems = table.problems()
    written = read_shared_columns(table, problems)
    table.require(*ANSWER_COLUMNS)
    check_for_footer(table, written, problems)
    is_order = written["cue"].isin([ORDER])
    answers = read_answers(table, is_order, threshold=threshold, letters=letters, problems=problems)
    items = gather_items(written, problems)
    severity = agreed(read_words(table, "severity", problems), "severity", items.grouping, problems)
    slots = place_calls(table.column("call"), items, problems)

    replies = Replies(answers, table.column("reply"))
    words = {"expected value": written["expected"], "verdict": answers.verdict}
    decision = (
        stated_kind(words, markers, threshold, problems)
        or replies.kind(problems)
        or (DecisionKind.PAIRWISE if is_order.any() else DecisionKind.PASS_FAIL)
    )
    rule = ParsingRule(
        decision=decision, markers=dict(markers), conflict=conflict, threshold=threshold
    )
    replies.check_not_scores(rule, problems)
    problems.raise_any()
    if decision is DecisionKind.PASS_FAIL and not np.isnan(answers.score).all():
        decision = DecisionKind.SCORE
    return Records(
        decision,
        items_frame(table, items, severity, decision),
        calls_frame(table, replies.complete(rule), slots),
        extra_frame(table, slots),
    )


def check_options(markers: Mapping[str, Verdict], threshold: float | None) -> None:
    if threshold is not None and not math.isfinite(threshold):
        raise InputError("--threshold must be a plain number.")
    if threshold is not None and markers:
        raise InputError("--marker reads verdicts and --threshold reads scores. Give only one.")


def check_for_footer(table: Table, written: dict[str, Column], problems: Problems) -> None:
    """A total or a remark below the table would pass for a case with unreturned calls."""
    last = len(table.frame) - 1
    case, cue = written["case"], table.column("cue")
    is_alone = np.count_nonzero(case.codes == case.codes[last]) == 1
    others_name_cues = last > 0 and filled(cue)[:last].all()
    if not is_alone or not others_name_cues or filled(cue)[last]:
        return
    if not any(filled(table.column(name))[last] for name in ("verdict", "reply", "outcome")):
        problems.add(
            int(problems.rows[last]),
            f"{quoted(case[last])} looks like a total or a remark, not a call. "
            "Delete the row, or fill in its 'cue'.",
        )


def items_frame(
    table: Table, items: Items, severity: Column, decision: DecisionKind
) -> pd.DataFrame:
    first = items.grouping.first_row
    columns = {
        name: items.columns[name].take(first) for name in ("case", "cue", "variant", *CASE_LEVEL)
    }
    declared = items.columns["equivalent"].take(first)
    by_construction = columns["cue"].isin([ORIGINAL, ORDER])
    equivalence = choose(
        by_construction & ~filled(declared), Equivalence.EQUIVALENT.value, declared
    )
    columns["equivalence"] = choose(~filled(equivalence), Equivalence.UNRESOLVED.value, equivalence)
    has_no_carrier = by_construction | (decision is not DecisionKind.PAIRWISE)
    columns["carrier"] = choose(has_no_carrier, "", items.columns["carrier"].take(first))
    columns["severity"] = severity.take(first)
    for name in ("rationale", "note"):
        column = table.column(name)
        columns[name] = column.take(items.grouping.first_filled(column))
    return pd.DataFrame(columns)


def calls_frame(table: Table, answers: Answers, slots: CallSlots) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "item": slots.item,
            "call": slots.call,
            "outcome": by_call(answers.outcome, slots, Outcome.NOT_RETURNED.value),
            "verdict": by_call(answers.verdict, slots),
            "score": np.where(slots.position == SKIPPED, np.nan, answers.score[slots.position]),
            "reply": by_call(table.column("reply"), slots),
        }
    )


def extra_frame(table: Table, slots: CallSlots) -> pd.DataFrame:
    unknown = [name for name in table.frame.columns if name not in RECORD_COLUMNS]
    columns = {name: by_call(table.column(name), slots) for name in unknown}
    return pd.DataFrame(columns, index=pd.RangeIndex(len(slots.item)))


def by_call(column: Column, slots: CallSlots, when_skipped: str = "") -> Column:
    return choose(slots.position == SKIPPED, when_skipped, column.take(slots.position))
