"""For the queries of the busiest pages: Django takes far longer to write one than to run it."""

from collections.abc import Callable, Hashable
from copy import copy
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, IntegerField, QuerySet

P = ParamSpec("P")
Row = TypeVar("Row")


class _Placeholder(Expression):
    def __init__(self, name: str) -> None:
        super().__init__(IntegerField())
        self.name = name

    def as_sql(self, *_: Any) -> tuple[str, Any]:
        return "%s", [self]


def prepared(build: Callable[P, "QuerySet[Any, Row]"]) -> Callable[P, list[Row]]:
    """Makes a function that builds a query return its rows, from SQL that is written only once.

    Positional arguments choose the query. Keyword arguments are ids or texts, and `build` gets
    placeholders for them, which it may only filter by. So it must read nothing else that varies.
    """

    @cache
    def written(choices: tuple[Hashable, ...], names: tuple[str, ...]) -> tuple[Any, ...]:
        rows = build(*choices, **{name: _Placeholder(name) for name in names})  # type: ignore[arg-type]
        compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        return rows, compiler, *compiler.as_sql()

    @wraps(build)
    def run(*choices: P.args, **values: P.kwargs) -> list[Row]:
        rows, compiler, sql, places = written(choices, tuple(values))
        filled = tuple(values[p.name] if isinstance(p, _Placeholder) else p for p in places)
        # Copies, because each thread has a connection of its own.
        rows, compiler = rows.all(), copy(compiler)
        compiler.connection, compiler.as_sql = connections[DEFAULT_DB_ALIAS], lambda: (sql, filled)
        rows.query.get_compiler = lambda *_, **__: compiler
        return list(rows)

    return run
