from django.db.models import Model, QuerySet

from adjudication.database.prepared import prepared


def lock(row: Model) -> None:
    """Holds the row until the transaction ends, and brings it up to date."""
    row.refresh_from_db(from_queryset=_locking(type(row)))


def lock_field(row: Model, name: str) -> None:
    """The same, but reads only one field again."""
    for value in _locked_value(type(row), name, pk=row.pk):
        setattr(row, name, value)


def _locking(model: type[Model]) -> QuerySet:
    return model._base_manager.select_for_update(no_key=True)


@prepared
def _locked_value(model: type[Model], name: str, *, pk: int) -> QuerySet:
    return _locking(model).filter(pk=pk).values_list(name, flat=True)
