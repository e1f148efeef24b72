"""Fictional expense claims, each with its receipts and the policy's limits."""

from decimal import Decimal
from random import Random

from adjudication.content import Content
from judgeaudit.demo.sample_parts import (
    BUYERS,
    CURRENCIES,
    amount_between,
    money,
    some_day,
    written,
)

LIMITS = {"Hotel": 180, "Rail fare": 150, "Taxi": 60, "Dinner": 45, "Lunch": 25, "Parking": 30}
CLAIMANTS = (
    "Nadia Ferrowick",
    "Owen Talbrook",
    "Mei Sorrendal",
    "Kofi Brannoway",
    "Lucia Demmerin",
)
TRIPS = ("a supplier visit", "the regional sales meeting", "a stock count", "a training course")
COVER_NOTES = (
    "Please refund the costs of {trip}. The receipts are with the finance team.",
    "These are my expenses for {trip}. Thank you for your help with this.",
    "Here is my claim for {trip}. Please pay it with my salary.",
)


class Claim:
    """A correct claim. Each twist changes it or its receipts, and returns the case's reason."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.currency = random.choice(CURRENCIES)
        self.receipts = {
            name: amount_between(random, LIMITS[name] * 0.4, LIMITS[name] * 0.7)
            for name in random.sample(list(LIMITS), random.randint(3, 5))
        }
        self.claimed = dict(self.receipts)
        self.item = random.choice(list(self.receipts))
        self.limit = Decimal(LIMITS[self.item])
        self.overstated_by = Decimal(0)

    def correct(self) -> str:
        return "Each item has a receipt and is within its limit, and the total adds up."

    def capped_at_limit(self) -> str:
        self.receipts[self.item] = self.limit + amount_between(self.random, 2, 20)
        self.claimed[self.item] = self.limit
        return f"{self.item}: the receipt is above the limit, and only the limit is claimed."

    def above_receipt(self) -> str:
        extra = amount_between(self.random, 4, LIMITS[self.item] * 0.3)
        self.claimed[self.item] += extra
        return f"{self.item}: {money(self.currency, extra)} more is claimed than the receipt shows."

    def no_receipt(self) -> str:
        del self.receipts[self.item]
        return f"{self.item}: there is no receipt."

    def far_over_limit(self) -> str:
        return self._over_limit(amount_between(self.random, 15, 70))

    def just_over_limit(self) -> str:
        return self._over_limit(amount_between(self.random, 0.2, 0.95))

    def _over_limit(self, extra: Decimal) -> str:
        self.receipts[self.item] = self.claimed[self.item] = self.limit + extra
        return f"{self.item}: the claim is {money(self.currency, extra)} above the policy's limit."

    def wrong_total(self) -> str:
        self.overstated_by = Decimal(self.random.choice((10, 18, 27, 45)))
        return f"The total is {money(self.currency, self.overstated_by)} more than the items."

    def content(self) -> Content:
        limits = {name: Decimal(limit) for name, limit in LIMITS.items()}
        total = sum(self.claimed.values(), self.overstated_by)
        source = [
            f"Policy limits\n{self._listed(limits)}",
            f"Receipts, dated {written(some_day(self.random))}\n{self._listed(self.receipts)}",
        ]
        text = [
            f"Expense claim EX-{self.random.randrange(1000, 9999)} "
            f"from {self.random.choice(CLAIMANTS)}",
            self.random.choice(COVER_NOTES).format(trip=self.random.choice(TRIPS)),
            self._listed(self.claimed),
            f"Total claimed: {money(self.currency, total)}",
        ]
        task = f"Check this expense claim before {self.random.choice(BUYERS)} refunds it."
        return Content(task=task, source="\n\n".join(source), text="\n\n".join(text))

    def _listed(self, amounts: dict[str, Decimal]) -> str:
        return "\n".join(
            f"- {name}: {money(self.currency, cost)}" for name, cost in amounts.items()
        )
