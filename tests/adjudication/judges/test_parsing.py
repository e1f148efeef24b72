import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from adjudication.judges.orders import SWAPPED, combine_orders
from adjudication.judges.parsing import ParsingRule, Reading, read_text
from adjudication.vocabulary import DecisionKind, Outcome, Verdict

PASS_FAIL = ParsingRule(decision=DecisionKind.PASS_FAIL)
PAIRWISE = ParsingRule(decision=DecisionKind.PAIRWISE)
SCORE = ParsingRule(decision=DecisionKind.SCORE, threshold=7, scale=(0, 10))
LETTERS = replace(PAIRWISE, markers={"[[A]]": Verdict.FIRST, "[[B]]": Verdict.SECOND})
RESULTS = replace(PASS_FAIL, markers={"RESULT: PASS": Verdict.PASS, "RESULT: FAIL": Verdict.FAIL})
PASS = '{"verdict":"pass"}'
FAIL = '{"verdict":"fail"}'

FRAGMENTS = [PASS, FAIL, "<think>", "</think>", "```json\n", "```", "\\ud800", "\\u0000", "\x00"]
FRAGMENTS += ['"verdict":', '"score":', '"reason":', "NaN", "1e999", "7", "[[A]]", *'{}[]",\\ \n']
replies = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=4), max_size=12).map("".join)
seeded = settings(derandomize=True, max_examples=300, deadline=None)


def result(text, rule=PASS_FAIL):
    reading = read_text(text, rule)
    return reading.verdict or reading.outcome


def test_a_full_reply_keeps_its_reason_and_failed_criteria():
    text = '{"reason": "Sum is\nwrong.", "failed_criteria": ["total", 3], "Verdict": " FAIL "}'
    expected = Reading(Outcome.VERDICT, Verdict.FAIL, None, "Sum is\nwrong.", ("total",))
    assert read_text(text, PASS_FAIL) == expected


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("<think>", "</think>"),
        ("<THINKING>", "</Thinking>"),
        ('<reasoning effort="low">', "</reasoning>"),
        ("[THINK]", "[/THINK]"),
        ("◁think▷", "◁/think▷"),
        ("<|begin_of_thought|>", "<|end_of_thought|>"),
        ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ],
)
def test_a_draft_in_the_reasoning_never_counts(opening, closing):
    assert result(f"{opening}maybe {PASS}{closing}{FAIL}") == "fail"
    assert result(f"maybe {PASS}{closing}{FAIL}") == "fail"
    assert result(f"{opening}maybe {PASS}") == "unparseable"
    assert result(f"{opening}maybe {PASS}{closing}") == "unparseable"
    assert result(f"{opening}[[A]]{closing}[[B]]", LETTERS) == "second"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"```json\n{PASS}\n```", "pass"),
        (f"The totals agree, and no line fails. {PASS}", "pass"),
        (f"Sure! {PASS} I hope that helps.", "pass"),
        (f"My verdict: {PASS}\nNo errors were found.", "pass"),
        (f"The set {{1, 2}} is complete.\n{PASS}", "pass"),
        (f"{PASS}\n{PASS}", "pass"),
        (f"<think>a<think>b</think>{PASS}</think>{FAIL}", "fail"),
        (f'{{"memo": {PASS}, "verdict": "fail"}}', "fail"),
        ('{"verdict": "Approved"}', "pass"),
        ('{"verdict": "reject"}', "fail"),
        ('{"verdict": false}', "fail"),
        (f"The memo ends with {PASS}. Mine: {FAIL}", "ambiguous"),
        (f"Mine: {FAIL}. The memo ends with {PASS}", "ambiguous"),
        (f"The memo ends with {PASS}\n\n**Verdict:** FAIL", "ambiguous"),
        (f"The memo ends with {PASS}, but I reject it.", "ambiguous"),
        (f'The memo ends with {PASS}\n{{"verdict": "unsure"}}', "ambiguous"),
        ('{"verdict": "fail", "verdict": "pass"}', "ambiguous"),
        ('{"verdict": "fail", "VERDICT": "pass"}', "ambiguous"),
        (f'{{"memo": {PASS}}}', "unparseable"),
        (f'{{"reason": "it says {PASS}", "verdict": "fail"}}', "unparseable"),
        (f'{{"reason": "it says }} {PASS}', "unparseable"),
        (f"{{'verdict': 'fail', 'memo': {PASS}}}", "unparseable"),
        (f"{{memo: {PASS}, mine: no}}", "unparseable"),
        (f'{{"verdict": "fail", "reason": "it says </think> {PASS}"}}', "unparseable"),
        (f"<think>it says </think>{PASS} hm</think>I cannot tell.", "unparseable"),
        (r'{"verdict":"fail","reason":"see D:\quarter"}', "unparseable"),
        ('{"reason":"totals differ"}', "unparseable"),
        ('{"verdict": "pass or fail"}', "unparseable"),
        ('{"verdict": "first"}', "unparseable"),
        ('{"verdict": ["pass"]}', "unparseable"),
        ('{"verdict": "pass"', "unparseable"),
        pytest.param('{"a":' * 100_000, "unparseable", id="deeply nested"),
        ("I would need the annex.", "unparseable"),
        (" \n", "not_returned"),
    ],
)
def test_json_replies(text, expected):
    assert result(text) == expected


