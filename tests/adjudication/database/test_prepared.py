from concurrent.futures import ThreadPoolExecutor

from django.db import connections

from adjudication.database.prepared import prepared
from adjudication.models import Member
from tests.cast import colleague


def members(role, *, name):
    return Member.objects.filter(role=role, name=name).select_related("workspace").order_by("pk")


def test_it_is_built_once_for_each_choice_and_finds_what_the_query_finds(owner):
    built = []
    find = prepared(lambda role, **values: built.append(role) or members(role, **values))
    names = ["Rita", "O'Brien %s", "Rita"]
    for number, name in enumerate(names):
        Member.objects.filter(pk=colleague(owner, f"Person{number}").pk).update(name=name)
    for role in ("reviewer", "owner"):
        for name in [*names, owner.name, "Nobody"]:
            assert find(role, name=name) == list(members(role, name=name))
    assert built == ["reviewer", "owner"]
    assert [member.workspace for member in find("reviewer", name=names[1])] == [owner.workspace]


def test_threads_get_their_own_answers(transactional_db, owner):
    find, people = prepared(members), [colleague(owner, f"Person{n}") for n in range(4)]

    def ask(person):
        try:
            return {found.pk for _ in range(50) for found in find("reviewer", name=person.name)}
        finally:
            connections.close_all()

    with ThreadPoolExecutor(len(people)) as threads:
        assert list(threads.map(ask, people)) == [{person.pk} for person in people]
