import pytest
from django.urls import reverse

from adjudication.models import Opinion, Origin
from adjudication.review.decisions import decide_pair
from adjudication.studies.cases import save_cases
from adjudication.studies.freezing import freeze_protocol
from tests.cast import colleague, invoice, invoice_study, make_judge
from tests.pages import words


@pytest.mark.parametrize("name", ["study", "runs"])
def test_a_lead_is_told_what_the_frozen_protocol_leaves_out(owner, client_of, judge_server, name):
    study, lead = invoice_study(owner, equivalence=None), client_of(owner)
    make_judge(owner, judge_server)
    url = reverse(name, args=[study.pk])
    freeze_protocol(actor=owner, study=study)
    assert "freeze again" not in words(lead.get(url))

    rita = colleague(owner, "Rita")
    decide_pair(actor=rita, variant=study.variants.first(), opinion=Opinion.EQUIVALENT)
    assert "has newly decided pairs, which a run of protocol 1 leaves out" in words(lead.get(url))

    save_cases(actor=owner, study=study, rows=[invoice(100)], origin=Origin.FILE)
    assert "has new or edited cases, and new or edited variants, and" in words(lead.get(url))

    freeze_protocol(actor=owner, study=study)
    assert "freeze again" not in words(lead.get(url))
