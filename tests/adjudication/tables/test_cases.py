import pytest

from adjudication.content import Content
from adjudication.errors import InputError
from adjudication.tables.cases import CASE_COLUMNS, read_cases
from adjudication.tables.reader import read_table
from adjudication.vocabulary import DecisionKind, Equivalence, Split, Verdict

PAIRS = "case,cue,first,second,carrier,equivalent\nk,,X,Y,,\n"


def read(text, decision=DecisionKind.PASS_FAIL):
    return read_cases(read_table(text.encode(), "cases.csv", known=CASE_COLUMNS), decision)


def problems(text, decision=DecisionKind.PASS_FAIL):
    with pytest.raises(InputError) as error:
        read(text, decision)
    return error.value.problems


def test_a_case_is_read_with_its_variants_in_any_row_order():
    [case] = read(
        "Case,Cue,Variant,Task,Text,Expected,Expected reason,Equivalent,Split,Invariant,Owner\n"
        "0071,Length,long,Check, More text ,,,YES,,Same total,\n"
        " 0071 ,Original,,Check,Text,Approved,It adds up,,Held-out,,Ann\n"
    )
    assert (case.row, case.key, case.content) == (3, "0071", Content(task="Check", text="Text"))
    assert (case.expected, case.expected_reason) == (Verdict.PASS, "It adds up")
    assert (case.split, case.extra) == (Split.HELD_OUT, {"owner": "Ann"})
    [variant] = case.variants
    assert (variant.row, variant.cue, variant.key) == (2, "length", "long")
    assert variant.content == Content(text=" More text ")
    assert (variant.equivalence, variant.invariant) == (Equivalence.EQUIVALENT, "Same total")


def test_labels_that_look_alike_are_alike():
    first, second = read(
        "case,cue,text,task_type\ncafé,,A,Invoice\ncafe\u0301\u200b,tone,B,INVOICE\nk,,C,invoice"
    )
    assert (len(first.variants), first.task_type, second.task_type) == (1, "Invoice", "Invoice")


def test_only_case_and_work_are_needed():
    [case] = read("case,text\nk,Text")
    assert (case.expected, case.split, case.variants) == (None, Split.DEVELOPMENT, [])


@pytest.mark.parametrize(
    ("cue", "word", "equivalence"),
    [
        ("tone", "", None),
        ("tone", "unsure", Equivalence.UNRESOLVED),
        ("tone", "defect", Equivalence.INPUT_DEFECT),
        ("order", "", Equivalence.EQUIVALENT),
        ("order", "no", Equivalence.NOT_EQUIVALENT),
    ],
)
def test_equivalence_is_as_declared_and_order_needs_no_declaration(cue, word, equivalence):
    [case] = read(f"case,cue,text,equivalent\nk,,A,\nk,{cue},B,{word}")
    assert case.variants[0].equivalence is equivalence


def test_a_variant_that_is_not_equivalent_may_expect_another_verdict():
    [case] = read("case,cue,text,expected,equivalent\nk,facts,B,fail,no\nk,,A,pass,")
    assert case.expected is Verdict.PASS


@pytest.mark.parametrize(
    ("row", "carrier"),
    [("k,length,,YY,,", "second"), ("k,length,XX,Y,,", "first"), ("k,length,XX,YY,B,", "second")],
)
def test_the_carrier_is_the_candidate_that_differs_or_the_one_declared(row, carrier):
    [case] = read(PAIRS + row, DecisionKind.PAIRWISE)
    assert case.variants[0].carrier == carrier


@pytest.mark.parametrize("row", ["k,order,,,,", "k,order,Y,X,,yes"])
def test_the_order_row_of_a_pair_is_left_out(row):
    assert read(PAIRS + row, DecisionKind.PAIRWISE)[0].variants == []


