"""The English words on which a duty, a limit, a sign or a denial hangs, grouped by meaning."""

import re

from adjudication.cues.patterns import any_of, split_phrases


class Wording:
    """Each argument lists phrases that mean the same, so that one may stand for another."""

    def __init__(self, *synonyms: str) -> None:
        groups = [split_phrases(phrases) for phrases in synonyms]
        self._meanings = {phrase: group[0] for group in groups for phrase in group}
        self.pattern = any_of(",".join(synonyms))

    def meaning(self, match: re.Match[str]) -> str:
        phrase = " ".join(match[0].lower().split())
        return self._meanings.get(phrase, phrase)


WORDING = {
    "negation": Wording(
        "not, no, cannot, without, none, neither, non", "never", "nor", "nothing", "nobody"
    ),
    "obligation": Wording(
        "must, shall, has to, have to, required to, obliged to, mandatory",
        "may, allowed to, permitted to, entitled to, optional",
        "should, ought to",
        "prohibited, forbidden",
    ),
    "exception": Wording(
        "except, excluding, apart from, other than, save for, with the exception of, exclusive of",
        "including, inclusive of",
        "unless",
        "if, provided that, on condition that, as long as, so long as, in the event",
        "subject to",
        "only, solely",
    ),
    "limit": Wording(
        "at least, minimum",
        "at most, up to, maximum",
        "more than, greater than, in excess of",
        "less than, fewer than",
        "before, prior to",
        "after",
        "until",
    ),
    "direction": Wording(
        "increase, increases, increased, increasing, rise, rises, raise, raises, higher",
        "decrease, decreases, decreased, decreasing, reduce, reduces, reduced, reducing, lower",
        "debit, debits, debited",
        "credit, credits, credited",
        "net",
        "gross",
    ),
}
