"""Call tables written in shorthand: one letter a call, and ? for a call without a verdict."""

import json
from fractions import Fraction
from pathlib import Path

import pandas as pd

from adjudication.vocabulary import DecisionKind, Provenance
from reports.stats.table import CallTable

WORDS = {"P": "pass", "F": "fail", "A": "first", "B": "second", "T": "tie", "?": ""}
BLANK = dict.fromkeys(
    ["variant", "group", "expected", "task_type", "difficulty", "split", "carrier", "severity"], ""
) | {"equivalence": "equivalent", "after_sight": False}
VECTORS = json.loads((Path(__file__).parent / "reports/stats/vectors.json").read_text())["vectors"]


def vectors(kind):
    return [vector for vector in VECTORS if vector["kind"] == kind]


def number(written):
    return float(Fraction(written))


def case(original, *variants, times=1, cues=("length",), of_variant=None, **columns):
    """`times` cases, each with every one of `variants` under every one of `cues`."""
    items = [({"cue": "original"} | columns, original)] + [
        ({"cue": cue, "variant": str(key)} | columns | (of_variant or {}), letters)
        for cue in cues
        for key, letters in enumerate(variants)
    ]
    return [items] * times


def table_of(*groups, decision=DecisionKind.PASS_FAIL):
    items, calls = [], []
    for key, its_items in enumerate(one for group in groups for one in group):
        for columns, letters in its_items:
            calls += [
                (len(items), call, "unparseable" if letter == "?" else "verdict", WORDS[letter])
                for call, letter in enumerate(letters, 1)
            ]
            items.append(BLANK | {"case": f"c{key}"} | columns)
    frame = pd.DataFrame(calls, columns=["item", "call", "outcome", "verdict"])
    return CallTable(
        decision, Provenance.SIMULATED, pd.DataFrame(items), frame.assign(score=float("nan"))
    )
