"""Tells PostgreSQL's planner at once of many new rows.

It finds out by itself a minute after the commit at best. Until then it expects one row where there
are thousands, and a join can take minutes.
"""

import json
from collections.abc import Mapping

from django.db import connection
from django.db.models import Model

FEW_ROWS = 100
HARDLY_ANY = 10
_OUTGROWN = """SELECT reltuples < %s
    OR pg_relation_size(oid) > 2::bigint * relpages * current_setting('block_size')::int
    FROM pg_class WHERE oid = %s::regclass"""


def refresh_statistics(model: type[Model], *, added: int, parents: Mapping[str, int] = {}) -> None:
    """`parents` are the ids that the new rows share, such as their study's, by column."""
    if connection.vendor != "postgresql" or added < FEW_ROWS:
        return
    quote = connection.ops.quote_name
    table = quote(model._meta.db_table)
    with connection.cursor() as cursor:
        cursor.execute(_OUTGROWN, [added, table])
        if cursor.fetchone()[0]:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {table}")
        elif unknown := [
            c for c, pk in parents.items() if expected_rows(model, c, pk) < HARDLY_ANY
        ]:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {table} ({', '.join(map(quote, unknown))})")


def expected_rows(model: type[Model], column: str, pk: int) -> int:
    plan = model._base_manager.filter(**{column: pk}).values("pk").explain(format="json")
    return json.loads(plan)[0]["Plan"]["Plan Rows"]
