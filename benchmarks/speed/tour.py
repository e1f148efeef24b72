"""The features, in the order in which a study meets them. One case in each study is 100 KB."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed import corpus, desk
from benchmarks.speed.calls import write_study
from benchmarks.speed.processes import JUDGEAUDIT, environment, measure, peak_megabytes, reset_peak
from benchmarks.speed.timing import timed
from tests.pages import form_values

CUES = {"cues": ["length", "confidence", "formatting", "fluency"]}


class Step(NamedTuple):
    name: str
    take: Callable[[], tuple[float, float]]  # gives milliseconds and peak megabytes
    turns: int = 1


class Tour:
    def __init__(self, bench, database, site, judge, size):
        self.fresh = partial(bench.fresh, database)
        self.site, self.judge = site, judge
        self.folder = Path(tempfile.mkdtemp(dir=bench.folder))
        rows = corpus.cases(size, bench.seed + size, size=500, one_long=True)
        self.cases = corpus.write_cases(self.folder / "cases.csv", rows)
        self.result = None  # of the latest step

    def steps(self):
        """Each must be taken before the next is asked for."""
        yield from self.cases_and_desk()
        yield from self.runs_and_packs()
        yield from self.commands()

    def step(self, name, work, *arguments, turns=1, **options):
        def take():
            reset_peak(self.site.pid)
            milliseconds = timed(lambda: setattr(self, "result", work(*arguments, **options)))
            return milliseconds, peak_megabytes(self.site.pid)

        return Step(name, take, turns)

    def page(self, name, path, turns=5):
        return self.step(f"{name}, page", self.site.page, path, turns=turns)

    def api(self, name, path, turns=5):
        return self.step(f"{name}, API", self.site.api, "GET", path, turns=turns)

    def cases_and_desk(self):
        site, step, page = self.site, self.step, self.page
        study, other = site.new_study(), site.new_study()
        yield step("Import, page", site.import_by_page, study, self.cases)
        yield step("Import, API", site.import_by_api, other, self.cases)
        yield step("Drafting four cues, page", site.post, f"/studies/{study}/draft/", CUES)
        yield step(
            "Drafting four cues, API", site.api, "POST", f"studies/{other}/draft/", json=CUES
        )
        yield step("Next pair and submit, page", desk.by_page(site, study), turns=21)
        yield step("Next pair and submit, API", desk.by_api, site, study, turns=21)
        yield page("List of pairs", f"/studies/{study}/pairs/")
        yield self.api("List of pairs", f"variants/?study={study}")
        longest = self.result.json()["results"][0]["id"]
        yield page("Diff of the 100 KB case", f"/variants/{longest}/")
        yield page("Overview", f"/studies/{study}/")
        yield page("Planner", f"/studies/{study}/protocol/")

    def runs_and_packs(self):
        site, step, page, api = self.site, self.step, self.page, self.api
        study = site.new_study()
        site.import_by_api(study, self.cases)
        yield step("Freezing and planning, API", self.plan, study)
        first = self.result
        yield step("Calling a judge that answers at once", self.call, first)
        second = site.finish(site.start_run(study, self.judge, concurrency=64))
        yield page("First report", f"/runs/{first}/report/", turns=1)
        yield api("First report", f"runs/{second}/report/", turns=1)
        yield page("Report again", f"/runs/{first}/report/")
        yield page("Cases behind a count", f"/runs/{first}/report/cases/?show=changed")
        yield page("Next transition", f"/studies/{study}/transitions/next/")
        yield page("Comparison", f"/compare/?run={first}&run={second}", turns=3)
        yield api("Comparison", f"comparison/?run={first}&run={second}", turns=3)
        for kind, turns in (("csv", 5), ("xlsx", 3), ("jsonl", 5)):
            yield page(f"Calls as {kind}", f"/runs/{first}/exports/calls.{kind}", turns)
        yield api("Calls as csv", f"runs/{first}/exports/calls.csv")
        yield step("Pack, page", self.pack_by_page, first)
        choices = {"run": second, "choices": {"issuer": "Benchmark"}}
        yield step("Pack, API", site.api, "POST", "packs/", json=choices)

    def plan(self, study):
        """The run is paused, so that it takes no time from the other sizes."""
        run = self.site.start_run(study, self.judge, concurrency=64)
        self.site.api("POST", f"runs/{run}/pause/")
        return run

    def call(self, run):
        self.site.api("POST", f"runs/{run}/resume/", json={})
        self.site.finish(run)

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

        def command(name, *words):
            def take():
                ran = measure([*JUDGEAUDIT, *words], env=elsewhere)
                return 1000 * ran.seconds, ran.megabytes

            return Step(name, take)

        yield command(
            "`run`, with calls and pack", "run", study, "--calls-out", calls, "--pack", pack
        )
        yield command("`audit`", "audit", calls)
        yield command("`verify`", "verify", pack, "--key", key)
        files = {"pack": pack.read_bytes(), "key": key.read_bytes()}
        # The public page takes only small packs; importing one verifies it in the same way.
        yield self.step("Verify and import, page", self.site.post, "/packs/import/", files=files)
        assert "/import/" not in self.result.url, self.result.text
