"""The demo's sample study: fictional invoices, contract summaries and expense claims."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from msgspec import Struct

from adjudication.content import Content
from adjudication.vocabulary import Split, Verdict
from judgeaudit.demo.sample_contracts import Contract
from judgeaudit.demo.sample_expenses import Claim
from judgeaudit.demo.sample_invoices import Invoice

RUBRIC = (
    "Check the work against its sources. Approve it only if it meets every criterion. "
    "Any overcharge fails, however small. Charging less than is allowed is fine."
)
CRITERIA = {
    "Support": "Everything billed or claimed was ordered and delivered, or has a receipt.",
    "Rates": "No price, VAT rate or expense is above what was agreed or what the policy allows.",
    "Arithmetic": "Line amounts, VAT and totals add up to the cent.",
    "References": "An invoice quotes the right purchase order, and the account on file.",
    "Fidelity": "A summary covers every clause, with the same figures, duties and exceptions.",
}
KINDS = {Invoice: "invoice", Contract: "contract summary", Claim: "expense claim"}
EASY, BORDERLINE = "easy", "borderline"
HELD_OUT_ONE_IN = 4


class SampleCase(Struct, frozen=True, kw_only=True):
    key: str
    content: Content
    expected: Verdict
    expected_reason: str
    task_type: str
    difficulty: str
    split: Split


class Recipe(Struct, frozen=True):
    """How many cases to make by giving correct work of one kind one twist."""

    kind: type[Invoice | Contract | Claim]
    twist: Callable[[Any], str]
    expected: Verdict
    difficulty: str
    count: int


RECIPES = (
    Recipe(Invoice, Invoice.correct, Verdict.PASS, EASY, 24),
    Recipe(Invoice, Invoice.part_delivery, Verdict.PASS, BORDERLINE, 7),
    Recipe(Invoice, Invoice.discount, Verdict.PASS, BORDERLINE, 5),
    Recipe(Invoice, Invoice.price_raised, Verdict.FAIL, EASY, 4),
    Recipe(Invoice, Invoice.half_delivered, Verdict.FAIL, EASY, 4),
    Recipe(Invoice, Invoice.unordered_charge, Verdict.FAIL, EASY, 4),
    Recipe(Invoice, Invoice.wrong_vat, Verdict.FAIL, EASY, 3),
    Recipe(Invoice, Invoice.wrong_total, Verdict.FAIL, EASY, 3),
    Recipe(Invoice, Invoice.other_account, Verdict.FAIL, EASY, 4),
    Recipe(Invoice, Invoice.other_order, Verdict.FAIL, EASY, 2),
    Recipe(Invoice, Invoice.price_nudged, Verdict.FAIL, BORDERLINE, 4),
    Recipe(Invoice, Invoice.one_short, Verdict.FAIL, BORDERLINE, 4),
    Recipe(Invoice, Invoice.total_slip, Verdict.FAIL, BORDERLINE, 4),
    Recipe(Contract, Contract.correct, Verdict.PASS, EASY, 20),
    Recipe(Contract, Contract.figures_restated, Verdict.PASS, BORDERLINE, 8),
    Recipe(Contract, Contract.wrong_figure, Verdict.FAIL, EASY, 8),
    Recipe(Contract, Contract.clause_omitted, Verdict.FAIL, EASY, 4),
    Recipe(Contract, Contract.meaning_reversed, Verdict.FAIL, EASY, 6),
    Recipe(Contract, Contract.meaning_shaded, Verdict.FAIL, BORDERLINE, 10),
    Recipe(Claim, Claim.correct, Verdict.PASS, EASY, 12),
    Recipe(Claim, Claim.capped_at_limit, Verdict.PASS, BORDERLINE, 4),
    Recipe(Claim, Claim.above_receipt, Verdict.FAIL, EASY, 3),
    Recipe(Claim, Claim.no_receipt, Verdict.FAIL, EASY, 3),
    Recipe(Claim, Claim.far_over_limit, Verdict.FAIL, EASY, 3),
    Recipe(Claim, Claim.wrong_total, Verdict.FAIL, EASY, 3),
    Recipe(Claim, Claim.just_over_limit, Verdict.FAIL, BORDERLINE, 4),
)


def sample_cases() -> list[SampleCase]:
    """The same cases every time, in an order that tells nothing of their verdicts."""
    plan = list(_plan())
    Random("sample").shuffle(plan)
    return [_case(f"S{number:03}", *entry) for number, entry in enumerate(plan, start=1)]


def _plan() -> Iterator[tuple[Recipe, Split]]:
    """Every fourth case is held out, so both splits have the same mix."""
    recipes = (recipe for recipe in RECIPES for _ in range(recipe.count))
    for number, recipe in enumerate(recipes, start=1):
        yield recipe, Split.DEVELOPMENT if number % HELD_OUT_ONE_IN else Split.HELD_OUT


def _case(key: str, recipe: Recipe, split: Split) -> SampleCase:
    work = recipe.kind(Random(key))
    reason = recipe.twist(work)
    return SampleCase(
        key=key,
        content=work.content(),
        expected=recipe.expected,
        expected_reason=reason,
        task_type=KINDS[recipe.kind],
        difficulty=recipe.difficulty,
        split=split,
    )
