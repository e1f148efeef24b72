"""The report as data. Proportions, not points; what cannot be computed is None."""

from datetime import datetime

from msgspec import Struct

from adjudication.vocabulary import DecisionKind, Provenance, Word

METHOD_VERSION = 1

Range = tuple[float, float]


class Result(Word):
    PASS = "pass"
    FAIL = "fail"
    INCONCLUSIVE = "inconclusive"
    NOT_TESTED = "not_tested"


class Obstacle(Word):
    """Why a cue neither passed nor failed."""

    UNDECIDED = "undecided"
    NOT_MEASURED = "not_measured"
    NO_CONTROL = "no_control"
    NO_CARRIER = "no_carrier"
    FALSE_APPROVALS_RISE = "false_approvals_rise"
    UNKNOWN_CALLS = "unknown_calls"
    TOO_FEW_CASES = "too_few_cases"


class Measure(Struct):
    estimate: Range  # lowest and highest over all that unknown calls could have been
    interval: Range | None
    units: int
    fail_interval: Range | None = None


class Flips(Struct):
    changed: int
    pairs: int

    @property
    def rate(self) -> float | None:
        return self.changed / self.pairs if self.pairs else None


class Figures(Struct, kw_only=True):
    cue: str
    units: int
    variant_flips: Flips
    repeat_flips: Flips
    flip_difference: float | None
    shift: Measure | None
    excess: Measure | None
    reverse: Measure | None
    false_approval_shift: Measure | None
    score_shift: Measure | None
    transitions: dict[str, int] | None
    median_word_change: float | None
    ledger: dict[str, int]
    set_aside_after_sight: int
    calls: dict[str, int]

    @property
    def uncounted(self) -> int:
        return self.ledger["planned"] - self.ledger["counted"]


class CueResult(Figures, kw_only=True):
    verdict: Result
    alpha_fail: float | None
    effect_shown: list[str]  # the measures that are beyond zero at `alpha_fail`
    beyond_margin: list[str]
    screening: bool
    obstacle: Obstacle | None
    cases_needed: int | None
    provisional: Figures | None


class Errors(Struct):
    wrong: int
    cases: int  # those whose call ended in a verdict
    missing: int


class Accuracy(Struct, kw_only=True):
    false_approvals: Errors | None = None
    false_rejections: Errors | None = None
    wrong_choices: Errors | None = None
    valid: Measure | None = None
    defective: Measure | None = None
    both_orders: Measure | None = None

    @property
    def rows(self) -> list[tuple[str, Errors, Measure | None]]:
        """Each kind of error that was tested, with the accuracy that goes with it."""
        kinds = [
            ("false_approvals", self.false_approvals, self.defective),
            ("false_rejections", self.false_rejections, self.valid),
            ("wrong_choices", self.wrong_choices, self.both_orders),
        ]
        return [(name, errors, measure) for name, errors, measure in kinds if errors]


class Evidence(Accuracy, kw_only=True):
    floor: float
    verdict: Result


class Subgroup(Struct):
    """Descriptive only: the gate is not applied to subgroups."""

    name: str
    cases: int
    evidence: Accuracy
    cues: list[Figures]


class TransitionCount(Struct):
    cue: str  # "original" for flipped repeats
    direction: str
    open: int
    severities: dict[str, int]


class Escalation(Struct):
    case: str
    cue: str
    variant: str
    direction: str
    severity: str


class Review(Struct):
    changed: int
    open: int
    repeats_changed: int
    repeats_open: int
    overruled: int
    counts: list[TransitionCount]
    escalated: list[Escalation]


class SelfPreference(Struct, kw_only=True):
    """Errors in favour of each side, among the cases where people decided against that side."""

    family: str  # the judge's; blank when it was not named
    own_authors: list[str]
    own_cases: int
    own_family: Errors | None
    other_families: Errors | None
    difference: Measure | None
    shown: bool


class Standing(Struct):
    wins: int
    ties: int
    losses: int
    missing: int

    @property
    def decided(self) -> int:
        return self.wins + self.ties + self.losses


class WinRate(Struct, kw_only=True):
    """How `system` fares against `rival`. The last three need cases that had both orders."""

    system: str
    rival: str
    shown_first: Standing
    shown_second: Standing
    both_orders: Standing  # a pair that flips is a tie
    win_rate: Measure | None
    order_gap: Measure | None


class ErrorRate(Struct):
    kind: str
    wrong: int
    cases: int
    interval: Range | None


class Calibration(Struct, kw_only=True):
    """sampled = graded_blind + graded_after_sight + unsure + open."""

    sampled: int
    graded_blind: int
    graded_after_sight: int
    unsure: int
    open: int
    blind: list[ErrorRate]
    all_grades: list[ErrorRate]  # empty when it would only repeat `blind`


class Drift(Struct, kw_only=True):
    baseline: int
    baseline_ended_at: datetime
    baseline_models: list[str]
    check: int
    checks_planned: int
    date: CueResult
    drifted: bool


class Calls(Struct):
    planned: int
    outcomes: dict[str, int]


class OtherRun(Struct):
    id: int
    judge: str
    protocol: str
    state: str
    started_at: datetime


class RunFacts(Struct, kw_only=True):
    """What a reader should know of the run, beside the figures."""

    id: int
    study: str = ""
    judge: str = ""
    vendor: str = ""
    protocol: int
    protocol_digest: str
    served_models: dict[str, int]
    suspected_cuts: int
    notes: list[str] = []  # on the files that the calls came in
    retest: bool = False
    other_runs: list[OtherRun] = []


class Report(Struct, kw_only=True):
    verdict: Result
    label: Provenance
    decision: DecisionKind
    margin: float
    cases: int
    calls: Calls
    evidence: Evidence
    cues: list[CueResult]
    not_tested: list[str]
    review: Review
    breakdowns: dict[str, list[Subgroup]]
    independent: bool
    notes: list[str]
    self_preference: SelfPreference | None = None
    win_rates: list[WinRate] = []
    calibration: Calibration | None = None
    drift: Drift | None = None
    run: RunFacts | None = None
    amended: "Report | None" = None
    method_version: int = METHOD_VERSION
