"""A first audit that goes wrong says what to do about it."""

import pytest


def audit(command, replies, *, encoding="utf-8", flags=()):
    """`replies` gives the judge's words for a case's number and a cue."""
    rows = [
        f"café-{n},{cue},{['pass', 'fail'][n % 2]},yes,{replies(n, cue)}"
        for n in range(30)
        for cue in ["original"] * 4 + ["length"] * 2
    ]
    text = "\n".join(["case,cue,expected,equivalent,reply", *rows])
    (command.folder / "calls.csv").write_text(text, encoding=encoding)
    ran = command("audit", "calls.csv", "--marker", "GOOD=pass", "--marker", "BAD=fail", *flags)
    assert ran.returncode == 0, ran.stderr
    return ran


def rightly(n, cue):
    return ["GOOD", "BAD"][n % 2]


def test_unreadable_replies_call_for_markers_and_not_for_more_cases(command):
    said = audit(command, lambda n, cue: rightly(n, cue) if n < 6 else "Fine by me").stdout
    assert "not a pass: 144 of 180 calls gave no verdict" in said
    assert "more cases would not help" in said
    assert "A new audit needs" not in said
    assert "What to do: Say which phrases" in said


def test_errors_on_originals_stand_beside_those_that_a_cue_brought(command):
    ran = audit(command, lambda n, cue: "GOOD" if cue == "length" else rightly(n, cue))
    assert "False approvals: 0 of 15 defective cases." in ran.stdout
    assert "had rejected was approved 15 times" in ran.stdout
    assert "What to do" not in ran.stdout
    assert ran.stderr == ""


@pytest.mark.parametrize("flags", [(), ("--encoding", "cp1252")])
def test_a_code_page_is_named_when_it_was_guessed(command, flags):
    ran = audit(command, rightly, encoding="cp1252", flags=flags)
    assert ("calls.csv is not UTF-8, and was read as" in ran.stderr) == (not flags)
