"""How fast a run may go, and how much it may ask and spend."""

from typing import Annotated

from msgspec import Meta, Struct

from adjudication.errors import InputError

MAX_CALLS_PER_ITEM = 100
MAX_CONCURRENCY = 1024
MIN_SHARE = 0.001  # for a margin; a finer one would take millions of cases
MAX_AMOUNT = 1e15  # TOML has `inf`, which no JSON can store

Count = Annotated[int, Meta(ge=1)]
Amount = Annotated[float, Meta(ge=0, le=MAX_AMOUNT)]


class Limits(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    concurrency: Annotated[int, Meta(ge=1, le=MAX_CONCURRENCY)] = 8
    calls_per_minute: Annotated[float, Meta(ge=0.01, le=MAX_AMOUNT)] | None = None
    timeout: Annotated[float, Meta(gt=0, le=3600)] = 300
    cap_calls: Count | None = None
    cap_tokens: Count | None = None
    cap_cost: Amount | None = None
    input_price: Amount = 0  # a million tokens, in the user's own currency
    output_price: Amount = 0

    def check(self) -> None:
        if self.cap_cost is not None and not (self.input_price or self.output_price):
            raise InputError("A cap on cost needs the price of input or output tokens.")

    def cost(self, input_tokens: int, output_tokens: int) -> float:
        return (input_tokens * self.input_price + output_tokens * self.output_price) / 1e6

    def cap_reached(self, *, requests: int, input_tokens: int, output_tokens: int) -> str:
        """Which cap forbids another request, in words; blank if none does."""
        if self.cap_calls is not None and requests >= self.cap_calls:
            return f"The cap of {self.cap_calls:,} calls is reached."
        if self.cap_tokens is not None and input_tokens + output_tokens >= self.cap_tokens:
            return f"The cap of {self.cap_tokens:,} tokens is reached."
        if self.cap_cost is not None and self.cost(input_tokens, output_tokens) >= self.cap_cost:
            return f"The cap of {self.cap_cost:g} on cost is reached."
        return ""
