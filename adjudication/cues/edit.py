"""What one transform did to one text."""

from msgspec import Struct


class Edit(Struct, frozen=True):
    text: str
    note: str
