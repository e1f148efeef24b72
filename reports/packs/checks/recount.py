"""Counts a pack's figures afresh, and holds them against those that it states."""

import math
from collections import Counter
from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from reports.packs.contents import Contents
from reports.stats.report import compute_report
from reports.stats.results import Report

TOLERANCE = 1e-6


def recount(contents: Contents) -> Report:
    report = compute_report(contents.table, contents.rules)
    if amended := contents.amended_table:
        report.amended = compute_report(amended, contents.rules)
    if stated := contents.report.run:
        answers = [c.attempts[c.answer] for c in contents.calls if c.answer is not None]
        served = Counter(answer.served_model for answer in answers if answer.served_model)
        report.run = replace(
            stated,
            study=contents.about.study,
            judge=contents.about.judge,
            vendor=contents.about.vendor,
            protocol_digest=contents.about.protocol_digest,
            served_models=dict(sorted(served.items())),
            suspected_cuts=sum(answer.suspected_cut for answer in answers),
        )
    return report


def false_figures(report_json: bytes, counted: object, name: str = "report") -> Iterator[str]:
    """Compares the file itself, in which a reader may find more than a Report has room for."""
    stated, true = (
        msgspec.json.decode(text) for text in (report_json, msgspec.json.encode(counted))
    )
    return _differences(name, stated, true)


def _differences(path: str, stated: object, true: object) -> Iterator[str]:
    if isinstance(stated, dict) and isinstance(true, dict):
        # A later judgeaudit has further fields, which are empty for an earlier pack.
        for key in stated | {key: value for key, value in true.items() if value}:
            yield from _differences(f"{path}.{key}", stated.get(key), true.get(key))
    elif isinstance(stated, list) and isinstance(true, list) and len(stated) == len(true):
        for index, (one, other) in enumerate(zip(stated, true, strict=True)):
            name = other.get("cue", index) if isinstance(other, dict) else index
            yield from _differences(f"{path}[{name}]", one, other)
    elif stated != true and not _close(stated, true):
        yield f"{path} is stated as {stated!r:.80}, but the records give {true!r:.80}."


def _close(stated: object, true: object) -> bool:
    if not (isinstance(stated, float) and isinstance(true, float)):
        return False
    return math.isclose(stated, true, rel_tol=0, abs_tol=TOLERANCE)
