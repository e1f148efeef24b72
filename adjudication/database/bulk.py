"""Inserts many rows. `bulk_create` spends five times the database's time on preparing values."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain, repeat
from operator import itemgetter
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import DateTimeField, Field, JSONField, Model
from django.db.models.base import ModelState
from more_itertools import chunked

from adjudication.database.statistics import refresh_statistics

M = TypeVar("M", bound=Model)
Row = Sequence[Any]

ROWS_A_COPY = 20_000
ROWS_A_STATEMENT = 250
_NEXT_KEYS = """SELECT nextval(sequence) FROM CAST(pg_get_serial_sequence(%s, %s) AS regclass)
    AS sequence, generate_series(1, %s)"""


def unsaved(model: type[M], **values: Any) -> M:
    """`model(**values)`, in a fifth of the time."""
    constant, fresh, links = _fields(model)
    row, state = model.__new__(model), ModelState()
    vars(row).update(constant, _state=state, **values)
    vars(row).update((name, make()) for name, make in fresh if name not in values)
    for name in links & values.keys():
        linked = state.fields_cache[name] = vars(row).pop(name)
        vars(row)[f"{name}_id"] = linked and linked.pk
    return row


def insert(
    model: type[Model], names: Sequence[str], rows: Iterable[Row], **shared: Any
) -> list[int]:
    """
    Each row has a value for each of `names`. Other fields take theirs from `shared`, or their
    default. Foreign keys are named and given as ids. Returns the new rows' keys, in order.
    """
    fields: dict[str, Any] = {field.attname: field for field in model._meta.concrete_fields}
    own = [fields.pop(name) for name in names]
    rest = [field for field in fields.values() if not field.db_returning]
    constants = [_stored(f, [shared.pop(f.attname, f.get_default())])[0] for f in rest]
    assert not shared, f"{model.__name__} has no {list(shared)}"
    columns, copies = [field.column for field in own + rest], connection.vendor == "postgresql"

    ids = []
    for batch in chunked(rows, ROWS_A_COPY if copies else ROWS_A_STATEMENT):
        values = [*map(_stored, own, zip(*batch, strict=True)), *map(repeat, constants)]
        ids += (_copy if copies else _insert)(model, columns, list(zip(*values, strict=False)))
    refresh_statistics(model, added=len(ids))
    return ids


def insert_objects(objects: Sequence[Model], **shared: Any) -> None:
    """Saves new objects of one model, after the objects that they link to."""
    if not objects:
        return
    model = type(objects[0])
    for row in objects:
        for name, linked in row._state.fields_cache.items():
            vars(row)[f"{name}_id"] = linked and linked.pk
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    names = [field.attname for field in fields if field.attname not in shared]
    ids = insert(model, names, map(itemgetter(*names), map(vars, objects)), **shared)
    for row, pk in zip(objects, ids, strict=True):
        vars(row).update(shared, id=pk)
        row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def _insert(model: type[Model], columns: list[str], rows: list[Row]) -> list[int]:
    places = ", ".join([f"({', '.join(['%s'] * len(columns))})"] * len(rows))
    key = connection.ops.quote_name(str(model._meta.pk.column))
    statement = f"INSERT INTO {_target(model, columns)} VALUES {places} RETURNING {key}"
    with connection.cursor() as cursor:
        cursor.execute(statement, list(chain.from_iterable(rows)))
        return [pk for (pk,) in cursor.fetchall()]


def _copy(model: type[Model], columns: list[str], rows: list[Row]) -> list[int]:
    key = str(model._meta.pk.column)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if key not in columns:  # COPY does not tell which keys it drew
            cursor.execute(_NEXT_KEYS, [model._meta.db_table, key, len(rows)])
            rows = [(pk, *row) for (pk,), row in zip(cursor.fetchall(), rows, strict=True)]
            columns = [key, *columns]
        with cursor.copy(f"COPY {_target(model, columns)} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
    return list(map(itemgetter(columns.index(key)), rows))


def _target(model: type[Model], columns: list[str]) -> str:
    quote = connection.ops.quote_name
    return f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"


def _stored(field: Field, values: Sequence[Any]) -> Sequence[Any]:
    if isinstance(field, JSONField):
        return [None if value is None else json.dumps(value) for value in values]
    if isinstance(field, DateTimeField):
        return list(map(connection.ops.adapt_datetimefield_value, values))
    return [word if word is None else str(word) for word in values] if field.choices else values


@cache
def _fields(model: type[Model]) -> tuple[dict[str, Any], list[tuple[str, Callable]], set[str]]:
    """Defaults, the makers of those that each row needs afresh, and the links to other rows."""
    fields = model._meta.concrete_fields
    return (
        {field.attname: field.get_default() for field in fields},
        [(f.attname, f.default) for f in fields if f.has_default() and callable(f.default)],
        {field.name for field in fields if field.is_relation},
    )
