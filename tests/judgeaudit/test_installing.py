import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import requests

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("words", "too_heavy"),
    [(["--help"], {"pandas", "django", "celery"}), (["audit", "none.csv"], {"django", "celery"})],
)
def test_a_command_loads_only_what_it_needs(command, words, too_heavy):
    _, imports = command.start(
        *words, program=("-X", "importtime", "-m", "judgeaudit")
    ).communicate()
    loaded = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert "argparse" in loaded
    assert not loaded & too_heavy


def test_the_wheel_serves_pages_without_the_checkout(command, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path)
    # `python -m` prefers the packages in the working folder to the installed ones.
    assert command(
        "shell", "-v0", "-c", "import reports; print(reports.__file__)"
    ).stdout.startswith(str(tmp_path))

    server = command.start("serve", "--port", 0)
    link = next(line.strip() for line in server.stdout if "/login/" in line)
    assert "New study" in requests.get(link).text
    assert requests.get(link.partition("/login/")[0] + "/static/site.css").ok


def test_a_report_is_printed_whatever_the_terminal_can_show(command):
    rows = "case,cue,verdict,equivalent\nc1,original,pass,\nc1,länge,fail,yes\n"
    (command.folder / "records.csv").write_text(rows, encoding="utf-8")
    command.env["PYTHONIOENCODING"] = "ascii"
    ran = command("audit", "records.csv")
    assert (ran.returncode, "INCONCLUSIVE" in ran.stdout) == (0, True)
