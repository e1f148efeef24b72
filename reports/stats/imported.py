import numpy as np
import pandas as pd

from adjudication.tables.records import Records
from adjudication.vocabulary import ORDER, ORIGINAL, Basis, DecisionKind, Equivalence, Provenance
from reports.stats.table import CallTable


def table_of_records(records: Records) -> CallTable:
    items = records.items
    swap = (items["cue"] == ORDER) & (records.decision is DecisionKind.PAIRWISE)
    by_construction = swap & (items["equivalence"] == Equivalence.EQUIVALENT)
    undeclared = (items["cue"] == ORIGINAL) | (items["equivalence"] == Equivalence.UNRESOLVED)
    codes = np.select([undeclared, by_construction], [0, 1], default=2)
    basis = pd.Categorical.from_codes(
        codes, pd.Index(["", Basis.CONSTRUCTION.value, Basis.FILE.value])
    )
    return CallTable(
        records.decision, Provenance.IMPORTED, items.assign(basis=basis), records.calls
    )
