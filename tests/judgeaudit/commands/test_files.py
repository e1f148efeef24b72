import os

import pytest

from adjudication.encryption import encrypt
from adjudication.errors import InputError
from adjudication.tables.reader import read_table

RECORDS = "case,verdict,item\na,pass,Toner\na,fail,Paper\n"


def test_calls_are_written_through_a_link_with_every_column(command, tmp_path):
    (tmp_path / "calls.csv").write_text(RECORDS)
    (tmp_path / "latest.csv").symlink_to("dated.csv")
    assert command("audit", "calls.csv", "--calls-out", "latest.csv").returncode == 0
    assert (tmp_path / "latest.csv").is_symlink()
    written = read_table((tmp_path / "dated.csv").read_bytes(), "dated.csv").frame
    assert list(written["item"]) == ["Toner", "Paper"]


@pytest.mark.parametrize("flags", [["--calls-out", "pipe"], ["--pack", "calls"]])
def test_an_output_takes_the_place_of_no_input_and_no_pipe(command, tmp_path, flags):
    (tmp_path / "calls.pub").write_text(RECORDS)
    os.mkfifo(tmp_path / "pipe")
    assert command("audit", "calls.pub", *flags).returncode == 2
    assert (tmp_path / "pipe").is_fifo()
    assert (tmp_path / "calls.pub").read_text() == RECORDS


def test_an_empty_database_is_not_passed_off_as_a_backup(command, tmp_path):
    done = command("backup", "nightly.zip")
    assert (done.returncode, (tmp_path / "nightly.zip").exists()) == (2, False)
    assert "judgeaudit.sqlite3 is empty" in done.stderr


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("JUDGEAUDIT_HOME", "{}/a-file/home", "Set JUDGEAUDIT_HOME"),
        ("DATABASE_URL", "sqlite:///{}/a-file/database", "database cannot be used"),
    ],
)
def test_a_place_that_cannot_be_used_is_named(command, tmp_path, name, value, cause):
    (tmp_path / "a-file").touch()
    command.env[name] = value.format(tmp_path)
    done = command("link")
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert cause in done.stderr


def test_an_encryption_key_of_the_wrong_form_is_named(settings):
    settings.ENCRYPTION_KEYS = ["a password"]
    with pytest.raises(InputError, match="32 bytes"):
        encrypt("a secret")


def test_a_command_leaves_its_database_in_one_file(command, tmp_path):
    assert command("link").returncode == 0
    assert [path.name for path in tmp_path.glob("home/*.sqlite3*")] == ["judgeaudit.sqlite3"]


@pytest.mark.parametrize(
    ("name", "unused"),
    [
        ("audit", "django celery typst minisign xlsxwriter"),
        ("verify", "django celery rich"),
        ("run", "typst xlsxwriter"),
    ],
)
def test_a_command_loads_only_what_it_uses(command, name, unused):
    setup = "import judgeaudit.cli, django; django.setup();" * (name == "run")
    code = f"{setup}import sys, judgeaudit.commands.{name}; print(*sys.modules)"
    loaded = set(command.start(code, program=["-c"]).communicate()[0].split())
    assert f"judgeaudit.commands.{name}" in loaded
    assert not loaded & set(unused.split())


def test_a_reader_that_stops_early_gets_no_traceback(command, tmp_path):
    (tmp_path / "calls.csv").write_text(RECORDS)
    process = command.start("audit", "calls.csv", "--json")
    process.stdout.close()
    with process.stderr as errors:
        assert (errors.read(), process.wait()) == ("", 141)
