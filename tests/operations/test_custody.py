import io
import json
import zipfile
from pathlib import Path

import pytest
from django.apps import apps
from django.db import DatabaseError, connection, transaction

from adjudication.custody.belongings import belongings, path_to_workspace
from adjudication.custody.deleting import delete_workspace, start_deleting
from adjudication.custody.exports import ready_export
from adjudication.database.insert_only import protected_models
from adjudication.errors import InputError
from adjudication.models import (
    DeletedWorkspace,
    ExportPiece,
    Job,
    Member,
    Run,
    Sighting,
    User,
    Workspace,
)
from tests.cast import colleague, eventually, invoice_study, make_judge, start
from tests.operations.furnishing import KEY, STUDY, furnish

OUR_MODELS = [m for m in apps.get_models() if m._meta.app_label in ("adjudication", "reports")]


def contents(workspace):
    return {t.model.__name__: list(t.order_by("pk").values()) for t in belongings(workspace)}


def test_every_model_belongs_to_a_workspace_but_these():
    assert {model.__name__ for model in OUR_MODELS if not path_to_workspace(model)} == {
        "User",
        "LoginLink",
        "Heartbeat",
        "DeletedWorkspace",
    }


def test_a_reference_to_a_big_table_has_an_index():
    """Or deleting a workspace would read one table for each row of another."""
    big = {
        "Case",
        "Variant",
        "Item",
        "Trial",
        "Call",
        "Request",
        "Attempt",
        "Reading",
        "Transition",
    }
    assert [
        str(field)
        for model in OUR_MODELS
        for field in model._meta.concrete_fields
        if field.is_relation and field.related_model.__name__ in big and not field.db_index
    ] == []


def test_the_database_refuses_to_edit_or_remove_evidence(worker, owner, judge_server):
    furnish(owner, judge_server)
    filled = [model for model in protected_models() if model._base_manager.exists()]
    assert {"Attempt", "Reading", "EquivalenceDecision", "TransitionRecord", "Event", "Pack"} <= {
        model.__name__ for model in filled
    }
    for model in filled:
        table, key = model._meta.db_table, model._meta.pk.column
        statements = [f"UPDATE {table} SET {key} = {key}", f"DELETE FROM {table}"]
        if connection.vendor == "postgresql":
            statements.append(f"TRUNCATE {table} CASCADE")
        for statement in statements:
            with pytest.raises(DatabaseError, match="insert-only"), transaction.atomic():
                connection.cursor().execute(statement)


def test_an_export_has_every_row_no_secret_and_nothing_of_others(
    worker, owner, outsider, judge_server, client_of
):
    furnished = furnish(owner, judge_server)
    invoice_study(outsider)
    second = colleague(owner, "Otto", "owner")
    url = f"/workspaces/{owner.workspace_id}/export/"
    client_of(second).post(url)
    eventually(lambda: ready_export(second))
    archive = zipfile.ZipFile(io.BytesIO(client_of(second).get(url).getvalue()))
    assert client_of(owner).get(url).status_code == 302

    for table in belongings(owner.workspace):
        if table.model in (Job, ExportPiece):
            continue
        lines = archive.read(f"tables/{table.model._meta.label_lower}.jsonl").splitlines()
        exported = [json.loads(line)[table.model._meta.pk.attname] for line in lines]
        assert exported == sorted(table.values_list("pk", flat=True))
    everything = b"".join(map(archive.read, archive.namelist())).decode()
    assert STUDY in everything
    assert '"input_tokens"' in everything
    judge, link = furnished.things["judges"], furnished.things["links"]
    for hidden in (
        KEY,
        judge.encrypted_key,
        '"gAAAAA',
        link.token_hash,
        owner.user.password,
        "oz@",
    ):
        assert hidden not in everything
    assert Sighting.objects.filter(member=second, run=furnished.run).exists()
    assert furnished.study.exposures.filter(member=second, reach="anyone").exists()


def test_deleting_leaves_nothing_of_one_workspace_and_all_of_another(
    worker, owner, outsider, judge_server
):
    furnish(owner, judge_server)
    both = colleague(owner, "Bo")
    Member.objects.create(workspace=outsider.workspace, user=both.user, name="Bo", role="viewer")
    invoice_study(outsider)
    mine, theirs = contents(owner.workspace), contents(outsider.workspace)
    with pytest.raises(InputError, match="Nothing was deleted"):
        start_deleting(actor=owner, confirmation="Other")
    assert contents(owner.workspace) == mine

    delete_workspace(actor=owner, confirmation="Acme")
    left = {
        m.__name__: list(m._base_manager.order_by("pk").values())
        for m in OUR_MODELS
        if path_to_workspace(m)
    }
    assert left == theirs
    assert set(User.objects.all()) == {owner.user, outsider.user, both.user}
    assert DeletedWorkspace.objects.get().deleted_by == owner.user.email
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        for file in database.parent.glob(f"{database.name}*"):
            assert STUDY.encode() not in file.read_bytes()
    with pytest.raises(DatabaseError, match="insert-only"):
        outsider.workspace.events.all().delete()


def test_a_workspace_can_be_deleted_while_a_run_is_under_way(worker, owner, judge_server):
    run = start(
        owner, invoice_study(owner, 50), make_judge(owner, judge_server), calls_per_minute=3000
    )
    eventually(Run.objects.filter(pk=run.pk, calls_done__gt=0).exists)
    start_deleting(actor=owner, confirmation="Acme")
    eventually(lambda: not Workspace.objects.exists())
    assert not Job.objects.exists()
