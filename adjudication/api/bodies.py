"""A request's body is a typed record, read strictly: "5" is not 5, and a typo is an error."""

import math
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType
from rest_framework.exceptions import ParseError, UnsupportedMediaType
from rest_framework.request import Request

from adjudication.access import MAX_ID
from adjudication.judges.storable import refuse_nul
from adjudication.tables.limits import MAX_CELL_CHARACTERS, MAX_ID_CHARACTERS
from adjudication.validation import cause_of

S = TypeVar("S", bound=Struct)


Id = Annotated[int, Meta(ge=1, le=MAX_ID)]
Label = Annotated[str, Meta(max_length=MAX_ID_CHARACTERS)]
Text = Annotated[str, Meta(max_length=MAX_CELL_CHARACTERS)]


class Body(Struct, kw_only=True, forbid_unknown_fields=True):
    pass


def _number(written: str) -> int | float:
    """JSON has one kind of number, so 4.0 is as good an integer as 4."""
    number = float(written)
    if not math.isfinite(number):
        raise ParseError("A number is too large.")
    return int(number) if number.is_integer() and abs(number) <= MAX_ID else number


_DECODER = msgspec.json.Decoder(float_hook=_number)


def file_body(request: Request) -> bytes:
    """Only the site's limit on any request applies, and then that of the file's own reader."""
    _refuse_a_form(request)
    return request.read()


def _refuse_a_form(request: Request) -> None:
    if request.content_type.lower().startswith("multipart/"):
        raise UnsupportedMediaType(request.content_type, "Send the body by itself, not in a form.")


def read_body(request: Request, kind: type[S]) -> S:
    _refuse_a_form(request)
    data = request.body
    if data and request.content_type.partition(";")[0].strip().lower() != "application/json":
        raise UnsupportedMediaType(request.content_type, "Send the body as application/json.")
    refuse_nul(data)
    try:
        return msgspec.convert(_DECODER.decode(data or b"{}"), kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ParseError(f"{cause_of(error)}.") from error
    except RecursionError as error:
        raise ParseError("The body is nested too deeply.") from error


def changes_to(kind: type[Struct], name: str, **types: object) -> Any:
    """The body of a PATCH: any of the fields of `kind`, with `types` in place of theirs."""
    fields: list[Any] = [
        (field.name, types.get(field.name, field.type) | UnsetType, UNSET)
        for field in msgspec.structs.fields(kind)
    ]
    return msgspec.defstruct(name, fields, bases=(Body,), module=kind.__module__)


def given(changes: Struct) -> dict[str, Any]:
    fields = msgspec.structs.asdict(changes)
    return {name: value for name, value in fields.items() if value is not UNSET}
