from django.urls import reverse

from adjudication.judges.prompts import Criterion
from adjudication.models import Role
from adjudication.runs.amendments import overrule_expected
from adjudication.studies.editing import save_study
from adjudication.vocabulary import Split, Verdict
from tests.cast import audit, colleague, invoice, make_study
from tests.pages import submit, words


def test_no_page_gives_a_reason_that_could_quote_a_held_out_case(
    worker, owner, judge_server, client_of
):
    study = make_study(owner, [invoice(0), invoice(1, split=Split.HELD_OUT)], split="all")
    run = audit(owner, study, judge_server)
    for key, expected in {"c0": Verdict.FAIL, "c1": Verdict.PASS}.items():
        overrule_expected(
            actor=owner,
            protocol=run.protocol,
            case_key=key,
            expected=expected,
            reason=f"Quotes {key}",
        )
    viewer = client_of(colleague(owner, "Vic", Role.VIEWER))
    for url in (reverse("protocol", args=[run.protocol_id]), run.get_absolute_url()):
        assert "Quotes c1" in words(client_of(owner).get(url))
        page = words(viewer.get(url))
        assert ("Quotes c0" in page, "Quotes c1" in page) == (True, False)


def test_editing_the_rubric_keeps_the_criteria_that_were_not_touched(owner, client_of):
    study = make_study(owner)
    criteria = (
        Criterion("VAT: rate", "It is right.\nSee the order.", 3),
        Criterion("Total", "", 2),
    )
    save_study(actor=owner, study=study, criteria=criteria)
    submit(client_of(owner), reverse("edit-study", args=[study.pk]), rubric="Be strict.")
    study.refresh_from_db()
    assert (study.rubric, study.criteria) == ("Be strict.", criteria)


def test_the_list_of_cases_shows_the_work_unless_it_is_held_out(owner, client_of):
    study = make_study(owner, [invoice(0), invoice(1, split=Split.HELD_OUT)])
    page = words(client_of(owner).get(reverse("cases", args=[study.pk])))
    assert ("Invoice 0 for" in page, "Invoice 1 for" in page) == (True, False)
