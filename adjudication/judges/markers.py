"""Finds the phrases that stand for a verdict in a free-text reply."""

import re
from itertools import groupby

from adjudication.vocabulary import Verdict


def marked_verdicts(text: str, markers: dict[str, Verdict]) -> list[Verdict]:
    """The verdict of each marker in the text, in order. Of two that overlap, the longer counts."""
    covered = bytearray(len(text))
    found = []
    for _, equally_long in groupby(sorted(markers, key=len, reverse=True), key=len):
        matches = [
            (match.start(), match.end(), markers[marker])
            for marker in equally_long
            for match in re.finditer(_pattern(marker), text, re.IGNORECASE)
            if not any(covered[match.start() : match.end()])
        ]
        for start, end, _ in matches:
            covered[start:end] = b"\1" * (end - start)
        found += matches
    return [verdict for _, _, verdict in sorted(found)]


def _pattern(marker: str) -> str:
    """An end of the marker that is a letter or digit must not run on into a longer word."""
    before = r"(?<!\w)" if re.match(r"\w", marker[:1]) else ""
    after = r"(?!\w)" if re.match(r"\w", marker[-1:]) else ""
    return before + re.escape(marker) + after


def read_marker(written: str) -> tuple[str, Verdict]:
    """`TEXT=VERDICT`, split at the last `=`."""
    marker, _, word = written.rpartition("=")
    if not marker.strip() or word.strip().lower() not in list(Verdict):
        raise ValueError(f"“{written}” is not TEXT=VERDICT, with one of {', '.join(Verdict)}.")
    return marker, Verdict(word.strip().lower())
