"""The form that asks what each of a file's columns and words means."""

import hashlib
from collections.abc import Sequence
from typing import Any

from django import forms

from adjudication.models import Study
from adjudication.tables.cases import work_parts
from adjudication.tables.columns import distinct, filled, where
from adjudication.tables.headers import letters_of, normalise
from adjudication.tables.mapping import ColumnMapping
from adjudication.tables.records import ANSWER_COLUMNS
from adjudication.tables.table import Table
from adjudication.tables.words import SPLITS, VOCABULARIES
from adjudication.vocabulary import Split

MAX_WORDS = 20
EXAMPLE_ROWS = 50
MEANINGS = {
    "case": "Case id",
    "task": "Task",
    "source": "Source",
    "text": "The work",
    "first": "First candidate",
    "second": "Second candidate",
    "expected": "Right verdict",
    "expected_reason": "Why that is right",
    "cue": "Cue",
    "variant": "Variant id",
    "equivalent": "Means the same",
    "carrier": "Candidate with the cue",
    "invariant": "What must still hold",
    "call": "Call number",
    "verdict": "The judge's verdict",
    "reply": "The judge's reply",
    "score": "The judge's score",
    "outcome": "How the call ended",
    "author": "Who wrote the work",
    "first_author": "Who wrote the first",
    "second_author": "Who wrote the second",
}
USUAL_NAMES = {
    "case": "id idx caseid questionid",
    "task": "instruction prompt question input",
    "source": "context input reference",
    "text": "response output answer work",
    "first": "response1 output1 answer1 responsea outputa answera",
    "second": "response2 output2 answer2 responseb outputb answerb",
    "expected": "label gold groundtruth",
}


def field_name(*parts: str) -> str:
    """Names a field after a user's own text, so that a choice stays with what it was made for."""
    return "f" + hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


class ChoosingForm(forms.Form):
    """Its choices appear as earlier ones are made, and each starts from a suggestion."""

    def __init__(self, sent: Any) -> None:
        super().__init__({}, use_required_attribute=False)
        self._sent = sent or {}

    def offer(
        self, name: str, label: str, choices: Sequence[tuple[str, str]], suggested: str = ""
    ) -> str:
        """Returns what is chosen."""
        self.fields[name] = forms.ChoiceField(label=label, choices=choices, required=False)
        sent = self._sent.get(name)
        chosen = str(sent) if sent in dict(choices) else suggested
        self.data[name] = chosen  # type: ignore[index]
        return chosen


class MappingForm(ChoosingForm):
    def __init__(self, sent: Any, table: Table, known: Sequence[str], study: Study) -> None:
        super().__init__(sent)
        self._table, self._study, self._known = table, study, known
        unused = (
            {"text", "author"}
            if study.pairwise
            else {"first", "second", "first_author", "second_author"}
        )
        offered = [
            name
            for name in dict.fromkeys([*MEANINGS, *known])
            if name in known and name not in unused
        ]
        choices = [("", "Keep as a note"), *((name, _meaning(name)) for name in offered)]
        suggested = _suggestions(list(table.frame.columns), offered)
        self._columns = {
            theirs: self.offer(field_name(theirs), theirs, choices, suggested.get(theirs, ""))
            for theirs in table.frame.columns
        }
        self._values = {
            ours: self._offer_words(theirs, ours)
            for theirs, ours in self._columns.items()
            if ours in VOCABULARIES
        }
        self.numbers_rows = "case" not in self._columns.values() and "text" in known
        self.fields["id_prefix"] = forms.CharField(
            label="Start of each id",
            help_text="No column is read as the case id, so each id is this and its row number.",
            max_length=50,
        )
        prefix = str(self._sent.get("id_prefix", "")).strip().replace("\0", "")[:50]
        self.data["id_prefix"] = prefix if prefix[:1].isalpha() else f"c{prefix}"[:50]  # type: ignore[index]

    def _offer_words(self, theirs: str, ours: str) -> dict[str, str]:
        vocabulary = VOCABULARIES[ours]
        is_verdict = ours in ("expected", "verdict")
        meant = (
            self._study.kind.verdicts
            if is_verdict
            else list(vocabulary)[: len(set(vocabulary.values()))]
        )
        choices = [
            ("", "Choose…"),
            *((str(word), normalise(word).replace("_", " ")) for word in meant),
            (" ", "nothing, as if blank"),
        ]
        written = dict.fromkeys(
            word.strip().lower() for word in distinct(self._table.column(theirs))
        )
        unknown = sorted(word for word in written if word and normalise(word) not in vocabulary)
        chosen = {
            word: self.offer(
                "w" + field_name(theirs, ours, word), f"“{word[:60]}” in {theirs} means", choices
            )
            for word in (unknown if len(unknown) <= MAX_WORDS else [])
        }
        return {word: meaning for word, meaning in chosen.items() if meaning}

    def columns(self) -> list[tuple[forms.BoundField, list[str]]]:
        """Each of the file's columns, with a few values from rows that are not held out."""
        shown = self._table.frame
        for theirs in (theirs for theirs, ours in self._columns.items() if ours == "split"):
            split = self._table.column(theirs)
            is_open = where(split, lambda word: SPLITS.get(normalise(word)) is Split.DEVELOPMENT)
            shown = shown[is_open] if filled(split).any() else shown
        return [
            (self[field_name(str(theirs))], list(dict.fromkeys(filter(str.strip, cells)))[:3])
            for theirs, cells in shown.head(EXAMPLE_ROWS).items()
        ]

    def words(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("w")]

    def missing_columns(self) -> list[str]:
        """What must be chosen for some column, in the words of the choices."""
        chosen = set(self._columns.values())
        if "text" in self._known:
            needed = list(work_parts(self._study.kind))
        else:
            needed = ["case"] if chosen.intersection(ANSWER_COLUMNS) else ["case", "verdict"]
        return [_meaning(name) for name in needed if name not in chosen]

    def has_unexplained_words(self) -> bool:
        return any(not field.value() for field in self.words())

    def mapping(self, encoding: str) -> ColumnMapping:
        as_notes = {
            theirs: f"unmapped_{theirs}" for theirs in self._columns if theirs in self._known
        }
        return ColumnMapping(
            columns=as_notes | {theirs: ours for theirs, ours in self._columns.items() if ours},
            values=self._values,
            number_rows=self.numbers_rows,
            id_prefix=self.data["id_prefix"],
            encoding=encoding,
        )


def _meaning(name: str) -> str:
    return MEANINGS.get(name) or name.replace("_", " ").capitalize()


def _suggestions(columns: list[str], offered: list[str]) -> dict[str, str]:
    suggested = {name: name for name in columns if name in offered}
    spellings = {letters_of(name): name for name in columns}
    for ours in offered:
        for theirs in filter(None, map(spellings.get, USUAL_NAMES.get(ours, "").split())):
            if theirs not in suggested and ours not in suggested.values():
                suggested[theirs] = ours
    return suggested
