from django.db.models import Model, QuerySet

from adjudication.database.prepared import prepared


def lock(row: Model) -> None:
    """Holds the row until the transaction ends, and brings it up to date."""
    row.refresh_from_db(from_queryset=locking(type(row)._base_manager.all()))


def lock_field(row: Model, name: str) -> None:
    """The same, but reads only one field again."""
    for value in _locked_value(type(row), name, pk=row.pk):
        setattr(row, name, value)


def locking(rows: QuerySet) -> QuerySet:
    """Holds these rows, and none that they are joined to, until the transaction ends."""
    return rows.select_for_update(no_key=True, of=["self"])


@prepared
def _locked_value(model: type[Model], name: str, *, pk: int) -> QuerySet:
    return locking(model._base_manager.filter(pk=pk)).values_list(name, flat=True)
