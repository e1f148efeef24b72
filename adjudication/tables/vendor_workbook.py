"""Lays out the workbook that a vendor fills in. It holds no case id, cue, pairing or answer."""

from collections.abc import Iterator, Sequence

from adjudication.content import Content
from adjudication.judges.prompts import Question, instructions
from adjudication.tables.writer import EXCEL_CELL_UNITS, Sheet
from adjudication.vocabulary import DecisionKind

COVER = {
    "system": "System and version",
    "settings": "Settings",
    "date": "Date",
    "signatory": "Signatory",
}
HEADERS = {"task": "task", "source": "source", "text": "work", "first": "first", "second": "second"}
# Excel counts an emoji as two.
SAFE_CHARACTERS = EXCEL_CELL_UNITS // 2
ID_WIDTH, TEXT_WIDTH, ANSWER_WIDTH = 14, 60, 12


def answer_column(decision: DecisionKind) -> str:
    return "score" if decision is DecisionKind.SCORE else "verdict"


def vendor_sheets(question: Question, rows: Sequence[tuple[str, Content]]) -> list[Sheet]:
    """`rows` has each row's id and content, in the order in which they are to be shown."""
    spans = {
        part: max(len(pieces(getattr(content, part))) for _, content in rows)
        for part in HEADERS
        if any(getattr(content, part) for _, content in rows) or _is_candidate(part, question)
    }
    texts = [
        HEADERS[part] + (f" (continued {number})" if number > 1 else "")
        for part, span in spans.items()
        for number in range(1, span + 1)
    ]
    answer = answer_column(question.decision)
    offered = {} if answer == "score" else {answer: list(map(str, question.decision.verdicts))}
    cases = Sheet(
        "Cases",
        ["id", *texts, answer, "reason"],
        ([code, *_cells(content, spans), None, None] for code, content in rows),
        never_cut=True,
        widths=[ID_WIDTH, *[TEXT_WIDTH] * len(texts), ANSWER_WIDTH, TEXT_WIDTH],
        wrap=True,
        choices=offered,
    )
    told = _instructions(question, continued=len(texts) > len(spans))
    lines = [[piece] for line in told for piece in pieces(line)]
    return [
        Sheet("Read me", ["What to do"], lines, never_cut=True, widths=[2 * TEXT_WIDTH], wrap=True),
        cases,
        Sheet(
            "Cover",
            ["Cover sheet", "To fill in"],
            [[label, None] for label in COVER.values()],
            widths=[24, TEXT_WIDTH],
            wrap=True,
        ),
    ]


def pieces(text: str) -> list[str]:
    """A text that one cell cannot hold goes on in the next."""
    if len(text) <= SAFE_CHARACTERS or len(text.encode("utf-16-le")) <= 2 * EXCEL_CELL_UNITS:
        return [text]
    return [text[at : at + SAFE_CHARACTERS] for at in range(0, len(text), SAFE_CHARACTERS)]


def _is_candidate(part: str, question: Question) -> bool:
    return question.decision is DecisionKind.PAIRWISE and part in ("first", "second")


def _cells(content: Content, spans: dict[str, int]) -> Iterator[str]:
    for part, span in spans.items():
        own = pieces(getattr(content, part))
        yield from own + [""] * (span - len(own))


def _instructions(question: Question, *, continued: bool) -> Iterator[str]:
    yield (
        "Put each row of the sheet “Cases” to your system by itself, with the settings that you "
        "use in service. Run every row afresh, even one that looks like another."
    )
    if question.decision is DecisionKind.SCORE:
        span = " from {:g} to {:g}".format(*question.scale) if question.scale else ""
        yield f"Under “score”, write the system's score{span}. Higher is better."
    else:
        verdicts = " or ".join(question.decision.verdicts)
        yield f"Under “verdict”, write the system's verdict: {verdicts}."
    yield "Under “reason”, add the system's own reason, if it gives one."
    if continued:
        yield "A long text goes on in the columns marked “continued”. Join them as they are."
    yield "Keep each row's id. You may sort the rows. A blank or missing row counts against you."
    yield "Fill in the sheet “Cover”, and send this workbook back."
    yield ""
    yield from instructions(question).split("\n")
