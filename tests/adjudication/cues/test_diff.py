import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adjudication.cues.diff import word_diff

texts = st.text("ab1 .,-*\n\r字。\u0301") | st.text()


def marked(spans):
    return [(span.kind, span.text) for span in spans if span.kind != "same"]


def changes(original, variant):
    diff = word_diff(original, variant)
    return marked(diff.original), marked(diff.variant)


def printed(spans, kind):
    return "".join("".join(span.text.split()) for span in spans if span.kind == kind)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(original=texts, variant=texts)
def test_spans_rebuild_both_texts_and_agree_on_what_they_share(original, variant):
    diff = word_diff(original, variant)
    assert "".join(span.text for span in diff.original) == original
    assert "".join(span.text for span in diff.variant) == variant
    assert printed(diff.original, "same") == printed(diff.variant, "same")
    assert sorted(printed(diff.original, "moved")) == sorted(printed(diff.variant, "moved"))
    assert printed(diff.original, "added") == printed(diff.variant, "removed") == ""
    assert changes(original, original) == ([], [])


@pytest.mark.parametrize(
    ("original", "variant", "removed", "added"),
    [
        ("Pay €1,200.00 by June.", "Pay €1,250.00 by June.", ["1,200.00"], ["1,250.00"]),
        ("It is due.", "It is not yet due.", [], ["not yet"]),
        ("Fee: 5", "**Fee:** 5", [], ["**", "**"]),
        ("Balance -5", "Balance 5", ["-"], []),
        ("期限は三月です。", "期限は五月です。", ["三"], ["五"]),
    ],
)
def test_only_the_changed_words_are_marked(original, variant, removed, added):
    assert changes(original, variant) == (
        [("removed", text) for text in removed],
        [("added", text) for text in added],
    )


@pytest.mark.parametrize(
    ("original", "variant", "moved"),
    [
        ("- Pens: 5\n- Ink: 6\n- Tape: 7", "- Tape: 7\n- Pens: 5\n- Ink: 6", "- Tape: 7"),
        (
            "Rent is due. Tax is paid. All is well.",
            "Tax is paid. All is well. Rent is due.",
            "Rent is due.",
        ),
        ("| A | 1 |\n| B | 2 |\n| C | 3 |", "| B | 2 |\n| C | 3 |\n| A | 1 |", "| A | 1 |"),
    ],
)
def test_moved_text_shows_as_moved(original, variant, moved):
    assert changes(original, variant) == ([("moved", moved)], [("moved", moved)])


def test_a_renumbered_item_has_moved_and_only_its_number_changed():
    old, _ = changes("1. Pens\n2. Ink\n3. Tape", "1. Tape\n2. Pens\n3. Ink")
    assert old == [("removed", "1"), ("removed", "2"), ("removed", "3"), ("moved", ". Tape")]


def test_amounts_that_trade_places_are_changes_and_not_moves():
    assert changes("Pens: 5\nInk: 6", "Pens: 6\nInk: 5") == (
        [("removed", "5"), ("removed", "6")],
        [("added", "6"), ("added", "5")],
    )


def test_one_changed_word_is_found_in_a_text_that_is_matched_in_slices():
    words = [f"w{number}" for number in range(30_000)]
    variant = [*words[:20_000], "other", *words[20_001:]]
    assert changes(" ".join(words), " ".join(variant)) == (
        [("removed", "w20000")],
        [("added", "other")],
    )


def test_a_sentence_that_moved_still_shows_its_one_changed_word():
    rent, notice = "The rent is {} EUR a month.", "Either party may give notice."
    diff = word_diff(f"{rent.format(450)} {notice}", f"{notice} {rent.format(540)}")
    assert [(span.text, span.kind) for span in diff.variant if span.kind != "same"] == [
        ("The rent is", "moved"),
        ("540", "added"),
        ("EUR a month.", "moved"),
    ]
