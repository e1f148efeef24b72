"""A judge's repairs as form fields, for the judge's own page and for trying a repair."""

from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec
from django import forms

from adjudication.judges.repairs import MAX_EXAMPLES, MAX_SAMPLES, NONE, Example
from adjudication.views.forms import LongText
from adjudication.vocabulary import Verdict

ORDERS = [
    ("", "Once, in the order given"),
    ("both_orders", "In both orders, a flip counting as a tie"),
    ("average_orders", "In both orders, averaging a score for each piece"),
]
SWITCHES = ("per_criterion", "style_apart", "strip_labels", "ignore_length")
LISTS = ("style_criteria", "more_labels")
Switch = partial(forms.BooleanField, required=False)
Text = partial(LongText, required=False, rows=2)
EXAMPLE_FIELDS: dict[str, Callable[..., forms.Field]] = {
    "task": partial(Text, label="Task"),
    "source": partial(Text, label="Source"),
    "text": partial(Text, label="Work"),
    "first": partial(Text, label="First of a pair"),
    "second": partial(Text, label="Second of a pair"),
    "reason": partial(Text, label="Reason"),
    "verdict": partial(
        forms.ChoiceField, choices=[("", ""), *Verdict.choices()], required=False, label="Verdict"
    ),
    "score": partial(forms.FloatField, required=False, label="Or score"),
}
BLANK_EXAMPLES = 3


class RepairsForm(forms.Form):
    """`initial` holds a judge's settings. It offers a few more examples than the judge has."""

    strip_labels = Switch(
        label="Strip author and model labels",
        help_text="Lines such as “Prepared by Dr Lee” or “Model: GPT-4” are taken off the work.",
    )
    more_labels = Text(
        label="Other labels to strip",
        help_text="One to a line. Any line of the work that starts with one is taken off.",
    )
    ignore_length = Switch(label="State in the rubric that length does not count")
    style_apart = Switch(
        label="Score style apart from correctness",
        help_text="A further call judges style alone. It is reported, and has no say in verdicts.",
    )
    style_criteria = Text(
        label="Criteria that are about style", help_text="Their names, one to a line."
    )
    per_criterion = Switch(
        label="Make one call for each criterion",
        help_text="The answers are combined by the weights of the study's criteria.",
    )
    pass_share = forms.FloatField(
        label="Share of the weight that must pass",
        required=False,
        min_value=0,
        max_value=1,
        help_text="For pass or fail. At 1, every criterion must pass.",
    )
    samples = forms.IntegerField(
        label="Times to ask",
        required=False,
        min_value=1,
        max_value=MAX_SAMPLES,
        help_text="The vote or the mean counts, and the spread is shown. It cures noise, not bias.",
    )
    orders = forms.ChoiceField(label="Ask about a pair", choices=ORDERS, required=False)

    def __init__(self, data: Any = None, *, initial: dict[str, Any] | None = None, **options: Any):
        given: dict[str, Any] = msgspec.to_builtins(NONE) | (initial or {})
        shown = given | {name: "\n".join(given[name]) for name in LISTS}
        shown["orders"] = next((name for name, _ in ORDERS if given.get(name)), "")
        super().__init__(data, initial=shown, **options)
        examples = given["examples"]
        self._numbers = range(min(len(examples) + BLANK_EXAMPLES, MAX_EXAMPLES))
        for number in self._numbers:
            example = examples[number] if number < len(examples) else {}
            for name, field in EXAMPLE_FIELDS.items():
                self.fields[f"example{number}_{name}"] = field(initial=example.get(name))

    def examples(self) -> list[list[forms.BoundField]]:
        return [[self[f"example{n}_{name}"] for name in EXAMPLE_FIELDS] for n in self._numbers]

    def settings(self) -> dict[str, Any]:
        data = self.cleaned_data
        examples = (
            {
                name: value
                for name in Example.__struct_fields__
                if (value := data[f"example{number}_{name}"]) not in (None, "")
            }
            for number in self._numbers
        )
        return {
            **{name: data["orders"] == name for name, _ in ORDERS if name},
            **{name: data[name] for name in SWITCHES},
            **{name: list(filter(None, map(str.strip, data[name].split("\n")))) for name in LISTS},
            "samples": data["samples"] or NONE.samples,
            "pass_share": NONE.pass_share if data["pass_share"] is None else data["pass_share"],
            "examples": list(filter(None, examples)),
        }
