"""Runs the commands that the manual shows, on the files that it shows."""

import re
import shlex
from pathlib import Path

import pytest

from adjudication.limits import Limits
from adjudication.protocol import Settings

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]
COMMANDS = (ROOT / "docs/commands.md").read_text()


def test_the_ci_example_runs(command, judge_server):
    for name, text in re.findall(r"```\w+ (\S+)\n(.*?)```", COMMANDS, re.S):
        text = text.replace("http://127.0.0.1:8080/v1", judge_server.url)
        (command.folder / name).write_text(text)
    lines = re.search(r"```sh\n(.*?)```", COMMANDS, re.S)[1].splitlines()
    assert len(lines) == 3
    for line in lines:
        words, _, code = line.partition("# exits")
        ran = command(*shlex.split(words)[1:])
        assert ran.returncode == int(code or 0), ran.stderr

    (command.folder / "audit.zip").unlink()
    (step,) = re.findall(r"- run: judgeaudit (.*)", COMMANDS)
    assert command(*shlex.split(step)).returncode == 4
    assert (command.folder / "audit.zip").exists()


@pytest.mark.parametrize("name", Settings.__struct_fields__ + Limits.__struct_fields__)
def test_every_choice_of_the_study_file_is_listed(name):
    assert f"`{name}`" in COMMANDS


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []
