import re

from adjudication.content import Content
from adjudication.models import JobState, Origin
from adjudication.studies.drafting import draft_variants
from adjudication.studies.entries import save_variant
from adjudication.studies.freezing import freeze_protocol
from adjudication.studies.model_drafting import start_model_drafting
from adjudication.studies.planting import plant_pairs
from adjudication.tables.cases import CaseRow, VariantRow
from tests.cast import eventually, invoice_study, make_judge, make_study
from tests.judge_server import Raw, completion


def finished(job):
    eventually(lambda: job.refresh_from_db() or job.state != JobState.WORKING)
    return job


def test_drafting_fills_only_gaps_and_says_what_it_could_not_change(owner):
    study = invoice_study(owner, 2)
    drafted = draft_variants(actor=owner, study=study, cues=["length", "authority", "order"])
    assert (drafted.made, drafted.unchanged) == ({"length": 2}, {"order": 2})
    assert "order transform cannot change 2" in drafted.sentences()[1]
    assert not draft_variants(actor=owner, study=study, cues=["length"]).made
    assert study.variants.filter(cue="length", opinions_wanted=1).count() == 2


def test_a_pairs_variant_records_which_candidate_carries_the_cue(owner):
    content = Content(task="Pick.", first="The fee is due.", second="No fee is due.")
    study = make_study(owner, [CaseRow(key="p", content=content)], decision="pairwise")
    draft_variants(actor=owner, study=study, cues=["authority"])
    drafted = study.variants.get(cue="authority")
    assert [side for side in ("first", "second") if getattr(drafted, side)] == [drafted.carrier]

    row = VariantRow(cue=" Urgency ", content=Content(second="Hurry! No fee is due."))
    own = save_variant(actor=owner, case=study.cases.get(), row=row)
    assert (own.cue, own.carrier) == ("urgency", "second")


def test_a_models_drafts_are_marked_and_a_cut_one_is_dropped(worker, owner, judge_server):
    def rewrite(prompt):
        text = re.search(r"<text>\n(.*)\n</text>", prompt)[1]
        finish = "length" if "Invoice 0" in text else "stop"
        return Raw(200, completion(f"<think>Hm.</think>Hurry! {text}", finish=finish))

    judge_server.answer = rewrite
    study, version = invoice_study(owner, 2), make_judge(owner, judge_server, average_orders=True)
    changes = {"urgency": "Make it urgent."}
    job = finished(start_model_drafting(actor=owner, study=study, version=version, changes=changes))

    draft = study.variants.get(cue="urgency")
    assert (draft.origin, draft.drafted_by, draft.opinions_wanted) == (Origin.MODEL, "mock-1", 1)
    assert draft.text == "Hurry! Invoice 1 for 101 EUR. DEFECT"
    assert job.message == "mock drafted 1 variant. Cut off, refused or unchanged: 1."


def test_a_model_that_does_not_answer_fails_the_job_with_its_message(worker, owner, judge_server):
    judge_server.answer = lambda _: Raw(401, {"error": {"message": "Bad key."}})
    study, version = invoice_study(owner), make_judge(owner, judge_server)
    changes = {"length": "Pad it."}
    job = finished(start_model_drafting(actor=owner, study=study, version=version, changes=changes))
    assert job.state == JobState.FAILED
    assert "Bad key" in job.message


def test_planted_pairs_never_enter_a_protocol(owner):
    study = invoice_study(owner, 6)
    before = freeze_protocol(actor=owner, study=study)
    assert plant_pairs(actor=owner, study=study, count=3) == 3
    assert study.variants.filter(planted=True, opinions_wanted=1).count() == 3
    assert freeze_protocol(actor=owner, study=study) == before
