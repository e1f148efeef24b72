"""Every address, as each role, as another workspace's owner and as nobody."""

import json
import re
import tomllib
from copy import deepcopy
from pathlib import Path

import pytest
from django.db import connection, transaction
from django.test import Client
from django.urls import get_resolver

from adjudication.custody.belongings import belongings
from adjudication.models import Role
from reports.follow_ups.facts import follow_ups_for
from tests.api import Api
from tests.cast import colleague
from tests.operations.furnishing import JUDGE, KEY, STUDY, furnish
from tests.pages import _Fields

RULES = {
    address.lstrip("/"): rule.split("-")
    for rule, addresses in tomllib.loads(
        Path(__file__).with_name("routes.toml").read_text()
    ).items()
    for address in addresses.split()
}
WHO = {
    "anyone": {"owner", "lead", "reviewer", "viewer", "outsider", "nobody"},
    "user": {"owner", "lead", "reviewer", "viewer", "outsider"},
    "member": {"owner", "lead", "reviewer", "viewer"},
    "results": {"owner", "lead", "viewer"},
    "review": {"owner", "lead", "reviewer"},
    "lead": {"owner", "lead"},
    "owner": {"owner"},
    "none": set(),
}
VALUES = {"position": 0, "table": "cases", "kind": "csv", "name": "report.html", "wave": 1}
# Looking leaves traces in these.
TRACES = {"sighting", "exposure", "seat", "storedreport", "storedfigures", "apitoken"}
WRITE = re.compile(r'^(?:INSERT|UPDATE|DELETE)[A-Z ]*"(?:adjudication|reports)_(\w+)')


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        address = prefix + str(pattern.pattern).strip("^$")
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, address)
        else:
            address = re.sub(r"<int:pk>|\(\?P<pk>[^)]*\)", "#", address)
            yield re.sub(r"<\w+:(\w+)>", r"{\1}", address), pattern


def test_every_route_has_a_rule():
    ours = {address for address, _ in routes() if not address.startswith("accounts/")}
    known = {re.sub(r"#\w+", "#", address) for address in RULES}
    assert (sorted(ours - known), sorted(known - ours)) == ([], [])


def test_the_account_pages_show_nobody_anything(owner, client):
    fixed = [a for a, _ in routes() if a.startswith("accounts/") and "(" not in a]
    assert len(fixed) > 20
    for address in fixed:
        for reply in (client.get(f"/{address}"), client.post(f"/{address}")):
            assert reply.status_code < 500, address
            assert owner.user.email not in reply.text


class Walk:
    def __init__(self, owner, outsider, furnished, client_of):
        self.furnished, self.workspace = furnished, owner.workspace
        members = {
            role.value: colleague(owner, role.value, role) for role in Role if role != "owner"
        }
        members |= {"owner": owner, "outsider": outsider}
        self.browsers = {who: client_of(member) for who, member in members.items()}
        self.scripts = {who: Api(member).client for who, member in members.items()}
        # Stored now, as each request's work is undone and would be done again by the next.
        follow_ups_for(owner, furnished.run, "a test")
        things = furnished.things
        # Ids in the query or the body must open no more than ids in the address.
        names = {"study": "studies", "run": "runs", "pack": "packs", "protocol": "protocols"}
        names |= {"judge": "judges", "case": "cases", "variant": "variants", "baseline": "runs"}
        self.ids = {name: things[plural].pk for name, plural in names.items()}
        self.tables = {table.model._meta.model_name: table for table in belongings(self.workspace)}
        self.before = self.rows(set(self.tables))
        self.faults = []

    def visit(self, address, readers, writers):
        url, is_api = self.url(address), address.startswith("api/")
        form = {"reason": "Why", "name": "Name", "recipient": "A buyer", "opinion": "equivalent"}
        form |= self.ids | {"confirmation": self.workspace.name, "role": "owner", "days": 1}
        for who in ("owner", "lead", "reviewer", "viewer", "outsider", "nobody"):
            client = (self.scripts if is_api else self.browsers).get(who) or Client()
            # Without an id in the address, an outsider is an owner in a workspace of their own.
            at_home = who == "outsider" and "#" not in address and "owner" in readers | writers
            reply = self.ask(client.get, url, self.query(address))
            self.judge(address, who, "GET", reply, None if at_home else who in readers)
            if who == "owner" and not is_api:
                shown = _Fields()
                shown.feed(reply.content_text)
                form = shown.values | form
            if who in writers and who != "outsider":
                continue
            body = (json.dumps(form), "application/json") if is_api else (form,)
            for method in ("post", "patch", "delete") if is_api else ("post",):
                reply = self.ask(getattr(client, method), url, *body)
                if reply.changed and who not in writers and "{token}" not in address:
                    self.faults.append(f"{who} changed {reply.changed} by {method} {address}")
                may_look = at_home or who in readers | writers
                self.judge(address, who, method, reply, None if may_look else False)

    def ask(self, send, *arguments):
        """Whatever the request changes is undone, and the work that it queues never starts."""
        written, client = set(), send.__self__
        cookies = deepcopy(client.cookies)

        def note_writes(execute, sql, *rest):
            written.update(WRITE.findall(sql))
            return execute(sql, *rest)

        with transaction.atomic():
            with connection.execute_wrapper(note_writes):
                reply = send(*arguments)
                reply.content_text = reply.getvalue().decode(errors="replace")
            after = self.rows(written - TRACES)
            reply.changed = [name for name in after if after[name] != self.before[name]]
            transaction.set_rollback(True)
        client.cookies = cookies
        return reply

    def judge(self, address, who, method, reply, allowed):
        to_login = reply.get("Location", "").startswith("/accounts/login/")
        refused = to_login or reply.status_code in (401, 403, 404, 405)
        if allowed is not None and refused == allowed:
            self.faults.append(f"{who} got {reply.status_code} for {method} {address}")
        hidden = [KEY]
        if "{token}" not in address:
            hidden += {
                "reviewer": [JUDGE],
                "outsider": [JUDGE, STUDY],
                "nobody": [JUDGE, STUDY],
            }.get(who, [])
        self.faults += [
            f"{who} saw {m} in {method} {address}" for m in hidden if m in reply.content_text
        ]

    def url(self, address):
        things, secrets = self.furnished.things, self.furnished.secrets
        address = re.sub(r"([\w-]+)/#(\w*)", lambda m: f"{m[1]}/{things[m[2] or m[1]].pk}", address)
        values = VALUES | {"token": secrets.get(address.partition("/")[0])}
        if address.startswith("probes/"):
            values["position"] = things["probes"].trials.earliest("pk").item.position
        if "runs/" in address:
            values["table"] = "calls"
        return "/" + address.format(**values)

    def query(self, address):
        if "compar" in address:
            return {"run": self.ids["run"], "pack": self.ids["pack"]}
        return self.ids if address.startswith("api/") and "#" not in address else {}

    def rows(self, names):
        return {
            n: list(self.tables[n].order_by("pk").values_list()) for n in names & set(self.tables)
        }


def test_each_route_admits_only_those_whom_it_should(
    worker, owner, outsider, judge_server, client_of
):
    walk = Walk(owner, outsider, furnish(owner, judge_server), client_of)
    for address, (read, write) in RULES.items():
        walk.visit(address, WHO[read], WHO[write])
    if walk.faults:
        pytest.fail("\n".join(walk.faults))
