from django.core.cache import caches
from django.utils.connection import ConnectionProxy
from rest_framework.throttling import UserRateThrottle


class PerPerson(UserRateThrottle):
    """Counted in each process. In the database, every read would have to wait its turn to write."""

    cache = ConnectionProxy(caches, "process")  # type: ignore[assignment]
