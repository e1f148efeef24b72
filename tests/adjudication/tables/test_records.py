import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adjudication.errors import InputError
from adjudication.tables.reader import read_table
from adjudication.tables.records import RECORD_COLUMNS, read_records
from adjudication.tables.writer import csv_chunks
from adjudication.vocabulary import DecisionKind, Verdict

MARKERS = {"[[A]]": Verdict.FIRST, "[[B]]": Verdict.SECOND}


def read(text, **options):
    return read_records(read_table(text.encode(), "calls.csv", known=RECORD_COLUMNS), **options)


def replies(*texts):
    return "\n".join(json.dumps({"case": "k", "reply": text}) for text in texts)


def rows(frame, *columns):
    return list(frame[list(columns)].itertuples(index=False, name=None))


def test_rows_are_gathered_into_items_and_calls():
    records = read(
        "case,cue,expected,equivalent,group,verdict,severity,rationale,model\n"
        "k,Length.,,,,Rejected,,,m1\n"
        "k,,pass,,g,approve,,,m2\n"
        "k,length,,yes,,,Major,Lost the total,m3\n"
        "k,tone,,,,TRUE,,,m4\n"
    )
    assert records.decision is DecisionKind.PASS_FAIL
    assert rows(records.items, "cue", "expected", "group", "equivalence", "severity") == [
        ("length", "pass", "g", "equivalent", "major"),
        ("original", "pass", "g", "equivalent", ""),
        ("tone", "pass", "g", "unresolved", ""),
    ]
    assert records.items["rationale"][0] == "Lost the total"
    assert rows(records.calls, "item", "call", "outcome", "verdict") == [
        (0, 1, "verdict", "fail"),
        (0, 2, "not_returned", ""),
        (1, 1, "verdict", "pass"),
        (2, 1, "verdict", "pass"),
    ]
    assert list(records.extra["model"]) == ["m1", "m3", "m2", "m4"]


def test_a_skipped_call_was_not_returned():
    records = read("case,call,score\nk,3.0,9\nk,1,2", threshold=5)
    assert rows(records.calls, "call", "outcome", "verdict") == [
        (1, "verdict", "fail"),
        (2, "not_returned", ""),
        (3, "verdict", "pass"),
    ]
    assert list(records.calls["score"].isna()) == [False, True, False]


@pytest.mark.parametrize(("letters", "shown"), [("shown", "first"), ("mapped", "second")])
def test_letters_on_order_rows_follow_the_option_and_words_do_not(letters, shown):
    records = read("case,cue,verdict\nk,,A\nk,order,a\nk,order,first", letters=letters)
    assert list(records.calls["verdict"]) == ["first", shown, "first"]


def test_a_carrier_is_kept_for_cues_other_than_order():
    records = read("case,cue,carrier,verdict\nk,,,tie\nk,order,first,tie\nk,length,second,tie")
    assert list(records.items["carrier"]) == ["", "", "second"]


@pytest.mark.parametrize(
    ("written", "scores"),
    [
        (["0,85"], [0.85]),
        (["0,850", "1,250"], [0.85, 1.25]),
        (["1.250", " −5 ", "1e-1", ".5"], [1.25, -5, 0.1, 0.5]),
    ],
)
def test_scores_take_a_decimal_point_or_comma(written, scores):
    text = "\ufeffcase;score\n" + "\n".join(f"K7;{score}" for score in written)
    assert list(read(text, threshold=0.5).calls["score"]) == scores


def test_a_score_at_the_threshold_passes():
    records = read("case,score\nk,7\nk,6.9", threshold=7)
    assert records.decision is DecisionKind.SCORE
    assert list(records.calls["verdict"]) == ["pass", "fail"]


def test_a_threshold_without_a_score_column_reads_scores_from_replies():
    records = read(replies('{"score": 8}', '{"score": 2}'), threshold=7)
    assert rows(records.calls, "verdict", "score") == [("pass", 8), ("fail", 2)]


def test_replies_are_read_by_markers():
    text = replies("[[B]]", "[[A]] or [[B]]", "No idea", "")
    assert rows(read(text, markers=MARKERS).calls, "outcome", "verdict") == [
        ("verdict", "second"),
        ("ambiguous", ""),
        ("unparseable", ""),
        ("not_returned", ""),
    ]
    assert read(text, markers=MARKERS, conflict="first").calls["verdict"][1] == "first"


