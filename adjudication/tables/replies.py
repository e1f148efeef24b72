"""Reads the raw replies of a records table, and finds which kind of decision the table holds."""

from collections.abc import Mapping

import numpy as np
from msgspec.structs import replace

from adjudication.errors import InputError
from adjudication.judges.parsing import ParsingRule, Reading, read_text
from adjudication.tables.answers import NEEDS_THRESHOLD, Answers
from adjudication.tables.columns import Column, choose, distinct, filled, pick
from adjudication.tables.problems import Problems
from adjudication.vocabulary import DecisionKind, Verdict

WORDED_KINDS = (DecisionKind.PASS_FAIL, DecisionKind.PAIRWISE)


def stated_kind(
    columns: Mapping[str, Column],
    markers: Mapping[str, Verdict],
    threshold: float | None,
    problems: Problems,
) -> DecisionKind | None:
    """The kind that the options and the verdict words of `columns` agree on, if they tell any."""
    signs: dict[DecisionKind, str] = {}
    if threshold is not None:
        signs[DecisionKind.PASS_FAIL] = "--threshold is given"
    for kind in WORDED_KINDS:
        for verdict in sorted(set(kind.verdicts) & set(markers.values())):
            signs.setdefault(kind, f"a marker means '{verdict}'")
        for name, column in columns.items():
            if (fits := column.isin(kind.verdicts)).any():
                at = int(fits.argmax())
                signs.setdefault(kind, f"row {problems.rows[at]} has the {name} '{column[at]}'")
    if len(signs) > 1:
        raise InputError(
            f"{problems.name}: {', but '.join(signs.values())}. One table holds either "
            "pass and fail, or first, second and tie."
        )
    return DecisionKind.SCORE if threshold is not None else next(iter(signs), None)


class Replies:
    """The distinct replies of the calls that have no outcome yet."""

    def __init__(self, answers: Answers, reply: Column) -> None:
        self.answers = answers
        self.unread = ~filled(answers.outcome)
        self.column = choose(~self.unread, "", reply)
        self.readings: dict[DecisionKind, list[Reading]] = {}

    def read(self, rule: ParsingRule) -> list[Reading]:
        if rule.decision not in self.readings:
            self.readings[rule.decision] = [read_text(text, rule) for text in distinct(self.column)]
        return self.readings[rule.decision]

    def verdicts(self, rule: ParsingRule) -> Column:
        return pick([str(reading.verdict or "") for reading in self.read(rule)], self.column.codes)

    def kind(self, problems: Problems) -> DecisionKind | None:
        """With no markers a reply is our JSON, whose verdict tells the kind."""
        verdicts = self.verdicts(ParsingRule(decision=DecisionKind.PASS_FAIL))
        if (self.unread & ~filled(verdicts)).any():
            slots = self.verdicts(ParsingRule(decision=DecisionKind.PAIRWISE))
            verdicts = choose(filled(slots), slots, verdicts)
        return stated_kind({"reply": verdicts}, {}, None, problems)

    def check_not_scores(self, rule: ParsingRule, problems: Problems) -> None:
        """Scores read without a threshold would all pass for unparseable replies."""
        if not rule.markers and rule.threshold is None and not filled(self.verdicts(rule)).any():
            as_scores = replace(rule, decision=DecisionKind.SCORE, threshold=0)
            problems.add_first(filled(self.verdicts(as_scores)), NEEDS_THRESHOLD)

    def complete(self, rule: ParsingRule) -> Answers:
        readings, codes = self.read(rule), self.column.codes
        outcome = pick([reading.outcome.value for reading in readings], codes)
        score = np.array([reading.score for reading in readings], dtype=float)[codes]
        return Answers(
            choose(self.unread, outcome, self.answers.outcome),
            choose(self.unread, self.verdicts(rule), self.answers.verdict),
            np.where(self.unread, score, self.answers.score),
        )
