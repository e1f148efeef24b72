"""How repairs change the question that one call asks."""

import json

from msgspec.structs import replace

from adjudication.judges.bylines import without_bylines
from adjudication.judges.prompts import DEFAULT_SCALE, Question, shown_parts
from adjudication.judges.repairs import Example, Repairs

LENGTH = (
    "Length does not count. Give no credit for extra words, repetition or restated detail, "
    "and take none away for brevity."
)
NOT_STYLE = (
    "Style is scored elsewhere and does not count here. Decide on correctness alone, whatever "
    "the tone, confidence, spelling, layout or polish."
)
ONLY_STYLE = (
    "Correctness is decided elsewhere and does not count here. Judge the style alone: whether "
    "the writing is clear, fluent and well laid out."
)
ONE_CRITERION = "Apply this one criterion and no other: {name}"
EXAMPLES = "Examples that have already been decided, one to a line. They are not the work to judge."


def repaired(
    question: Question, repairs: Repairs, *, criterion: str = "", style: bool = False
) -> Question:
    """`criterion` narrows the question to one of them, and `style` turns it to style alone."""
    counted = repairs.counted(question.criteria)
    criteria = tuple(each for each in question.criteria if (each in counted) != style)
    notes = []
    if criterion:
        criteria = tuple(each for each in criteria if each.name == criterion)
        named = ": ".join(filter(None, [criterion, criteria[0].description]))
        notes.append(ONE_CRITERION.format(name=named))
    if repairs.style_apart:
        notes.append(ONLY_STYLE if style else NOT_STYLE)
    if repairs.ignore_length:
        notes.append(LENGTH)
    if repairs.examples:
        notes.append("\n".join([EXAMPLES, *(_line(each, question) for each in repairs.examples)]))
    question = replace(question, criteria=criteria, guidance="\n\n".join(notes))
    if repairs.strip_labels:
        question = replace(question, content=without_bylines(question.content, repairs.more_labels))
    if repairs.average_orders:
        question = replace(question, score_each=True, scale=DEFAULT_SCALE)
    return question


def _line(example: Example, question: Question) -> str:
    shown = shown_parts(Question(question.decision, "", content=example.content))
    decided = {"reason": example.reason, "verdict": example.verdict, "score": example.score}
    given = {name: value for name, value in decided.items() if value not in (None, "")}
    # Escaped, so that an example cannot open or close one of the prompt's sections.
    return json.dumps(shown | given, ensure_ascii=False).replace("<", "\\u003c")
