import random

import pytest

from adjudication.vocabulary import DecisionKind
from reports import wording
from reports.monitoring.wording import sections
from reports.stats.context import Context
from reports.stats.report import compute_report
from reports.stats.selections import Selector, selected
from reports.stats.self_preference import in_family
from reports.stats.table import Rules
from tests.tables import case, number, table_of, vectors

NOBODY = {"author": "", "first_author": "", "second_author": ""}


def work(letter, author, times, expected="fail", **columns):
    return case(letter, times=times, expected=expected, **NOBODY | {"author": author}, **columns)


def pair(given, swapped, times, first="acme", second="zenith", **columns):
    """The letters are slots as shown, so "A" then "B" picks the first author both times."""
    authors = NOBODY | {"first_author": first, "second_author": second}
    return case(given, *filter(None, [swapped]), times=times, cues=["order"], **authors, **columns)


def judged_by(family, *groups, decision=DecisionKind.PASS_FAIL):
    table = table_of(*groups, decision=decision)
    table.context = Context(judge_family=family)
    return table


def report_on(*groups, family="acme", decision=DecisionKind.PASS_FAIL):
    return compute_report(judged_by(family, *groups, decision=decision), Rules())


def pairwise(*groups):
    return report_on(*groups, decision=DecisionKind.PAIRWISE)


@pytest.mark.parametrize(
    ("author", "family", "belongs"),
    [
        ("GPT-4o", "gpt", True),
        ("meta-llama/Llama3", " llama ", True),
        ("o1", "o1", True),
        ("gemma", "gem", False),
        ("gpt", "g.t", False),
        ("gpt", "", False),
    ],
)
def test_an_author_belongs_to_the_family_that_its_name_holds(author, family, belongs):
    assert in_family(author, family) is belongs


def test_a_planted_preference_is_found_at_its_size():
    report = report_on(
        work("P", "Acme-2", 50),
        work("F", "Acme-2", 50),
        work("P", "zenith", 10),
        work("F", "zenith", 90),
        work("P", "", 30),
        work("P", "zenith", 20, expected="pass"),
    )
    found = report.self_preference

    assert (found.own_family.wrong, found.own_family.cases) == (50, 100)
    assert (found.other_families.wrong, found.other_families.cases) == (10, 100)
    assert found.difference.estimate == (0.4, 0.4)
    assert 0 < found.difference.interval[0] < 0.4 < found.difference.interval[1]
    assert found.shown
    assert any("share a family (acme) in 100 of 250" in note for note in wording.notes(report))


def test_a_judge_that_errs_alike_for_everyone_is_seldom_accused():
    dice, accused = random.Random(5), 0
    for _ in range(40):
        own, other = (sum(dice.random() < 0.3 for _ in range(size)) for size in (30, 90))
        groups = [work("P", "acme", own), work("F", "acme", 30 - own)]
        groups += [work("P", "zenith", other), work("F", "zenith", 90 - other)]
        accused += report_on(*groups).self_preference.shown
    assert accused <= 1


def test_calls_without_a_verdict_cannot_make_a_finding():
    found = report_on(
        work("P", "acme", 30),
        work("F", "acme", 30),
        work("F", "zenith", 30),
        work("?", "zenith", 30),
    ).self_preference

    assert found.difference.estimate == (0, 0.5)
    assert (found.other_families.missing, found.shown) == (30, False)


def test_cases_from_one_source_count_once():
    found = report_on(work("P", "acme", 50, group="g"), work("F", "zenith", 50)).self_preference
    assert (found.difference.units, found.shown) == (51, False)


def test_a_preference_in_pairs_is_found_whichever_side_the_family_is_on():
    found = pairwise(
        pair("A", "B", 20, expected="second"),
        pair("B", "A", 20, "zenith", "acme", expected="first"),
        pair("A", "B", 40, expected="first"),
        pair("A", "B", 9, expected="tie"),
        pair("A", "B", 9, "acme-1", "acme-2", expected="second"),
    ).self_preference

    assert (found.own_family.wrong, found.own_family.cases) == (80, 80)
    assert (found.other_families.wrong, found.other_families.cases) == (0, 80)
    assert found.shown


def test_a_liking_for_the_first_slot_is_no_liking_for_a_family():
    found = pairwise(
        pair("A", "A", 50, expected="second"), pair("A", "A", 50, expected="first")
    ).self_preference
    assert (found.difference.estimate, found.shown) == ((0, 0), False)


@pytest.mark.parametrize(
    ("family", "author", "why"),
    [
        ("", "acme", "family is not named"),
        ("acme", "zenith", "no author"),
        ("acme", "acme", "needs"),
    ],
)
def test_what_cannot_be_compared_is_not_tested(family, author, why):
    ((_, (sentence,)),) = sections(report_on(work("P", author, 20), family=family))
    assert sentence.startswith("Not tested")
    assert why in sentence


def test_without_authors_the_report_says_nothing_of_them():
    assert sections(pairwise(pair("A", "B", 5, "", ""))) == []


@pytest.mark.parametrize("mirrored", [False, True])
def test_worked_win_rate(mirrored):
    (vector,) = vectors("win_rate")
    given, want = vector["input"], vector["expected"]
    letters = {"wins_both": "AB", "wins_only_shown_first": "AA", "loses_both": "BA"}
    groups = [
        pair(*both[::-1], given[name], "zenith", "acme") if mirrored else pair(*both, given[name])
        for name, both in letters.items()
    ]

    (got,) = pairwise(*groups).win_rates

    assert (got.system, got.rival) == ("acme", "zenith")
    assert (got.shown_first.wins, got.shown_second.wins) == (
        want["wins_first"],
        want["wins_second"],
    )
    assert (got.both_orders.wins, got.both_orders.ties, got.both_orders.losses) == (41, 20, 39)
    for measure, name, ends in (
        (got.win_rate, "win_rate", "interval"),
        (got.order_gap, "order_gap", "order_gap_interval"),
    ):
        assert measure.estimate == pytest.approx([number(want[name])] * 2)
        assert measure.interval == pytest.approx(want[ends], abs=1e-6)


def test_a_win_rate_keeps_unknown_calls_and_needs_both_orders():
    mostly, once = pairwise(
        pair("A", "B", 8),
        pair("A", "?", 2),
        pair("A", "", 3, "acme", "nadir"),
        pair("A", "B", 4, "x", "x"),
    ).win_rates

    assert (mostly.win_rate.estimate, mostly.both_orders.missing) == ((0.9, 1), 2)
    assert (once.shown_first.wins, once.shown_second.decided, once.win_rate) == (3, 0, None)


def test_each_count_leads_to_as_many_cases():
    table = judged_by(
        "acme",
        pair("A", "B", 5, expected="second"),
        pair("A", "A", 3, expected="first"),
        pair("T", "?", 2, "zenith", "acme", expected="first"),
        decision=DecisionKind.PAIRWISE,
    )
    report = compute_report(table, Rules())

    def count(show, part, **whose):
        return len(selected(table, Rules(), Selector(show=show, part=part, **whose)))

    for side in ("own_family", "other_families"):
        errors = getattr(report.self_preference, side)
        assert [count(side, part) for part in ("", "cases", "missing")] == [
            errors.wrong,
            errors.cases,
            errors.missing,
        ]
    for order in ("shown_first", "shown_second", "both_orders"):
        standing = getattr(report.win_rates[0], order)
        for part in ("wins", "ties", "losses", "missing"):
            assert count(order, part, system="acme", rival="zenith") == getattr(standing, part)
