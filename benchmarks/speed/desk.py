"""Reviewing, beside Label Studio, on 10,000 pairs of 2 KB and a new connection each request."""

import re
import time
from statistics import median

from more_itertools import chunked

from benchmarks.speed import corpus, label_studio
from benchmarks.speed.calls import CONCURRENCY, DELAY
from benchmarks.speed.processes import mock_judge, peak_megabytes, reset_peak
from benchmarks.speed.site import serving
from benchmarks.speed.timing import IMPORTS, p95, timed

PAIRS = 10_000
AGAINST_LABEL_STUDIO = [
    ("Next pair and submit, p95, page", "pair by page", "pair", 4),
    ("Next pair and submit, p95, API", "pair by API", "pair", 4),
    ("List page, p95", "list", "list", 2),
    ("Import of 10,000 pairs, API", "import", "import", 2),
    ("CSV export of 10,000 decided pairs", "export", "export", 10),
    ("First start to first page", "start", "start", 5),
]


def compare(bench):
    rows = list(corpus.cases(PAIRS, bench.seed))
    mine = {database: _figures(bench, database, rows) for database in bench.databases}
    theirs = label_studio.figures(bench, rows)
    for database, found in mine.items():
        for work, ours, same, target in AGAINST_LABEL_STUDIO:
            work = f"{work}, {database}"
            yield bench.faster(work, found[ours], "Label Studio", theirs[same], target)
        work = f"Next pair and submit, p95, while a run goes at full speed, {database}"
        yield bench.faster(work, found["busy"], "Label Studio, idle", theirs["pair"], 1)
        work = f"Next pair and submit, p95, 100,000 pairs, {database}"
        yield bench.within(work, found[100_000], "1,000 pairs", found[1000], 1.5)
        work = f"Memory for a CSV export of 100,000 pairs, {database}"
        yield bench.within(work, found["growth"], "a limit", 20, 1, unit=" MB")
    yield bench.within("The pair screen", found["screen"], "a limit", 200, 1, unit=" KB")


def _figures(bench, database, rows):
    undecided = corpus.write_cases(bench.folder / "open.csv", rows, equivalent="")
    decided = corpus.write_cases(bench.folder / "decided.csv", rows)
    started = time.perf_counter()
    with serving(*bench.fresh(database)) as site, mock_judge(DELAY) as judge:
        found = {"start": 1000 * (site.first_page_at - started)}
        studies, done = [site.new_study() for _ in range(IMPORTS)], site.new_study()
        found["import"] = median(timed(site.import_by_api, each, undecided) for each in studies)
        study = studies[0]
        found["pair by page"] = p95(by_page(site, study))
        found["pair by API"] = p95(by_api, site, study)
        found["list"] = p95(site.page, f"/studies/{study}/cases/?page=7")
        found["screen"] = _kilobytes(site, study)
        site.import_by_api(done, decided)
        found["export"] = timed(site.page, f"/studies/{done}/exports/decisions.csv")

        run = site.start_run(done, judge, concurrency=CONCURRENCY)
        found["busy"] = p95(by_page(site, study))
        assert site.state_of(run) == "running"
        site.api("POST", f"runs/{run}/cancel/")

        for size in (1000, 100_000):
            study = site.new_study()
            for part in chunked(corpus.cases(size, bench.seed + size), 5000):
                site.import_by_api(study, corpus.write_cases(undecided, part, equivalent=""))
            found[size] = p95(by_page(site, study))
        reset_peak(site.pid)
        before = peak_megabytes(site.pid)
        site.page(f"/studies/{study}/exports/cases.csv")
        found["growth"] = max(0, peak_megabytes(site.pid) - before)
    return found


def by_page(site, study):
    """Each turn sends a decision and loads the next pair's page."""
    site = site.reviewer
    page = site.page(f"/studies/{study}/pairs/next/")

    def turn():
        nonlocal page
        page = site.post(page.url, {"opinion": "equivalent"})
        assert "mean the same?" in page.text

    return turn


def by_api(site, study):
    site = site.reviewer
    pair = site.api("POST", "pairs/next/", json={"study": study}).json()["work"]
    site.api("POST", "decisions/", json={"variant": pair["id"], "opinion": "equivalent"})


def _kilobytes(site, study):
    site = site.reviewer
    page = site.page(f"/studies/{study}/pairs/next/")
    loaded = re.findall(r'<(?:link|script)[^>]* (?:href|src)="([^"]+)"', page.text)
    assert all(path.startswith("/static/") for path in loaded)
    return sum(len(each.content) for each in [page, *map(site.page, loaded)]) / 1000
