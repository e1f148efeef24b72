"""Each feature through each interface, at three sizes. One case in each study is 100 KB."""

import sys
from collections import defaultdict
from functools import partial
from statistics import median

from benchmarks.speed import corpus, desk
from benchmarks.speed.calls import write_study
from benchmarks.speed.processes import (
    JUDGEAUDIT,
    environment,
    measure,
    mock_judge,
    peak_megabytes,
    reset_peak,
)
from benchmarks.speed.site import serving
from benchmarks.speed.timing import timed
from tests.pages import form_values

SIZES = (100, 1000, 10_000)
MOST_GROWTH = 12


def compare(bench):
    for database in bench.databases:
        results = defaultdict(list)
        for size in SIZES:
            with serving(*bench.fresh(database)) as site, mock_judge(0) as judge:
                for name, milliseconds, megabytes in _Tour(
                    bench, database, site, judge, size
                ).take():
                    results[name].append((milliseconds, megabytes))
        print(f"\n| {database}: ms (peak MB) |", *(f"{n:,} cases |" for n in SIZES), "Growth |")
        print("|---|---|---|---|---|")
        growth = {}
        for name, row in results.items():
            growth[name] = max(row[1][0] / row[0][0], row[2][0] / row[1][0])
            cells = (f"{ms:,.0f} ({mb:,.0f}) |" for ms, mb in row)
            print(f"| {name} |", *cells, f"{growth[name]:.1f} |", flush=True)
        worst = max(growth, key=growth.get)
        work = f"Ten times the input, at worst ({worst}), {database}"
        yield bench.within(work, growth[worst], "the smaller", 1, MOST_GROWTH, unit="×")


class _Tour:
    def __init__(self, bench, database, site, judge, size):
        self.fresh = partial(bench.fresh, database)
        self.site, self.judge, self.folder = site, judge, bench.folder
        self.rows = list(corpus.cases(size, bench.seed + size, size=500, one_long=True))
        self.cases = corpus.write_cases(self.folder / "cases.csv", self.rows)
        self.results = []

    def take(self):
        self.cases_and_desk()
        self.runs_and_packs()
        self.commands()
        return self.results

    def time(self, name, work, *arguments, turns=1, **options):
        reset_peak(self.site.pid)
        kept = []
        times = [timed(lambda: kept.append(work(*arguments, **options))) for _ in range(turns)]
        self.note(name, median(times), peak_megabytes(self.site.pid))
        return kept[-1]

    def note(self, name, milliseconds, megabytes):
        print(f"{len(self.rows):,} cases. {name}: {milliseconds:,.0f} ms", file=sys.stderr)
        self.results.append((name, milliseconds, megabytes))

    def cases_and_desk(self):
        site, time, study = self.site, self.time, self.site.new_study()
        time("Import, page", site.import_by_page, study, self.cases)
        cues = {"cues": ["length", "confidence", "formatting", "fluency"]}
        time("Drafting four cues, page", site.post, f"/studies/{study}/draft/", cues)
        other = site.new_study()
        site.import_by_api(other, self.cases)
        time("Drafting four cues, API", site.api, "POST", f"studies/{other}/draft/", json=cues)
        time("Next pair and submit, page", desk.by_page(site, study), turns=21)
        time("Next pair and submit, API", desk.by_api, site, study, turns=21)
        time("List of pairs, page", site.page, f"/studies/{study}/pairs/", turns=5)
        listed = time("List of pairs, API", site.api, "GET", f"variants/?study={study}", turns=5)
        longest = listed.json()["results"][0]["id"]
        time("Diff of the 100 KB case, page", site.page, f"/variants/{longest}/", turns=3)
        time("Overview, page", site.page, f"/studies/{study}/", turns=5)
        time("Planner, page", site.page, f"/studies/{study}/protocol/", turns=3)

    def runs_and_packs(self):
        site, time, study = self.site, self.time, self.site.new_study()
        time("Import, API", site.import_by_api, study, self.cases)
        first = time(
            "Freezing and planning, API", site.start_run, study, self.judge, concurrency=64
        )
        time("Calling a judge that answers at once", site.finish, first)
        second = site.finish(site.start_run(study, self.judge, concurrency=64))
        time("First report, page", site.page, f"/runs/{first}/report/")
        time("First report, API", site.api, "GET", f"runs/{second}/report/")
        time("Report again, page", site.page, f"/runs/{first}/report/", turns=5)
        time(
            "Cases behind a count, page",
            site.page,
            f"/runs/{first}/report/cases/?show=changed",
            turns=3,
        )
        time("Next transition, page", site.page, f"/studies/{study}/transitions/next/", turns=5)
        time("Comparison, page", site.page, f"/compare/?run={first}&run={second}", turns=3)
        time("Comparison, API", site.api, "GET", f"comparison/?run={first}&run={second}", turns=3)
        for kind in ("csv", "xlsx", "jsonl"):
            time(
                f"Calls as {kind}, page", site.page, f"/runs/{first}/exports/calls.{kind}", turns=3
            )
        time("Calls as csv, API", site.api, "GET", f"runs/{first}/exports/calls.csv", turns=3)
        time("Pack, page", self.pack_by_page, first)
        choices = {"run": second, "choices": {"issuer": "Benchmark"}}
        time("Pack, API", site.api, "POST", "packs/", json=choices)

    def pack_by_page(self, run):
        form = self.site.page(f"/runs/{run}/pack/")
        preview = self.site.post(form.url, form_values(form.text) | {"role": "buyer"})
        assert "/drafts/" in preview.url, preview.text
        self.site.post(preview.url)

    def commands(self):
        calls, pack, key = (self.folder / name for name in ("calls.csv", "p.zip", "p.zip.pub"))
        elsewhere = environment(*self.fresh())
        measure([*JUDGEAUDIT, "migrate"], env=elsewhere)
        study = write_study(self.cases, self.judge, concurrency=64)
        for name, *words in [
            ("`run`, with calls and pack", "run", study, "--calls-out", calls, "--pack", pack),
            ("`audit`", "audit", calls),
            ("`verify`", "verify", pack, "--key", key),
        ]:
            ran = measure([*JUDGEAUDIT, *words], env=elsewhere)
            self.note(name, 1000 * ran.seconds, ran.megabytes)
        files = {"pack": pack.read_bytes(), "key": key.read_bytes()}
        # The public page takes only small packs; importing one verifies it in the same way.
        page = self.time("Verify and import, page", self.site.post, "/packs/import/", files=files)
        assert "/import/" not in page.url, page.text
