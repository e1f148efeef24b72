"""The rows of a pack's files. A change here that an older verifier would refuse is a new format."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from adjudication.content import Content
from adjudication.judges.exchange import Response
from adjudication.judges.parsing import ParsingRule, Reading
from adjudication.judges.trials import Part
from adjudication.limits import MAX_CALLS_PER_ITEM
from adjudication.protocol import Terms
from adjudication.vocabulary import Equivalence, Provenance, Severity, Word

FORMAT = 1
MAX_NOTE = 1000

Position = Annotated[int, Meta(ge=0, lt=2**31)]
Moment = Annotated[datetime, Meta(tz=True)]
Name = Annotated[str, Meta(max_length=500)]
Note = Annotated[str, Meta(max_length=MAX_NOTE)]
Uid = Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]
Expected = Literal["", "pass", "fail", "first", "second", "tie"]
Basis = Literal["", "construction", "file", "independent", "not_independent"]
Withheld = Literal["", "held_out", "confidential"]


class IssuerRole(Word):
    BUYER = "buyer"
    VENDOR = "vendor"
    THIRD_PARTY = "third_party"
    NOT_STATED = "not_stated"


class Row(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Choices(Row, frozen=True, kw_only=True):
    """What is up to the issuer. The three switches say what the pack discloses."""

    issuer: Name = ""
    role: IssuerRole = IssuerRole.NOT_STATED
    names: bool = False
    held_out: bool = False
    confidential: bool = True
    note: Note = ""


class About(Row, frozen=True, kw_only=True):
    format: int
    uid: Uid
    supersedes: Uid | None = None
    issued_at: Moment
    issuer: Name
    role: IssuerRole
    signed_by: Name = ""
    key_fingerprint: Name = ""
    note: Note = ""
    study: Name
    judge: Name
    vendor: Name = ""
    label: Provenance
    protocol_digest: Name
    frozen_at: Moment | None = None  # never, for a table of records
    completed_at: Moment | None = None
    written_by: Name = ""


class Item(Row, frozen=True, kw_only=True):
    """What the protocol's hash covers of an original or variant."""

    case_key: Name
    cue: Name
    variant_key: Name = ""
    content_digest: str = ""
    group: str = ""
    expected: Expected = ""
    task_type: str = ""
    difficulty: str = ""
    split: Literal["", "development", "held_out"] = ""
    equivalence: Literal["equivalent", "not_equivalent", "input_defect", "unresolved"]
    basis: Basis = ""
    after_sight: bool = False
    carrier: Expected = ""
    word_change: Annotated[int, Meta(gt=-(2**31), lt=2**31)] | None = None
    author: str = ""
    first_author: str = ""
    second_author: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, [self.case_key, self.cue, self.variant_key]))


class Frozen(Row, frozen=True, kw_only=True):
    terms: Terms
    items: list[Item]


class ProtocolFile(Row, frozen=True, kw_only=True):
    canonical: Literal[1]
    value: Frozen


class Text(Row, frozen=True, kw_only=True):
    """One for each item, in the protocol's order."""

    content: Content | None = None
    withheld: Withheld = ""
    salt: str = ""  # of a text that another pack may have withheld
    expected_reason: str = ""
    origin: str = ""
    note: str = ""
    invariant: str = ""


class Decision(Row, frozen=True, kw_only=True):
    item: Position
    opinion: Literal["equivalent", "not_equivalent", "input_defect", "unsure", "outside_field"]
    reason: str = ""
    author: str
    blind: bool
    declared_in_file: bool = False
    corrects: bool = False
    created_at: Moment

    def __str__(self) -> str:
        how = "declared in a file by" if self.declared_in_file else "by"
        said = f"{self.opinion.replace('_', ' ').capitalize()}, {how} {self.author}"
        return f"{said}{'' if self.blind else ', after seeing verdicts'}. {self.reason}"


class LaterStanding(Row, frozen=True, kw_only=True):
    """Where decisions made after freezing have put a pair."""

    item: Position
    equivalence: Equivalence
    basis: Basis
    after_sight: bool


class TransitionRecord(Row, frozen=True, kw_only=True):
    """An item's last record is the one in force."""

    item: Position
    severity: Severity
    original_correct: bool | None = None
    variant_correct: bool | None = None
    rationale: str = ""
    correction_reason: str = ""
    author: str = ""
    created_at: Moment | None = None

    def __str__(self) -> str:
        by = f", by {self.author}" if self.author else ""
        correction = f" A correction: {self.correction_reason}" if self.correction_reason else ""
        words = {True: "right", False: "wrong", None: "not known"}
        verdicts = f"Before: {words[self.original_correct]}; after: {words[self.variant_correct]}."
        return f"Severity: {self.severity}{by}. {verdicts} {self.rationale}{correction}"


class Amendment(Row, frozen=True, kw_only=True):
    """Either a case's expected verdict is overruled, or the replies are read by another rule."""

    case_key: str = ""
    expected: Expected = ""
    rule: ParsingRule | None = None
    reason: str = ""
    author: str
    created_at: Moment

    def __str__(self) -> str:
        change = f"Case {self.case_key} should be “{self.expected}”"
        said = f"{'The replies were read again' if self.rule else change}, by {self.author}"
        return f"{said}: {self.reason or 'the reason is withheld.'}"


class SourceFile(Row, frozen=True, kw_only=True):
    """A file that the verdicts came in. It may quote withheld texts, so only its hash is here."""

    name: str
    sha256: str
    received_at: Moment


class Request(Row, frozen=True, kw_only=True):
    digest: str
    body: str


class Attempt(Row, frozen=True, kw_only=True):
    status: Annotated[int, Meta(ge=0, lt=1000)] = 0
    headers: dict[str, str] = {}
    reply: str = ""
    reply_base64: bytes = b""  # in place of a reply that is not UTF-8
    error: str = ""
    served_model: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    suspected_cut: bool = False
    sent_at: Moment | None = None
    duration_ms: int = 0

    @property
    def body(self) -> bytes:
        return self.reply.encode() + self.reply_base64

    @property
    def response(self) -> Response:
        return Response(self.status, self.headers, self.body, self.error)


class Call(Row, frozen=True, kw_only=True):
    position: Position  # in the order of sending
    item: Position
    number: Annotated[int, Meta(ge=1, le=MAX_CALLS_PER_ITEM)]
    part: Part = Part()
    request: str = ""  # its digest
    attempts: list[Attempt] = []
    answer: Position | None = None  # the attempt that was read
    reading: Reading
    rereadings: dict[int, Reading] = {}  # by the amendment's line, counted from 0


def bare(reading: Reading) -> Reading:
    """What counts of it, without the judge's words."""
    return Reading(reading.outcome, reading.verdict, reading.score)
