import io
import os
from unittest.mock import Mock

import pytest
import schemathesis
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from hypothesis import HealthCheck, Phase, given, settings
from rest_framework.throttling import UserRateThrottle

from adjudication.models import Origin
from adjudication.studies.cases import save_cases
from reports.api.urls import RESOURCES
from tests.api import Api
from tests.cast import audit, invoice, invoice_study
from tests.judge_server import swayed_by_experts

EXAMPLES = int(os.environ.get("API_EXAMPLES", 2))
METHODS = ["GET", "PATCH", "POST", "DELETE"]  # so that rows are read before they are retired
# A request can fit the schema and still break a rule of the audit, which is a 422.
CONFIG = {"checks": {"positive_data_acceptance": {"expected-statuses": ["2xx", 403, 404, 422]}}}


def test_the_schema_is_valid_and_needs_no_guesses():
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=io.StringIO())


@pytest.fixture
def api(owner, worker, judge_server, monkeypatch):
    """A workspace with something at most addresses, in which no further run can call anyone."""
    judge_server.answer = swayed_by_experts
    study, api = invoice_study(owner, 2), Api(owner)
    run = audit(owner, study, judge_server)
    save_cases(actor=owner, study=study, rows=[invoice(2, equivalence=None)], origin=Origin.FILE)
    pack = api.post("packs/", run=run.pk)
    api.post("buyer-links/", pack=pack["id"], recipient="Oz")
    monkeypatch.setitem(UserRateThrottle.THROTTLE_RATES, "user", None)
    monkeypatch.setattr("celery.Celery.send_task", lambda *_, **__: None)
    outgoing = Mock(side_effect=ConnectionError)
    monkeypatch.setattr("aiohttp.ClientSession._request", outgoing)
    yield api
    outgoing.assert_not_called()


def test_generated_requests_get_the_answers_that_the_schema_promises(api):
    config = schemathesis.Config.from_dict(CONFIG)
    schema = schemathesis.openapi.from_wsgi(
        "/api/v1/schema/", get_wsgi_application(), config=config
    )
    firsts = {
        name: [row["id"] for row in api.rows(f"{name}/", limit=1)]
        for name, resource in RESOURCES.items()
        if hasattr(resource, "list")
    }
    firsts["pairs"] = [api.rows("variants/", equivalence="unresolved")[0]["id"]]
    firsts["transitions"] = [api.rows(f"runs/{firsts['runs'][0]}/transitions/")[0]["id"]]
    references = {"study": "studies", "case": "cases", "variant": "pairs", "run": "runs"}
    references |= {"protocol": "protocols", "judge": "judges", "pack": "packs"}
    succeeded = set()

    def aim_at_real_rows(case):
        """Random ids would meet nothing but 404."""
        for pk in firsts.get(case.path.split("/")[3], []) if "id" in case.path_parameters else []:
            case.path_parameters["id"] = pk
        if case.path.endswith("/comparison/"):
            case.query = {"run": firsts["runs"], "pack": firsts["packs"]}
        for name in references.keys() & (case.body if isinstance(case.body, dict) else ()):
            case.body[name] = firsts[references[name]][0]

    def exercise(operation, mode):
        @settings(
            max_examples=EXAMPLES,
            derandomize=True,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy(generation_mode=mode))
        def send(case):
            if mode is schemathesis.GenerationMode.POSITIVE:
                aim_at_real_rows(case)
            response = case.call_and_validate(headers={"Authorization": f"Bearer {api.secret}"})
            if response.status_code < 300:
                succeeded.add(operation.label)

        send()

    operations = [result.ok() for result in schema.get_all_operations()]
    for operation in sorted(operations, key=lambda one: METHODS.index(one.method.upper())):
        exercise(operation, schemathesis.GenerationMode.POSITIVE)
        if operation.body or operation.query:
            exercise(operation, schemathesis.GenerationMode.NEGATIVE)
    assert len(succeeded) > len(operations) / 2