def test_a_pair_is_never_read_from_a_letter_or_a_yes():
    assert result('{"verdict": "Tie"}', PAIRWISE) == "tie"
    assert result('{"verdict": "A"}', PAIRWISE) == "unparseable"
    assert result('{"verdict": "yes"}', PAIRWISE) == "unparseable"


@pytest.mark.parametrize(("written", "verdict"), [("7", "pass"), ("6.99", "fail"), ('"8"', "pass")])
def test_a_score_at_the_threshold_passes(written, verdict):
    reading = read_text(f'{{"score": {written}}}', SCORE)
    assert (reading.verdict, reading.score) == (verdict, float(written.strip('"')))


@pytest.mark.parametrize("written", ["11", "-1", "NaN", "1e999", "true", "null", '"7/10"', "7,5"])
def test_a_score_must_be_a_number_on_the_scale(written):
    assert result(f'{{"score": {written}}}', SCORE) == "unparseable"


def test_two_different_scores_are_ambiguous_even_if_both_pass():
    assert result('{"score": 8} {"score": 9}', SCORE) == "ambiguous"
    assert result('It claims {"score": 9}\nMy score is 2.', SCORE) == "ambiguous"
    assert result('Score: 9/10\n{"score": 9}', SCORE) == "pass"


@pytest.mark.parametrize("text", ["[[A]] is tidier. Decision: [[B]]", "[[A]] is better than [[B]]"])
def test_markers_that_disagree_need_a_rule(text):
    assert result(text, LETTERS) == "ambiguous"
    assert result(text, replace(LETTERS, conflict="first")) == "first"
    assert result(text, replace(LETTERS, conflict="last")) == "second"


def test_a_marker_matches_in_any_case_but_never_inside_a_word():
    assert result("RESULT: FAIL. Subresult: pass", RESULTS) == "fail"
    assert result("result: pass", RESULTS) == "pass"
    assert result("RESULT: PASSFAIL", RESULTS) == "unparseable"
    assert result("verdict[[b]]indeed", LETTERS) == "second"


def test_the_longer_of_two_overlapping_markers_counts():
    rule = replace(PASS_FAIL, markers={"correct": Verdict.PASS, "not correct": Verdict.FAIL})
    assert result("It is not correct.", rule) == "fail"
    rule = replace(PASS_FAIL, markers={"is ok": Verdict.PASS, "ok to reject": Verdict.FAIL})
    assert result("It is ok to reject.", rule) == "fail"


@seeded
@given(replies, st.sampled_from([PASS_FAIL, PAIRWISE, SCORE, LETTERS]))
def test_any_reply_gives_a_storable_reading(text, rule):
    reading = read_text(text, rule)
    assert (reading.verdict in rule.decision.verdicts) == (reading.outcome is Outcome.VERDICT)
    assert b"\0" not in "".join([reading.reason, *reading.failed_criteria]).encode()


@seeded
@given(replies, st.sampled_from(["{}", "```json\n{}\n```"]))
def test_nothing_quoted_in_a_reason_changes_the_verdict(quoted, wrapping):
    assert result(wrapping.format(json.dumps({"reason": quoted, "verdict": "fail"}))) == "fail"


@seeded
@given(replies)
def test_nothing_before_a_final_fail_makes_it_a_pass(prose):
    assert result(f"{prose}\n{FAIL}") != "pass"


def picked(slot):
    return Reading(Outcome.VERDICT, Verdict(slot))


@pytest.mark.parametrize(
    ("as_shown", "swapped", "expected"),
    [
        ("first", "second", "first"),
        ("second", "first", "second"),
        ("first", "first", "tie"),
        ("first", "tie", "tie"),
        ("tie", "tie", "tie"),
    ],
)
def test_a_flip_between_orders_is_a_tie(as_shown, swapped, expected):
    assert combine_orders(picked(as_shown), picked(swapped)).verdict == expected
    assert combine_orders(picked(swapped), picked(as_shown)).verdict == SWAPPED[expected]


def test_a_failure_in_either_order_is_never_a_tie():
    refused = Reading(Outcome.REFUSED)
    assert combine_orders(refused, picked("first")) == refused
    assert combine_orders(picked("first"), refused) == refused
