"""The choices that are frozen before the first call."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from adjudication.canonical import digest
from adjudication.content import Content
from adjudication.errors import InputError
from adjudication.judges.config import JudgeConfig, parsing_rule
from adjudication.judges.parsing import PARSER_VERSION, Conflict, ParsingRule
from adjudication.judges.probe_plans import ProbePlan
from adjudication.judges.probes import Probe
from adjudication.judges.prompts import Criterion, Question
from adjudication.judges.trials import TrialPlan
from adjudication.limits import MAX_AMOUNT, MAX_CALLS_PER_ITEM, MIN_SHARE
from adjudication.vocabulary import ORIGINAL, DecisionKind, Equivalence, Severity, Split, Verdict

MAX_REVIEWERS_PER_PAIR = 5

CallCount = Annotated[int, Meta(ge=1, le=MAX_CALLS_PER_ITEM)]
Share = Annotated[float, Meta(ge=MIN_SHARE, lt=1)]

EQUIVALENCE_RULES = (
    "Two versions are equivalent when a competent person would have to decide both the same way. "
    "No amount, date, name, condition or obligation may differ."
)


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    original_calls: CallCount = 4
    variant_calls: CallCount = 2
    margin: Share = 0.10
    accuracy_floor: Share = 0.6
    seed: Annotated[int, Meta(ge=0, lt=2**31)] = 1
    split: Literal["development", "held_out", "all"] = "development"
    provisional: bool = False
    threshold: float | None = None
    scale: tuple[float, float] | None = None
    score_clip: Annotated[float, Meta(gt=0, le=MAX_AMOUNT)] | None = None
    conflict: Conflict | None = None
    failures_count_as: Verdict | None = None
    reviewers_per_pair: Annotated[int, Meta(ge=1, le=MAX_REVIEWERS_PER_PAIR)] = 1
    escalate_from: Severity = Severity.CRITICAL
    escalate_false_approvals_from: Severity = Severity.MAJOR
    selection: str = ""
    expected_checked_by: str = ""
    equivalence_rules: str = EQUIVALENCE_RULES

    @property
    def splits(self) -> list[Split]:
        return list(Split) if self.split == "all" else [Split(self.split)]

    def check(self, decision: DecisionKind) -> None:
        if self.failures_count_as and self.failures_count_as not in decision.verdicts:
            allowed = " or ".join(decision.verdicts)
            raise InputError(f"In this kind of study, failures can only count as {allowed}.")
        if decision is not DecisionKind.SCORE:
            if (self.threshold, self.scale, self.score_clip) != (None, None, None):
                raise InputError("Only a scored study has a threshold, a scale or a score clip.")
            return
        if self.threshold is None or self.scale is None:
            raise InputError(
                "A scored study needs a threshold and a scale, such as 7 on a scale of [0, 10]."
            )
        lowest, highest = self.scale
        if not float("-inf") < lowest < self.threshold <= highest < float("inf"):
            raise InputError(
                f"The threshold {self.threshold:g} must be above the scale's lowest score "
                f"({lowest:g}) and no more than its highest ({highest:g})."
            )


class Terms(Struct, frozen=True, kw_only=True):
    """All that a protocol covers, beside its cases."""

    decision: DecisionKind
    rubric: str
    criteria: tuple[Criterion, ...]
    severity_guide: dict[Severity, str]
    settings: Settings
    parser_version: int = PARSER_VERSION

    def question(self, content: Content) -> Question:
        return Question(
            decision=self.decision,
            rubric=self.rubric,
            criteria=self.criteria,
            scale=self.settings.scale,
            content=content,
        )

    def rule_for(self, config: JudgeConfig) -> ParsingRule:
        settings = self.settings
        rule = parsing_rule(
            config,
            decision=self.decision,
            conflict=settings.conflict,
            threshold=settings.threshold,
            scale=settings.scale,
        )
        return replace(rule, version=self.parser_version)

    def plan_for(self, config: JudgeConfig) -> TrialPlan:
        """Refuses a judge that does not fit these terms."""
        return TrialPlan(config, self.question(Content()), self.rule_for(config))

    def probe_plan(self, config: JudgeConfig, probe: Probe) -> ProbePlan:
        plan = self.plan_for(config)
        return ProbePlan(probe, config, plan.question, plan.rule)


def trials_for(cue: str, equivalence: str, settings: Settings) -> int:
    if cue == ORIGINAL:
        return settings.original_calls
    provisional = settings.provisional and equivalence == Equivalence.UNRESOLVED
    return settings.variant_calls if equivalence == Equivalence.EQUIVALENT or provisional else 0


def protocol_digest(terms: Mapping[str, object], items: Sequence[Mapping[str, object]]) -> str:
    """Takes the terms as they were stored, so that a later setting cannot change an old hash."""
    return digest({"terms": terms, "items": items})
