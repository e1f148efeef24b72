from django.db import connection
from django.db.models import Model

FEW_ROWS = 100
_OUTGROWN = """SELECT reltuples < %s
    OR pg_relation_size(oid) > 2::bigint * relpages * current_setting('block_size')::int
    FROM pg_class WHERE oid = %s::regclass"""


def refresh_statistics(model: type[Model], *, added: int) -> None:
    """Tells PostgreSQL at once of a table that has doubled.

    It finds out by itself only a minute after the commit. Until then it takes the table for small,
    and a join can take minutes.
    """
    if connection.vendor != "postgresql" or added < FEW_ROWS:
        return
    table = connection.ops.quote_name(model._meta.db_table)
    with connection.cursor() as cursor:
        cursor.execute(_OUTGROWN, [added, table])
        if cursor.fetchone()[0]:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {table}")
