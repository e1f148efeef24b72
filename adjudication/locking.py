from django.db.models import Model


def lock(row: Model, *fields: str) -> None:
    """Holds the row until the transaction ends, and brings it, or these fields, up to date."""
    rows = type(row)._base_manager.select_for_update(no_key=True)
    row.refresh_from_db(fields=fields or None, from_queryset=rows)
