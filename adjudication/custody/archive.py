"""Tables as JSON Lines in a zip file, the same from SQLite and from PostgreSQL.

Django's dumpdata and loaddata would cut times to milliseconds, and write by UPDATE, row by row.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import BinaryField, Field, Model, QuerySet
from more_itertools import chunked, constrained_batches

_ROWS_AT_ONCE = 500
_BYTES_AT_ONCE = 2**22


def new_archive(file: IO[bytes]) -> ZipFile:
    return ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1)


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query inside sees the database as it was at one moment, and blocks no writer."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        # `atomic` would take the write lock.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


def file_name(model: type[Model]) -> str:
    return f"tables/{model._meta.label_lower}.jsonl"


def dump_rows(archive: ZipFile, rows: QuerySet, fields: Sequence[Field]) -> int:
    """Bytes are written in base64. Returns the number of rows."""
    count, encoder = 0, msgspec.json.Encoder()
    values = rows.order_by("pk").values(*(field.attname for field in fields))
    # Those columns hold whole replies and files.
    at_once = 20 if any(isinstance(field, BinaryField) for field in fields) else _ROWS_AT_ONCE
    with archive.open(file_name(rows.model), "w", force_zip64=True) as file:
        for chunk in chunked(values.iterator(at_once), at_once):
            file.write(encoder.encode_lines(chunk))
            count += len(chunk)
    return count


def load_rows(archive: ZipFile, model: type[Model]) -> int:
    """Inserts the rows exactly as they were: `bulk_create` would stamp some with today's date."""
    database, fields = connections[DEFAULT_DB_ALIAS], model._meta.concrete_fields
    quote = database.ops.quote_name
    statement = (
        f"INSERT INTO {quote(model._meta.db_table)} "
        f"({', '.join(quote(str(field.column)) for field in fields)}) "
        f"VALUES ({', '.join(['%s'] * len(fields))})"
    )

    def stored(line: bytes) -> list[Any]:
        row = msgspec.json.decode(line)
        return [f.get_db_prep_save(f.to_python(row[f.attname]), database) for f in fields]

    count = 0
    with archive.open(file_name(model)) as file, database.cursor() as cursor:
        for lines in constrained_batches(file, _BYTES_AT_ONCE, strict=False):
            cursor.executemany(statement, list(map(stored, lines)))
            count += len(lines)
    return count
