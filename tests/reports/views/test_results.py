import html
import re
from random import Random

import pytest
from django.urls import reverse

from adjudication.vocabulary import Equivalence
from tests.cast import audit, colleague, invoice, make_study
from tests.judge_server import verdict

COUNT_LINK = re.compile(r'<a href="([^"]*/report/cases/[^"]*)"[^>]*>([\d,]+)</a>')


@pytest.fixture
def run(worker, owner, judge_server):
    """An erratic judge on mixed cases, so that few counts are zero or equal."""
    random = Random(1)
    replies = [verdict("pass", "<script>alert(1)</script>")] * 5 + [verdict("fail")] * 4 + ["Hm."]
    judge_server.answer = lambda _: random.choice(replies)
    standings = [Equivalence.EQUIVALENT] * 5 + list(Equivalence)
    rows = [
        invoice(n, equivalence=random.choice(standings), difficulty=random.choice(["easy", "hard"]))
        for n in range(24)
    ]
    return audit(owner, make_study(owner, rows), judge_server, concurrency=1)


def test_every_count_links_to_that_many_rows(owner, run, client_of):
    client = client_of(owner)
    links = set(COUNT_LINK.findall(client.get(run.get_absolute_url()).text))
    links = {link for link in links if "=measured" not in link[0]}  # figures, not counts
    assert len(links) > 25
    for url, shown in links:
        page = client.get(html.unescape(url)).context
        listed = page["page"].paginator.count
        if "=calls" in url:  # a row stands for all the calls on one text
            prefix = "calls_" + "".join(re.findall(r"part=(\w+)", url))
            listed = sum(n for row in page["rows"] for k, n in row.items() if k.startswith(prefix))
        assert listed == int(shown), url


def test_a_judges_words_stay_text(owner, run, client_of):
    call = run.calls.filter(readings__verdict="pass").first()
    for name, position in [
        ("report-item", call.trial.item.position),
        ("report-call", call.position),
    ]:
        page = client_of(owner).get(reverse(name, args=[run.pk, position])).text
        assert "&lt;script&gt;alert" in page
        assert "<script>alert" not in page


def test_results_are_missing_to_strangers_and_closed_to_reviewers(owner, outsider, run, client_of):
    people = [owner, colleague(owner, "Rita"), outsider]
    assert [client_of(p).get(run.get_absolute_url()).status_code for p in people] == [200, 403, 404]
