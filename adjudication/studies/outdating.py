"""Whether a study has moved on since one of its protocols was frozen."""

from adjudication.models import Protocol
from adjudication.vocabulary import Equivalence


def left_behind(protocol: Protocol) -> list[str]:
    """What a run of this protocol would miss, in words. Empty if nothing."""
    study, frozen_at, splits = protocol.study, protocol.frozen_at, protocol.terms.settings.splits
    later = {"current": True, "created_at__gt": frozen_at}
    found = {
        "new or edited cases": study.cases.filter(split__in=splits, **later),
        "new or edited variants": study.variants.filter(
            planted=False, case__split__in=splits, **later
        ),
        "newly decided pairs": protocol.items.filter(
            equivalence=Equivalence.UNRESOLVED,
            variant__opinions_wanted=0,
            variant__decisions__created_at__gt=frozen_at,
        ),
    }
    return [what for what, rows in found.items() if rows.exists()]
