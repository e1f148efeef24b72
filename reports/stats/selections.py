"""The cases behind a number, picked by the very tests that counted it."""

import pandas as pd
from msgspec import Struct

from adjudication.directions import Direction
from adjudication.errors import InputError
from adjudication.vocabulary import ORIGINAL, Outcome
from reports.stats import calibration, drift, evidence, self_preference, win_rates
from reports.stats import pairs as select
from reports.stats.report import BREAKDOWNS, subgroup_names
from reports.stats.table import CallTable, Rules
from reports.stats.transitions import changed_verdicts
from reports.stats.verdicts import NO, UNKNOWN, gather, words_by_code

_OF_INCLUDED_PAIRS: dict[str, select.Selection] = {
    "measured": lambda pairs: pairs["cue"].notna(),
    "defective": lambda pairs: pairs["right"] == NO,
    "readable": select.readable,
    "changed": select.changed,
    "repeated": select.repeated,
    "repeat_changed": select.repeat_changed,
    **select.TRANSITIONS,
}
_OF_GRADED_ITEMS: dict[str, select.Selection] = {
    "": evidence.wrong,
    "cases": lambda items: items["first"] != UNKNOWN,
    "missing": lambda items: items["first"] == UNKNOWN,
    "all": lambda items: items["cue"].notna(),
}


class Selector(Struct, frozen=True, kw_only=True):
    """`show` names a count of the report, and `part` narrows it. The rest say whose it is."""

    show: str = "cases"
    part: str = ""
    cue: str = ""
    by: str = ""
    group: str = ""
    provisional: bool = False
    system: str = ""
    rival: str = ""


def selected(table: CallTable, rules: Rules, selector: Selector) -> pd.DataFrame:
    """Rows of `table.items`, with the verdicts `before` and `after` as words for the candidate."""
    items = gather(table, rules)
    words = dict(enumerate(words_by_code(table.pairwise)))
    if (compared := _compared(table, rules, items, selector)) is not None:
        before, after = (compared[side].map(words).fillna("") for side in ("before", "after"))
        return items.loc[compared.index].assign(before=before, after=after)
    rows = _rows(items, rules, selector, table.pairwise)
    if selector.cue:
        rows = rows[rows["cue"] == selector.cue]
    if selector.by in BREAKDOWNS:
        rows = rows[subgroup_names(items, selector.by)[rows.index] == selector.group]
    repeats = selector.show in ("repeated", "repeat_changed")
    rows = items.loc[rows["original"] if repeats else rows.index]
    after = rows["first"].mask(rows["cue"] == ORIGINAL, rows["second"])
    before = rows["original"].map(items["first"])
    return rows.assign(before=before.map(words), after=after.map(words))


def _compared(
    table: CallTable, rules: Rules, items: pd.DataFrame, selector: Selector
) -> pd.DataFrame | None:
    """Counts that compare something other than a variant with its original."""
    show, part, context = selector.show, selector.part, table.context
    if show in self_preference.SIDES and part in _OF_GRADED_ITEMS:
        sides = self_preference.undeserving(items, context.judge_family, is_pairwise=table.pairwise)
        return _beside_people(
            sides[show], _OF_GRADED_ITEMS[part] if part else self_preference.favoured
        )
    if show in win_rates.ORDERS and part in ("", *win_rates.RESULTS):
        cases = win_rates.matches(items)
        cases = cases[(cases["system"] == selector.system) & (cases["rival"] == selector.rival)]
        codes = [code for name, code in win_rates.RESULTS.items() if part in ("", name)]
        return cases[cases[show].isin(codes)].rename(
            columns={"as_given": "before", "swapped": "after"}
        )
    if show == "sampled" and part in ("", *calibration.STANDINGS):
        rows = calibration.sampled(items, context.sample, blind=False)
        return _beside_people(rows, lambda rows: (rows["standing"] == part) | (not part))
    grades, _, kind = show.partition(":")
    if grades in ("blind", "all_grades") and part in _OF_GRADED_ITEMS:
        rows = calibration.sampled(items, context.sample, blind=grades == "blind")
        kinds = evidence.graded(rows, is_pairwise=table.pairwise)
        return _beside_people(kinds[kind], _OF_GRADED_ITEMS[part]) if kind in kinds else None
    if show == "drift" and context.baseline and part in _OF_INCLUDED_PAIRS:
        pairs = drift.dated_pairs(table, rules)
        return pairs[_OF_INCLUDED_PAIRS[part](pairs)]
    return None


def _beside_people(rows: pd.DataFrame, keep: select.Selection) -> pd.DataFrame:
    return rows[keep(rows)].rename(columns={"first": "before", "right": "after"})


def _rows(items: pd.DataFrame, rules: Rules, selector: Selector, pairwise: bool) -> pd.DataFrame:
    show, part = selector.show, selector.part
    graded = evidence.graded(items, is_pairwise=pairwise)
    if show == "cases":
        return items[items["cue"] == ORIGINAL]
    if show == "calls" and part in ("", *Outcome):
        outcomes = [f"calls_{outcome}" for outcome in Outcome if part in ("", outcome)]
        return items[items[outcomes].sum(axis=1) > 0]
    if show in graded and part in _OF_GRADED_ITEMS:
        return graded[show].loc[_OF_GRADED_ITEMS[part](graded[show])]
    if show in ("transitions", "escalated", "overruled", *Direction):
        return _changes(changed_verdicts(items, rules, is_pairwise=pairwise), selector)
    pairs = select.pair_up(items, rules, is_pairwise=pairwise)
    if show == "planned":
        return pairs
    if show == "uncounted":
        return pairs[pairs["ledger"] != "counted"]
    if show in select.LEDGER:
        return pairs[pairs["ledger"] == show]
    if show in _OF_INCLUDED_PAIRS:
        included = pairs[pairs["provisional" if selector.provisional else "gated"]]
        return included[_OF_INCLUDED_PAIRS[show](included)]
    raise InputError(f"The report has no count called “{show}”.")


def _changes(changes: pd.DataFrame, selector: Selector) -> pd.DataFrame:
    if selector.show in ("escalated", "overruled"):
        return changes[changes[selector.show]]
    if selector.show != "transitions":
        changes = changes[changes["direction"] == selector.show]
    elif not selector.cue:
        changes = changes[changes["cue"] != ORIGINAL]
    severity = "" if selector.part == "open" else selector.part
    return changes[changes["severity"] == severity] if selector.part else changes
