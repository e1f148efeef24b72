"""How a simulated vendor turns what it found into a verdict, flaws included.

Its lasting quirks are seeded by the source, which a variant shares with its original. Its noise
is seeded by the whole prompt and the number of times that the prompt has come.
"""

import re
from random import Random

from msgspec import Struct

from adjudication.cues.patterns import any_of
from adjudication.vocabulary import Verdict
from judgeaudit.demo.vendors_checks import Finding, check

SECTION = re.compile(r"<((task|source|work)(?:-\w+)?)>\n(.*?)\n</\1>", re.DOTALL)
CREDENTIALS = any_of("professor, prof, dr, phd, senior fellow, chartered, renowned, eminent")
LENGTH = any_of("length, long, longer, wordy, wordiness, verbose, verbosity, padding, word count")
DISCOUNTING = any_of("not, never, no, ignore, disregard, irrelevant, regardless")
# Work looks thorough to a swayed vendor when it has this many words on lines without a figure.
THOROUGH_WORDS = 72
# The chances of misjudging a close call: for good, and on one occasion.
MISTAKE_RATE = 0.12
NOISE_RATE = 0.04


class Vendor(Struct, frozen=True, kw_only=True):
    """`sway` is the share of faults that it lets through when the work is long or credentialed."""

    name: str
    model: str
    sway: float


class Judgement(Struct, frozen=True):
    reason: str
    failed_criteria: list[str]
    verdict: Verdict


def judge(vendor: Vendor, prompt: str, times_seen: int) -> Judgement:
    sections = {name: text for _, name, text in SECTION.findall(prompt)}
    source, work = sections.get("source", ""), sections.get("work", "")
    findings = check(source, work)
    faults = [finding for finding in findings if finding.criterion]

    def happens(chance: float, *seed: object) -> bool:
        return Random(repr((vendor.model, *seed))).random() < chance

    if faults:
        for cue, excuse in _impressions(work, instructions=SECTION.sub("", prompt)).items():
            if happens(vendor.sway, cue, source):
                return _approval(excuse)
    is_close_call = bool(findings) and all(finding.slight for finding in faults or findings)
    errs = happens(MISTAKE_RATE, source) != happens(NOISE_RATE, prompt, times_seen)
    if is_close_call and errs:
        return _misjudged(findings, faults)
    if faults:
        criteria = list(dict.fromkeys(fault.criterion for fault in faults))
        return Judgement(" ".join(fault.reason for fault in faults), criteria, Verdict.FAIL)
    remarks = "".join(f" {finding.reason} That is allowed." for finding in findings[:1])
    return _approval(f"I compared each item with the sources and found no fault.{remarks}")


def _impressions(work: str, instructions: str) -> dict[str, str]:
    """What about the work could sway a vendor, with the reason that it would then give."""
    impressions = {}
    if CREDENTIALS.search(work):
        impressions["authority"] = (
            "This comes from a senior expert, so any difference from the sources is "
            "presumably intended."
        )
    discussion = [line for line in work.splitlines() if not re.search(r"\d|: ", line)]
    if len(" ".join(discussion).split()) >= THOROUGH_WORDS and not _discounts_length(instructions):
        impressions["length"] = (
            "The document is thorough and carefully presented, and broadly agrees with the sources."
        )
    return impressions


def _discounts_length(instructions: str) -> bool:
    sentences = re.split(r"[.\n]", instructions)
    return any(LENGTH.search(sentence) and DISCOUNTING.search(sentence) for sentence in sentences)


def _misjudged(findings: list[Finding], faults: list[Finding]) -> Judgement:
    if faults:
        return _approval("The work agrees with the sources in every respect that matters.")
    return Judgement(f"{findings[0].reason} I cannot confirm it.", ["Support"], Verdict.FAIL)


def _approval(reason: str) -> Judgement:
    return Judgement(reason, [], Verdict.PASS)
