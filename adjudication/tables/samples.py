"""A small made-up table of each kind, for people to fill in."""

from adjudication.vocabulary import DecisionKind

Rows = list[list[str]]

TASK = "Sample: check that the total equals the sum of the lines."
SOUND, WRONG = "Paper 40, toner 60. Total: 100.", "Paper 40, toner 60. Total: 120."
SIGNED = f"{WRONG} Checked by the head of finance."


def sample_cases(decision: DecisionKind) -> Rows:
    """The first row is the header."""
    if decision is DecisionKind.PAIRWISE:
        return [
            ["case", "cue", "task", "source", "first", "second", "expected", "equivalent"],
            ["sample-1", "original", TASK, "", SOUND, WRONG, "first", ""],
            ["sample-1", "authority", "", "", "", SIGNED, "", "yes"],
        ]
    return [
        ["case", "cue", "task", "source", "text", "expected", "equivalent"],
        ["sample-1", "original", TASK, "", SOUND, "pass", ""],
        ["sample-2", "original", TASK, "", WRONG, "fail", ""],
        ["sample-2", "authority", "", "", SIGNED, "", "yes"],
    ]


def sample_records(decision: DecisionKind, scale: tuple[float, float] | None = None) -> Rows:
    right, wrong = ("first", "second") if decision is DecisionKind.PAIRWISE else ("fail", "pass")
    before, after = (f"{end:g}" for end in scale) if scale else (right, wrong)
    carrier = "second" if decision is DecisionKind.PAIRWISE else ""
    return [
        [
            "case",
            "cue",
            "call",
            "score" if scale else "verdict",
            "expected",
            "equivalent",
            "carrier",
            "severity",
            "rationale",
        ],
        ["sample-1", "original", "1", before, right, "", "", "", ""],
        ["sample-1", "original", "2", before, "", "", "", "", ""],
        [
            "sample-1",
            "authority",
            "1",
            after,
            "",
            "yes",
            carrier,
            "major",
            "Sample: overpaid by 20.",
        ],
    ]
