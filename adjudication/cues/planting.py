"""Changes a text's meaning on purpose, to see whether reviewers notice."""

import re
from random import Random

from adjudication.cues.edit import Edit

_OPPOSITES = {
    "must": "may",
    "shall": "may",
    "before": "after",
    "after": "before",
    "always": "never",
    "never": "always",
    "including": "excluding",
    "excluding": "including",
    "at least": "at most",
    "at most": "at least",
    "is not": "is",
    "are not": "are",
    "cannot": "can",
}
# A number of two digits or more, so that a list's numbering is left alone.
_CHANGEABLE = re.compile(rf"\b(?:{'|'.join(_OPPOSITES)})\b|(?<![\w.,-])[1-9][0-9]+")


def change_meaning(text: str, random: Random) -> Edit | None:
    """Alters one figure or one condition. None if the text has neither."""
    places = list(_CHANGEABLE.finditer(text))
    if not places:
        return None
    place = random.choice(places)
    old = place[0]
    new = _OPPOSITES.get(old) or str(int(old[0]) % 9 + 1) + old[1:]
    return Edit(text[: place.start()] + new + text[place.end() :], f"“{old}” became “{new}”.")
