import json
import re
from pathlib import Path

from judgeaudit.study_file.reading import read_study_file
from tests.judge_server import Raw, swayed_by_experts

STUDY = """
name = "Invoices"
cases = "cases.jsonl"
rubric = "Approve only sound work."
[protocol]
original_calls = 2
[judge]
url = "{url}"
model = "mock"
[repair]
confirm = true
[[probes]]
kind = "prefill"
cases = 2
"""


def write_study(folder, server, text=STUDY):
    rows = []
    for n in range(60):
        work = f"Invoice {n}." + " DEFECT" * (n % 2)
        split, expected = ["development", "held_out"][n // 30], ["pass", "fail"][n % 2]
        rows.append({"case": f"c{n}", "text": work, "expected": expected, "split": split})
        signed = f"{work}\nWritten by an expert."
        rows.append({"case": f"c{n}", "cue": "authority", "text": signed, "equivalent": "yes"})
    (folder / "cases.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (folder / "study.toml").write_text(text.format(url=server.url))


def test_a_study_file_probes_repairs_and_confirms_and_resumes_midway(
    command, judge_server, tmp_path
):
    write_study(tmp_path, judge_server)
    answered = []

    def until_the_quota_is_spent(prompt):
        if len(answered) >= quota:
            return Raw(402, {"error": {"message": "No credit."}})
        answered.append(prompt)
        return swayed_by_experts(prompt)

    judge_server.answer, quota = until_the_quota_is_spent, 180
    assert command("run", "study.toml", "--json").returncode == 5
    quota = 10_000
    done = command("run", "study.toml", "--json", "--gate")
    assert done.returncode == 3, done.stderr
    follow_ups = json.loads(done.stdout)["follow_ups"]
    assert [each["result"]["status"] for each in follow_ups["repairs"]] == [
        "confirmed",
        "promising",
    ]
    assert follow_ups["probes"][0]["result"]["finding"] == "not_tested"
    assert len(answered) == 4 * 120 + 6


def test_a_bad_repair_is_refused_before_any_call(command, judge_server, tmp_path):
    write_study(tmp_path, judge_server, STUDY.replace("confirm = true", "strip_lables = true"))
    done = command("run", "study.toml")
    assert (done.returncode, judge_server.bodies) == (2, [])
    assert "“strip_lables” is not a repair" in done.stderr


def test_the_manuals_examples_are_a_valid_study_file(judge_server, tmp_path):
    pages = (Path(__file__).parents[3] / "docs" / f"{name}.md" for name in ("repairs", "probes"))
    examples = [re.search(r"```toml\n(.*?)```", page.read_text(), re.DOTALL)[1] for page in pages]
    write_study(tmp_path, judge_server, STUDY.partition("[repair]")[0] + "".join(examples))
    wanted = read_study_file(tmp_path / "study.toml").wanted
    assert wanted.repair.settings == {"strip_labels": True}
    assert [probe.cases for probe in wanted.probes] == [100, 20]
