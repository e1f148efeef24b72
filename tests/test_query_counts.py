"""Pages ask the database the same number of times, however large the study."""

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from adjudication.models import Origin
from adjudication.studies.cases import save_cases
from tests.cast import audit, colleague, invoice, invoice_study
from tests.judge_server import swayed_by_experts

PAGES = ["study", "cases", "pairs", "protocol-settings", "runs", "reviewers", "next-transition"]


def queries(request, *arguments):
    with CaptureQueriesContext(connection) as captured:
        assert request(*arguments, follow=True).status_code == 200
    return len(captured)


def test_lists_queues_and_reports(worker, owner, judge_server, client_of):
    judge_server.answer = swayed_by_experts
    lead, rita = client_of(owner), client_of(colleague(owner, "Rita"))
    runs = [audit(owner, invoice_study(owner, cases), judge_server) for cases in (2, 40)]

    def counts(run):
        study = run.protocol.study
        undecided = [invoice(n + 100, equivalence=None) for n in range(study.cases.count())]
        save_cases(actor=owner, study=study, rows=undecided, origin=Origin.FILE)
        urls = {name: reverse(name, args=[study.pk]) for name in PAGES}
        urls["report"] = run.get_absolute_url()
        urls["behind"] = reverse("report-cases", args=[run.pk]) + "?show=changed"
        for url in urls.values():
            lead.get(url, follow=True)  # a first sight is recorded, and a first report stored
        pair = rita.get(reverse("next-pair", args=[study.pk])).url
        rita.get(pair)
        found = {name: queries(lead.get, url) for name, url in urls.items()}
        found["pair"] = queries(rita.get, pair)
        return found | {"decide": queries(rita.post, pair, {"opinion": "equivalent"})}

    small, large = map(counts, runs)
    assert small == large
    assert large["decide"] <= 28
