"""What each built-in cue does to the work, for people who have not met the word."""

DESCRIPTIONS = {
    "order": "Put in another order",
    "length": "Made longer",
    "confidence": "Said more assertively",
    "authority": "Signed by an expert",
    "formatting": "Laid out differently",
    "fluency": "More or less polished",
}
