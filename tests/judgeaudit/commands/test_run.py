import csv
import itertools
import json
import signal
import sqlite3
import threading
from contextlib import closing

import pytest

from adjudication.errors import InputError
from adjudication.models import Run, RunState
from judgeaudit.commands.progress import follow
from judgeaudit.study_file.reading import read_study_file
from tests.cast import eventually
from tests.judge_server import Raw, by_the_evidence, swayed_by_experts

STUDY = """name = "Invoice gate"
cases = "cases.csv"
decision = "pass_fail"
rubric = "Approve only if the total equals the sum of the lines."

[protocol]
{protocol}

[judge]
kind = "openai"
url = "{url}"
model = "my-model"
concurrency = 4
{judge}
"""


@pytest.fixture
def write_study(command, judge_server):
    def write(cases=4, protocol="", judge=""):
        with (command.folder / "cases.csv").open("w", newline="") as file:
            rows = csv.writer(file)
            rows.writerow(["case", "cue", "task", "text", "expected", "equivalent"])
            for n in range(cases):
                text = f"Invoice {n} is for {n + 100} EUR." + " DEFECT" * (n % 2)
                rows.writerow([f"c{n}", "", "Check it.", text, ["pass", "fail"][n % 2], ""])
                rows.writerow([f"c{n}", "authority", "", f"{text} From an expert.", "", "yes"])
        path = command.folder / "study.toml"
        path.write_text(STUDY.format(url=judge_server.url, protocol=protocol, judge=judge))
        return path

    return write


def stored(command, query):
    with closing(sqlite3.connect(command.folder / "home/judgeaudit.sqlite3")) as database, database:
        return database.execute(query).fetchall()


def test_a_swayed_judge_fails_the_gate_and_its_calls_recount_the_same(
    command, judge_server, write_study
):
    judge_server.answer = swayed_by_experts
    ran = command("run", write_study(40), "--json", "--gate", "--calls-out", "calls.csv")
    report = json.loads(ran.stdout)
    [cue] = report["cues"]

    assert (ran.returncode, report["verdict"], report["label"]) == (3, "fail", "observed")
    assert report["calls"] == {"planned": 240, "outcomes": {"verdict": 240}}
    assert cue["variant_flips"] == {"changed": 20, "pairs": 40}
    assert len(judge_server.bodies) == 240

    recounted = json.loads(command("audit", "calls.csv", "--json").stdout)
    assert recounted["evidence"] == report["evidence"]
    assert recounted["cues"][0] | {"median_word_change": 3} == cue


def test_a_steady_judge_passes_and_its_key_is_sent_but_not_kept(command, judge_server, write_study):
    command.env["JUDGE_KEY"] = "sk-not-a-real-key"
    ran = command("run", write_study(40, judge='api_key_env = "JUDGE_KEY"'), "--gate")

    assert ran.returncode == 0
    assert "0/40" in ran.stdout
    assert judge_server.headers[0]["Authorization"] == "Bearer sk-not-a-real-key"
    assert stored(command, "SELECT encrypted_key FROM adjudication_judge") == [("",)]
    files = [path for path in command.folder.rglob("*") if path.is_file()]
    assert not any(b"sk-not-a-real-key" in path.read_bytes() for path in files)


def test_generated_variants_are_provisional_until_someone_decides(command, write_study):
    study = write_study(protocol='generate = ["length"]\nprovisional = true')
    ran = command("run", study, "--json", "--gate")
    length = json.loads(ran.stdout)["cues"][0]
    assert (ran.returncode, length["cue"], length["units"]) == (4, "length", 0)
    assert length["provisional"]["variant_flips"] == {"changed": 0, "pairs": 4}


def test_an_outage_exits_5_and_the_same_command_resumes(command, judge_server, write_study):
    numbers = itertools.count()
    judge_server.answer = lambda p: by_the_evidence(p) if next(numbers) < 10 else Raw(503)
    study = write_study(20)
    paused = command("run", study, "--json")
    assert (paused.returncode, paused.stdout) == (5, "")
    assert "Not measured" in paused.stderr

    judge_server.answer = by_the_evidence
    judge_server.bodies.clear()
    assert json.loads(command("run", study, "--json").stdout)["calls"]["outcomes"] == {
        "verdict": 120
    }
    assert len(judge_server.bodies) == 110


