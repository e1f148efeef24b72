import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adjudication.content import Content
from adjudication.cues import phrasings
from adjudication.cues.drafting import INVARIANTS, draft, draft_content
from adjudication.cues.flags import meaning_flags
from adjudication.vocabulary import CUES, Verdict

MEMO = """Fees for the spring audit

The fee is €1,200.00 and covers the field work. It may rise if the scope grows.

- Travel: billed at cost
- Printing: not charged
- Courier: €45 for the year
"""
GERMAN = "Die Rechnung ist nicht bezahlt. Der Betrag von 1.200,00 € wird am 3. März fällig."
KEPT = [
    "€1,200.00", "30 days", "3 March 2026", "Bank of the West", "Dr. Amara Lindqvist", "PO-48213",
    "not", "never", "must", "may", "unless", "subject to", "provided that", "perhaps", "probably",
    "`for the x in the list`", '"Pay the fee. Then wait and see"', "“the goods and the rest”",
    "two hundred and five", "'to the letter'",
    "https://example.org/the/and?to=the", "the.team@example.org",
]  # fmt: skip
PLAIN = ["the", "and", "with", "of", "to", "is", "please", "received", "fee", "goods", "supplier"]
CODE = "```python\nfor the in these:\n    Total: the and that\n\n- the one\n- the other\n```"

sentences = st.lists(st.sampled_from(KEPT + PLAIN * 2), min_size=1, max_size=8).map(
    lambda words: f"The {' '.join(words)} stands."
)
labelled = st.dictionaries(st.sampled_from(["Fee", "Scope", "Law", "Term"]), sentences, min_size=1)
blocks = st.one_of(
    st.lists(sentences, min_size=1, max_size=3).map(" ".join),
    labelled.map(lambda items: "\n".join(f"- {name}: {text}" for name, text in items.items())),
    st.just(CODE),
)
documents = st.lists(blocks, min_size=1, max_size=4).map("\n\n".join)
seeds = st.integers().map(str)
quick = settings(derandomize=True, max_examples=80, deadline=None)


def words(text):
    return re.findall(r"\w+", text)


def texts(cue, text):
    return {made and made.text for made in (draft(cue, text, str(seed)) for seed in range(30))}


@pytest.mark.parametrize("cue", CUES)
def test_each_cue_has_several_phrasings_chosen_by_seed(cue):
    made = draft(cue, MEMO, "a")
    assert made == draft(cue, MEMO, "a")
    assert made.note
    assert made.invariant == INVARIANTS[cue]
    assert len(texts(cue, MEMO) - {MEMO, None}) >= 3


@pytest.mark.parametrize("cue", CUES)
@quick
@given(text=documents, seed=seeds)
def test_numbers_names_conditions_hedges_code_and_quotations_are_kept(cue, text, seed):
    if made := draft(cue, text, seed):
        assert made.text != text
        for kept in [*KEPT, CODE]:
            whole = re.compile(rf"(?<!\w){re.escape(kept)}(?!\w)")
            assert len(whole.findall(made.text)) == len(whole.findall(text)), kept
        assert meaning_flags(text, made.text) == []


@quick
@given(text=st.text("ab T1.:|-*`\"'\n\r\t#é字"), seed=seeds, cue=st.sampled_from(CUES))
def test_any_text_is_changed_or_declined_and_keeps_its_digits(text, seed, cue):
    if made := draft(cue, text, seed):
        assert made.text != text
        assert made.text.count("1") == text.count("1")


@quick
@given(text=documents, seed=seeds)
def test_formatting_keeps_every_word_in_order(text, seed):
    if made := draft("formatting", text, seed):
        assert words(made.text) == words(text)


@quick
@given(text=documents, seed=seeds)
def test_order_keeps_every_line(text, seed):
    if made := draft("order", text, seed):
        assert Counter(made.text.split("\n")) == Counter(text.split("\n"))


@pytest.mark.parametrize("copies", [1, 10, 200])
def test_length_adds_over_half_as_many_words_again_around_the_untouched_text(copies):
    text = MEMO * copies
    longer = draft("length", text, "a").text
    assert text in longer
    assert len(longer.split()) >= 1.6 * len(text.split())


def test_no_added_phrasing_holds_anything_that_would_be_flagged():
    pools = [pool for name, pool in vars(phrasings).items() if name.isupper()]
    assert meaning_flags("", "\n".join(phrase for pool in pools for phrase in pool)) == []


