"""Measure the share of variants that raise a meaning flag, for each cue of a cases table.

    python benchmarks/flags.py CASES.csv

The groups are sorted by name and dealt into two halves. Change the flags only with the tuning
half in view, so that the other half stays a fair test.
"""

import argparse

import pandas as pd

from adjudication.cues.flags import meaning_flags
from adjudication.vocabulary import ORIGINAL


def flagged_variants(path: str) -> pd.DataFrame:
    """A row for each variant, with its `half` and the `kinds` of flag that it raised."""
    cases = pd.read_csv(path, dtype=str, keep_default_na=False)
    groups = cases.get("group", cases["case"])
    cases["half"] = groups.isin(sorted(set(groups))[::2]).map({True: "tuning", False: "held out"})
    is_original = cases["cue"].isin([ORIGINAL, ""])
    originals = cases[is_original].set_index("case")["text"]
    variants = cases[~is_original]
    kinds = [
        [flag.kind for flag in meaning_flags(originals[case], text)]
        for case, text in zip(variants["case"], variants["text"], strict=True)
    ]
    return variants.assign(kinds=kinds)


def main() -> None:
    parser = argparse.ArgumentParser(description="The share of variants flagged, for each cue.")
    parser.add_argument("cases", help="a CSV file with the columns case, cue, text and group")
    for (half, cue), rows in flagged_variants(parser.parse_args().cases).groupby(["half", "cue"]):
        flagged = rows["kinds"].map(bool)
        counts = rows["kinds"].explode().value_counts()
        kinds = ", ".join(f"{kind} {count}" for kind, count in counts.items())
        print(f"{half:9} {cue:14} {flagged.sum():4}/{len(rows):<4} {flagged.mean():4.0%}  {kinds}")


if __name__ == "__main__":
    main()