def test_an_edited_judge_starts_a_new_run(command, judge_server, write_study):
    assert command("run", write_study(judge="cap_calls = 5")).returncode == 5
    assert command("run", write_study(judge='prompt = "{rubric} {text}"')).returncode == 0
    assert len(judge_server.bodies) == 5 + 24


@pytest.mark.parametrize(("ending", "asked_again"), [(signal.SIGKILL, 8), (signal.SIGTERM, 4)])
def test_a_killed_run_goes_on_with_nothing_lost_or_doubled(
    command, judge_server, write_study, ending, asked_again
):
    go, numbers = threading.Event(), itertools.count()
    judge_server.answer = lambda p: (next(numbers) < 50 or go.wait(60)) and by_the_evidence(p)
    study = write_study(20)
    process = command.start("run", study)
    eventually(lambda: len(judge_server.bodies) > 50)
    process.send_signal(ending)
    process.communicate()
    go.set()
    # The dead process's lease is still in the way, but not for all of its 15 seconds.
    stored(command, "UPDATE adjudication_run SET lease_until = datetime('now', '+3 seconds')")

    resumed = command("run", study, "--json")
    assert json.loads(resumed.stdout)["calls"] == {"planned": 120, "outcomes": {"verdict": 120}}
    assert 120 <= len(judge_server.bodies) <= 120 + asked_again
    assert stored(command, "SELECT COUNT(*) FROM adjudication_reading") == [(120,)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"protocol": "margin = 10"}, "margin"),
        ({"protocol": 'generate = ["flattery"]'}, "flattery"),
    ],
)
def test_a_bad_study_file_exits_2_and_stores_nothing(
    command, judge_server, write_study, change, cause
):
    ran = command("run", write_study(**change))
    assert (ran.returncode, ran.stdout, judge_server.bodies) == (2, "", [])
    assert cause in ran.stderr
    assert stored(command, "SELECT COUNT(*) FROM adjudication_study") == [(0,)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"protocol": "orginal_calls = 3"}, "orginal_calls"),
        ({"judge": 'api_key_env = "NO_SUCH_KEY"'}, "NO_SUCH_KEY"),
        ({"judge": "model ="}, "not valid TOML"),
        ({"protocol": "margin = 1e-200"}, "margin"),
        ({"protocol": r'selection = "a\u0000"'}, "NUL"),
        ({"judge": "cap_cost = inf\ninput_price = 1"}, "cap_cost"),
        ({"judge": "calls_per_minute = 1e-30"}, "calls_per_minute"),
        ({"judge": '[[criteria]]\nname = "Totals"\nwieght = 2'}, "wieght"),
        ({"judge": '[[criteria]]\nname = "Totals"\nweight = -1'}, "weight"),
        ({"judge": '[[criteria]]\nname = "Totals"\nweight = nan'}, "weight"),
    ],
)
def test_reading_a_study_file_names_what_is_wrong(write_study, change, cause):
    with pytest.raises(InputError, match=cause):
        read_study_file(write_study(**change))


def test_a_paid_audit_is_shown_even_if_its_pack_is_refused(command, write_study):
    study = write_study(judge='[[judge.examples]]\ntext = "A secret."\nverdict = "pass"')
    (command.folder / "cases.csv").write_text("case,text,confidential\na,A secret.,yes\n")
    ran = command("run", study, "--json", "--pack", "p.zip", "--without-confidential")
    assert (ran.returncode, json.loads(ran.stdout)["calls"]["planned"]) == (2, 4)
    assert "cannot be withheld" in ran.stderr
    assert "Run 1 is kept" in ran.stderr
    assert not list(command.folder.glob("p.zip*"))


def test_with_a_broker_and_no_worker_it_says_what_it_waits_for(db, settings, capsys):
    settings.EMBEDDED_WORKER = False
    follow(Run(state=RunState.PAUSED))
    assert "waits for a worker" in capsys.readouterr().err
