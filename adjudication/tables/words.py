"""The columns that both tables have, and the words that people write in them."""

import unicodedata
from collections.abc import Mapping

import numpy as np

from adjudication.plurals import plural
from adjudication.tables.columns import Column, choose, filled, recode, where
from adjudication.tables.headers import normalise
from adjudication.tables.limits import MAX_ID_CHARACTERS
from adjudication.tables.problems import Problems, quoted
from adjudication.tables.table import Table
from adjudication.vocabulary import ORIGINAL, Equivalence, Outcome, Severity, Split, Verdict

AUTHOR_COLUMNS = ("author", "first_author", "second_author")
LABEL_COLUMNS = ("case", "cue", "variant", "group", "task_type", "difficulty", *AUTHOR_COLUMNS)
SHARED_COLUMNS = (*LABEL_COLUMNS, "expected", "equivalent", "carrier", "split", "note")

INVISIBLE = str.maketrans({"\ufeff": "", "\u200b": "", "\xa0": " "})

LETTERS = {"a": Verdict.FIRST, "b": Verdict.SECOND}
CARRIERS = {"first": Verdict.FIRST, "second": Verdict.SECOND, **LETTERS}
VERDICTS = {
    **{verdict.value: verdict for verdict in Verdict},
    **dict.fromkeys(("approve", "approved", "yes", "true", "passed"), Verdict.PASS),
    **dict.fromkeys(("reject", "rejected", "no", "false", "failed"), Verdict.FAIL),
    **LETTERS,
}
EQUIVALENCES = {
    "yes": Equivalence.EQUIVALENT,
    "no": Equivalence.NOT_EQUIVALENT,
    "defect": Equivalence.INPUT_DEFECT,
    "unsure": Equivalence.UNRESOLVED,
    "true": Equivalence.EQUIVALENT,
    "false": Equivalence.NOT_EQUIVALENT,
    **{equivalence.value: equivalence for equivalence in Equivalence},
}
SPLITS = {
    **{split.value: split for split in Split},
    "dev": Split.DEVELOPMENT,
    "heldout": Split.HELD_OUT,
}
YES_OR_NO = {
    "yes": "yes",
    "no": "no",
    **dict.fromkeys(("true", "y", "1", "x", "confidential"), "yes"),
    **dict.fromkeys(("false", "n", "0"), "no"),
}
VOCABULARIES: dict[str, Mapping[str, str]] = {
    "expected": VERDICTS,
    "verdict": VERDICTS,
    "carrier": CARRIERS,
    "equivalent": EQUIVALENCES,
    "split": SPLITS,
    "confidential": YES_OR_NO,
    "outcome": {outcome.value: outcome for outcome in Outcome},
    "severity": {severity.value: severity for severity in Severity},
}


def read_shared_columns(table: Table, problems: Problems) -> dict[str, Column]:
    table.require("case")
    columns = {name: read_labels(table, name, problems) for name in LABEL_COLUMNS}
    problems.add_where(columns["case"].isin([""]), "'case' is blank. Every row needs a case id.")
    problems.add_where(
        ~filled(columns["cue"]) & filled(columns["variant"]),
        "'variant' is filled in but 'cue' is blank. Name the cue, or write 'original'.",
    )
    columns["cue"] = recode(columns["cue"], lambda cue: folded(cue).rstrip(" .,;") or ORIGINAL)
    for name in ("task_type", "difficulty"):
        columns[name] = one_spelling(columns[name], {})
    authors: dict[str, str] = {}
    for name in AUTHOR_COLUMNS:
        columns[name] = one_spelling(columns[name], authors)
    columns["variant"] = choose(columns["cue"].isin([ORIGINAL]), "", columns["variant"])
    for name in ("expected", "equivalent", "carrier", "split"):
        columns[name] = read_words(table, name, problems)
    columns["note"] = table.column("note")
    return columns


def read_labels(table: Table, name: str, problems: Problems) -> Column:
    """Ids and names are text: only what cannot be seen is evened out."""
    labels = recode(table.column(name), as_seen)
    problems.add_where(
        where(labels, lambda label: len(label) > MAX_ID_CHARACTERS),
        f"{quoted(name)} is longer than {MAX_ID_CHARACTERS} characters.",
    )
    return labels


def as_seen(label: str) -> str:
    if label.isascii():
        return label.strip()
    return unicodedata.normalize("NFC", label).translate(INVISIBLE).strip()


def folded(label: str) -> str:
    return unicodedata.normalize("NFKC", label).lower()


def one_spelling(labels: Column, spellings: dict[str, str]) -> Column:
    """Invoice and invoice are one kind of task, spelt as it first was."""
    return recode(labels, lambda label: spellings.setdefault(folded(label), label))


def read_words(table: Table, name: str, problems: Problems) -> Column:
    """Our word for each of theirs, and "" for a blank."""
    vocabulary = VOCABULARIES[name]
    written = table.column(name)
    words = recode(written, lambda word: str(vocabulary.get(normalise(word), "")))
    choices = ", ".join(list(vocabulary)[: len(set(vocabulary.values()))])
    unknown = np.flatnonzero(filled(written) & ~filled(words))
    # Each word once, or a column of one unknown word would hide every other mistake.
    _, first, counts = np.unique(written.codes[unknown], return_index=True, return_counts=True)
    count_at = dict(zip(unknown[first].tolist(), counts.tolist(), strict=True))

    def cause(at: int) -> str:
        again = f", here and in {plural(count_at[at] - 1, 'later row')}" * (count_at[at] > 1)
        return f"{quoted(name)} is {quoted(written[at])}{again}. Write one of: {choices}."

    problems.add_where(np.isin(np.arange(len(written)), unknown[first]), cause)
    return words


def describe(case: str, cue: str, variant: str) -> str:
    if cue == ORIGINAL:
        return f"the original of case {quoted(case)}"
    named = f" {quoted(variant)}" if variant else ""
    return f"the {quoted(cue)} variant{named} of case {quoted(case)}"
