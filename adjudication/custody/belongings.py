"""Which rows are a workspace's. It follows from the models, so a new one cannot be left out."""

from collections.abc import Iterator

from django.apps import apps
from django.db.models import Model, QuerySet

from adjudication.models import Workspace


def path_to_workspace(model: type[Model]) -> str | None:
    """Its WORKSPACE, or else the way through a foreign key that every row has."""
    if declared := getattr(model, "WORKSPACE", None):
        return declared
    for field in model._meta.concrete_fields:
        parent = field.related_model
        if isinstance(parent, type) and parent is not model and not field.null:
            onwards = path_to_workspace(parent)
            if onwards:
                return f"{field.name}__{onwards}"
    return None


def belongings(workspace: Workspace) -> Iterator[QuerySet]:
    """Table by table. Rows come before those through which they are found."""
    paths = {
        model: path
        for model in apps.get_models(include_auto_created=True)
        if (path := path_to_workspace(model))
    }
    for model in sorted(paths, key=lambda model: -_steps(paths[model])):
        yield model._base_manager.filter(**{paths[model]: workspace.pk})


def _steps(path: str) -> int:
    return sum(step != "pk" for step in path.split("__"))
