"""What a reader must know about how the pairs were decided."""

from collections.abc import Iterator

import pandas as pd

from adjudication.vocabulary import Basis
from reports.stats.table import Rules


def caveats(pairs: pd.DataFrame, rules: Rules) -> Iterator[str]:
    if count := (pairs["basis"] == Basis.FILE).sum():
        yield f"The equivalence of {count:,} of {len(pairs):,} pairs was declared in a file."
    if count := (pairs["basis"] == Basis.NOT_INDEPENDENT).sum():
        yield (
            f"Not independent: {count:,} of {len(pairs):,} pairs were decided only by someone "
            "who wrote them or froze the protocol."
        )
    if count := pairs["after_sight"].sum():
        yield (
            f"Variants set aside after their verdicts were seen ({count:,}) count as unknown calls."
        )
    if rules.failures_count_as:
        yield f"As registered, a failed call counts as “{rules.failures_count_as}” in the gate."
