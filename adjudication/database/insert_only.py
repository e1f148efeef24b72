"""Makes the database itself refuse to edit or remove evidence.

A model asks for this with `INSERT_ONLY = True`. The triggers are set after every migration,
because SQLite drops them when it rebuilds a table.
"""

from typing import Any

from django.apps import apps
from django.db import connections, transaction
from django.db.models import Model

_REFUSAL = "'evidence is insert-only'"
_NO_WORKSPACE_IS_BEING_DELETED = (
    "EXISTS (SELECT 1 FROM adjudication_workspace) "
    "AND NOT EXISTS (SELECT 1 FROM adjudication_workspace WHERE deleting)"
)


def protected_models() -> list[type[Model]]:
    return [model for model in apps.get_models() if getattr(model, "INSERT_ONLY", False)]


def enforce(using: str, **_: Any) -> None:
    connection = connections[using]
    existing = connection.introspection.table_names()
    tables = [table for table in _tables() if table in existing]
    with transaction.atomic(using), connection.cursor() as cursor:
        lift(using)
        for statement in _sqlite(tables) if connection.vendor == "sqlite" else _postgresql(tables):
            cursor.execute(statement)


def lift(using: str, **_: Any) -> None:
    """Migrations have to rewrite rows."""
    connection = connections[using]
    with connection.cursor() as cursor:
        if connection.vendor != "sqlite":
            cursor.execute("DROP FUNCTION IF EXISTS refuse_change CASCADE")
            return
        for table in _tables():
            cursor.execute(f"DROP TRIGGER IF EXISTS {table}_update")
            cursor.execute(f"DROP TRIGGER IF EXISTS {table}_delete")


def _tables() -> list[str]:
    return [model._meta.db_table for model in protected_models()]


def _sqlite(tables: list[str]) -> list[str]:
    return [
        f"CREATE TRIGGER {table}_{change} BEFORE {change} ON {table} WHEN {condition} "
        f"BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END"
        for table in tables
        for change, condition in (("update", "1"), ("delete", _NO_WORKSPACE_IS_BEING_DELETED))
    ]


def _postgresql(tables: list[str]) -> list[str]:
    function = f"""
        CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            IF TG_OP = 'UPDATE' OR ({_NO_WORKSPACE_IS_BEING_DELETED}) THEN
                RAISE integrity_constraint_violation USING MESSAGE = {_REFUSAL};
            END IF;
            RETURN NULL;
        END $$"""
    return [function] + [
        f"CREATE TRIGGER insert_only BEFORE UPDATE OR DELETE OR TRUNCATE ON {table} "
        "FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()"
        for table in tables
    ]
