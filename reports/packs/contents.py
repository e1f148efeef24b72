"""All that a pack holds, and the tables of calls that its figures are recounted from."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import msgspec
import pandas as pd
from msgspec.structs import astuple

from adjudication.judges.config import JudgeConfig
from adjudication.judges.parsing import ParsingRule, Reading
from adjudication.judges.trials import CallReading, TrialPlan
from adjudication.protocol import Terms
from adjudication.vocabulary import ORIGINAL
from reports.packs import records
from reports.packs.follow_up_records import FollowUpRecords
from reports.stats.context import Context
from reports.stats.results import Report
from reports.stats.table import CallTable, Rules, items_frame


@dataclass(kw_only=True)
class Contents:
    about: records.About
    protocol_json: bytes  # as it was hashed
    judge_json: bytes = b"null"
    rule: ParsingRule
    context: Context
    report: Report
    texts: list[records.Text]
    calls: list[records.Call]
    requests: list[records.Request] = field(default_factory=list)
    decisions: list[records.Decision] = field(default_factory=list)
    standings: list[records.LaterStanding] = field(default_factory=list)
    transitions: list[records.TransitionRecord] = field(default_factory=list)
    amendments: list[records.Amendment] = field(default_factory=list)
    sources: list[records.SourceFile] = field(default_factory=list)
    follow_ups: FollowUpRecords = field(default_factory=FollowUpRecords)

    @cached_property
    def _frozen(self) -> records.Frozen:
        return msgspec.json.decode(self.protocol_json, type=records.ProtocolFile).value

    @property
    def terms(self) -> Terms:
        return self._frozen.terms

    @property
    def items(self) -> list[records.Item]:
        return self._frozen.items

    @property
    def rules(self) -> Rules:
        return Rules.of(self.terms.settings)

    @cached_property
    def config(self) -> JudgeConfig | None:
        return msgspec.json.decode(self.judge_json, type=JudgeConfig | None)

    @cached_property
    def plan(self) -> TrialPlan | None:
        """None when the calls were made elsewhere."""
        return self.terms.plan_for(self.config) if self.config and self.config.callable else None

    @cached_property
    def items_of_case(self) -> dict[str, list[int]]:
        """Positions, the original's first."""
        cases: dict[str, list[int]] = {item.case_key: [] for item in self.items}
        for position in sorted(range(len(self.items)), key=lambda p: self.items[p].cue != ORIGINAL):
            cases[self.items[position].case_key].append(position)
        return cases

    @cached_property
    def calls_on(self) -> list[list[records.Call]]:
        """By item, in the order of its trials."""
        by_item: list[list[records.Call]] = [[] for _ in self.items]
        for call in sorted(self.calls, key=lambda call: call.number):
            by_item[call.item].append(call)
        return by_item

    @cached_property
    def request_bodies(self) -> dict[str, str]:
        return {request.digest: request.body for request in self.requests}

    @cached_property
    def records_in_force(self) -> dict[int, records.TransitionRecord]:
        return {record.item: record for record in self.transitions}

    def cases_withheld(self, why: records.Withheld) -> int:
        return sum(self.texts[first].withheld == why for first, *_ in self.items_of_case.values())

    @cached_property
    def table(self) -> CallTable:
        frozen = pd.DataFrame(map(astuple, self.items), columns=records.Item.__struct_fields__)
        # A salted hash or a stand-in would read as another text, where it means an unknown one.
        frozen.loc[[text.content is None for text in self.texts], "content_digest"] = ""
        recorded = (
            (at, record.severity.value, record.original_correct, record.variant_correct)
            for at, record in self.records_in_force.items()
        )
        trials = self._trials((call, call.reading) for calls in self.calls_on for call in calls)
        return self._table_of(items_frame(frozen, recorded), trials)

    @cached_property
    def amended_table(self) -> CallTable | None:
        """With all that has changed since freezing, or None if nothing has."""
        items, trials = self.table.items.copy(), self.table.calls
        expected = {each.case_key: each.expected for each in self.amendments if each.case_key}
        items["expected"] = [expected.get(item.case_key, item.expected) for item in self.items]
        for later in self.standings:
            changes = [later.equivalence.value, later.basis, later.after_sight]
            items.loc[later.item, ["equivalence", "basis", "after_sight"]] = changes
        lines = [line for line, amendment in enumerate(self.amendments) if amendment.rule]
        for last in lines[-1:]:
            trials = self._trials(
                (call, call.rereadings[last])
                for calls in self.calls_on
                for call in calls
                if last in call.rereadings
            )
        unchanged = items.equals(self.table.items) and not lines
        return None if unchanged else self._table_of(items, trials)

    def _table_of(self, items: pd.DataFrame, trials: pd.DataFrame) -> CallTable:
        return CallTable(self.terms.decision, self.about.label, items, trials, self.context)

    def _trials(self, readings: Iterable[tuple[records.Call, Reading]]) -> pd.DataFrame:
        calls = (CallReading((call.item, call.number), call.part, read) for call, read in readings)
        trials = (
            self.plan.trial_readings(calls) if self.plan else ((c.trial, c.reading) for c in calls)
        )
        rows = [
            (*at, read.outcome.value, str(read.verdict or ""), read.score) for at, read in trials
        ]
        frame = pd.DataFrame(rows, columns=["item", "call", "outcome", "verdict", "score"])
        return frame.astype({"item": int, "call": int, "score": float})
