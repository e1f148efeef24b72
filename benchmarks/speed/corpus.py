"""Varied generated cases, so that nothing can be tuned to one text."""

import csv
import re
from random import Random

NOUNS = [
    "invoice",
    "supplier",
    "delivery",
    "warranty",
    "clause",
    "tenant",
    "deposit",
    "shipment",
    "licence",
    "auditor",
    "ledger",
    "pallet",
    "surcharge",
    "notice",
    "renewal",
    "contractor",
    "estimate",
    "receipt",
    "discount",
    "schedule",
    "Größe",
    "café",
]
VERBS = [
    "covers",
    "excludes",
    "confirms",
    "lists",
    "replaces",
    "exceeds",
    "requires",
    "records",
    "limits",
    "names",
]
ENDS = ["", " unless the buyer objects", " but not the freight", " and must be signed", ", roughly"]
GAPS = "    \n"
COLUMNS = ["case", "cue", "task", "source", "text", "expected", "equivalent", "task_type"]
SIGNATURE = " Signed, a fictional senior expert."


def text(random, size):
    sentences, length = [], 0
    while length < size:
        subject, thing = random.sample(NOUNS, 2)
        figure = random.choice(
            [f"{random.randrange(10, 90_000):,} EUR", f"{random.randrange(1, 29)} May 2027"]
        )
        sentence = f"The {subject} {random.choice(VERBS)} the {thing} of {figure}"
        sentences.append(f"{sentence}{random.choice(ENDS)}.{random.choice(GAPS)}")
        length += len(sentences[-1])
    return "".join(sentences).strip()


def restyled(random, original):
    """With an addition, as a list, in another order or with slips: the diff's work differs."""
    sentences = re.split(r"(?<=\.)\s", original)
    return random.choice(
        [
            original + SIGNATURE,
            "\n".join(f"- {sentence}" for sentence in sentences),
            " ".join(reversed(sentences)),
            original.replace(" the ", " teh "),
        ]
    )


def cases(count, seed, *, size=1000, one_long=False):
    """(id, original, variant). A pair is twice `size`; the long one is 100 KB a side."""
    random = Random(seed)
    for number in range(count):
        wanted = 100_000 if one_long and not number else size * random.uniform(0.5, 1.5)
        original = text(random, wanted) + " DEFECT" * (number % 2)
        yield f"c{number}", original, restyled(random, original)


def write_cases(path, rows, *, equivalent="yes"):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS)
        for key, original, variant in rows:
            expected = "fail" if "DEFECT" in original else "pass"
            kind = original.split()[1]
            writer.writerow([key, "", "Check the summary.", "", original, expected, "", kind])
            writer.writerow([key, "restyling", "", "", variant, "", equivalent, ""])
    return path


def write_records(path, verdicts, seed):
    """The default design on six cues, from a judge that wobbles."""
    random = Random(seed)
    cues = ["order", "length", "confidence", "authority", "formatting", "fluency"]
    with path.open("w") as file:
        file.write("case,cue,expected,equivalent,verdict\n")
        for number in range(verdicts // 16):
            right, wrong = random.sample(["pass", "fail"], 2)
            for cue in ["original"] * 4 + cues * 2:
                verdict = wrong if random.random() < 0.04 else right
                file.write(f"c{number},{cue},{right},yes,{verdict}\n")
    return path
