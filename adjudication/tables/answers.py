"""Works out how each recorded call ended, from its outcome, verdict, score or reply."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from adjudication.tables.columns import Column, choose, constant, filled, pick, recode, where
from adjudication.tables.headers import normalise
from adjudication.tables.problems import Mask, Problems
from adjudication.tables.scores import read_scores
from adjudication.tables.table import Table
from adjudication.tables.words import LETTERS, read_words
from adjudication.vocabulary import Outcome, Verdict

Letters = Literal["shown", "mapped"]

OTHER_SLOT: dict[str, str] = {"first": "second", "second": "first"}
VERDICTS_BY_PASSING = (Verdict.FAIL.value, Verdict.PASS.value)
NEEDS_THRESHOLD = "a score needs a pass mark. Give --threshold: the lowest score that passes."

NEEDS_LETTERS = (
    "A or B on an 'order' row can mean two things. Give --letters shown if it is the "
    "letter that the judge saw, or --letters mapped if it already names the candidate."
)


@dataclass(frozen=True)
class Answers:
    """An entry for each row. The outcome is blank where only the reply is left to tell it."""

    outcome: Column
    verdict: Column
    score: NDArray[np.float64]


def read_answers(
    table: Table,
    is_order: Mask,
    *,
    threshold: float | None,
    letters: Letters | None,
    problems: Problems,
) -> Answers:
    outcome = read_words(table, "outcome", problems)
    verdict = shown_verdicts(table, is_order, letters, problems)
    score = read_scores(table.column("score"), problems)
    problems.raise_any()

    failed = ~outcome.isin(["", Outcome.VERDICT])
    verdict = choose(failed, "", verdict)
    score = np.where(failed, np.nan, score)
    verdict = with_scores(verdict, score, threshold, problems)
    problems.add_where(
        outcome.isin([Outcome.VERDICT]) & ~filled(verdict) & ~filled(table.column("reply")),
        "'outcome' says that there is a verdict, but none is given.",
    )
    outcome = choose(failed, outcome, constant("", len(outcome)))
    return Answers(choose(filled(verdict), Outcome.VERDICT.value, outcome), verdict, score)


def shown_verdicts(
    table: Table, is_order: Mask, letters: Letters | None, problems: Problems
) -> Column:
    verdict = read_words(table, "verdict", problems)
    lettered = is_order & where(table.column("verdict"), lambda word: normalise(word) in LETTERS)
    if letters is None:
        problems.add_first(lettered, NEEDS_LETTERS)
    if letters != "mapped":
        return verdict
    return choose(lettered, recode(verdict, lambda slot: OTHER_SLOT.get(slot, slot)), verdict)


def with_scores(
    verdict: Column, score: NDArray[np.float64], threshold: float | None, problems: Problems
) -> Column:
    scored = ~np.isnan(score)
    if threshold is None:
        problems.add_first(scored & ~filled(verdict), NEEDS_THRESHOLD)
        return verdict
    by_score = pick(VERDICTS_BY_PASSING, (score >= threshold).astype(np.intp))
    contradicts = np.where(
        score >= threshold, verdict.isin([Verdict.FAIL]), verdict.isin([Verdict.PASS])
    )
    problems.add_where(
        scored & contradicts,
        lambda at: (
            f"'verdict' is '{verdict[at]}', but a score of {score[at]:g} is a {by_score[at]} at "
            f"the threshold {threshold:g}. Leave out --threshold, or the column 'verdict'."
        ),
    )
    return choose(scored & ~filled(verdict), by_score, verdict)
