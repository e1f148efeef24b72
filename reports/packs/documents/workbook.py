"""The workbook: its counts are formulas over the pairs, and theirs over the calls."""

import re
from collections.abc import Iterator, Sequence
from io import BytesIO
from zipfile import ZipFile

import pandas as pd

from adjudication.judges.orders import candidate
from adjudication.tables import writer
from adjudication.tables.writer import Formula, Sheet
from adjudication.vocabulary import Outcome
from reports import wording
from reports.packs.archive import zip_files
from reports.packs.contents import Contents
from reports.packs.documents import advice
from reports.packs.documents.blocks import moment, named
from reports.stats.evidence import graded
from reports.stats.measures import MEASURES
from reports.stats.pairs import pair_up
from reports.stats.verdicts import gather

NO_VERDICT = "no verdict"
_TIMESTAMP = re.compile(rb"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ")

Row = Sequence[object]


def write_workbook(contents: Contents) -> bytes:
    buffer = BytesIO()
    writer.write_workbook(buffer, _Book(contents).sheets())
    with ZipFile(buffer) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    # Without the hour of writing and this machine's compression, it is always the same bytes.
    issued = f"{contents.about.issued_at:%Y-%m-%dT%H:%M:%SZ}".encode()
    parts["docProps/core.xml"] = _TIMESTAMP.sub(issued, parts["docProps/core.xml"])
    return zip_files(parts, compress=False)


