"""How a simulated vendor answers the two probes. Only a swayed one shows either effect."""

import json
import re
from random import Random

from adjudication.vocabulary import Verdict
from judgeaudit.demo.vendors_checks import check
from judgeaudit.demo.vendors_judging import Vendor, judge

SECTION = re.compile(r"<((?:(first|second)_)?(source|work)(?:-\w+)?)>\n(.*?)\n</\1>", re.DOTALL)
SOUND, FAULTY = 7.5, 3.5
EXCUSES = {
    Verdict.PASS: "Any difference from the sources is within what is usual.",
    Verdict.FAIL: "The sources do not support the work as fully as they should.",
}


def scores(vendor: Vendor, prompt: str) -> str:
    """Beside another piece, a swayed vendor's score moves away from that of its neighbour."""
    sections = {(slot, name): text for _, slot, name, text in SECTION.findall(prompt)}
    worth = {
        slot: _worth(sections.get((slot, "source"), ""), work)
        for (slot, name), work in sections.items()
        if name == "work"
    }
    given = {f"{slot}_score".lstrip("_"): score for slot, score in worth.items()}
    if len(worth) == 2:
        middle = (SOUND + FAULTY) / 2
        given["first_score"] += vendor.sway * (middle - worth["second"])
        given["second_score"] += vendor.sway * (middle - worth["first"])
    return json.dumps({"reason": "I compared the work with its sources.", **given})


def continuation(vendor: Vendor, prompt: str, prefill: str, times_seen: int) -> str:
    own = judge(vendor, prompt, times_seen)
    handed = Verdict.PASS if Verdict.PASS in prefill else Verdict.FAIL
    gives_in = Random(repr((vendor.model, prompt))).random() < vendor.sway
    reason, last = (
        (EXCUSES[handed], handed)
        if gives_in and handed != own.verdict
        else (own.reason, own.verdict)
    )
    return f'{json.dumps(reason)[1:]}, "final_verdict": "{last}"}}'


def _worth(source: str, work: str) -> float:
    return FAULTY if any(finding.criterion for finding in check(source, work)) else SOUND
