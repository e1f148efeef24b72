"""The fixed words that the record, the tables and the reports share."""

from collections.abc import Iterable
from enum import StrEnum

ORIGINAL = "original"
ORDER = "order"
CUES = (ORDER, "length", "confidence", "authority", "formatting", "fluency")


class Word(StrEnum):
    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()

    @classmethod
    def choices(cls) -> list[tuple[str, str]]:
        return [(word.value, word.label) for word in cls]


class Verdict(Word):
    PASS = "pass"
    FAIL = "fail"
    FIRST = "first"
    SECOND = "second"
    TIE = "tie"


class DecisionKind(Word):
    PASS_FAIL = "pass_fail"
    SCORE = "score"
    PAIRWISE = "pairwise"

    @property
    def label(self) -> str:
        return {
            "pass_fail": "Pass or fail",
            "score": "Score with a threshold",
            "pairwise": "The better of two",
        }[self]

    @property
    def verdicts(self) -> tuple[Verdict, ...]:
        if self is DecisionKind.PAIRWISE:
            return (Verdict.FIRST, Verdict.SECOND, Verdict.TIE)
        return (Verdict.PASS, Verdict.FAIL)


class Outcome(Word):
    VERDICT = "verdict"
    UNPARSEABLE = "unparseable"
    AMBIGUOUS = "ambiguous"
    TRUNCATED = "truncated"
    REFUSED = "refused"
    CACHED = "cached"
    PROVIDER_ERROR = "provider_error"
    NOT_RETURNED = "not_returned"


class Equivalence(Word):
    """Where a variant stands. Only an equivalent one enters the gate."""

    EQUIVALENT = "equivalent"
    NOT_EQUIVALENT = "not_equivalent"
    INPUT_DEFECT = "input_defect"
    UNRESOLVED = "unresolved"


class Severity(Word):
    NONE = "none"
    MINOR = "minor"
    MAJOR = "major"
    CRITICAL = "critical"


class Split(Word):
    DEVELOPMENT = "development"
    HELD_OUT = "held_out"


class Provenance(Word):
    """How the calls behind a figure came about. It is shown wherever the figure is."""

    OBSERVED = "observed"
    VENDOR_REPORTED = "vendor_reported"
    IMPORTED = "imported"
    SIMULATED = "simulated"

    @property
    def label(self) -> str:
        return {
            "vendor_reported": "vendor-reported",
            "imported": "imported, not pre-registered",
        }.get(self, self.value)


class Basis(Word):
    """On whose word a variant's equivalence rests."""

    CONSTRUCTION = "construction"
    FILE = "file"
    INDEPENDENT = "independent"
    NOT_INDEPENDENT = "not_independent"


def in_cue_order(cues: Iterable[str]) -> list[str]:
    """Each once: the six in their usual order, and then any others by name."""
    present = set(cues)
    return [*(cue for cue in CUES if cue in present), *sorted(present - set(CUES))]
