import pytest

from reports.packs.payload import read_records, write_records
from reports.packs.sealing import seal
from tests.packs import FIXTURES, SECRET_KEY, eventful_run, payload_of


@pytest.fixture
def run(worker, owner, judge_server):
    return eventful_run(owner, judge_server)


@pytest.fixture(scope="session")
def honest():
    """The kept pack's records, written out and signed again by today's code."""
    contents = read_records(payload_of((FIXTURES / "format-1.zip").read_bytes()))
    return seal(write_records(contents), SECRET_KEY).zipped
