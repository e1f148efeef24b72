import json

from tests.packs import PUBLIC_KEY, edited, files_of, payload_of, signed
from tests.reports.packs.test_tampering import flattering

RECORDS = """case,cue,expected,split,reply,verdict,severity,rationale
a,original,first,,Clearly [[A]],,,
a,original,first,,Clearly [[A]],,,
a,order,first,,Again [[A]],,major,It picks the slot.
b,order,second,held_out,Secret [[A]],,,
b,original,second,held_out,Secret [[B]],,,
c,original,,,No marker,tie,,
c,order,,,No marker,,,
"""


def test_audit_writes_a_pack_that_verifies_and_neither_makes_a_database(command, tmp_path):
    (tmp_path / "calls.csv").write_text(RECORDS)
    markers = ["--marker", "[[A]]=first", "--marker", "[[B]]=second"]
    audited = command("audit", "calls.csv", *markers, "--json", "--pack", "p.zip")
    assert audited.returncode == 0, audited.stderr
    verified = command("verify", "p.zip", "--key", "p.zip.pub", "--json")
    assert verified.returncode == 0, verified.stderr
    found = json.loads(verified.stdout)
    assert found["report"] == json.loads(audited.stdout)
    assert "No raw reply decides 1 call." in " ".join(found["unchecked"])
    files = files_of((tmp_path / "p.zip").read_bytes())
    assert b"Clearly [[A]]" in files["data/calls.jsonl"]
    assert b"Secret" not in b"".join(files.values())
    assert {path.name for path in (tmp_path / "home").iterdir()} <= {"signing.key", "keys.lock"}
    assert (tmp_path / "home/signing.key").stat().st_mode & 0o077 == 0


def test_run_writes_a_pack_that_verifies(command, tmp_path, judge_server):
    (tmp_path / "cases.csv").write_text(
        "case,cue,text,expected,equivalent\na,,Sound.,pass,\na,length,Sound and long.,,yes\n"
    )
    (tmp_path / "study.toml").write_text(
        'name = "Gate"\ncases = "cases.csv"\ndecision = "pass_fail"\nrubric = "Approve."\n'
        f'[judge]\nurl = "{judge_server.url}"\nmodel = "mock"\n'
    )
    ran = command("run", "study.toml", "--pack", "p.zip", "--issuer-role", "vendor")
    assert ran.returncode == 0, ran.stderr
    verified = command("verify", "p.zip", "--key", "p.zip.pub")
    assert (verified.returncode, verified.stdout[:9]) == (0, "VERIFIED.")
    assert ", the vendor." in verified.stdout


def test_verify_exits_0_only_when_all_holds(command, tmp_path, honest):
    payload = flattering(payload_of(honest), "report.html")
    (tmp_path / "key.pub").write_text(PUBLIC_KEY)
    (tmp_path / "false.zip").write_bytes(signed(payload))
    older = edited(payload, "pack.json", lambda about: about.update(written_by="0.0.1"))
    (tmp_path / "older.zip").write_bytes(signed(older))

    false = command("verify", "false.zip", "--key", "key.pub")
    assert (false.returncode, false.stdout) == (2, "")
    assert "NOT VERIFIED" in false.stderr
    partly = command("verify", "older.zip", "--key", "key.pub", "--documents", "fresh")
    assert (partly.returncode, partly.stdout[:17]) == (4, "VERIFIED IN PART.")
    assert (tmp_path / "fresh/report.html").read_bytes() == payload_of(honest)["report.html"]
    assert not (tmp_path / "home").exists()
