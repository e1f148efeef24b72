"""Blanks a judge's key wherever a reply or an error repeats it."""

import re

from adjudication.judges.storable import storable

BLANK = b"[key removed]"
# Local servers are given stand-ins such as "x" or "none", which an honest answer may also hold.
SHORTEST_REAL_KEY = 8


class Redactor:
    def __init__(self, secret: str) -> None:
        secret = storable(secret.strip())
        self._is_real = len(secret) >= SHORTEST_REAL_KEY
        spellings = "".join(map(_spellings, secret))
        pattern = spellings if self._is_real else rf"\b{spellings}\b"
        self._pattern = re.compile(pattern.encode()) if secret else None

    def body(self, body: bytes, *, is_answer: bool) -> bytes:
        if self._pattern is None or (is_answer and not self._is_real):
            return body
        return self._pattern.sub(BLANK, body)

    def text(self, text: str, *, is_answer: bool = False) -> str:
        return self.body(storable(text).encode(), is_answer=is_answer).decode()


def _spellings(character: str) -> str:
    """A sign may come back escaped for JSON, once or twice, or for a URL."""
    if character.isascii() and character.isalnum():
        return character
    code = ord(character)
    return rf"(?:\\{{0,3}}{re.escape(character)}|(?i:\\{{1,2}}u{code:04x}|%{code:02x}))"
