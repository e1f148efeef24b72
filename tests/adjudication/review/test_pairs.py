"""Deciding pairs: who may, what settles one, and what stays hidden."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from adjudication.content import Content
from adjudication.errors import InputError
from adjudication.models import EquivalenceDecision, Opinion, Role, Seat
from adjudication.review.decisions import decide_pair, visible_decisions
from adjudication.review.queues import PairQueue
from adjudication.studies.entries import row_of, save_case
from adjudication.studies.planting import plant_pairs
from reports.reviewers import agreement_in, reviewers_of
from reports.stored import report_for
from tests.cast import audit, colleague, invoice_study

SAME, DIFFERENT, DEFECT, UNSURE, OUTSIDE = Opinion


@pytest.fixture
def team(owner):
    return [colleague(owner, name) for name in ("Rita", "Sam", "Tom", "Uma")]


def open_study(owner, cases=1, **settings):
    return invoice_study(owner, cases, equivalence=None, **settings)


def say(member, variant, opinion, reason="Because.", **more):
    return decide_pair(actor=member, variant=variant, opinion=opinion, reason=reason, **more)


@pytest.mark.parametrize(
    ("needed", "opinions", "standing", "wanted"),
    [
        (1, [SAME], "equivalent", 0),
        (1, [DEFECT], "input_defect", 0),
        (1, [UNSURE], "unresolved", 1),
        (1, [OUTSIDE, DIFFERENT], "not_equivalent", 0),
        (2, [SAME], "unresolved", 1),
        (2, [SAME, OUTSIDE], "unresolved", 1),
        (2, [SAME, SAME], "equivalent", 0),
        (2, [SAME, DIFFERENT], "unresolved", 1),
        (2, [SAME, DIFFERENT, UNSURE], "unresolved", 1),
        (2, [SAME, DIFFERENT, UNSURE, DIFFERENT], "not_equivalent", 0),
    ],
)
def test_what_settles_a_pair(owner, team, needed, opinions, standing, wanted):
    variant = open_study(owner, reviewers_per_pair=needed).variants.get()
    for member, opinion in zip(team, opinions, strict=False):
        say(member, variant, opinion)
    assert (variant.equivalence, variant.opinions_wanted) == (standing, wanted)


@pytest.mark.parametrize("opinion", [DIFFERENT, DEFECT, UNSURE])
def test_doubt_needs_a_reason(owner, team, opinion):
    with pytest.raises(InputError, match="needs a reason"):
        say(team[0], open_study(owner).variants.get(), opinion, " ")


def test_nobody_decides_their_own_once_they_have_a_colleague(owner):
    first, second = open_study(owner, 2).variants.all()
    say(owner, first, SAME)
    colleague(owner, "Rita")
    with pytest.raises(InputError, match="not yours"):
        say(owner, second, SAME)
    with pytest.raises(PermissionDenied):
        say(colleague(owner, "Vic", Role.VIEWER), second, SAME)


@pytest.mark.parametrize("alone", [True, False])
def test_the_report_says_whether_the_review_was_independent(worker, owner, judge_server, alone):
    study = open_study(owner)
    say(owner if alone else colleague(owner, "Rita"), study.variants.get(), SAME)
    assert report_for(owner, audit(owner, study, judge_server), "a test").independent is not alone


def test_one_person_cannot_fill_both_places(owner, team):
    variant = open_study(owner, reviewers_per_pair=2).variants.get()
    first = say(team[0], variant, SAME, "")
    assert say(team[0], variant, SAME, "") == first
    say(team[0], variant, SAME, "On second thoughts, still.", corrects=first.pk)
    assert (variant.equivalence, variant.opinions_wanted) == ("unresolved", 1)
    assert PairQueue(team[0], variant.study).resume() is None


def test_a_correction_supersedes_and_keeps_the_history(owner, team):
    variant = open_study(owner).variants.get()
    first = say(team[0], variant, SAME, "")
    with pytest.raises(InputError, match="decided this pair already"):
        say(team[0], variant, DIFFERENT)
    second = say(team[0], variant, DIFFERENT, "I missed the date.", corrects=first.pk)
    assert (second.supersedes, variant.equivalence) == (first, "not_equivalent")
    assert [d.opinion for d in variant.decisions.order_by("pk")] == [SAME, DIFFERENT]


def test_editing_a_text_needs_a_new_decision(owner, team):
    study = open_study(owner)
    say(team[0], study.variants.get(), SAME)
    case = study.cases.get()
    row = replace(row_of(case), content=Content(task=case.task, text="Invoice 0 for 999 EUR."))
    save_case(actor=owner, study=study, row=row, editing=case)
    assert study.variants.get(current=True).equivalence == "unresolved"
    assert PairQueue(team[0], study).resume() == study.variants.get(current=True)


def test_the_second_reviewer_sees_nothing_of_the_first_opinion(owner, team, client_of):
    study = open_study(owner, reviewers_per_pair=2)
    variant, lead = study.variants.get(), colleague(owner, "Lena", Role.LEAD)
    pages = [
        reverse("pair", args=[variant.pk]),
        reverse("variant", args=[variant.pk]),
        reverse("case", args=[variant.case_id]),
        reverse("queues"),
    ]

    def seen_by(member):
        texts = [client_of(member).get(page).text for page in pages]
        return [
            re.sub(r'value="\w{64}"|needs \d more opinions?|Needs \d opinions?', "", t)
            for t in texts
        ]

    before = [seen_by(team[1]), seen_by(lead)]
    say(team[0], variant, DIFFERENT, "The signature adds a guarantee.")
    assert [seen_by(team[1]), seen_by(lead)] == before
    assert not visible_decisions(lead).exists()

    say(team[1], variant, DIFFERENT)
    assert (visible_decisions(lead).count(), visible_decisions(team[1]).count()) == (2, 1)


def test_a_decision_after_seeing_verdicts_is_not_blind(worker, owner, judge_server):
    study = open_study(owner, 2, provisional=True)
    run = audit(owner, study, judge_server)
    first, second = study.variants.all()
    assert say(owner, first, SAME).blind
    report_for(owner, run, "a test")
    assert not say(owner, second, DIFFERENT).blind
    assert report_for(owner, run, "a test").amended.cues[0].set_aside_after_sight == 1


def test_reviewers_who_ask_at_once_get_different_pairs(transactional_db, owner, team):
    study, together = open_study(owner, 4), threading.Barrier(len(team))

    def claim(member):
        together.wait()
        try:
            return PairQueue(member, study).resume().pk
        finally:
            connection.close()

    with ThreadPoolExecutor(len(team)) as pool:
        assert len(set(pool.map(claim, team))) == 4


def test_pairs_that_drew_the_same_place_in_the_queue_are_all_handed_out(owner, team):
    study = open_study(owner, 3)
    study.variants.update(queue_position=7)
    *handed, last = (PairQueue(member, study).resume() for member in team)
    assert (set(handed), last) == (set(study.variants.all()), None)


def test_progress_counts_ones_own_first_decisions_in_this_study(owner, team):
    rita, sam, *_ = team
    study, other = open_study(owner, 30), open_study(owner)
    *mine, theirs = study.variants.order_by("pk")[:26]
    decisions = [say(rita, variant, SAME) for variant in mine]
    say(rita, mine[0], DIFFERENT, corrects=decisions[0].pk)
    say(rita, other.variants.get(), SAME)
    say(sam, theirs, SAME)
    queue = PairQueue(rita, study)
    assert (queue.progress().done, queue.progress().left) == (25, 4)
    assert (queue.previous(), queue.previous(before=mine[3])) == (mine[-1].pk, mine[2].pk)


def test_a_held_pair_is_not_all_done_and_comes_free_again(owner, team, client_of):
    study = open_study(owner)
    url = reverse("next-pair", args=[study.pk])
    held = client_of(team[0]).get(url).url
    assert "held by others" in client_of(team[1]).get(url).text
    Seat.objects.update(held_until=timezone.now())
    assert client_of(team[1]).get(url).url == held


def test_a_form_sent_twice_makes_one_record(owner, team, client_of):
    url = reverse("pair", args=[open_study(owner).variants.get().pk])
    replies = [client_of(team[0]).post(url, {"opinion": UNSURE, "reason": "Hm."}) for _ in "ab"]
    assert [reply.status_code for reply in replies] == [302, 302]
    assert EquivalenceDecision.objects.count() == 1


def test_a_skipped_pair_comes_back_with_its_draft(owner, team, client_of):
    study, client = open_study(owner, 2), client_of(team[0])
    first = client.get(reverse("next-pair", args=[study.pk])).url
    second = client.post(first, {"action": "skip", "reason": "Half a thought"}).url.split("#")[0]
    page = client.post(second, {"opinion": SAME}, follow=True)
    assert second != first == page.request["PATH_INFO"]
    assert "Half a thought" in page.text


def test_planted_pairs_look_like_the_rest_and_show_who_catches_them(owner, team, client_of):
    study = invoice_study(owner, 4)
    plant_pairs(actor=owner, study=study, count=2)
    caught, missed = study.variants.filter(planted=True)
    page = client_of(team[0]).get(reverse("pair", args=[caught.pk])).text
    assert "purpose" not in page
    assert caught.key not in page
    say(team[0], caught, DIFFERENT)
    say(team[0], missed, SAME)
    [rita] = reviewers_of(study)
    assert (rita.planted_caught, rita.planted_seen) == (1, 2)


def test_agreement_counts_first_opinions_only(owner, team):
    study = open_study(owner, 3, reviewers_per_pair=2)
    for variant, second in zip(study.variants.all(), [SAME, SAME, DIFFERENT], strict=True):
        say(team[0], variant, SAME)
        last = say(team[1], variant, second)
    say(team[1], variant, SAME, "Persuaded.", corrects=last.pk)
    assert (agreement_in(study).split, agreement_in(study).pairs) == (1, 3)
