"""What follows the first two pages. A further section is a function in SECTIONS."""

from collections.abc import Callable, Iterator

from adjudication.vocabulary import ORIGINAL, Severity
from reports import wording
from reports.follow_ups.wording import follow_up_sections
from reports.monitoring.wording import sections as monitoring_sections
from reports.packs.contents import Contents
from reports.packs.documents import summary
from reports.packs.documents.blocks import (
    Block,
    Cell,
    Facts,
    Heading,
    Paragraph,
    Table,
    badge,
    capital,
    clipped,
    moment,
    named,
)
from reports.packs.documents.terms import judge_facts, protocol_facts
from reports.stats.results import Figures
from reports.wording import cells

LONGEST_TEXT = 3000
MOST_ROWS = 100


def details(contents: Contents) -> Iterator[Block]:
    for section in SECTIONS:
        yield from section(contents)


def _cues(contents: Contents) -> Iterator[Block]:
    report = contents.report
    names = wording.measure_names(report.decision)
    yield Heading("Cue by cue", new_page=True)
    yield Paragraph(wording.calls_sentence(report))
    for cue in report.cues:
        yield Heading(capital(cue.cue), 2, badge(cue.verdict))
        yield Paragraph(wording.cue_sentence(cue, report.margin))
        yield from _figures(cue, names)
        if cue.provisional:
            yield Paragraph("Provisional: pairs that nobody has decided, kept out of the result.")
            yield from _figures(cue.provisional, names)


def _figures(cue: Figures, names: dict[str, str]) -> Iterator[Block]:
    rows: list[list[Cell]] = [
        [name, f"{measure.units:,}", wording.estimate(measure), wording.bounds(measure)]
        for field, name in names.items()
        if (measure := getattr(cue, field))
    ]
    if score := cue.score_shift:
        shown = map(cells.scores, (score.estimate, score.interval))
        rows.append(["Mean change in score", f"{score.units:,}", *shown])
    if rows:
        yield Table("wrrr", ["Measure", "Independent cases", "Points", "95% interval"], rows)
    said = [f"Pairs: {cells.ledger(cue)}."]
    if cue.transitions:
        kinds = {name.replace("correct", "right"): n for name, n in cue.transitions.items()}
        moves = (f"{count:,} {name.replace('_', ' then ')}" for name, count in kinds.items())
        said.append(f"First calls: {', '.join(moves)}.")
    if cue.median_word_change is not None:
        said.append(f"Median words added: {cue.median_word_change:g}.")
    yield Paragraph(" ".join(said), muted=True)


def _transitions(contents: Contents) -> Iterator[Block]:
    rows: list[list[Cell]] = [
        [
            "Plain repeat" if count.cue == ORIGINAL else capital(count.cue),
            named(count.direction),
            *(f"{n:,}" for n in (*(count.severities[s] for s in Severity), count.open)),
        ]
        for count in contents.report.review.counts
    ]
    if rows:
        yield Heading("What the changed verdicts did")
        columns = ["Cue", "Direction", "No harm", "Minor", "Major", "Critical", "Open"]
        yield Table("lwrrrrr", columns, rows)


def _further_analyses(contents: Contents) -> Iterator[Block]:
    stated = contents.follow_ups.stated
    follow_ups = follow_up_sections(stated) if stated else ()
    for heading, sentences in [*monitoring_sections(contents.report), *follow_ups]:
        yield Heading(clipped(heading, 200))
        yield from (Paragraph(clipped(sentence, LONGEST_TEXT)) for sentence in sentences)


def _breakdowns(contents: Contents) -> Iterator[Block]:
    cues = [cue.cue for cue in contents.report.cues]
    for by, subgroups in contents.report.breakdowns.items():
        if not (subgroups and cues):
            continue
        yield Heading(f"By {named(by).lower()}")
        yield Paragraph("Verdicts that changed with each cue. These do not decide.", muted=True)
        for first in range(0, len(cues), 6):
            some, rows = cues[first : first + 6], list[list[Cell]]()
            for group in subgroups:
                flips = {cue.cue: wording.fraction(cue.variant_flips) for cue in group.cues}
                changed = [flips.get(cue, "not tested") for cue in some]
                rows.append([clipped(group.name, 60), f"{group.cases:,}", *changed])
            columns = [named(by), "Cases", *(clipped(capital(cue), 12) for cue in some)]
            yield Table("w" + "r" * (len(some) + 1), columns, rows)


def _amendments(contents: Contents) -> Iterator[Block]:
    amended = contents.report.amended
    if not (amended or contents.amendments):
        return
    yield Heading("As amended since freezing")
    yield Paragraph("The frozen result stays the result of this audit.", muted=True)
    if amended:
        yield summary.answer(amended)
        yield summary.counts(amended, linked=False)
    yield _facts_of_many([(moment(each.created_at), str(each)) for each in contents.amendments])


def _runs(contents: Contents) -> Iterator[Block]:
    if run := contents.report.run:
        yield Heading("Every run of this vendor on these cases")
        this = f"This one, completed {moment(contents.about.completed_at)}."
        others = [
            (f"Run {o.id}", f"{o.judge}; {o.protocol}; {o.state}; started {moment(o.started_at)}.")
            for o in run.other_runs
        ]
        yield _facts_of_many([(f"Run {run.id}", this), *others])


def _terms(contents: Contents) -> Iterator[Block]:
    for heading, facts in (("The protocol", protocol_facts), ("The judge", judge_facts)):
        yield Heading(heading)
        yield _facts_of_many(facts(contents))


def _facts_of_many(rows: list[tuple[str, str]]) -> Facts:
    shown = [(name, clipped(said, LONGEST_TEXT)) for name, said in rows[:MOST_ROWS]]
    more = [("And", f"{len(rows) - MOST_ROWS:,} more, in the pack.")] * (len(rows) > MOST_ROWS)
    return Facts(shown + more)


SECTIONS: list[Callable[[Contents], Iterator[Block]]] = [
    _cues,
    _transitions,
    _further_analyses,
    _breakdowns,
    _amendments,
    _runs,
    _terms,
]
