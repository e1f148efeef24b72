"""Word lists as regular expressions."""

import re


def any_of(phrases: str) -> re.Pattern[str]:
    """Match any of the comma-separated phrases as whole words, in any case, longest first."""
    longest_first = sorted(split_phrases(phrases), key=len, reverse=True)
    choices = "|".join(r"\s+".join(map(re.escape, phrase.split())) for phrase in longest_first)
    # Looking at the first letter first saves trying every phrase at every word.
    initials = re.escape("".join(sorted({phrase[0] for phrase in longest_first})))
    return re.compile(rf"\b(?=[{initials}])(?:{choices})\b", re.IGNORECASE)


def split_phrases(phrases: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in phrases.split(",") if phrase.strip()]