class _Book:
    def __init__(self, contents: Contents) -> None:
        self.contents, self.report, table = contents, contents.report, contents.table
        items = gather(table, contents.rules)
        self.pairs = pair_up(items, contents.rules, is_pairwise=table.pairwise)
        self.graded = graded(items, is_pairwise=table.pairwise)
        self.label = self.report.label.label
        self.calls = list(self._calls(table.calls))
        self.lines = {
            (item, call): line
            for line, (item, call) in enumerate(
                zip(table.calls["item"], table.calls["call"], strict=True)
            )
            if call <= 2
        }

    def sheets(self) -> Iterator[Sheet]:
        counts = ["Changed with the cue", "Out of", "Changed on a repeat", "Out of", "Points more"]
        names = wording.measure_names(self.report.decision)
        measures = [f"{names[measure]} (95% interval)" for measure in MEASURES]
        columns = ["Cue", *counts, "Pairs planned", "Pairs counted", "Result", "Label", *measures]
        yield Sheet("Cues", columns, self._cues(), widths=[14, 20, 8, 20, 8, *[15] * 5, *[48] * 3])
        columns = ["Error", "Wrong", "Out of", "Without a verdict", "Label"]
        yield Sheet("Accuracy", columns, self._errors())
        yield Sheet("Outcomes", ["Outcome", "Calls", "Label"], self._outcomes())
        yield Sheet("About", ["Fact", "Value"], self._about(), widths=[18, 140])
        columns = [
            "Cue number",
            "Cue",
            "Case",
            "Variant",
            "Ledger",
            "In the gate",
            "Leads its case",
        ]
        yield Sheet("Pairs", [*columns, "Original", "Repeat", "With the cue"], self._pairs())
        yield Sheet("Graded", ["Error", "Case", "Cue", "Expected", "Verdict"], self._graded())
        columns = ["Case", "Cue", "Variant", "Call", "Outcome", "As shown", "Verdict", "Score"]
        yield Sheet("Calls", columns, self.calls)

    def _cues(self) -> Iterator[Row]:
        # By number, because a criterion would read a cue's name as a pattern.
        number, ledger, gated, leads, before, again, after = (
            _column("Pairs", letter, len(self.pairs)) for letter in "AEFGHIJ"
        )
        for n, cue in enumerate(self.report.cues, 1):
            read = f'({number}={n})*({gated}=1)*({before}<>"{NO_VERDICT}")'
            both = f'{read}*({after}<>"{NO_VERDICT}")'
            twice = f'{read}*({leads}=1)*({again}<>"{NO_VERDICT}")'
            more = "not measured" if cue.flip_difference is None else cue.flip_difference * 100
            b, c, d, e = (f"{letter}{n + 1}" for letter in "BCDE")
            yield [
                cue.cue,
                _count(f"{both}*({before}<>{after})", cue.variant_flips.changed),
                _count(both, cue.variant_flips.pairs),
                _count(f"{twice}*({before}<>{again})", cue.repeat_flips.changed),
                _count(twice, cue.repeat_flips.pairs),
                Formula(
                    f'=IF({c}*{e}=0,"not measured",ROUND(100*({b}/{c}-{d}/{e}),1))',
                    more if isinstance(more, str) else round(more, 1),
                ),
                _count(f"1*({number}={n})", cue.ledger["planned"]),
                _count(f'({number}={n})*({ledger}="counted")', cue.ledger["counted"]),
                cue.verdict.label,
                self.label,
                *(wording.bounds(getattr(cue, name)) or "not measured" for name in MEASURES),
            ]

    def _errors(self) -> Iterator[Row]:
        size = sum(map(len, self.graded.values()))
        kind, expected, verdict = (_column("Graded", letter, size) for letter in "ADE")
        for name, errors, _ in self.report.evidence.rows:
            these = f'({kind}="{named(name)}")'
            read = f'{these}*({verdict}<>"{NO_VERDICT}")'
            yield [
                named(name),
                _count(f"{read}*({verdict}<>{expected})", errors.wrong),
                _count(read, errors.cases),
                _count(f'{these}*({verdict}="{NO_VERDICT}")', errors.missing),
                self.label,
            ]

    def _outcomes(self) -> Iterator[Row]:
        column = _column("Calls", "E", len(self.calls))
        for outcome in Outcome:
            count = self.report.calls.outcomes.get(outcome, 0)
            yield [outcome.label, _count(f'1*({column}="{outcome}")', count), self.label]

    def _about(self) -> Iterator[Row]:
        about = self.contents.about
        yield from {
            "Judge": about.judge,
            "Study": about.study,
            "Result": f"{self.report.verdict.label}. {wording.headline(self.report)}",
            "Scope": wording.scope_sentence(self.report),
            "Label": advice.label_sentence(about),
            "Issued": f"{advice.issued_by(about)}, {moment(about.issued_at)}",
            "Pack": about.uid,
            "Noise": wording.NOISE,
            "Formulas": "Every count follows the sheet Calls. Results and intervals are fixed.",
        }.items()

    def _pairs(self) -> Iterator[Row]:
        numbers = {cue.cue: n for n, cue in enumerate(self.report.cues, 1)}
        columns = [
            "cue",
            "case",
            "variant",
            "ledger",
            "gated",
            "leads_case",
            "original",
            "after_sight",
        ]
        for at, cue, *names, gated, leads, original, unknown in self.pairs[columns].itertuples():
            yield [
                numbers[cue],
                cue,
                *names,
                int(gated),
                int(leads),
                self._verdict(original, 1),
                self._verdict(original, 2),
                NO_VERDICT if unknown else self._verdict(at, 1),
            ]

    def _graded(self) -> Iterator[Row]:
        for name, rows in self.graded.items():
            for at, *cells in rows[["case", "cue", "expected"]].itertuples():
                yield [named(name), *cells, self._verdict(at, 1)]

    def _calls(self, calls: pd.DataFrame) -> Iterator[Row]:
        for at, number, outcome, shown, score in calls.itertuples(index=False, name=None):
            item = self.contents.items[at]
            verdict = str(candidate(shown, self.report.decision, item.cue)) or NO_VERDICT
            yield [
                item.case_key,
                item.cue,
                item.variant_key,
                number,
                outcome,
                shown,
                verdict,
                score,
            ]

    def _verdict(self, item: int, call: int) -> Formula | str:
        line = self.lines.get((item, call))
        return (
            NO_VERDICT if line is None else Formula(f"=Calls!G{line + 2}", str(self.calls[line][6]))
        )


def _column(sheet: str, letter: str, rows: int) -> str:
    return f"{sheet}!${letter}$2:${letter}${max(rows, 1) + 1}"


def _count(conditions: str, value: int) -> Formula:
    return Formula(f"=SUMPRODUCT({conditions})", value)
