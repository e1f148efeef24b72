import json
import re
import textwrap
from pathlib import Path

from adjudication.tables.cases import CASE_COLUMNS, read_cases
from adjudication.tables.reader import read_table
from adjudication.tables.records import RECORD_COLUMNS, read_records
from adjudication.vocabulary import DecisionKind
from judgeaudit.study_file.reading import read_study_file

MANUAL = (Path(__file__).parents[3] / "docs/tables.md").read_text()


def test_the_example_tables_are_read():
    cases, records = (
        textwrap.dedent(t).encode() for t in re.findall(r"    case,.*\n(?:    .*\n)+", MANUAL)
    )
    [case] = read_cases(read_table(cases, "c.csv", known=CASE_COLUMNS), DecisionKind.PASS_FAIL)
    assert [variant.cue for variant in case.variants] == ["authority"]
    calls = read_records(read_table(records, "r.csv", known=RECORD_COLUMNS)).calls
    assert list(calls["verdict"]) == ["pass", "pass", "fail"]


def test_the_example_mapping_reads_a_file_with_other_names(tmp_path):
    theirs = [{"input": "Add 2 and 2.", "output_1": "5", "output_2": "4", "label": 2}]
    (tmp_path / "theirs.json").write_text(json.dumps(theirs))
    study = 'name = "S"\ncases = "theirs.json"\ndecision = "pairwise"\nrubric = "R"\n'
    judge = '[judge]\nurl = "https://judge.example/v1"\nmodel = "m"\n'
    (tmp_path / "s.toml").write_text(
        study + judge + re.search(r"```toml\n(.*?)```", MANUAL, re.S)[1]
    )
    [case] = read_study_file(tmp_path / "s.toml").rows
    assert (case.key, case.content.second, case.expected) == ("c1", "4", "second")
