"""The changed verdicts, what people recorded about them, and which of them escalate."""

from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from adjudication.directions import Direction, direction_of
from adjudication.vocabulary import ORIGINAL, Equivalence, Severity
from reports.stats.results import Escalation, Review, TransitionCount
from reports.stats.table import Rules
from reports.stats.verdicts import UNKNOWN, YES, encode, words_by_code

_RANK = {severity: rank for rank, severity in enumerate(Severity)}


def changed_verdicts(items: pd.DataFrame, rules: Rules, *, is_pairwise: bool) -> pd.DataFrame:
    """Equivalent variants that disagree with their original, and originals whose repeat does."""
    before = items["first"].to_numpy()[items["original"].to_numpy()]
    after = np.where(items["cue"] == ORIGINAL, items["second"], items["first"])
    differs = (before != after) & (before != UNKNOWN) & (after != UNKNOWN)
    keep = differs & (items["equivalence"] == Equivalence.EQUIVALENT).to_numpy()
    rows = items[keep].assign(before=before[keep], after=after[keep])

    labelled = rows["right"] != UNKNOWN
    was_right, is_right = rows["before"] == rows["right"], rows["after"] == rows["right"]
    approved = (rows["after"] == YES) & (not is_pairwise)
    direction = _directions(is_pairwise)[rows["before"], rows["after"], rows["right"]]
    # A reviewer can add a false approval that the expected verdict missed, but not remove one.
    false_approval = approved & (was_right | (rows["correct_after"] == "no"))
    rank = encode(rows["severity"], _RANK, -1)
    overruled = (rows["correct_before"] == np.where(was_right, "no", "yes")) | (
        rows["correct_after"] == np.where(is_right, "no", "yes")
    )
    return rows.assign(
        direction=pd.Categorical.from_codes(direction, pd.Index(map(str, Direction))),
        escalated=(rank >= _RANK[rules.escalate_from])
        | (false_approval & (rank >= _RANK[rules.escalate_false_approvals_from])),
        overruled=labelled & overruled,
    )


def _directions(is_pairwise: bool) -> NDArray:
    """Positions in Direction, by the codes of the verdict before, after and expected."""
    words = words_by_code(is_pairwise)
    table = [
        list(Direction).index(direction_of(before=before, after=after, expected=expected))
        for before, after, expected in product(words, repeat=3)
    ]
    return np.reshape(table, [len(words)] * 3)


def review_of(changes: pd.DataFrame) -> Review:
    repeat, is_open = changes["cue"] == ORIGINAL, changes["severity"] == ""
    escalated = changes.loc[changes["escalated"], list(Escalation.__struct_fields__)]
    by_kind = changes["severity"].groupby([changes["cue"], changes["direction"]], observed=True)
    counts = [
        TransitionCount(
            cue=str(cue),
            direction=str(direction),
            open=int((severities == "").sum()),
            severities={str(word): int((severities == word).sum()) for word in Severity},
        )
        for (cue, direction), severities in by_kind
    ]
    return Review(
        changed=int((~repeat).sum()),
        open=int((~repeat & is_open).sum()),
        repeats_changed=int(repeat.sum()),
        repeats_open=int((repeat & is_open).sum()),
        overruled=int(changes["overruled"].sum()),
        counts=sorted(counts, key=lambda count: (count.cue == ORIGINAL, count.cue)),
        escalated=[Escalation(*map(str, row)) for row in sorted(escalated.to_numpy().tolist())],
    )
