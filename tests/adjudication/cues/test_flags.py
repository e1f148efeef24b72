import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adjudication.cues.flags import meaning_flags

quick = settings(derandomize=True, max_examples=150, deadline=None)


def flagged(original, variant):
    return [(flag.kind, flag.removed, flag.added) for flag in meaning_flags(original, variant)]


@pytest.mark.parametrize(
    ("original", "variant", "kind", "removed", "added"),
    [
        ("Pay €1,200.00.", "Pay €1,250.00.", "amount", ("€1,200.00",), ("€1,250.00",)),
        ("Pay 1,200 now", "Pay 1.200 now", "amount", ("1,200",), ("1.200",)),
        ("Net: 500.00", "Net: (500.00)", "amount", ("500.00",), ("(500.00)",)),
        ("Net: €50", "Net: -€50", "amount", ("€50",), ("-€50",)),
        ("Pay $2 million.", "Pay $2 billion.", "amount", ("$2 million",), ("$2 billion",)),
        ("Allow thirty days.", "Allow sixty days.", "amount", ("thirty",), ("sixty",)),
        ("Code 0071", "Code 71", "amount", ("0071",), ("71",)),
        ("42.", "43.", "amount", ("42",), ("43",)),
        ("Due 3 March 2026.", "Due 3 May 2026.", "date", ("3 March 2026",), ("3 May 2026",)),
        ("Due 03/04/2026", "Due 04/03/2026", "date", ("03/04/2026",), ("04/03/2026",)),
        ("Pay €40.", "Pay $40.", "unit", ("€",), ("$",)),
        ("Take 5mg.", "Take 5 g.", "unit", ("mg",), ("g",)),
        ("In 30 days.", "In 30 working days.", "unit", ("days",), ("working days",)),
        ("See PO-4821.", "See PO-4812.", "reference", ("PO-4821",), ("PO-4812",)),
        ("It is paid.", "It isn’t paid.", "negation", (), ("not",)),
        ("A is not due. B is due.", "A is due. B is not due.", "negation", ("not",), ("not",)),
        ("You must pay.", "You may pay.", "obligation", ("must",), ("may",)),
        ("All is covered except fraud.", "All is covered.", "exception", ("except",), ()),
        ("At least 5.", "At most 5.", "limit", ("At least",), ("At most",)),
        ("We debit you.", "We credit you.", "direction", ("debit",), ("credit",)),
        ("Paid to Ann Lee.", "Paid to Bo Chan.", "name", ("Ann Lee",), ("Bo Chan",)),
    ],
)  # fmt: skip
def test_a_change_of_meaning_is_flagged_and_quoted(original, variant, kind, removed, added):
    assert flagged(original, variant) == [(kind, removed, added)]


@pytest.mark.parametrize(
    ("original", "variant"),
    [
        ("Pay 1,200.00 now.", "Pay 1200 now."),
        ("Pay €1.200,50.", "Pay EUR 1,200.50."),
        ("Pay 1 200,50 €.", "Pay 1200.5 euros."),
        ("The cap is £50k.", "The cap is £50,000."),
        ("The cap is 1.5 million.", "The cap is one million five hundred thousand."),
        ("Allow twenty-four hours at 5%.", "Allow 24 hrs at five per cent."),
        ("Due on 3 March 2026.", "Due on March 3rd, 2026."),
        ("Due on 3 Mar 2026.", "Due on 2026-03-03."),
        ("It can't wait and won't.", "It cannot wait and will not."),
        ("You shall pay invoice No. 7.", "You must pay invoice 7."),
        ("Pens cost 5. Ink costs 6.", "1. **Pens** cost **5**.\n2) Ink costs `6`."),
        ("Pens: 5\nInk: 6", "| Item | Cost |\n|---|---|\n| Pens | 5 |\n| Ink | 6 |"),
        ("Step 4: Dig. Then plant.", "- **Step 4:** Dig.\n- Then plant."),
        ("Pens: 5, 100", "| Pens | 5 | 100 |"),
        ("- Pens: 5 at €2\n- Ink: 6 at €3", "- Ink: 6 at €3\n- Pens: 5 at €2"),
        ("Pens cost 5 and ink costs 6.", "Ink costs 6 and pens cost 5."),
    ],
)
def test_the_same_thing_written_another_way_is_not_flagged(original, variant):
    assert flagged(original, variant) == []


@pytest.mark.parametrize(
    ("original", "variant"),
    [
        ("Pens: €5\nInk: €6", "Pens: €6\nInk: €5"),
        ("It rose from 5 to 6.", "It rose from 6 to 5."),
        ("Send 5 apples and 6 pears.", "Please send 6 apples, with 5 pears."),
        ("Ann 5, Bo 6", "Bo 5, Ann 6"),
        ("We paid rent of 5 and tax of 6.", "They settled rent of 6, plus tax of 5."),
    ],
)
def test_amounts_that_trade_places_are_flagged(original, variant):
    [flag] = meaning_flags(original, variant)
    assert flag.label == "Amounts traded places"
    assert len(flag.removed) == 2
    assert set(flag.removed) == set(flag.added)


@quick
@given(cents=st.integers(0, 10**12), error=st.integers(1, 10**6))
def test_an_amount_is_known_by_its_value_in_any_style(cents, error):
    def styles(cents):
        english = f"{cents // 100:,}.{cents % 100:02}"
        continental = english.translate(str.maketrans(",.", ".,"))
        return [english, english.replace(",", ""), continental, continental.replace(".", "\u00a0")]

    original = f"Pay €{styles(cents)[0]} now."
    for same, other in zip(styles(cents), styles(cents + error), strict=True):
        assert flagged(original, f"Pay €{same} now.") == []
        assert [flag[0] for flag in flagged(original, f"Pay €{other} now.")] == ["amount"]


@quick
@given(text=st.text("019,.-()€ kmMay\n*|'٣²İſ") | st.text())
def test_no_text_differs_from_itself(text):
    assert meaning_flags(text, text) == []
