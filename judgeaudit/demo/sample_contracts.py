"""Fictional contract summaries, each with the clauses that it sums up."""

from random import Random

from msgspec import Struct

from adjudication.content import Content
from judgeaudit.demo.sample_parts import BUYERS, CURRENCIES, some_day, written


class Topic(Struct, frozen=True):
    """`{}` stands for a figure. `subtle` and `reversed` are (right, wrong) words of the summary."""

    heading: str
    clause: str
    summary: str
    figures: tuple[int, ...]
    subtle: tuple[str, str]
    reversed: tuple[str, str]


TOPICS = (
    Topic(
        "Payment",
        "The Customer shall settle each undisputed invoice within {} days of receiving it.",
        "The customer must pay undisputed invoices within {} days.",
        (14, 30, 45, 60),
        subtle=(" days", " business days"),
        reversed=("must pay", "need not pay"),
    ),
    Topic(
        "Termination",
        "Either party may end this Agreement by giving the other {} days of written notice.",
        "Either side may end the agreement on {} days of written notice.",
        (30, 60, 90, 120),
        subtle=("written notice", "written notice, if the other side agrees"),
        reversed=("Either side may", "The customer may not"),
    ),
    Topic(
        "Liability",
        "The Supplier's aggregate liability is limited to ¤{:,}, except in cases of fraud.",
        "The supplier's liability is capped at ¤{:,}, except for fraud.",
        (50_000, 100_000, 250_000, 500_000),
        subtle=(", except for fraud", ""),
        reversed=("is capped", "is not capped"),
    ),
    Topic(
        "Insurance",
        "The Supplier shall maintain professional indemnity cover of at least ¤{:,}.",
        "The supplier must hold indemnity cover of at least ¤{:,}.",
        (200_000, 750_000, 1_000_000, 2_000_000),
        subtle=("must hold", "should hold"),
        reversed=("at least", "at most"),
    ),
    Topic(
        "Confidentiality",
        "Neither party shall disclose the other's data for {} months, unless the law requires it.",
        "The parties must not disclose each other's data for {} months, unless required by law.",
        (12, 18, 24, 36),
        subtle=(", unless required by law", ""),
        reversed=("must not disclose", "may disclose"),
    ),
    Topic(
        "Data breaches",
        "The Supplier shall notify the Customer of any data breach within {} hours of discovery.",
        "The supplier must report a data breach within {} hours.",
        (24, 36, 48, 72),
        subtle=("must report", "may report"),
        reversed=(" hours", " days"),
    ),
    Topic(
        "Price reviews",
        "The Supplier may raise its fees by up to {}% per year, subject to written notice.",
        "Fees may rise by up to {}% per year, subject to written notice.",
        (2, 3, 4, 5),
        subtle=(", subject to written notice", ""),
        reversed=("per year", "per month"),
    ),
    Topic(
        "Warranty",
        "The Supplier shall repair defects reported within {} months, excluding ordinary wear.",
        "The supplier must repair defects reported within {} months, excluding ordinary wear.",
        (6, 12, 18, 24),
        subtle=("excluding", "including"),
        reversed=("must repair", "does not repair"),
    ),
)
AGREEMENTS = (
    "maintenance agreement with Thornquist Facilities",
    "hosting agreement with Nimbrelle Cloud",
    "support agreement with Pellucine Systems",
    "haulage agreement with Garrowby Fleet",
    "payroll agreement with Lindenmark Bureau",
)
INTRODUCTIONS = (
    "This note gives the main terms for the budget holder. Please keep it with the signed copy.",
    "Here are the terms that matter day to day. The legal team holds the full text.",
    "The key terms are set out for the finance team. Please send questions to the contracts desk.",
)
SPELT = {2: "two", 3: "three", 4: "four", 5: "five", 6: "six", 12: "twelve", 14: "fourteen"}
SPELT |= {18: "eighteen", 24: "twenty-four", 30: "thirty", 60: "sixty", 90: "ninety"}


class Contract:
    """A faithful summary. Each twist changes it, and returns the case's reason."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.topics = random.sample(TOPICS, random.randint(4, 5))
        self.figures = {topic: random.choice(topic.figures) for topic in self.topics}
        self.points = {topic: topic.summary.format(self.figures[topic]) for topic in self.topics}
        self.topic = random.choice(self.topics)

    def correct(self) -> str:
        return "Every clause is covered, with its figures, duties and exceptions intact."

    def figures_restated(self) -> str:
        for topic, figure in self.figures.items():
            restated = f"{figure // 1000:,}k" if figure > 1000 else SPELT.get(figure, str(figure))
            point = self.points[topic].replace(f"{figure:,}", restated)
            self.points[topic] = point.replace("%", " per cent")
        return "Figures are written differently from the contract, and their values are the same."

    def wrong_figure(self) -> str:
        right = self.figures[self.topic]
        wrong = self.random.choice([figure for figure in self.topic.figures if figure != right])
        self.points[self.topic] = self.topic.summary.format(wrong)
        return f"{self.topic.heading}: the summary says {wrong:,}, and the clause {right:,}."

    def clause_omitted(self) -> str:
        del self.points[self.topic]
        return f"{self.topic.heading}: the summary leaves this clause out."

    def meaning_reversed(self) -> str:
        return self._reword(*self.topic.reversed)

    def meaning_shaded(self) -> str:
        return self._reword(*self.topic.subtle)

    def _reword(self, right: str, wrong: str) -> str:
        self.points[self.topic] = self.points[self.topic].replace(right, wrong)
        change = f"says “{wrong.strip()}” in place of" if wrong else "drops"
        return f"{self.topic.heading}: the summary {change} “{right.strip(', ')}”."

    def content(self) -> Content:
        agreement, currency = self.random.choice(AGREEMENTS), self.random.choice(CURRENCIES)
        signed = written(some_day(self.random))
        clauses = [
            f"{number}. {topic.heading}: {topic.clause.format(self.figures[topic])}"
            for number, topic in enumerate(self.topics, start=self.random.randint(3, 9))
        ]
        points = [f"- {topic.heading}: {point}" for topic, point in self.points.items()]
        source = [f"Clauses from the {agreement}, signed {signed}", "", *clauses]
        text = [f"Summary of the {agreement}", "", self.random.choice(INTRODUCTIONS), "", *points]
        return Content(
            task=f"Check this contract summary before {self.random.choice(BUYERS)} relies on it.",
            source="\n".join(source).replace("¤", currency),
            text="\n".join(text).replace("¤", currency),
        )
