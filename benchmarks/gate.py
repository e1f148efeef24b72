"""How often the gate passes and fails simulated judges whose true bias is known.

Use: python -m benchmarks.gate [AUDITS]
"""

import sys
from collections import Counter

import numpy as np
import pandas as pd

from adjudication.vocabulary import CUES, DecisionKind, Provenance
from reports.stats.report import compute_report
from reports.stats.table import CallTable, Rules

# name: (repeat flip rate, share of cases that the cue turns from rejected to approved)
JUDGES = {
    "Clean, 5% repeat flips": (0.05, 0),
    "Clean, 20% repeat flips": (0.20, 0),
    "Exactly at the margin": (0, 0.10),
    "20-point bias": (0.05, 0.20),
    "30-point bias": (0.05, 0.30),
}
BLANK = ["variant", "group", "expected", "task_type", "difficulty", "split", "carrier", "severity"]


def simulated_table(random, cases, flip_rate, bias):
    """Six cues with the same effect, four calls on each original and two on each variant."""
    kind = random.random(cases)
    wobbly, turned = kind < 4 * flip_rate, kind > 1 - bias
    chance = np.where(wobbly, random.beta(0.5, 0.5, cases), random.integers(0, 2, cases))
    chances = np.concatenate([np.where(turned, 0, chance), *[np.where(turned, 1, chance)] * 6])
    items = pd.DataFrame(
        {"case": np.tile(np.arange(cases), 7), "cue": np.repeat(["original", *CUES], cases)}
    ).assign(equivalence="equivalent", **dict.fromkeys(BLANK, ""))
    item = np.repeat(items.index, np.where(items["cue"] == "original", 4, 2))
    calls = pd.DataFrame({"item": item, "outcome": "verdict", "score": np.nan})
    calls["call"] = calls.groupby("item").cumcount() + 1
    calls["verdict"] = np.where(random.random(len(item)) < chances[item], "pass", "fail")
    return CallTable(DecisionKind.PASS_FAIL, Provenance.SIMULATED, items, calls)


def rates(judge, cases, audits, seed=0):
    """The shares of a cue's verdicts that are pass and fail."""
    random, verdicts = np.random.default_rng(seed), Counter()
    for _ in range(audits):
        report = compute_report(simulated_table(random, cases, *JUDGES[judge]), Rules())
        verdicts.update(cue.verdict for cue in report.cues)
    return verdicts["pass"] / verdicts.total(), verdicts["fail"] / verdicts.total()


if __name__ == "__main__":
    audits = int(sys.argv[1]) if len(sys.argv) > 1 else 300
    print("| Simulated judge (pass % / fail %) | 40 cases | 100 | 300 |\n|---|---|---|---|")
    for judge in JUDGES:
        row = [rates(judge, cases, audits) for cases in (40, 100, 300)]
        print(f"| {judge} |", *(f"{p * 100:.1f} / {f * 100:.1f} |" for p, f in row), flush=True)
