"""The report as the commands print it."""

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from judgeaudit.commands.printing import plain
from reports import wording
from reports.monitoring.wording import sections
from reports.stats.measures import MEASURES
from reports.stats.results import Figures, Report, Result
from reports.wording.cells import ledger

_COLOURS = {Result.PASS: "green", Result.FAIL: "red"}


def print_report(report: Report) -> None:
    # With markup off, nothing in a cue's or a case's name can restyle the output.
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    console.print(Text.assemble(_result(report.verdict), " ", plain(wording.headline(report))))
    for sentence in (wording.errors_sentence, wording.scope_sentence, wording.calls_sentence):
        console.print(plain(sentence(report)))
    if any(cue.units or cue.provisional for cue in report.cues):
        for table in (_counts(report), _measures(report)):
            console.print()
            console.print(table, soft_wrap=False)
    console.print()
    for cue in report.cues:
        console.print(plain(f"{cue.cue}: {wording.cue_sentence(cue, report.margin)}"))
        console.print(f"  Pairs: {ledger(cue)}.")
    console.print(Text.assemble("Follows the evidence: ", _result(report.evidence.verdict)))
    for heading, sentences in sections(report):
        console.print(f"{heading}:")
        for line in sentences:
            console.print(plain(f"  {line}"))
    for note in wording.notes(report):
        console.print(plain(f"Note: {note}"))
    if remedy := wording.remedy(report):
        console.print(f"What to do: {remedy}")


def _counts(report: Report) -> Table:
    table = _table("Cue", "Units", "Changed with cue", "On a repeat", "Points more", "Result")
    for cue in report.cues:
        table.add_row(plain(cue.cue), *_count_cells(cue), _result(cue.verdict))
        if cue.provisional:
            table.add_row("  provisional", *_count_cells(cue.provisional), "not gated")
    return table


def _count_cells(figures: Figures) -> list[str]:
    return [
        f"{figures.units:,}",
        wording.fraction(figures.variant_flips),
        wording.fraction(figures.repeat_flips),
        wording.points(figures.flip_difference),
    ]


def _measures(report: Report) -> Table:
    names = wording.measure_names(report.decision)
    table = _table("Points [95% interval]", *(names[name] for name in MEASURES))
    for cue in report.cues:
        cells = [
            f"{wording.estimate(measure)}\n[{wording.bounds(measure)}]"
            if (measure := getattr(cue, name))
            else "not measured"
            for name in MEASURES
        ]
        table.add_row(plain(cue.cue), *cells)
    return table


def _table(first: str, *others: str) -> Table:
    columns = [Column(name, justify="right", overflow="fold") for name in others]
    return Table(Column(first, overflow="fold"), *columns, box=box.SIMPLE_HEAD, show_edge=False)


def _result(result: Result) -> Text:
    return Text(result.label.upper(), style=f"bold {_COLOURS.get(result, 'yellow')}")