@pytest.mark.parametrize(("word", "kind"), [("fail", "pass_fail"), ("tie", "pairwise")])
def test_the_kind_is_found_from_the_replies(word, kind):
    records = read(replies("No idea", json.dumps({"verdict": word})))
    assert (records.decision, list(records.calls["verdict"])) == (kind, ["", word])


def test_a_stated_failure_is_never_a_verdict():
    records = read(
        "case,outcome,verdict,reply\nk,cached,first,\nk,truncated,,[[A]]", markers=MARKERS
    )
    assert rows(records.calls, "outcome", "verdict") == [("cached", ""), ("truncated", "")]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("case,text\nk,A", {}, "no column 'verdict' or 'reply'"),
        ("case,cue,call,verdict\nk,original,1,no\nTotal,,1,", {}, "row 3: 'Total' looks like"),
        ("case,verdict\nk,maybe", {}, "row 2: 'verdict' is 'maybe'"),
        ("case,cue,verdict\nk,order,pass", {}, "row 2: case 'k' has a variant but no original"),
        ("case,call,verdict\nk,1,pass\nk,1,pass", {}, "row 3: call 1 of the original of case 'k'"),
        ("case,call,verdict\nk,0,pass", {}, "row 2: 'call' is '0'"),
        ("case,call,verdict\nk,101,pass", {}, "row 2: 'call' is '101'"),
        ("case,verdict\n" + "k,pass\n" * 101, {}, "row 102: the original of case 'k' has more"),
        ("case,expected,verdict\nk,pass,pass\nk,fail,pass", {}, "row 3: 'expected' is 'fail'"),
        ("case,cue,equivalent,verdict\nk,,,no\nk,x,yes,no\nk,x,no,no", {}, "row 4: 'equivalent'"),
        ("case,verdict\nk,pass\nk,first", {}, "but row 3 has the verdict 'first'"),
        ("case,expected,reply\nk,pass,[[A]]", {"markers": MARKERS}, "a marker means 'first'"),
        (replies('{"verdict":"pass"}', '{"verdict":"tie"}'), {}, "row 2 has the reply 'tie'"),
        ("case,cue,verdict\nk,,A\nk,order,B", {}, "row 3: A or B on an 'order' row"),
        ("case,outcome,verdict\nk,verdict,", {}, "row 2: 'outcome' says that there is a verdict"),
        ("case,score\nk,7", {}, "row 2: a score needs a pass mark"),
        (replies('{"score": 7}'), {}, "row 1: a score needs a pass mark"),
        ("case,score,verdict\nk,7,fail", {"threshold": 5}, "a score of 7 is a pass"),
        ("case,score\nk,85%", {"threshold": 5}, "row 2: 'score' is '85%'"),
        ("case,score\nk,1e999", {"threshold": 5}, "row 2: 'score' is '1e999'"),
        ("case;score\nk;1,250", {"threshold": 5}, "row 2: 'score' is '1,250', which may be"),
        ("case;score\nk;0,5\nk;1.250", {"threshold": 5}, "row 3: 'score' is '1.250', which may"),
        ("case,score\nk,0,85", {"threshold": 5}, "row 2: there are more cells"),
        ("case,score\nk,7", {"threshold": float("nan")}, "--threshold must be"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(text, options, message):
    with pytest.raises(InputError) as error:
        read(text, **options)
    [problem] = error.value.problems
    assert message in problem


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(
    st.dictionaries(
        st.tuples(st.sampled_from(["0071", "71", "-5", "=A1"]), st.integers(1, 4)),
        st.sampled_from(['{"score": 8}', '{"score": -2.125}', "- no score", ""]),
        min_size=1,
    )
)
def test_exported_calls_read_back_the_same(calls):
    lines = [{"case": case, "call": call, "reply": text} for (case, call), text in calls.items()]
    first = read("\n".join(map(json.dumps, lines)), threshold=5)
    table = first.calls.join(first.items, on="item").drop(columns="item")
    exported = b"".join(csv_chunks(list(table), table.itertuples(index=False)))
    again = read(exported.decode(), threshold=5)
    assert again.calls.to_csv() == first.calls.to_csv()
    assert again.items.to_csv() == first.items.to_csv()
