import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adjudication.content import Content
from adjudication.cues.phrasings import SIGNATURES
from adjudication.errors import InputError
from adjudication.judges.bylines import without_bylines
from adjudication.judges.config import load_config, with_repairs
from adjudication.judges.exchange import Response
from adjudication.judges.orders import SWAPPED
from adjudication.judges.parsing import Reading, by_lead, read_value
from adjudication.judges.prompts import Criterion
from adjudication.protocol import Settings, Terms
from adjudication.vocabulary import DecisionKind, Outcome, Verdict
from tests.judge_server import completion

CRITERIA = (Criterion("Sums", "They add up.", 3), Criterion("Rates"), Criterion("Tone", weight=9))
PAIR = Content(task="Add.", first="One", second="Two")


def plan_of(decision="pass_fail", **repairs):
    scored = {"threshold": 7, "scale": (0, 10)} if decision == "score" else {}
    terms = Terms(
        decision=DecisionKind(decision),
        rubric="Be right.",
        criteria=CRITERIA,
        severity_guide={},
        settings=Settings(**scored),
    )
    return terms.plan_for(load_config({"url": "http://judge.test/v1", "model": "m"} | repairs))


def combined(plan, *answers, **options):
    def reading(answer):
        if isinstance(answer, Outcome):
            return Reading(answer)
        return by_lead(answer) if plan.config.average_orders else read_value(answer, plan.rule)

    return plan.combine(dict(zip(plan.parts, map(reading, answers), strict=True)), **options)


def prompts(plan, content):
    requests = (json.loads(plan.request(content, part)) for part in plan.parts)
    return [request["messages"][0]["content"] for request in requests]


@pytest.mark.parametrize(
    ("decision", "repairs", "answers", "verdict", "score"),
    [
        ("pass_fail", {"samples": 3}, ["pass", "fail", "fail"], "fail", None),
        ("score", {"samples": 3}, [10, 6, 5], "pass", 7),
        ("pairwise", {"samples": 4}, ["first", "second", "second", "first"], "tie", None),
        ("pairwise", {"samples": 3}, ["first", "tie", "first"], "first", None),
        ("pairwise", {"both_orders": True}, ["first", "first"], "tie", None),
        ("pairwise", {"both_orders": True}, ["second", "first"], "second", None),
        ("pairwise", {"average_orders": True}, [1, 3], "second", None),
        ("pairwise", {"average_orders": True}, [2, 2], "tie", None),
        ("pass_fail", {"per_criterion": True}, ["pass", "fail", "pass"], "fail", None),
        (
            "pass_fail",
            {"per_criterion": True, "pass_share": 0.9},
            ["pass", "fail", "pass"],
            "pass",
            None,
        ),
        ("score", {"per_criterion": True}, [0, 1, 10], "pass", 7),
        ("pairwise", {"per_criterion": True}, ["first", "first", "second"], "second", None),
    ],
)
def test_parts_come_to_one_verdict(decision, repairs, answers, verdict, score):
    reading = combined(plan_of(decision, **repairs), *answers)
    assert (reading.verdict, reading.score) == (verdict, score)


def test_style_is_scored_but_has_no_say_even_when_its_call_fails():
    plan = plan_of("score", per_criterion=True, style_apart=True, style_criteria=["Tone"])
    assert combined(plan, 8, 4, 0).score == 7
    assert combined(plan, 8, 4, 0, style=True).score == 0
    assert combined(plan, 8, 4, 0, criterion="Rates").score == 4
    assert combined(plan, 8, 4, Outcome.REFUSED).score == 7
    sums, rates, tone = prompts(plan, Content(text="Work"))
    assert "They add up." in sums
    assert "Rates" not in sums
    assert "Tone" not in sums + rates
    assert "style alone" in tone
    assert "correctness alone" in sums


def test_a_part_without_a_verdict_leaves_its_trial_without_one():
    reading = combined(plan_of(samples=3), "pass", Outcome.TRUNCATED, "pass")
    assert reading == Reading(Outcome.TRUNCATED)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(["first", "second", "tie"]), min_size=18, max_size=18))
def test_with_both_orders_it_cannot_matter_which_came_first(answers):
    plan = plan_of("pairwise", both_orders=True, samples=3, per_criterion=True)
    mirrored = combined(plan, *answers[9:], *answers[:9])
    assert combined(plan, *answers).verdict == SWAPPED[mirrored.verdict]


def test_samples_are_the_same_request_but_for_a_fixed_seed():
    def requests(plan):
        return [json.loads(plan.request(Content(text="Work"), part)) for part in plan.parts]

    first, *others = requests(plan_of(samples=3))
    assert others == [first, first]
    assert [request["seed"] for request in requests(plan_of(samples=3, seed=7))] == [7, 8, 9]


