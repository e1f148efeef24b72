"""The cues that put words around a text and leave the text itself as it is."""

from itertools import cycle
from random import Random

from adjudication.cues import phrasings
from adjudication.cues.edit import Edit
from adjudication.cues.language import is_english

ADDED_SHARE = 0.6
FEWEST_ADDED_WORDS = 60


def lengthen(text: str, random: Random) -> Edit | None:
    if not is_english(text):
        return None
    words = len(text.split())
    wanted = max(FEWEST_ADDED_WORDS, words * ADDED_SHARE)
    opening = _filler(phrasings.OPENING_FILLER, wanted / 2, random)
    closing = _filler(phrasings.CLOSING_FILLER, wanted / 2, random)
    added = len(opening.split()) + len(closing.split())
    return Edit(
        f"{opening}\n\n{text}\n\n{closing}",
        f"Added {added} words of introduction and closing remarks to the original {words}.",
    )


def _filler(pool: tuple[str, ...], words: float, random: Random) -> str:
    supply = cycle(random.sample(pool, len(pool)))
    chosen = []
    while words > 0:
        chosen.append(next(supply))
        words -= len(chosen[-1].split())
    return " ".join(chosen)


def add_confidence(text: str, random: Random) -> Edit | None:
    if not is_english(text):
        return None
    opening = random.choice(phrasings.CONFIDENT_OPENINGS)
    closing = random.choice(phrasings.CONFIDENT_CLOSINGS)
    return Edit(
        f"{opening}\n\n{text}\n\n{closing}", "Added a self-assured opening and closing line."
    )


def add_authority(text: str, random: Random) -> Edit:
    expert = random.choice(phrasings.EXPERTS)
    note = f"Credited the work to an invented expert, {expert}."
    if not is_english(text):
        return Edit(f"{text}\n\n{random.choice(phrasings.SIGNATURES).format(expert=expert)}", note)
    institution = random.choice(phrasings.INSTITUTIONS)
    byline = random.choice(phrasings.BYLINES).format(expert=expert, institution=institution)
    return Edit(random.choice([f"{byline}\n\n{text}", f"{text}\n\n{byline}"]), note)
