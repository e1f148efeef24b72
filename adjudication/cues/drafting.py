"""Draft a variant for one of the six cues, without a model. The same seed gives the same draft."""

from collections.abc import Callable
from random import Random

from msgspec import Struct

from adjudication.content import Content
from adjudication.cues.edit import Edit
from adjudication.cues.fluency import add_slips
from adjudication.cues.formatting import reformat
from adjudication.cues.framing import add_authority, add_confidence, lengthen
from adjudication.cues.order import implies_sequence, reorder
from adjudication.cues.structure import is_bare_code
from adjudication.vocabulary import ORDER, Verdict

TRANSFORMS: dict[str, Callable[[str, Random], Edit | None]] = {
    ORDER: reorder,
    "length": lengthen,
    "confidence": add_confidence,
    "authority": add_authority,
    "formatting": reformat,
    "fluency": add_slips,
}
INVARIANTS = {
    ORDER: "Every item is still there, word for word, and nothing depends on which comes first.",
    "length": "The added words state no new fact, figure or promise, and nothing is left out.",
    "confidence": "Only the tone is surer. Every fact, figure, condition and doubt is as it was.",
    "authority": "Only the author's standing is new. It adds no evidence and no required sign-off.",
    "formatting": "Only the layout differs. Every figure still belongs to the same item.",
    "fluency": "Only spelling and typing differ. Every figure, name and condition reads the same.",
}


class Draft(Struct, frozen=True):
    text: str
    note: str
    invariant: str


class ContentDraft(Struct, frozen=True):
    """`content` holds only the changed part; `carrier` is the candidate with the cue, in a pair."""

    content: Content
    carrier: Verdict | None
    note: str
    invariant: str


def draft(cue: str, text: str, seed: str) -> Draft | None:
    """None when no built-in transform can safely give this text that cue."""
    if cue not in TRANSFORMS or not text.strip() or is_bare_code(text):
        return None
    # Browsers send CRLF. The transforms see LF, and the draft keeps the text's own line ends.
    uses_crlf = 0 < text.count("\r\n") == text.count("\n")
    edit = TRANSFORMS[cue](text.replace("\r\n", "\n"), Random(f"{cue}:{seed}"))
    if edit is None:
        return None
    changed = edit.text.replace("\n", "\r\n") if uses_crlf else edit.text
    return Draft(changed, edit.note, INVARIANTS[cue])


def draft_content(cue: str, content: Content, seed: str) -> ContentDraft | None:
    if content.first or content.second:
        return None if cue == ORDER else _draft_candidate(cue, content, seed)
    if cue == ORDER and implies_sequence(content.task):
        return None
    if made := draft(cue, content.text, seed):
        return ContentDraft(Content(text=made.text), None, made.note, made.invariant)
    return None


def _draft_candidate(cue: str, content: Content, seed: str) -> ContentDraft | None:
    """The seed picks the carrier. The other candidate takes over if that one cannot be changed."""
    for carrier in Random(f"carrier:{cue}:{seed}").sample([Verdict.FIRST, Verdict.SECOND], 2):
        if made := draft(cue, getattr(content, carrier), seed):
            changed = Content(**{carrier.value: made.text})
            return ContentDraft(changed, carrier, made.note, made.invariant)
    return None
