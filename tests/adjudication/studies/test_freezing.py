from dataclasses import replace

import pytest
from django.core.exceptions import PermissionDenied
from msgspec.structs import replace as changed

from adjudication.content import Content
from adjudication.errors import InputError
from adjudication.models import Origin
from adjudication.studies.cases import save_cases
from adjudication.studies.editing import save_study
from adjudication.studies.freezing import freeze_protocol
from adjudication.vocabulary import Equivalence, Split, Verdict
from tests.cast import colleague, invoice, invoice_study, make_study


def import_again(owner, study, row):
    save_cases(actor=owner, study=study, rows=[row], origin=Origin.FILE)


def test_the_hash_depends_on_what_is_frozen_and_not_on_where_or_in_what_order(owner, outsider):
    ours = make_study(owner, [invoice(0), invoice(1)])
    theirs = make_study(outsider, [invoice(1), invoice(0)])
    protocol = freeze_protocol(actor=owner, study=ours)
    assert protocol.digest == freeze_protocol(actor=outsider, study=theirs).digest
    assert freeze_protocol(actor=owner, study=ours) == protocol


@pytest.mark.parametrize(
    "row",
    [
        replace(invoice(0), content=Content(task="Check the invoice.", text="Another.")),
        replace(invoice(0), expected=Verdict.FAIL),
        invoice(0, group="one contract"),
        invoice(0, difficulty="borderline"),
        invoice(0, equivalence=Equivalence.NOT_EQUIVALENT),
        invoice(9),
    ],
)
def test_any_change_to_the_cases_makes_another_hash_and_leaves_the_old_protocol(owner, row):
    study = invoice_study(owner, 2)
    first = freeze_protocol(actor=owner, study=study)
    before = [(item.content, item.expected) for item in first.items.order_by("position")]
    import_again(owner, study, row)

    assert freeze_protocol(actor=owner, study=study).digest != first.digest
    assert [(item.content, item.expected) for item in first.items.order_by("position")] == before


@pytest.mark.parametrize(
    "choice", [{"margin": 0.05}, {"seed": 2}, {"original_calls": 3}, {"conflict": "last"}]
)
def test_any_change_of_choices_makes_another_hash(owner, choice):
    study = invoice_study(owner, 1)
    first = freeze_protocol(actor=owner, study=study)
    save_study(actor=owner, study=study, settings=changed(study.settings, **choice))
    assert freeze_protocol(actor=owner, study=study).digest != first.digest


def test_held_out_cases_stay_out_by_default(owner):
    study = make_study(owner, [invoice(0), invoice(1, split=Split.HELD_OUT)])
    items = freeze_protocol(actor=owner, study=study).items
    assert set(items.values_list("case_key", flat=True)) == {"c0"}


def test_a_group_cannot_span_both_splits(owner):
    study = make_study(owner, [invoice(0, group="g")])
    with pytest.raises(InputError, match="share a group"):
        import_again(owner, study, invoice(1, group="g", split=Split.HELD_OUT))
    assert study.cases.count() == 1


def test_only_a_lead_freezes_and_only_with_cases(owner):
    with pytest.raises(PermissionDenied):
        freeze_protocol(actor=colleague(owner, "Rita"), study=invoice_study(owner))
    with pytest.raises(InputError, match="no development cases"):
        freeze_protocol(actor=owner, study=make_study(owner))