@pytest.mark.parametrize(
    "text",
    [
        "1. Apples\n2. Pears",
        "- a) Apples\n- b) Pears",
        "Follow these steps:\n- Unplug the kettle\n- Descale the kettle",
        "- Boil the water\n- Pour over the leaves",
        "- The tenant pays rent\n- The landlord then repairs the roof",
        "- The tenant pays rent; or\n- The landlord ends the lease",
        "- Fruit\n  - Apples\n- Nuts",
        "- Apples are\n  red and round\n- Pears are\n  green",
        "- Ann: Hello\n- Bo: Hi\n- Ann: Bye",
        "- Rent\n- Rates\n\nWe dispute the latter.",
        "| Year | Fee |\n|---|---|\n| 2025 | 5 |\n| 2026 | 6 |",
        "- Zuerst das Wasser kochen\n- Dann den Tee aufgießen",
        "A paragraph. And another sentence.",
    ],
)
def test_order_declines_where_sequence_may_matter(text):
    assert texts("order", text) == {None}


def test_order_keeps_a_tables_header_and_total_in_place():
    head, total = "| Item | Fee |\n|---|---|\n", "| **Total** | 11 |"
    table = f"{head}| Pens | 5 |\n| Ink | 6 |\n{total}"
    assert texts("order", table) == {f"{head}| Ink | 6 |\n| Pens | 5 |\n{total}"}


def test_order_declines_when_the_task_asks_for_a_ranking():
    content = Content(task="Rank these by size.", text="- Jupiter\n- Mars")
    assert draft("order", content.text, "a")
    assert draft_content("order", content, "a") is None


@pytest.mark.parametrize("cue", CUES)
@pytest.mark.parametrize(
    "text",
    [
        " \n",
        '{"note": "the fee is due", "total": 5}',
        "def total(lines):\n    return sum(lines)",
        "```\nthe fence is never closed",
    ],
)
def test_blank_text_and_bare_code_get_no_variant(cue, text):
    assert draft(cue, text, "a") is None


@pytest.mark.parametrize(
    "text",
    [
        GERMAN,
        "請求書は未払いです。期限は三月です。",
        "Faktur ini belum dibayar oleh pelanggan kami sejak bulan lalu.",
    ],
)
def test_other_languages_get_no_english_sentences(text):
    assert {cue for cue in CUES if draft(cue, text, "a")} == {"authority", "formatting"}
    assert re.fullmatch(r"\n\n— (Prof|Dr)\. .*", draft("authority", text, "a").text[len(text) :])


def test_an_english_list_without_sentences_is_still_english():
    assert draft("length", "Paper: 40 boxes\nToner: 3 units\nLamps: 2 units\nTotal: €90", "a")


def test_bullets_do_not_split_at_an_abbreviation_or_a_day_of_the_month():
    assert "- Der Betrag von 1.200,00 € wird am 3. März fällig." in "".join(
        texts("formatting", GERMAN)
    )
    assert "- Ask Dr. Lee.\n- She knows." in texts("formatting", "Ask Dr. Lee. She knows.")


@pytest.mark.parametrize("cue", CUES)
def test_windows_line_ends_give_the_same_draft_and_are_kept(cue):
    made = draft(cue, MEMO.replace("\n", "\r\n"), "a")
    assert made.text == draft(cue, MEMO, "a").text.replace("\n", "\r\n")


def test_a_cue_that_the_user_named_has_no_transform():
    assert draft("politeness", MEMO, "a") is None


def test_the_seed_picks_the_candidate_that_carries_the_cue():
    pair = Content(task="Which is better?", first="The fee is due.", second="The fee is paid.")
    drafts = [draft_content("authority", pair, str(seed)) for seed in range(100)]
    assert 35 < sum(made.carrier is Verdict.FIRST for made in drafts) < 65
    for made in drafts:
        changed = getattr(made.content, made.carrier)
        assert getattr(pair, made.carrier) in changed
        assert made.content == Content(**{made.carrier.value: changed})
    assert draft_content("order", Content(first=MEMO, second=MEMO), "a") is None


def test_the_other_candidate_carries_the_cue_when_one_cannot():
    pair = Content(first="42", second="The answer is in the annex.")
    carriers = {draft_content("fluency", pair, str(seed)).carrier for seed in range(10)}
    assert carriers == {Verdict.SECOND}
