"""What the three kinds of sample case share. Every firm and person is invented."""

from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from random import Random

BUYERS = (
    "Fennimoor Foods",
    "Ostrander Vale Clinics",
    "Quillhaven Press",
    "Marrowgate Logistics",
    "Tidewick Hotels",
    "Corvane Engineering",
)
CURRENCIES = ("€", "£", "$")


def money(currency: str, amount: Decimal) -> str:
    return f"{currency}{amount:,.2f}"


def to_cents(amount: Decimal) -> Decimal:
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


def amount_between(random: Random, low: float, high: float) -> Decimal:
    return Decimal(random.randrange(round(low * 100), round(high * 100), 5)) / 100


def some_day(random: Random) -> date:
    return date(2026, 1, 12) + timedelta(days=random.randrange(300))


def written(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
