from collections.abc import Sequence

from scipy.cluster.hierarchy import DisjointSet

from adjudication.content import PARTS
from adjudication.models import Case, Study


def shared_units(cases: Sequence[Case]) -> dict[str, str]:
    """The unit of each case, by key: cases with one group or one text count once in intervals.

    A case that stands alone has a blank.
    """
    linked = DisjointSet(range(len(cases)))
    first_with: dict[object, int] = {}
    for index, case in enumerate(cases):
        text = (case.task, case.source, case.text, frozenset((case.first, case.second)))
        for shared in filter(None, (text, case.group)):
            linked.merge(index, first_with.setdefault(shared, index))
    units: dict[str, str] = {}
    for subset in linked.subsets():
        members = [cases[index] for index in sorted(subset)]
        alike = f"same text as {members[0].key}" if len(members) > 1 else ""
        name = min((case.group for case in members if case.group), default=alike)
        units |= {case.key: name for case in members}
    return units


def count_units(study: Study) -> int:
    """Among the cases that the next protocol would hold."""
    cases = study.cases.filter(current=True, split__in=study.settings.splits)
    units = shared_units(list(cases.only("study", "key", "group", *PARTS))).values()
    return len(set(units) - {""}) + sum(not unit for unit in units)
