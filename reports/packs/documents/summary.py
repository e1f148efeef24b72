"""The first two pages: what a procurement lead needs in order to act."""

from collections.abc import Callable, Iterator

from adjudication.cues.descriptions import DESCRIPTIONS
from adjudication.plurals import plural
from reports import wording
from reports.packs.contents import Contents
from reports.packs.documents import advice
from reports.packs.documents.blocks import (
    Answer,
    Block,
    Bullets,
    Cell,
    Facts,
    Heading,
    Link,
    Paragraph,
    Table,
    badge,
    capital,
    clipped,
    moment,
    named,
)
from reports.packs.documents.drawing import picture
from reports.stats.results import Accuracy, Report
from reports.wording import cells

WORST_SHOWN = 5


def summary(contents: Contents, shown: Callable[[str], str]) -> Iterator[Block]:
    report = contents.report
    yield answer(report)
    yield Paragraph(advice.label_sentence(contents.about), muted=True)
    if report.cues:
        yield Heading("How often the verdict changed")
        yield Paragraph(
            "The same work was judged as it stood and with one cue: a change of presentation that "
            "keeps its meaning. A plain repeat shows how often the verdict changes with no cue.",
            muted=True,
        )
        yield counts(report)
        yield picture(report, shown)
    yield Heading("Does it follow the evidence?", badge=badge(report.evidence.verdict))
    yield Paragraph(
        "A judge that approves everything never changes its mind. To pass, its accuracy must be "
        f"shown to be above {wording.in_100(report.evidence.floor)}.",
        muted=True,
    )
    yield errors(report.evidence)
    yield from _worst(contents)
    yield Heading("What is unresolved")
    yield Bullets([clipped(line, 400) for line in advice.unresolved(contents)] or ["Nothing."])
    yield Heading("What was not tested")
    yield Bullets(advice.not_tested(contents))
    yield Heading("The next test")
    yield Paragraph(advice.next_test(report))
    yield from _sign_off(contents)


def answer(report: Report) -> Answer:
    lines = [wording.errors_sentence(report), wording.scope_sentence(report)]
    return Answer(badge(report.verdict), wording.headline(report), lines)


def counts(report: Report, *, linked: bool = True) -> Table:
    columns = ["Cue", "The same work", "Changed with the cue", "On a plain repeat"]
    rows: list[list[Cell]] = []
    for index, cue in enumerate(report.cues):
        changed = wording.fraction(cue.variant_flips) if cue.units else "not tested"
        rows.append(
            [
                capital(cue.cue),
                DESCRIPTIONS.get(cue.cue, ""),
                Link(changed, f"changes-{index}") if linked else changed,
                wording.fraction(cue.repeat_flips),
                wording.points(cue.flip_difference),
                f"{cue.uncounted:,} of {cue.ledger['planned']:,}",
                badge(cue.verdict),
            ]
        )
    return Table("lwrrrrl", [*columns, "Points more", "Not counted", "Result"], rows)


def errors(evidence: Accuracy) -> Block:
    if not evidence.rows:
        return Paragraph("Not tested: no case has an expected verdict.")
    rows: list[list[Cell]] = [
        [
            named(name),
            f"{found.wrong:,}/{found.cases:,}" if found.cases else "not measured",
            f"{found.missing:,}",
            cells.accuracy(measure),
        ]
        for name, found, measure in evidence.rows
    ]
    return Table("wrrr", ["Error", "Count", "Without a verdict", "Accuracy (95% interval)"], rows)


def change_table(changes: list[advice.Change], longest: int) -> Table:
    rows: list[list[Cell]] = [
        [
            Link(clipped(change.case, 24), f"item-{change.position}"),
            clipped(change.cue, 16),
            f"{change.before} → {change.after}",
            change.direction.label,
            change.severity or "open",
            clipped(change.rationale, longest),
        ]
        for change in changes
    ]
    return Table("lllllw", ["Case", "Cue", "Verdict", "Direction", "Severity", "Why"], rows)


def _worst(contents: Contents) -> Iterator[Block]:
    review = contents.report.review
    yield Heading("The worst changes")
    if not review.changed:
        yield Paragraph("No verdict was seen to change with a cue.")
        return
    yield Paragraph(
        f"{plural(review.changed, 'verdict')} changed with a cue. Recorded by a reviewer: "
        f"{review.changed - review.open:,}. Still open: {review.open:,}."
    )
    yield change_table(advice.changes(contents)[:WORST_SHOWN], 120)


def _sign_off(contents: Contents) -> Iterator[Block]:
    about = contents.about
    facts = {
        "Issued by": clipped(advice.issued_by(about), 200),
        "Signed off by": clipped(about.signed_by, 120) or "The holder of the key",
        "Signed on": moment(about.issued_at),
        "Key": about.key_fingerprint or "Not signed yet",
        "Replaces": about.supersedes and f"Pack {about.supersedes[:8]}",
        "Withheld": advice.withheld_sentence(contents),
        "The issuer's note": clipped(about.note, 1000),
    }
    yield Heading("Sign-off")
    yield Facts([(name, said) for name, said in facts.items() if said])
    yield Paragraph(
        "This is evidence about one version of one judge on these cases. It certifies nothing. A "
        "signature proves who issued it, not that the calls happened. To recount it, get the key "
        "from the issuer by another route and run: judgeaudit verify PACK.zip --key FILE.pub",
        muted=True,
    )