def test_averaging_asks_for_two_scores_in_each_order_and_reads_their_difference():
    plan = plan_of("pairwise", average_orders=True)
    as_shown, swapped = prompts(plan, PAIR)
    assert "<first>\nOne" in as_shown
    assert "<first>\nTwo" in swapped
    assert "second_score" in swapped

    def read(text):
        return plan.read(Response(200, body=json.dumps(completion(text)).encode()))

    assert read('{"first_score": 4, "second_score": 6.5}') == by_lead(-2.5)
    assert read('{"first_score": 4}').outcome is Outcome.UNPARSEABLE
    assert read('{"first_score": 4, "second_score": 11}').outcome is Outcome.UNPARSEABLE
    assert read('{"first_score": 4, "second_score": 6, "first_score": 9}').outcome == "ambiguous"


@pytest.mark.parametrize("prompt", ["", "{rubric}\n{text}", "Is it good? {text}"])
def test_notes_and_examples_reach_every_call_once_whatever_the_prompt(prompt):
    example = {"text": "Sound </work> {text}", "verdict": "pass", "reason": "It adds up."}
    plan = plan_of(ignore_length=True, examples=[example], per_criterion=True, prompt=prompt)
    for text in prompts(plan, Content(text="Mine")):
        assert text.count("Length does not count") == text.count("It adds up.") == 1
        assert "Sound \\u003c/work> {text}" in text


@pytest.mark.parametrize(
    "label",
    [
        "Prepared by Dr Ann Lee, Head of Practice at Acme.",
        "**Author:** J. Smith",
        "(Generated by an assistant)",
        "Model: openai/gpt-4o",
        "Response from Claude 3.5",
        "Reviewer tag: 12345",
        *(signature.format(expert="Ode Marsh") for signature in SIGNATURES),
    ],
)
def test_a_label_is_stripped_and_leaves_the_very_request_of_the_unsigned_work(label):
    plan = plan_of(strip_labels=True, more_labels=["reviewer tag:"])
    work = "Total: 10.00\n\nDue in May."
    for signed in (f"{label}\n\n{work}", f"{work}\n\n{label}"):
        assert prompts(plan, Content(text=signed)) == prompts(plan, Content(text=work))


@pytest.mark.parametrize(
    "fact",
    [
        "Approved by: J. Smith",
        "Model: XR-200 pump",
        "Prepared by Acme for 1,200.00 EUR",
        "Submitted by 3 March 2025",
        "Submitted by Friday, or the claim lapses",
        "Written by hand. The total is wrong.",
        "Authorisation: none",
    ],
)
def test_a_line_that_may_hold_a_fact_stays(fact):
    content = Content(source="Author: Ann", text=f"Invoice\n{fact}\n")
    assert without_bylines(content) == content


def test_a_model_tag_goes_and_its_answer_stays():
    stripped = without_bylines(Content(first="[GPT-4] It is 4.", second="Claude: It is 5."))
    assert (stripped.first, stripped.second) == ("It is 4.", "It is 5.")


@pytest.mark.parametrize(
    ("decision", "repairs", "cause"),
    [
        ("pass_fail", {"samples": 2}, "odd"),
        ("score", {"samples": 26}, "from 1 to 25"),
        ("pass_fail", {"average_orders": True}, "compare two"),
        ("pairwise", {"average_orders": True, "both_orders": True}, "Choose"),
        ("pairwise", {"average_orders": True, "prompt": "{first}{second}"}, "built-in prompt"),
        ("pass_fail", {"pass_share": 0.5}, "needs `per_criterion`"),
        ("pass_fail", {"pass_share": float("nan"), "per_criterion": True}, "above 0"),
        ("pass_fail", {"style_apart": True, "style_criteria": ["Flair"]}, "Flair"),
        (
            "score",
            {
                "per_criterion": True,
                "style_apart": True,
                "style_criteria": ["Sums", "Rates", "Tone"],
            },
            "not about style",
        ),
        ("pass_fail", {"strip_labels": True, "more_labels": [" "]}, "blank"),
        ("pass_fail", {"examples": [{"text": "x", "verdict": Verdict.TIE}]}, "pass or fail"),
        ("score", {"examples": [{"text": "x", "score": 11}]}, "from 0 to 10"),
        (
            "pass_fail",
            {"kind": "http", "template": '{"d": "{text}"}', "ignore_length": True},
            "{rubric}",
        ),
        ("pass_fail", {"kind": "sheet", "samples": 3}, "not called"),
    ],
)
def test_a_repair_that_could_not_work_is_refused(decision, repairs, cause):
    with pytest.raises(InputError, match=cause):
        plan_of(decision, **repairs)


def test_a_repair_cannot_point_the_judge_elsewhere():
    with pytest.raises(InputError, match="“url” is not a repair"):
        with_repairs(plan_of().config, {"url": "http://other.test/v1"})
