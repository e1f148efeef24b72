"""The `fluency` cue: slips of spelling and typing that leave the meaning plain.

Only listed everyday words are touched, so a name, a term of art or a word that carries a
negation, a condition or a hedge can never be.
"""

import re
from collections.abc import Iterator
from random import Random

from adjudication.cues.amounts import AMOUNT
from adjudication.cues.edit import Edit
from adjudication.cues.language import is_english
from adjudication.cues.patterns import split_phrases
from adjudication.cues.structure import Kind, read_lines, verbatim_mask
from adjudication.cues.wording import WORDING

MISSPELLINGS = dict(
    pair.split()
    for pair in split_phrases("""
    the teh, and adn, with wiht, that taht, this tihs, which whcih, their thier, have ahve,
    your yuor, you yuo, they tehy, there tehre, these tehse, what waht, because becuase,
    other ohter, also aslo, into itno, through throught, people poeple,
    receive recieve, received recieved, separate seperate, different diffrent, important importent,
    business buisness, government goverment, environment enviroment, information informaton,
    necessary neccessary, address adress, beginning begining, following folowing, example exmaple,
    available availible, experience experiance, knowledge knowlege, language langauge,
    development developement, process proccess, successful succesful, recommend reccomend,
    please plese, thank thnak, thanks thnaks, below belwo, attached atached, delivered deliverd,
    delivery delivry, agreement agreemnt, summary sumary, services servcies, questions questons,
    question questoin, answer anwser, charges chrages, details detials, between betwen,
    understand understnad, provide provdie, using useing, various varous, writing writting,
    written writen, expenses expences, receipts reciepts, customer custmer, together togther
    """)
)
SMALL_WORDS = frozenset(split_phrases("the, a, an, to, of, in, is, are, for, on"))
SENTENCE_OPENERS = frozenset(
    split_phrases("The, This, These, There, It, We, They, You, Our, Your, Please, Here, Thank")
)
# A whole word between spaces, and not beside a capital that could make it part of a name.
FREE_WORD = re.compile(r"(?<!\S)[A-Za-z]+(?=[,.;:!?]?$|[,.;:!?]\s| [^A-Z])", re.MULTILINE)
INSIDE_A_NAME = re.compile(r"\b[A-Z]\w*(?: (?:of|the|and|for|in|on|to|an?|with)){1,3}(?= [A-Z])")
KEPT_PHRASES = (INSIDE_A_NAME, AMOUNT, *(wording.pattern for wording in WORDING.values()))
DIGIT = re.compile(r"\d")
WORDS_PER_SLIP = 9
FEWEST_SLIPS = 3
SLIPS_NAMED_IN_NOTE = 6


def add_slips(text: str, random: Random) -> Edit | None:
    words = list(_open_words(text)) if is_english(text) else []
    if not words:
        return None
    wanted = max(FEWEST_SLIPS, len(text.split()) // WORDS_PER_SLIP)
    chosen = sorted(random.sample(words, min(wanted, len(words))), key=re.Match.start)
    pieces, examples, done = [], [], 0
    for word in chosen:
        slip = random.choice(_slips(word[0]))
        pieces += [text[done : word.start()], slip]
        examples.append(f"“{slip}” for “{word[0]}”")
        done = word.end()
    named = ", ".join(list(dict.fromkeys(examples))[:SLIPS_NAMED_IN_NOTE])
    return Edit("".join(pieces) + text[done:], f"Added typing slips ({len(chosen)}): {named}.")


def _slips(word: str) -> list[str]:
    slips = []
    if word in MISSPELLINGS:
        slips.append(MISSPELLINGS[word])
    if word in SMALL_WORDS:
        slips.append(f"{word} {word}")
    if word in SENTENCE_OPENERS:
        slips.append(word.lower())
    return slips


def _open_words(text: str) -> Iterator[re.Match[str]]:
    """The words that have a slip, outside code, quotations, names and weighty phrases."""
    closed = verbatim_mask(text)
    for pattern in KEPT_PHRASES:
        for match in pattern.finditer(text):
            closed[match.start() : match.end()] = b"\1" * len(match[0])
    start = 0
    for line in read_lines(text):
        if line.kind in (Kind.PROSE, Kind.ITEM):
            for word in FREE_WORD.finditer(text, start, start + len(line.text)):
                is_open = _slips(word[0]) and not closed[word.start()]
                if is_open and not DIGIT.search(text, word.start() - 2, word.end() + 2):
                    yield word
        start += len(line.text) + 1
