"""A script's view of the API, and a table's rows whatever its format."""

from django.test import Client

from adjudication.models import Scope
from adjudication.people.tokens import create_token
from adjudication.tables.reader import read_table


class Api:
    """Each call checks its status, which is a success unless one is named."""

    def __init__(self, member, scopes=None):
        scopes = [s for s in Scope if s.is_open_to(member)] if scopes is None else scopes
        self.secret = create_token(actor=member, name="test", scopes=scopes, days=1)
        self.client = Client(
            enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.secret}"}
        )

    def send(self, method, path, status=None, **options):
        response = getattr(self.client, method)(f"/api/v1/{path}", **options)
        as_expected = response.status_code == status if status else response.status_code < 300
        assert as_expected, (response.status_code, response.getvalue())
        return response.json() if response.get("Content-Type") == "application/json" else response

    def get(self, path, status=None, **query):
        return self.send("get", path, status, query_params=query)

    def rows(self, path, **query):
        return self.get(path, **query)["results"]

    def post(self, path, status=None, /, **body):
        return self.send("post", path, status, data=body, content_type="application/json")

    def patch(self, path, status=None, /, **body):
        return self.send("patch", path, status, data=body, content_type="application/json")


def rows_in(response):
    return read_table(response.getvalue(), "export").frame.to_dict("records")