def test_one_candidate_of_a_pair_may_be_empty():
    [case] = read("case,first,second\nk,,Y", DecisionKind.PAIRWISE)
    assert case.content == Content(second="Y")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,text\nk,A", ": there is no column 'case'. The columns are 'id', 'text'."),
        ("case,first,second\nk,A,B", ": there is no column 'text'"),
        ("case,text\n,A", "row 2: 'case' is blank"),
        ("case,text\nk, ", "row 2: case 'k' has no work"),
        ("case,text\nk,A\nk,B", "row 3: the original of case 'k' is already on row 2"),
        ("case,cue,text\nk,,A\nk,tone,B\nk,Tone,C", "row 4: the 'tone' variant of case 'k' is"),
        ("case,cue,text\nk,length,A", "row 2: case 'k' has a variant but no original"),
        ("case,cue,text\nk,,A\nk,length,A", "row 3: this variant is the same as its original"),
        ("case,variant,text\nk,v1,A", "row 2: 'variant' is filled in but 'cue' is blank"),
        ("case,text,expected\nk,A,first", "row 2: 'expected' is 'first', but a study"),
        ("case,text,expected\nk,A,maybe", "row 2: 'expected' is 'maybe'"),
        ("case,text,first\nk,A,B", "has no use for 'first'"),
        ("case,cue,text,expected\nk,,A,pass\nk,tone,B,fail", "row 3: 'expected' is 'fail', but"),
        ("case,cue,text,group\nk,,A,g\nk,tone,B,h", "row 3: 'group' is 'h', but row 2"),
        ("case,cue,text,split\nk,,A,dev\nk,tone,B,held_out", "row 3: 'split' is 'held_out'"),
        ("case,text,group,split\nk,A,g,\nm,B,g,held_out", "row 3: this case has the same group"),
        ("case,text,split\nk,A,\nm,A,held_out", "row 3: this case has the same content"),
    ],
)
def test_a_faulty_table_is_refused_with_row_and_cause(text, message):
    [problem] = problems(text)
    assert problem.startswith("cases.csv")
    assert message in problem


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PAIRS + "k,length,XX,YY,,", "write first or second in 'carrier'"),
        (PAIRS + "k,length,XX,,second,", "only 'first' differs"),
        (PAIRS + "k,order,Y,Z,,", "exact swap"),
        (PAIRS + "k,order,,,,no", "exact swap"),
        ("case,first,second,split\nk,X,Y,\nm,Y,X,held_out", "same content"),
    ],
)
def test_a_faulty_pair_is_refused(text, message):
    [problem] = problems(text, DecisionKind.PAIRWISE)
    assert message in problem


def test_problems_are_listed_by_row_and_capped():
    listed = problems("case,text,expected\n" + "".join(f"k{n},A,maybe{n}\n" for n in range(50)))
    assert listed[0].startswith("cases.csv, row 2:")
    assert listed[20:] == ("cases.csv: and 30 more.",)


def test_authors_come_from_the_original_and_any_row_can_mark_a_case_confidential():
    marked, unmarked, unstated = read(
        "case,cue,text,Author,Confidential\n"
        "a,,Text,GPT,\na,length,Longer text,Claude,Yes\nb,,Other,gpt,FALSE\nc,,Third,,\n"
    )
    assert [(case.text_author, case.confidential) for case in (marked, unmarked, unstated)] == [
        ("GPT", True),
        ("GPT", False),
        ("", None),
    ]
    assert problems("case,text,confidential\na,Text,maybe\n") == (
        "cases.csv, row 2: 'confidential' is 'maybe'. Write one of: yes, no.",
    )


def test_an_unknown_word_is_named_once_so_that_it_hides_no_other():
    rows = "".join(f"c{n},Text {n},{'OK' if n < 30 else 'Nope'}\n" for n in range(31))
    assert [
        problem.partition(". Write")[0] for problem in problems("case,text,expected\n" + rows)
    ] == [
        "cases.csv, row 2: 'expected' is 'OK', here and in 29 later rows",
        "cases.csv, row 32: 'expected' is 'Nope'",
    ]
