"""A million verdicts: the `audit` command, and a report page that is opened again."""

import sys
from statistics import median

from benchmarks.speed import corpus
from benchmarks.speed.processes import JUDGEAUDIT, measure
from benchmarks.speed.site import serving
from benchmarks.speed.timing import timed

MILLION = 1_000_000


def compare(bench):
    path = corpus.write_records(bench.folder / "records.csv", MILLION, bench.seed)
    floor = [sys.executable, "-c", f"import pandas; pandas.read_csv({str(path)!r})"]
    turns = [(measure([*JUDGEAUDIT, "audit", path, "--json"]), measure(floor)) for _ in range(5)]
    ours, theirs = (1000 * median(ran.seconds for ran in side) for side in zip(*turns, strict=True))
    work = "`audit` on a million verdicts"
    yield bench.within(work, ours, "only `pandas.read_csv`", theirs, 4)
    yield bench.within(f"{work}, memory", turns[0][0].megabytes, "a limit", 1000, 1, unit=" MB")

    helped = median(measure([*JUDGEAUDIT, "--help"]).seconds for _ in range(5))
    pandas = median(measure([sys.executable, "-c", "import pandas"]).seconds for _ in range(5))
    yield bench.within("`--help`", 1000 * helped, "importing pandas", 1000 * pandas, 1)

    for database in bench.databases:
        with serving(*bench.fresh(database)) as site:
            small, large = (_opened_again(bench, site, calls) for calls in (1000, MILLION))
        work = f"A report of a million calls, opened again, {database}"
        yield bench.within(work, large, "a thousand calls", small, 2)


def _opened_again(bench, site, calls):
    path = corpus.write_records(bench.folder / "records.csv", calls, bench.seed)
    report = site.import_by_page(site.new_study(), path, into="runs")
    assert report.url.endswith("/report/"), report.url
    return median(timed(site.page, report.url) for _ in range(21))
