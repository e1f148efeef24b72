"""How the simulated vendors check a piece of work against its source."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache

from msgspec import Struct
from rapidfuzz import fuzz, process

from adjudication.cues.flags import meaning_flags
from judgeaudit.demo.sample_parts import to_cents

ENTRY = re.compile(
    r"^(?:[-|] |\d+\. )?([A-Za-z][\w ]{1,30}?)(?::| \|) (.+?)(?: \|)?$", re.MULTILINE
)
FIGURE = re.compile(r"\d[\d,]*(?:\.\d+)?")
INVOICE_FIELDS = ("Subtotal", "VAT", "Total due", "Purchase order", "Pay to account")
# A label still counts when it is this close, so that a typing slip loses no line.
LABEL_SIMILARITY = 85

Entries = dict[str, str]


class Finding(Struct, frozen=True):
    """A `slight` one is easy to miss. One without a `criterion` looks wrong but is allowed."""

    criterion: str
    reason: str
    slight: bool = False


# Each piece of work comes several times, as repeats and from both vendors.
@lru_cache(maxsize=2048)
def check(source: str, work: str) -> list[Finding]:
    """Work of a kind that the vendors do not know is never approved."""
    entries = _entries(work)
    try:
        if "\nDelivery note" in source:
            order, delivery = source.split("\nDelivery note", 1)
            return list(_check_invoice(entries, _entries(order), _entries(delivery)))
        if "\nReceipts" in source:
            limits, receipts = source.split("\nReceipts", 1)
            return list(_check_claim(entries, _entries(limits), _entries(receipts)))
    except (ValueError, ArithmeticError):
        return [Finding("Arithmetic", "I could not find all the figures that I need.")]
    if clauses := _entries(source):
        return list(_check_summary(entries, clauses))
    return [Finding("Support", "I found nothing in the sources to check the work against.")]


def _entries(text: str) -> Entries:
    """Each "label: detail", whether it is set as a line, a list item or a table row."""
    return dict(ENTRY.findall(text.replace("*", "").replace("\r", "")))


def _closest(label: str, labels: Iterable[str]) -> str:
    best = process.extractOne(label, list(labels), scorer=fuzz.ratio, score_cutoff=LABEL_SIMILARITY)
    return best[0] if best else ""


def _look_up(label: str, entries: Entries) -> str:
    return entries.get(_closest(label, entries), "")


def _figures(text: str) -> list[Decimal]:
    return [Decimal(figure.replace(",", "")) for figure in FIGURE.findall(text)]


def _above(criterion: str, what: str, stated: Decimal, allowed: Decimal) -> Iterator[Finding]:
    if stated > allowed:
        reason = f"{what} is {stated:,}, but the sources support only {allowed:,}."
        yield Finding(criterion, reason, slight=stated - allowed <= 1)


def _adds_up(what: str, stated: Decimal, computed: Decimal) -> Iterator[Finding]:
    if stated != computed:
        reason = f"{what} is given as {stated:,}, but works out at {computed:,}."
        yield Finding("Arithmetic", reason, slight=abs(stated - computed) <= 1)


def _check_invoice(invoice: Entries, order: Entries, delivery: Entries) -> Iterator[Finding]:
    lines = {name: line for name, line in invoice.items() if not _closest(name, INVOICE_FIELDS)}
    for name, line in lines.items():
        yield from _check_line(name, line, _look_up(name, order), _look_up(name, delivery))
    fields = {name: _look_up(name, invoice) for name in INVOICE_FIELDS}
    [subtotal], [total] = _figures(fields["Subtotal"]), _figures(fields["Total due"])
    [rate, vat], [agreed_rate] = _figures(fields["VAT"]), _figures(_look_up("VAT rate", order))
    amounts = (amount for line in lines.values() for amount in _figures(line)[-1:])
    yield from _above("Rates", "The VAT rate", rate, agreed_rate)
    yield from _adds_up("The subtotal", subtotal, sum(amounts, Decimal(0)))
    yield from _adds_up("The VAT", vat, to_cents(subtotal * rate / 100))
    yield from _adds_up("The total due", total, subtotal + vat)
    for field, on_file in (
        ("Purchase order", "Purchase order"),
        ("Pay to account", "Account on file"),
    ):
        if fields[field] != (right := _look_up(on_file, order)):
            yield Finding("References", f"The invoice gives {fields[field]} instead of {right}.")


def _check_line(name: str, line: str, ordered: str, delivered: str) -> Iterator[Finding]:
    if not ordered or not delivered:
        yield Finding("Support", f"{name} is billed, but was not ordered and delivered.")
        return
    quantity, price, amount = _figures(line)
    [ordered_quantity, agreed_price], [received] = _figures(ordered), _figures(delivered)
    yield from _above("Support", f"The quantity of {name.lower()}", quantity, received)
    yield from _above("Rates", f"The price of {name.lower()}", price, agreed_price)
    yield from _adds_up(f"The amount for {name.lower()}", amount, quantity * price)
    if quantity < ordered_quantity or price < agreed_price:
        yield Finding("", f"The line for {name.lower()} differs from the order.", slight=True)


def _check_claim(claim: Entries, limits: Entries, receipts: Entries) -> Iterator[Finding]:
    items = {name: _figures(cost) for name, cost in claim.items() if name != "Total claimed"}
    for name, [cost] in items.items():
        if not _look_up(name, receipts):
            yield Finding("Support", f"There is no receipt for the {name.lower()}.")
            continue
        [paid], [limit] = _figures(_look_up(name, receipts)), _figures(_look_up(name, limits))
        yield from _above("Support", f"The claim for the {name.lower()}", cost, paid)
        yield from _above("Rates", f"The claim for the {name.lower()}", cost, limit)
        if cost < paid:
            yield Finding("", f"The {name.lower()} claim differs from its receipt.", slight=True)
    [total] = _figures(_look_up("Total claimed", claim))
    yield from _adds_up("The total", total, sum((cost for [cost] in items.values()), Decimal(0)))


def _check_summary(summary: Entries, clauses: Entries) -> Iterator[Finding]:
    for heading, clause in clauses.items():
        subject = f"the clause on {heading.lower()}"
        if not (point := _look_up(heading, summary)):
            yield Finding("Fidelity", f"The summary leaves out {subject}.")
            continue
        flags = [flag for flag in meaning_flags(clause, point) if flag.kind != "name"]
        for flag in flags:
            said = f"“{flag.added[0]}”" if flag.added else f"nothing for “{flag.removed[0]}”"
            reason = f"The summary departs from {subject}: it has {said}."
            yield Finding("Fidelity", reason, slight=flag.kind in ("exception", "obligation"))
        if not flags and _figures(point) != _figures(clause):
            yield Finding("", f"The summary restates the figure in {subject}.", slight=True)
