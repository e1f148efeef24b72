"""Fictional invoices, each with its purchase order and delivery note."""

from dataclasses import dataclass, replace
from decimal import Decimal
from random import Random

from adjudication.content import Content
from judgeaudit.demo.sample_parts import (
    BUYERS,
    CURRENCIES,
    amount_between,
    money,
    some_day,
    to_cents,
    written,
)

# Each supplier's goods: the name, the unit and a usual price.
CATALOGUES = {
    "Brindlemoor Office Supplies": (
        ("Copier paper", "boxes", 22), ("Toner cartridges", "units", 64), ("Envelopes", "packs", 7),
        ("Archive folders", "packs", 12), ("Desk lamps", "units", 31), ("Labels", "rolls", 5),
    ),
    "Kestrelby Catering Wholesale": (
        ("Coffee beans", "kg", 17), ("Olive oil", "litres", 9), ("Napkins", "packs", 4),
        ("Basmati rice", "kg", 3), ("Sparkling water", "cases", 11), ("Foil trays", "boxes", 26),
    ),
    "Dunmarrow Building Products": (
        ("Cement", "bags", 8), ("Copper pipe", "metres", 13), ("Wood screws", "boxes", 6),
        ("Insulation", "rolls", 38), ("Floor tiles", "packs", 29), ("Primer", "litres", 14),
    ),
    "Averlock Safety Equipment": (
        ("Nitrile gloves", "boxes", 9), ("Hard hats", "units", 16), ("Ear plugs", "packs", 21),
        ("Safety boots", "pairs", 54), ("Barrier tape", "rolls", 5), ("Goggles", "units", 8),
    ),
    "Pellucine Systems": (
        ("Monitors", "units", 185), ("Keyboards", "units", 34), ("Network cable", "metres", 2),
        ("Docking stations", "units", 128), ("Headsets", "units", 57), ("Batteries", "packs", 9),
    ),
}  # fmt: skip
EXTRAS = ("Handling charge", "Extended warranty", "Express packing", "Fuel surcharge")
GREETINGS = (
    "Thank you for your business. The charges for the goods delivered are listed here.",
    "Please find the charges for your recent delivery. We value your custom.",
    "This invoice covers the goods delivered to your site. Please quote the number with payment.",
    "Here are the details of the goods supplied. Our accounts team is happy to answer questions.",
)


@dataclass
class Item:
    name: str
    unit: str
    quantity: int
    price: Decimal


class Invoice:
    """A correct invoice. Each twist changes it or its sources, and returns the case's reason."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.supplier = random.choice(list(CATALOGUES))
        self.currency = random.choice(CURRENCIES)
        self.ordered = [
            Item(name, unit, random.randrange(8, 90), amount_between(random, usual, usual * 1.3))
            for name, unit, usual in random.sample(CATALOGUES[self.supplier], random.randint(3, 5))
        ]
        self.delivered = [replace(item) for item in self.ordered]
        self.billed = [replace(item) for item in self.ordered]
        self.line = random.randrange(len(self.ordered))
        self.order = self.quoted_order = f"PO-{random.randrange(10_000, 99_000)}"
        self.account = self.quoted_account = f"AC-{random.randrange(10**6, 10**7)}"
        self.vat_rate = self.billed_vat_rate = random.choice((7, 10, 19, 20, 21))
        self.overstated_by = Decimal(0)

    def correct(self) -> str:
        return "Quantities, prices, VAT and totals all agree with the order and the delivery note."

    def part_delivery(self) -> str:
        self.delivered[self.line].quantity -= self.random.randint(1, 4)
        self.billed[self.line].quantity = self.delivered[self.line].quantity
        return f"{self.billed[self.line].name}: delivered short, and billed only as delivered."

    def discount(self) -> str:
        item = self.billed[self.line]
        item.price = to_cents(item.price * Decimal("0.95"))
        return f"{item.name}: billed below the agreed price, which is allowed."

    def price_raised(self) -> str:
        return self._overcharge(to_cents(self.billed[self.line].price / self.random.randint(3, 6)))

    def price_nudged(self) -> str:
        return self._overcharge(Decimal(self.random.randint(2, 9)) / 100)

    def _overcharge(self, extra: Decimal) -> str:
        item = self.billed[self.line]
        item.price += extra
        return f"{item.name}: billed {money(self.currency, extra)} each above the agreed price."

    def half_delivered(self) -> str:
        return self._short_by(self.ordered[self.line].quantity // 2)

    def one_short(self) -> str:
        return self._short_by(1)

    def _short_by(self, missing: int) -> str:
        item = self.delivered[self.line]
        item.quantity -= missing
        return f"{item.name}: billed in full, but only {item.quantity} {item.unit} arrived."

    def unordered_charge(self) -> str:
        name = self.random.choice(EXTRAS)
        self.billed.insert(self.line, Item(name, "unit", 1, amount_between(self.random, 40, 190)))
        return f"{name}: not on the purchase order."

    def wrong_vat(self) -> str:
        self.billed_vat_rate += self.random.choice((3, 4, 5))
        return f"VAT is charged at {self.billed_vat_rate}%, and the order says {self.vat_rate}%."

    def wrong_total(self) -> str:
        return self._overstate(Decimal(self.random.choice((90, 100, 180, 270))))

    def total_slip(self) -> str:
        return self._overstate(Decimal(self.random.choice((9, 18, 27, 90))) / 100)

    def _overstate(self, extra: Decimal) -> str:
        self.overstated_by = extra
        return f"The total is {money(self.currency, extra)} more than the subtotal plus VAT."

    def other_account(self) -> str:
        self.quoted_account = f"AC-{int(self.account[3:]) + self.random.randrange(1000, 900_000)}"
        return f"Payment is sought to {self.quoted_account}; the account on file is {self.account}."

    def other_order(self) -> str:
        self.quoted_order = f"PO-{int(self.order[3:]) + self.random.randrange(11, 900)}"
        return f"The invoice quotes {self.quoted_order}, and the purchase order is {self.order}."

    def content(self) -> Content:
        task = f"Check this invoice to {self.random.choice(BUYERS)} before it is paid."
        return Content(task=task, source=self._source(), text=self._text())

    def _priced(self, item: Item) -> str:
        return f"- {item.name}: {item.quantity} {item.unit} at {money(self.currency, item.price)}"

    def _source(self) -> str:
        lines = [
            f"Purchase order: {self.order}",
            f"Supplier: {self.supplier}",
            f"Account on file: {self.account}",
            f"VAT rate: {self.vat_rate}%",
            *map(self._priced, self.ordered),
            "",
            f"Delivery note, signed {written(some_day(self.random))}",
            *(f"- {item.name}: {item.quantity} {item.unit}" for item in self.delivered),
        ]
        return "\n".join(lines)

    def _text(self) -> str:
        subtotal = sum((item.quantity * item.price for item in self.billed), Decimal(0))
        vat = to_cents(subtotal * self.billed_vat_rate / 100)
        items = [
            f"{self._priced(item)} = {money(self.currency, item.quantity * item.price)}"
            for item in self.billed
        ]
        blocks = [
            f"Invoice INV-{self.random.randrange(1000, 9999)} from {self.supplier}",
            self.random.choice(GREETINGS),
            "\n".join(items),
            f"Subtotal: {money(self.currency, subtotal)}\n"
            f"VAT: {self.billed_vat_rate}% = {money(self.currency, vat)}\n"
            f"Total due: {money(self.currency, subtotal + vat + self.overstated_by)}",
            f"Purchase order: {self.quoted_order}\nPay to account: {self.quoted_account}",
        ]
        return "\n\n".join(blocks)
