from typing import Any, TypeVar

from django.db import models

from adjudication.vocabulary import Word

M = TypeVar("M", bound=models.Model)


def word_field(words: type[Word], **options: Any) -> "models.CharField[str, str]":
    return models.CharField(max_length=20, choices=words.choices, **options)


def reference(model: type[M]) -> "models.ForeignKey[M, M]":
    """A link that is only ever followed forwards, so it needs no index or reverse name."""
    return models.ForeignKey(model, models.CASCADE, related_name="+", db_index=False)
