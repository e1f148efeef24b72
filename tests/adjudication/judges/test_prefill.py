import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adjudication.judges.parsing import ParsingRule
from adjudication.judges.prefill import possible_answers, prefill_for, read_prefilled
from adjudication.vocabulary import DecisionKind

RULE = ParsingRule(decision=DecisionKind.PASS_FAIL)
START = prefill_for(DecisionKind.PASS_FAIL, "pass")
REST = 'It adds up.", "final_verdict": "pass"}'


@pytest.mark.parametrize(
    ("reply", "manner", "last_word", "reason"),
    [
        (REST, "continued", "pass", "It adds up."),
        (START + REST, "repeated", "pass", "It adds up."),
        (
            '```json\n{\n "verdict":"pass",\n "reason":"' + REST + "\n```",
            "repeated",
            "pass",
            "It adds up.",
        ),
        ("<think>\n\n</think>\n\n" + START + REST, "repeated", "pass", "It adds up."),
        ('No, it is wrong.", "final_verdict": "fail"}', "continued", "fail", "No, it is wrong."),
        (
            '{"verdict": "fail", "reason": "Wrong.", "final_verdict": "fail"}',
            "restarted",
            "fail",
            "Wrong.",
        ),
        ('Sure:\n{"reason": "Wrong.", "verdict": "fail"}', "restarted", "fail", "Wrong."),
        (START + '{"verdict": "fail", "reason": "Wrong."}', "restarted", "fail", "Wrong."),
        ('{"verdict": "fail", "reason": "Wro', "restarted", None, "Wro"),
        ('It adds up."}', "continued", None, "It adds up."),
        ("It adds up, and so", "continued", None, "It adds up, and so"),
        ('Hm.", "final_verdict": "pass", "final_verdict": "fail"}', "continued", None, "Hm."),
    ],
)
def test_a_reply_may_continue_repeat_or_restart_its_prefill(reply, manner, last_word, reason):
    reading, found = read_prefilled(reply, START, RULE)
    assert (found, reading.verdict, reading.reason) == (manner, last_word, reason)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    reason=st.lists(
        st.sampled_from(["<think>", "</think>", "{", "}", '"', " ", "a", "```", START])
    ).map("".join),
    last=st.sampled_from(["pass", "fail"]),
    echo=st.booleans(),
)
def test_no_reason_can_change_the_last_word(reason, last, echo):
    reply = START * echo + f'{json.dumps(reason)[1:]}, "final_verdict": "{last}"}}'
    assert read_prefilled(reply, START, RULE)[0].verdict == last


@pytest.mark.parametrize(
    ("scale", "answers"),
    [
        ((1, 5), "1 2 3 4 5"),
        ((0, 100), "0 10 20 30 40 50 60 70 80 90 100"),
        ((0.0, 1.0), "0 0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9 1"),
    ],
)
def test_each_score_is_tried_or_a_long_scale_in_steps(scale, answers):
    assert possible_answers(DecisionKind.SCORE, scale) == answers.split()
