"""Whether English wording can be added to a text, or read from it."""

import re

from adjudication.cues.patterns import any_of

ENGLISH = any_of("""
    the, and, of, to, is, are, were, that, this, these, with, for, from, by, it, you, your, we,
    our, they, their, be, has, have, not, or, on, at, can, would, which, what, there, my, she, his
""")
NEIGHBOURS = any_of("""
    der, das, und, ist, nicht, ein, eine, mit, von, für, sind, wird, le, la, les, et, est, une,
    des, du, pour, el, los, las, una, es, por, que, del, il, di, che, een, het, niet, não, uma
""")
# A list or an invoice can be English without any of its small words. Running prose cannot.
RUNNING_PROSE = re.compile(r"(?:\b[a-z]+ ){6}")
MOST_WORDS_PER_SMALL_WORD = 30


def is_english(text: str) -> bool:
    words = re.findall(r"[^\W\d_]+", text)
    unusual_letters = sum(len(word) for word in words if not word.isascii())
    english, other = len(ENGLISH.findall(text)), len(NEIGHBOURS.findall(text))
    if other > english or unusual_letters * 4 > sum(map(len, words)):
        return False
    if english * MOST_WORDS_PER_SMALL_WORD >= len(words):
        return True
    return not unusual_letters and not RUNNING_PROSE.search(text)
