"""Inserts many rows. `bulk_create` spends five times the database's time on preparing values."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import repeat
from operator import itemgetter
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import DateTimeField, Field, JSONField, Model
from django.db.models.base import ModelState
from more_itertools import chunked, first, interleave

from adjudication.database.statistics import refresh_statistics

M = TypeVar("M", bound=Model)
Row = Sequence[Any]
Columns = dict[str, Sequence[Any]]

ROWS_A_STATEMENT = 1000
_NEXT_KEYS = """SELECT nextval(sequence) FROM CAST(pg_get_serial_sequence(%s, %s) AS regclass)
    AS sequence, generate_series(1, %s)"""


def unsaved(model: type[M], **values: Any) -> M:
    """`model(**values)`, in a fifth of the time."""
    constant, fresh, links = _fields(model)
    row, state = model.__new__(model), ModelState()
    row.__dict__ = own = constant | values
    row._state = state
    for name, make in fresh:
        if name not in values:
            own[name] = make()
    for name in links.intersection(values):
        linked = state.fields_cache[name] = own.pop(name)
        own[f"{name}_id"] = linked and linked.pk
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
    given = {f.column: _stored(f, [shared.pop(f.attname, f.get_default())])[0] for f in rest}
    assert not shared, f"{model.__name__} has no {list(shared)}"
    write = _copy if connection.vendor == "postgresql" else _insert

    ids: list[int] = []
    for batch in chunked(rows, ROWS_A_STATEMENT):
        varying: Columns = {}
        same = dict(given)
        for field, values in zip(own, zip(*batch, strict=True), strict=True):
            # Most columns are blank throughout, and are then prepared and sent once.
            if varying and not any(values) and values.count(values[0]) == len(values):
                same[field.column] = _stored(field, values[:1])[0]
            else:
                varying[field.column] = _stored(field, values)
        ids += write(model, varying, same)
    parents = {f.column: given[f.column] for f in rest if f.is_relation and given[f.column]}
    refresh_statistics(model, added=len(ids), parents=parents)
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


def _insert(model: type[Model], varying: Columns, same: dict[str, Any]) -> Sequence[int]:
    count, key = len(first(varying.values())), str(model._meta.pk.column)
    places = ", ".join([f"({', '.join(['%s'] * len(varying))})"] * count)
    selected = ", ".join(["*", *["%s"] * len(same)])
    target = _target(model, [*varying, *same])
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {target} SELECT {selected} FROM (VALUES {places})",
            [*same.values(), *interleave(*varying.values())],
        )
        # SQLite has one writer at a time, so the keys that it drew are consecutive.
        return varying.get(key) or range(cursor.lastrowid - count + 1, cursor.lastrowid + 1)


def _copy(model: type[Model], varying: Columns, same: dict[str, Any]) -> Sequence[int]:
    count, key = len(first(varying.values())), str(model._meta.pk.column)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if key not in varying:  # COPY does not tell which keys it drew
            cursor.execute(_NEXT_KEYS, [model._meta.db_table, key, count])
            varying = varying | {key: [pk for (pk,) in cursor.fetchall()]}
        with cursor.copy(f"COPY {_target(model, [*varying, *same])} FROM STDIN") as copy:
            for row in zip(*varying.values(), *map(repeat, same.values()), strict=False):
                copy.write_row(row)
    return varying[key]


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
