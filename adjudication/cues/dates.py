"""Dates, read so that 3 March 2026, March 3rd, 2026 and 2026-03-03 compare equal."""

import re

from adjudication.cues.patterns import split_phrases

MONTHS = split_phrases("""
    January, February, March, April, May, June, July, August, September, October, November, December
""")
_MONTH = "|".join([*MONTHS, "Sept", *(month[:3] for month in MONTHS)])
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
DATE = re.compile(
    rf"""\b(?=[\dA-Z])(?:
      \d{{4}}-\d\d-\d\d | \d\d?/\d\d?/\d{{2,4}} | \d\d?[.-]\d\d?[.-]\d{{4}}
    | {_DAY}\ (?:of\ )?(?:{_MONTH})(?:,?\ \d{{4}})?
    | (?:{_MONTH})\.?\ (?:{_DAY},?\ \d{{4}}|\d{{4}}|{_DAY})
    | {"|".join(month for month in MONTHS if month != "May")} | (?<=[a-z]\ )May
    | (?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day
    )\b""",
    re.VERBOSE,
)


def date_value(match: re.Match[str]) -> str:
    """03/04/2026 keeps its order, since countries differ on which part is the month."""
    numbers = [int(digits) for digits in re.findall(r"\d+", match[0])]
    name = re.search(r"[A-Z][a-z]{2}", match[0])
    if name is None:
        return "-".join(map(str, numbers))
    months = [number for number, month in enumerate(MONTHS, 1) if month.startswith(name[0])]
    if not months:
        return match[0]
    year = next((number for number in numbers if number > 39), "any year")
    days = [number for number in numbers if number <= 39]
    return "-".join(map(str, [year, *months, *days]))
