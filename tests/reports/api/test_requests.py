import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from adjudication.models import Case, Origin, Study
from adjudication.studies.cases import save_cases
from adjudication.vocabulary import Split
from reports.api.urls import RESOURCES
from tests.api import Api
from tests.cast import audit, eventually, invoice, invoice_study, make_judge, make_study, start
from tests.judge_server import swayed_by_experts


@pytest.mark.parametrize(
    ("body", "status", "named"),
    [
        (b"{", 400, "truncated"),
        (b"[]", 400, "Expected `object`"),
        (b'{"name": "S"}', 400, "`rubric`"),
        (b'{"name": 5, "rubric": "R"}', 400, "`name`"),
        (b'{"name": "S", "rubric": "R", "rubrik": 1}', 400, "`rubrik`"),
        (b'{"name": "S", "rubric": "R", "settings": {"margin": 10}}', 400, "`settings.margin`"),
        (b'{"name": "S", "rubric": "a\\u0000"}', 422, "NUL"),
        (b'{"name": "S", "rubric": "\\ud800"}', 400, ""),
        (b'{"name": "S", "rubric": "\xff"}', 400, ""),
        (b'{"criteria": [{"x": ' + b"[" * 100_000, 400, "nested"),
        (b'{"name": "S", "rubric": "R", "settings": {"threshold": 1e999}}', 400, "too large"),
        (b'{"name": " ", "rubric": "R"}', 422, "needs a name"),
        (b'{"name": "S", "rubric": "R", "decision": "score"}', 422, "needs a threshold"),
        (b" " * (20 * 2**20 + 1), 413, "20 MB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_body_is_refused_with_its_cause(owner, body, status, named):
    error = Api(owner).send("post", "studies/", status, data=body, content_type="application/json")
    assert list(error) == ["code", "problems"]
    assert named in error["problems"][0]
    assert not Study.objects.exists()


def test_text_that_only_looks_like_a_nul_is_kept(owner):
    assert Api(owner).post("studies/", name="S", rubric=r"\u0000")["rubric"] == r"\u0000"


def test_every_other_error_has_the_same_shape(owner):
    api = Api(owner)
    errors = [
        api.send("post", "studies/", 415, data={"name": "S"}),
        api.send("put", "studies/", 405),
        api.get("study/", 404),
        api.get(f"studies/{2**63}/", 404),
        api.get("cases/", 400, studie=1),
        api.get("cases/", 422, study=""),
        api.get("cases/", 400, study=2**63),
        api.get("cases/", 400, current="perhaps"),
        api.get("cases/", 422, key="\0"),
        api.get("cases/", 400, limit=1001),
    ]
    assert [list(error) for error in errors] == [["code", "problems"]] * len(errors)
    assert "`studie`" in errors[4]["problems"][0]


def test_pages_neither_skip_nor_repeat_while_rows_come_and_go(owner):
    api, study = Api(owner), invoice_study(owner, 5)
    page = api.get("cases/", study=study.pk, limit=2)
    keys = [row["key"] for row in page["results"]]
    api.send("delete", f"cases/{page['results'][0]['id']}/", 204)
    api.post("cases/", study=study.pk, key="late", text="Late work.")
    while page["next"]:
        page = api.client.get(page["next"]).json()
        keys += [row["key"] for row in page["results"]]
    assert keys == ["c0", "c1", "c2", "c3", "c4", "late"]


def test_filters_narrow_a_list(owner):
    api, study = Api(owner), invoice_study(owner)
    invoice_study(owner)
    assert [c["key"] for c in api.rows("cases/", study=study.pk, expected="fail")] == ["c1", "c3"]
    assert len(api.rows("variants/", cue="authority", equivalence="equivalent")) == 8
    assert api.rows("variants/", equivalence="unresolved") == []
    assert api.rows("cases/", since="2999-01-01T00:00:00Z") == []


def test_drafting_adds_only_what_is_lacking(owner):
    api, study = Api(owner), invoice_study(owner, 3)
    path, cues = f"studies/{study.pk}/draft/", ["authority", "length"]
    assert api.post(path, cues=cues) == {"made": {"length": 3}, "unchanged": {}}
    assert len(api.rows("variants/", cue="length", equivalence="unresolved")) == 3
    assert api.post(path, cues=cues)["made"] == {}
    assert "“colour”" in api.post(path, 422, cues=["colour"])["problems"][0]


def test_a_judges_label_follows_how_it_is_reached(owner):
    api, called = Api(owner), {"url": "http://127.0.0.1:9/v1", "model": "m"}
    sheet = api.post("judges/", name="By sheet", config={"kind": "sheet"})
    model = api.post("judges/", name="By API", config=called)
    assert (sheet["provenance"], model["provenance"]) == ("vendor_reported", "observed")
    for judge, config in [(sheet, called), (model, {"kind": "sheet"})]:
        refusal = api.patch(f"judges/{judge['id']}/", 422, config=config)
        assert "cannot change" in refusal["problems"][0]


def test_a_patch_changes_only_what_it_names(owner):
    api, study = Api(owner), invoice_study(owner, 1, margin=0.2)
    changed = api.patch(f"studies/{study.pk}/", name="Bills", settings={"seed": 7.0})
    assert (changed["name"], changed["rubric"]) == ("Bills", study.rubric)
    assert (changed["settings"]["seed"], changed["settings"]["margin"]) == (7, 0.2)

    (old,) = api.rows("cases/")
    assert api.patch(f"cases/{old['id']}/", difficulty="hard") == old | {"difficulty": "hard"}
    new = api.patch(f"cases/{old['id']}/", text="Another invoice.")
    assert (new["version"], new["task"], new["expected"]) == (2, old["task"], "pass")
    assert [row["id"] for row in api.rows("cases/", current="false")] == [old["id"]]
    api.patch(f"cases/{old['id']}/", 422, text="Too late.")

    (variant,) = api.rows("variants/")
    assert (variant["case"], variant["equivalence"]) == (new["id"], "unresolved")
    edited = api.patch(f"variants/{variant['id']}/", text="Another invoice, signed.")
    assert (edited["cue"], edited["version"]) == ("authority", variant["version"] + 1)


def test_an_import_is_all_or_nothing_and_can_be_sent_twice(owner):
    api, study = Api(owner), make_study(owner)

    def send(data, content_type, status=None):
        path = f"studies/{study.pk}/import/"
        return api.send("post", path, status, data=data, content_type=content_type)

    rows = [
        {"case": "a", "text": "One."},
        {"case": "a", "cue": "length", "text": "One, at length."},
    ]
    refused = send([*rows, {"case": "b", "text": "Two.", "expected": "?"}], "application/json", 422)
    assert "row 3" in refused["problems"][0]
    assert not Case.objects.exists()
    counts = send(rows, "application/json")
    assert (counts["new_cases"], counts["new_variants"]) == (1, 1)
    assert set(send("case;text\na;One.\n", "text/csv").values()) == {0}


def test_a_judges_key_is_sent_to_it_and_never_shown(owner, worker, judge_server, monkeypatch):
    monkeypatch.setenv("SERVER_SECRET", "the server's own")
    api, config = Api(owner), {"url": judge_server.url, "model": "mock"}
    named = config | {"api_key_env": "SERVER_SECRET"}
    assert "api_key_env" in api.post("judges/", 400, name="J", config=named)["problems"][0]

    judge = api.post("judges/", name="J", config=config, key="sk-very-secret-key")
    assert api.patch(f"judges/{judge['id']}/", vendor="V") == judge | {"vendor": "V"}
    protocol = api.post("protocols/", study=invoice_study(owner, 1).pk)
    run = api.post("runs/", protocol=protocol["id"], judge=judge["id"], limits={"cap_calls": 2})
    path = f"runs/{run['id']}/"
    eventually(lambda: api.get(path)["state"] == "paused")
    assert "not complete" in api.get(f"{path}calls/", 422)["problems"][0]
    api.post(f"{path}resume/", limits={})
    eventually(lambda: api.get(path)["state"] == "complete")
    api.post(f"{path}cancel/", 422)

    assert judge_server.headers[0]["Authorization"] == "Bearer sk-very-secret-key"
    assert "sk-very" not in str([api.get(p) for p in ("judges/", "events/", f"{path}calls/")])
    moved = api.patch(f"judges/{judge['id']}/", config=config | {"url": f"{judge_server.url}2"})
    assert (judge["has_key"], moved["has_key"], len(moved["versions"])) == (True, False, 2)


def test_a_run_can_be_paused_and_cancelled(owner, judge_server):
    api = Api(owner)
    run = start(owner, invoice_study(owner), make_judge(owner, judge_server))
    states = [api.post(f"runs/{run.pk}/{verb}/")["state"] for verb in ("pause", "resume", "cancel")]
    assert states == ["paused", "running", "cancelled"]


def test_lists_and_exports_take_as_many_queries_for_many_rows_as_for_few(
    owner, worker, judge_server
):
    judge_server.answer = swayed_by_experts
    api = Api(owner)

    def queries(cases):
        study = invoice_study(owner, cases, split="all")
        held_out = [invoice(100 + n, split=Split.HELD_OUT) for n in range(cases)]
        save_cases(actor=owner, study=study, rows=held_out, origin=Origin.FILE)
        run = audit(owner, study, judge_server)
        for transition in run.transitions.all():
            said = {"original_correct": True, "variant_correct": False, "severity": "minor"}
            api.post(f"transitions/{transition.pk}/records/", rationale="Wrong.", **said)
        paths = [f"{name}/" for name, resource in RESOURCES.items() if hasattr(resource, "list")]
        paths += [f"runs/{run.pk}/{name}/" for name in ("calls", "transitions")]
        paths += [f"runs/{run.pk}/exports/{t}.csv" for t in ("calls", "transitions", "cues")]
        paths += [f"studies/{study.pk}/exports/{t}.xlsx" for t in ("cases", "decisions")]
        counts = []
        for path in paths:
            with CaptureQueriesContext(connection) as made:
                assert api.client.get(f"/api/v1/{path}").getvalue()
            counts.append(
                sum("adjudication_" in q["sql"] for q in made if "UPDATE" not in q["sql"])
            )
        return dict(zip(paths, counts, strict=True))

    few, many = queries(2), queries(8)
    assert list(few.values()) == list(many.values()), (few, many)


@pytest.mark.parametrize(
    ("since", "finds"),
    [
        ("0672-08-12T02:57:33-17:18", True),
        ("0001-01-01T00:00:00+23:00", True),
        ("9999-12-31T23:59:59-23:00", False),
    ],
)
def test_any_moment_is_a_filter(owner, since, finds):
    invoice_study(owner, 1)
    assert bool(Api(owner).rows("events/", since=since)) is finds
