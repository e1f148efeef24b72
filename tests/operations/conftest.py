import pytest

from tests import services


@pytest.fixture(scope="session")
def postgresql():
    if not services.PG_CTL:
        pytest.skip("PostgreSQL is not installed")
    with services.PostgreSQL() as server:
        yield server


@pytest.fixture
def broker():
    if not services.REDIS_SERVER:
        pytest.skip("Redis is not installed")
    with services.Redis() as server:
        yield server
